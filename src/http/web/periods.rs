//! The period in a page's address.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::club::period::PeriodQuery;
use crate::error::{Error, Result};
use crate::http::display::{Span, month_of};
use crate::http::web::address::Address;
use crate::http::web::request::PageRequest;
use crate::input::field;
use crate::points::calendar::When;
use crate::text::text;

#[derive(Default, Serialize, Deserialize)]
pub struct PeriodChoice {
    /// Such as `2026-01`.
    month: Option<String>,
    from: Option<String>,
    to: Option<String>,
}

impl PeriodChoice {
    pub fn days(first: Date, last: Date) -> Self {
        Self { month: None, from: Some(first.to_string()), to: Some(last.to_string()) }
    }
}

/// `usual` has the first day and the last, for an address that names no period.
pub fn read(request: &PageRequest, usual: (Date, Date)) -> Result<Span> {
    let PeriodChoice { month, from, to } = request.form()?;
    if from.is_some() || to.is_some() {
        return Ok(Span::of(request.context(), PeriodQuery { from, to }));
    }
    let (first, last) = match month.map(|month| format!("{month}-01").parse()) {
        None => usual,
        Some(Ok(When::Day(day))) => month_of(day),
        Some(_) => {
            let message = text!("Give a month such as 2026-01.", "2026-01 のように年と月を指定してください。");
            return Err(Error::invalid(field!(PeriodChoice.month), message));
        }
    };
    Ok(Span::of(request.context(), PeriodQuery::days(first, last)))
}

/// This page's address for other days.
pub fn for_days(request: &PageRequest, (first, last): &(Date, Date)) -> Address {
    request.here().changing(&PeriodChoice::days(*first, *last))
}

pub fn for_month(request: &PageRequest, month: &str) -> Address {
    request.here().changing(&PeriodChoice { month: Some(month.to_owned()), ..PeriodChoice::default() })
}

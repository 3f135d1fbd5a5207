//! A period as a caller gives it.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::error::{Error, Faults, Result};
use crate::ledger::Context;
use crate::points::calendar::{Calendar, When};
use crate::store::period::{Bound, Period};
use crate::store::visits::Days;
use crate::text::{Text, text};

#[derive(Debug, Default, Clone, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PeriodQuery {
    /// A date or a time, inclusive. By default, the beginning.
    pub from: Option<String>,
    /// A date or a time, inclusive. By default, now.
    pub to: Option<String>,
}

impl PeriodQuery {
    pub fn days(first: Date, last: Date) -> Self {
        Self { from: Some(first.to_string()), to: Some(last.to_string()) }
    }

    pub(super) fn read(&self, calendar: &Calendar) -> Result<Period> {
        read(calendar, self.from.clone(), self.to.clone())
    }
}

/// Reads an inclusive period, as `from` and `to` give it.
pub fn read(calendar: &Calendar, from: Option<String>, to: Option<String>) -> Result<Period> {
    let mut faults = Faults::default();
    let period = Period {
        from: faults.check("from", from, |from| bound(calendar, &from)),
        to: faults.check("to", to, |to| bound(calendar, &to)),
    };
    if let (Some(from), Some(to)) = (period.from, period.to)
        && first_instant(calendar, from) > last_instant(calendar, to)
    {
        faults.add("to", text!("The period ends before it starts.", "期間の終わりが始まりより前になっています。"));
    }
    faults.finish()?;
    Ok(period)
}

pub fn bound(calendar: &Calendar, input: &str) -> Result<Bound, Text> {
    Ok(match input.parse()? {
        When::Day(day) => Bound::Day(day),
        timed => Bound::At(calendar.beginning(timed).at),
    })
}

/// The club days that it touches.
pub fn days(calendar: &Calendar, period: Period) -> Days {
    let day = |bound| match bound {
        Bound::Day(day) => day,
        Bound::At(at) => calendar.day_of(at),
    };
    Days { first: period.from.map(day), last: period.to.map(day) }
}

pub fn refuse_if_ahead(context: &Context, day: Date) -> Result<()> {
    if day <= context.today() {
        return Ok(());
    }
    Err(Error::invalid("date", text!("{day} has not come yet.", "{day} は未来の日付です。")))
}

pub fn first_instant(calendar: &Calendar, bound: Bound) -> Timestamp {
    match bound {
        Bound::Day(day) => calendar.start_of(day),
        Bound::At(at) => at,
    }
}

pub fn last_instant(calendar: &Calendar, bound: Bound) -> Timestamp {
    match bound {
        Bound::Day(day) => calendar.end_of(day),
        Bound::At(at) => at,
    }
}

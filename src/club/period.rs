//! A period as a caller gives it.

use crate::model::PRESENT;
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

    /// The day by which a report on this period says who was what. It is [`PRESENT`] until the period has ended.
    pub fn closing_day(&self, context: &Context) -> Result<Date> {
        Ok(closing_day(context, self.read(&context.club.calendar)?))
    }

    /// Those that it touches.
    pub fn club_days(&self, context: &Context) -> Result<Days> {
        Ok(days(&context.club.calendar, self.read(&context.club.calendar)?))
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

pub fn closing_day(context: &Context, period: Period) -> Date {
    let calendar = &context.club.calendar;
    let has_ended = period.to.is_some_and(|to| last_instant(calendar, to) < context.now);
    days(calendar, period).last.filter(|_| has_ended).unwrap_or(PRESENT)
}

pub fn not_ahead(context: &Context, day: Date) -> Result<Date, Text> {
    if day <= context.today() {
        Ok(day)
    } else {
        Err(text!("{day} has not come yet.", "{day} は未来の日付です。"))
    }
}

pub fn refuse_if_ahead(context: &Context, day: Date) -> Result<()> {
    not_ahead(context, day).map(drop).map_err(|message| Error::invalid("date", message))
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

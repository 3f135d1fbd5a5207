//! A period as a caller gives it.

use jiff::Timestamp;

use crate::error::{Faults, Result};
use crate::points::calendar::{Calendar, When};
use crate::store::period::{Bound, Period};
use crate::text::{Text, text};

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

fn first_instant(calendar: &Calendar, bound: Bound) -> Timestamp {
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

//! The club's settings, calendar and rules, as one transaction sees them.

use std::sync::Arc;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::error::Result;
use crate::points::calendar::{Calendar, When};
use crate::points::rules::RulesHistory;
use crate::store::period::{Bound, Period};
use crate::store::settings::{Settings, THE_CLUB};
use crate::store::{self, Connection};
use crate::text::{Text, text};

/// What every use case needs to know of the club.
#[derive(Debug, Clone)]
pub struct Context {
    pub settings: Settings,
    pub calendar: Calendar,
    pub rules: RulesHistory,
}

impl Context {
    pub(super) async fn load(db: &mut Connection) -> store::Result<Arc<Self>> {
        let corrupt = |what: &str| store::Error::Corrupt(what.to_owned());
        let settings: Settings = db.get(THE_CLUB).await?.ok_or_else(|| corrupt("the club's settings are missing"))?;
        let zone = TimeZone::get(&settings.time_zone).map_err(|error| corrupt(&error.to_string()))?;
        let calendar = Calendar { zone, day_starts_at: settings.day_starts_at };
        Ok(Arc::new(Self { settings, calendar, rules: db.rules_history().await? }))
    }

    /// Reads an inclusive period, as `from` and `to` give it.
    pub(super) fn period(&self, from: Option<String>, to: Option<String>) -> Result<Period> {
        let mut faults = super::Faults::default();
        let period = Period {
            from: faults.check("from", from, |from| self.bound(&from)),
            to: faults.check("to", to, |to| self.bound(&to)),
        };
        if let (Some(from), Some(to)) = (period.from, period.to)
            && self.first_instant(from) > self.last_instant(to)
        {
            faults.add("to", text!("The period ends before it starts.", "期間の終わりが始まりより前になっています。"));
        }
        faults.finish().map(|()| period)
    }

    pub(super) fn bound(&self, input: &str) -> std::result::Result<Bound, Text> {
        Ok(match input.parse()? {
            When::Day(day) => Bound::Day(day),
            timed => Bound::At(self.calendar.beginning(timed).at),
        })
    }

    pub(super) fn first_instant(&self, bound: Bound) -> Timestamp {
        match bound {
            Bound::Day(day) => self.calendar.start_of(day),
            Bound::At(at) => at,
        }
    }

    pub(super) fn last_instant(&self, bound: Bound) -> Timestamp {
        match bound {
            Bound::Day(day) => self.calendar.end_of(day),
            Bound::At(at) => at,
        }
    }
}

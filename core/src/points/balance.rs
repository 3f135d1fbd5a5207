//! A running total, and the part of it that has yet to settle.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::calendar::days_after;

/// Either way from 0.
pub const MOST_POINTS: i64 = 9_999;
/// A clock that was ahead leaves games at the end of a card, and they must not push out the period that is really open.
const PERIODS_REMEMBERED: usize = 8;

/// The net of one period's games, which joins the points on the day that it is due.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unsettled {
    pub due: Date,
    pub net: i64,
}

/// Points and pending are both read off this for a given day, so a period ends without a write.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Balance {
    /// Points, with all that is pending.
    pub total: i64,
    /// More than one period is open after a change of settlement, or a game dated tomorrow.
    pub unsettled: Vec<Unsettled>,
}

impl Balance {
    pub fn settled_at(total: i64) -> Self {
        Self { total, unsettled: Vec::new() }
    }

    pub fn pending(&self, day: Date) -> i64 {
        self.unsettled.iter().filter(|period| period.due > day).map(|period| period.net).sum()
    }

    pub fn points(&self, day: Date) -> i64 {
        self.total - self.pending(day)
    }

    /// Adds a game's change, to settle on `due` or else at once.
    pub fn add(&mut self, change: i64, due: Option<Date>) {
        self.total += change;
        let Some(due) = due else { return };
        match self.unsettled.iter_mut().find(|period| period.due == due) {
            Some(period) => period.net += change,
            None => self.unsettled.push(Unsettled { due, net: change }),
        }
    }

    pub fn forget_settled(&mut self, latest_day: Date) {
        let remembered = self.unsettled.split_off(self.unsettled.len().saturating_sub(PERIODS_REMEMBERED));
        *self = self.as_read_from(latest_day);
        self.unsettled.extend(remembered);
    }

    /// With only the periods that matter to a reading on this day or later.
    pub fn as_read_from(&self, day: Date) -> Self {
        let open = self.unsettled.iter().filter(|period| period.due > long_before(day));
        Self { total: self.total, unsettled: open.copied().collect() }
    }
}

/// A day that no later entry or reading can fall on. The latest entry may be dated
/// tomorrow, and a change of time zone can put the next one back by up to two days.
pub fn long_before(latest_day: Date) -> Date {
    days_after(latest_day, -4)
}

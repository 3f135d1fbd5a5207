//! A span of days or of time, as a condition of a query.

use jiff::civil::Date;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

use super::conditions::Conditions;

/// One inclusive end of a period.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    Day(Date),
    At(Timestamp),
}

impl Bound {
    pub(super) fn as_earliest(self, conditions: &mut Conditions) {
        self.restrict(conditions, ">=", -1);
    }

    pub(super) fn as_latest(self, conditions: &mut Conditions) {
        self.restrict(conditions, "<=", 3);
    }

    /// The indexes are on `at`, so a day also bounds that, loosely enough for any zone and start of day.
    fn restrict(self, conditions: &mut Conditions, comparison: &str, slack_days: i64) {
        let at = match self {
            Self::At(at) => Some(at),
            Self::Day(day) => {
                conditions.when(&format!("day {comparison} ?"), &Some(day));
                let midnight = Offset::UTC.to_timestamp(day.at(0, 0, 0, 0)).ok();
                midnight.map(|midnight| midnight + SignedDuration::from_hours(24 * slack_days))
            }
        };
        conditions.when(&format!("at {comparison} ?"), &at);
    }
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Period {
    pub from: Option<Bound>,
    pub to: Option<Bound>,
}

impl Period {
    pub fn days(from: Date, to: Date) -> Self {
        Self { from: Some(Bound::Day(from)), to: Some(Bound::Day(to)) }
    }

    pub(super) fn conditions(self) -> Conditions {
        let mut conditions = Conditions::default();
        if let Some(from) = self.from {
            from.as_earliest(&mut conditions);
        }
        if let Some(to) = self.to {
            to.as_latest(&mut conditions);
        }
        conditions
    }
}

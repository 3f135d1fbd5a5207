//! What a club's own sheet said of a member's year, up to the time at which teai took over.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::Tally;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct CarriedYear {
    pub first_day: Date,
    /// The figures are of the games before this.
    pub until: Timestamp,
    pub wins: Option<i64>,
    pub losses: Option<i64>,
    /// As the year began.
    pub opening_points: Option<i64>,
}

impl CarriedYear {
    /// What it adds to the games of its span that are in. Those are among its own, and never count twice.
    pub fn beyond(&self, recorded: Tally) -> Tally {
        let beyond = |carried: Option<i64>, recorded: i64| (carried.unwrap_or(0) - recorded).max(0);
        let (wins, losses) = (beyond(self.wins, recorded.wins), beyond(self.losses, recorded.losses));
        Tally { games: wins + losses, wins, losses, jigo: 0 }
    }
}

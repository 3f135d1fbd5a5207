//! A count of wins and losses.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::points::result::Outcome;

/// Games that were played out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Tally {
    pub games: i64,
    pub wins: i64,
    pub losses: i64,
    pub jigo: i64,
}

impl Tally {
    /// Jigo is half a win.
    pub fn win_rate(&self) -> f64 {
        (2 * self.wins + self.jigo) as f64 / (2 * self.games).max(1) as f64
    }

    pub fn add(&mut self, outcome: Outcome, won: bool, games: i64) {
        match outcome {
            Outcome::Win if won => self.wins += games,
            Outcome::Win => self.losses += games,
            Outcome::Jigo => self.jigo += games,
            Outcome::Forfeit | Outcome::NoResult => return,
        }
        self.games += games;
    }
}

//! Second opinions on strength, worked out from the games. None of them moves a member's points.

pub mod adviser;
mod belief;
pub mod egf;
pub mod fairness;
pub mod glicko;
pub mod ogs;
mod worth;

use strum::{Display, EnumString};
use utoipa::ToSchema;

pub use self::worth::Worth;
use crate::handicap::{Board, Komi, Stones};

#[derive(Debug, Clone, Copy, PartialEq, Display, EnumString, ToSchema)]
#[strum(serialize_all = "snake_case")]
#[schema(rename_all = "snake_case")]
pub enum RatingSystem {
    Egf,
    Ogs,
}

impl RatingSystem {
    pub const ALL: [Self; 2] = [Self::Egf, Self::Ogs];

    /// In ranks, for the table of a stone to a rank.
    pub fn gap(self, one: f64, other: f64) -> u32 {
        if self == Self::Egf { egf::gap(one, other) } else { ogs::gap(one, other) }
    }
}

/// A rated game that was played out.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PlayedGame {
    /// Days since any fixed day.
    pub day: i32,
    /// Indexes into the members: Black, then White.
    pub players: [usize; 2],
    /// 1 if Black won, 0 if White did, and a half for jigo.
    pub score: f64,
    /// `None` for a game between equals in which it is not known who had Black.
    pub terms: Option<(Stones, Komi)>,
    /// Whether the colours, stones and komi are all on record, and none taken from the table.
    pub is_on_record: bool,
    pub board: Board,
}

fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

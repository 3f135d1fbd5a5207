//! Carrying a card's points over from one set of ranks to another.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::{KnownTables, RankTable, Ranks};
use crate::handicap::RankBands;

/// It has both scales in itself, so it means the same whatever becomes of the rules that had them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rescaling {
    pub from: Scale,
    pub to: Scale,
}

/// Which points are which rank.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scale {
    Usual { shodan_points: i32, points_per_rank: NonZeroU32 },
    Table(RankTable),
}

impl Ranks {
    pub fn scale(&self) -> Scale {
        let RankBands { shodan_points, points_per_rank } = self.bands;
        self.table.clone().map_or(Scale::Usual { shodan_points, points_per_rank }, Scale::Table)
    }
}

impl Scale {
    fn ranks(&self) -> Ranks {
        match self {
            &Self::Usual { shodan_points, points_per_rank } => {
                Ranks { bands: RankBands { shodan_points, points_per_rank }, ..Ranks::default() }
            }
            Self::Table(table) => Ranks { table: Some(table.clone()), ..Ranks::default() },
        }
    }
}

impl Rescaling {
    pub fn apply(&self, points: i64) -> i64 {
        let (from, mut to) = (self.from.ranks(), self.to.ranks());
        to.known_tables = KnownTables(from.table.iter().cloned().collect());
        let rank = from.of_points(points);
        if to.can_place(rank) { to.carried_over(points, &from, rank) } else { points }
    }
}

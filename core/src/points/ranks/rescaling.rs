//! Carrying a card's points over from one set of ranks to another.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::{KnownTables, RankTable, Ranks};
use crate::handicap::RankBands;
use crate::points::calendar::{Calendar, Moment, When};
use crate::text::{Text, text};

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

/// Whether points that stood then are from before the club's points were carried over to other ranks.
pub fn predates(as_of: Moment, rescaled: Moment) -> bool {
    if as_of.timed { as_of.at < rescaled.at } else { as_of.day < rescaled.day }
}

/// When a new member's opening points stand. They are on today's scale, so no game from before that scale can move them.
/// Points that were given with an earlier date could be on either.
pub fn opening_on_the_latest_scale(
    as_of: Option<Moment>,
    are_given: bool,
    rescaled: Option<Moment>,
    calendar: &Calendar,
) -> Result<Option<Moment>, Text> {
    match (as_of, rescaled) {
        (_, None) => Ok(as_of),
        (Some(as_of), Some(rescaled)) if !predates(as_of, rescaled) => Ok(Some(as_of)),
        (Some(as_of), Some(rescaled)) if are_given => Err(on_either_scale(as_of, rescaled)),
        (_, Some(rescaled)) => Ok(Some(calendar.beginning(When::Day(rescaled.day)))),
    }
}

pub fn on_either_scale(Moment { day, .. }: Moment, Moment { day: changed_on, .. }: Moment) -> Text {
    text!(
        "The points are of {day}, and the club's ranks changed after that, on {changed_on}, so they could be on either scale. Give the points of a later time.",
        "この持ち点は {day} 時点のもので、その後（{changed_on}）に段級位の規定が変わったため、新旧どちらの点数か決められません。規定を変えた後の持ち点と基準日にしてください。"
    )
}

impl Rescaling {
    pub fn apply(&self, points: i64) -> i64 {
        let (from, mut to) = (self.from.ranks(), self.to.ranks());
        to.known_tables = KnownTables(from.table.iter().cloned().collect());
        let rank = from.of_points(points);
        if to.can_take_over(rank, &from) { to.carried_over(points, &from, rank) } else { points }
    }
}

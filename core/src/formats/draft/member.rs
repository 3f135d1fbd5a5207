//! A member as a roster says them.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{Crossing, Place};
use crate::model::{Details, Federation};
use crate::points::calendar::When;
use crate::points::ranks::ClubRank;

/// A blank cell is `None`, and leaves an existing member's detail as it is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct MemberRow {
    pub place: Place,
    pub name: String,
    pub number: Option<String>,
    pub reading: Option<String>,
    pub aliases: Vec<String>,
    pub rank: Option<ClubRank>,
    pub points: Option<i32>,
    pub points_as_of: Option<When>,
    /// With `rated_games` and `run`: what an exported card had besides its points.
    #[serde(default)]
    pub pending: Option<i32>,
    #[serde(default)]
    pub rated_games: Option<i32>,
    #[serde(default)]
    pub run: Option<i32>,
    #[serde(default)]
    pub guessed: Option<bool>,
    #[serde(default)]
    pub not_on_site: bool,
    #[serde(default, skip_serializing_if = "YearRow::is_blank")]
    pub year: YearRow,
    pub note: Option<String>,
    pub active: Option<bool>,
    pub guest: Option<bool>,
    pub newcomer: Option<bool>,
    #[serde(default)]
    pub groups: Vec<String>,
    /// Those that the row says the member is not in.
    #[serde(default)]
    pub crossed_groups: Vec<String>,
    #[serde(default)]
    pub details: Details,
    #[serde(default)]
    pub teacher: Option<bool>,
    pub joined_on: Option<Date>,
    pub left_on: Option<Date>,
    /// A day of joining or leaving that is not taken, as it was written.
    pub day_not_taken: Option<String>,
    #[serde(default)]
    pub diploma: bool,
    /// The heading says that the points are from before all games.
    #[serde(default)]
    pub points_are_opening: bool,
    #[serde(default)]
    pub federation: Federation,
    #[serde(default)]
    pub crossed_out: Option<Crossing>,
}

/// What a roster says of a member's year.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct YearRow {
    pub wins: Option<i32>,
    pub losses: Option<i32>,
    pub opening_points: Option<i32>,
    pub dues: Option<DuesPaid>,
}

/// A cell may have the amount, the day, or only a tick.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct DuesPaid {
    pub amount: Option<crate::model::Amount>,
    pub paid_on: Option<Date>,
    /// Of a day with no year, which is then in the year that is paid for.
    pub month_and_day: Option<(i8, i8)>,
}

impl YearRow {
    pub fn is_blank(&self) -> bool {
        *self == Self::default()
    }
}

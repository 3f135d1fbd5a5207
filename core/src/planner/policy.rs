//! What a person has said should happen to a file's rows.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use strum::EnumString;
use utoipa::ToSchema;

use crate::points::calendar::When;
use crate::points::ranks::ClubRank;
use crate::points::rules::Rules;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = ImportMode)]
pub enum Mode {
    #[default]
    Append,
    Sync,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Duplicates {
    #[default]
    Hold,
    Add,
}

/// Whether games from before a roster came in are in its points already, or are to move them.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum PastGames {
    History,
    Count,
}

/// The parameters that decide what happens to a row. They are stored with the import.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Policy {
    pub mode: Mode,
    pub strict: bool,
    pub force: bool,
    pub create_members: bool,
    pub members_only: bool,
    pub default_points: Option<i64>,
    pub points_as_of: Option<When>,
    pub date: Option<Date>,
    pub duplicates: Duplicates,
    pub past_games: Option<PastGames>,
    pub new_event: Option<bool>,
    /// Of the figures and dues in a roster, by the calendar year in which it begins.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub year: Option<i64>,
    /// A person at the page can also be asked about members who were typed in.
    pub is_from_a_page: bool,
    /// A schedule does not redo what a person undid.
    pub scheduled: bool,
}

impl Policy {
    /// Where a new member starts: at the file's points, else in the band of the file's rank, else at the default.
    pub fn starting_points(&self, points: Option<i64>, rank: Option<ClubRank>, rules: &Rules) -> Option<i64> {
        let ranks = rules.ranks();
        // A game record's 3k says nothing in a club whose ranks are all its own.
        points
            .or(rank.filter(|&rank| ranks.can_place(rank)).map(|rank| ranks.starting_points(rank)))
            .or(self.default_points)
    }
}

/// `add` puts the row in, `same` says that it is a game or member already in, `replace` rewrites that one
/// from the row, and `ignore` passes the row over.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = RowAction)]
pub enum RulingAction {
    Add,
    Same,
    Replace,
    Ignore,
}

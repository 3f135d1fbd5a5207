//! What a source's row became, so that importing again adds only what is new.

use super::Game;
use crate::digest::hash;
use crate::digest::to_json;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};

use super::{GameId, ImportId, KnownRowId, MemberId};
use crate::points::result::Outcome;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum KnownRowState {
    /// The source owns the game or member.
    #[default]
    #[strum(serialize = "bound")]
    Owned,
    /// The row is a game that came in another way, which this source never changes.
    Shared,
    /// A person said to pass the row over.
    Ignored,
    /// The row went from a synced file or was crossed out, and its game was voided if it had one.
    Withdrawn,
    /// The row went from the file, and a person said that its game stands.
    Left,
    /// After an undo, a schedule leaves the row as it is, and an import by hand does the same again.
    AddUndone,
    UpdateUndone,
    WithdrawalUndone,
}

/// A row of the table `bindings`. Its id is 0 until it is stored. An import's record of what it changed holds these as JSON.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct KnownRow {
    pub id: KnownRowId,
    pub source_hash: i64,
    /// Of the row's id column, or a roster's card number.
    pub key_hash: Option<i64>,
    /// Of the date, the names and the result as written, or of a roster's name.
    pub row_hash: i64,
    /// Of everything that the row says.
    pub content_hash: i64,
    /// Which of the file's rows with this `row_hash` it was, from 0.
    pub turn: i32,
    pub day: Option<Date>,
    pub round: Option<i32>,
    pub first_id: Option<MemberId>,
    pub second_id: Option<MemberId>,
    pub winner_id: Option<MemberId>,
    pub outcome: Option<Outcome>,
    pub moves_hash: Option<i64>,
    pub game_id: Option<GameId>,
    pub member_id: Option<MemberId>,
    /// Of each detail of a roster's row, so that only those that change are taken again.
    pub detail_hashes: Option<Vec<i64>>,
    pub state: KnownRowState,
    /// The import that added the game or member.
    pub import_id: ImportId,
    /// The import whose file first lacked the row, and which said so.
    pub missed_by: Option<ImportId>,
    /// The import that began a new event under the source's name, so that this row is of an earlier one.
    pub closed_by: Option<ImportId>,
}

impl KnownRow {
    /// Whether it has a game in the event that the source is now at.
    pub fn stands(&self) -> bool {
        use KnownRowState::*;
        self.closed_by.is_none() && matches!(self.state, Owned | Shared | UpdateUndone | WithdrawalUndone)
    }

    pub fn hash_of_its_facts(&self) -> i64 {
        hash(&to_json(&(self.day, self.first_id, self.second_id, self.outcome, self.winner_id, self.game_id)))
    }

    /// For a game that has been put back as it was.
    pub fn describe(&mut self, game: &Game) {
        (self.day, self.first_id, self.second_id) = (Some(game.day), Some(game.first_id), Some(game.second_id));
        (self.outcome, self.winner_id) = (Some(game.outcome), game.winner_id);
    }
}

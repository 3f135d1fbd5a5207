//! What each source's rows became, so that importing again adds only what is new.

use jiff::civil::Date;
use strum::{EnumString, IntoStaticStr};

use super::column::args;
use super::record::record;
use super::{Connection, Result};
use crate::model::{BindingId, GameId, ImportId, MemberId};
use crate::points::result::Outcome;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum BindingState {
    /// The source owns the game or member.
    #[default]
    Bound,
    /// The row is a game that came in another way, which this source never changes.
    Shared,
    /// A person said to pass the row over.
    Ignored,
    /// The row went from a synced file, and its game was voided.
    Withdrawn,
    /// The row went from the file, and a person said that its game stands.
    Left,
    /// After an undo, a schedule leaves the row as it is, and an import by hand does the same again.
    AddUndone,
    UpdateUndone,
    WithdrawalUndone,
}

record! {
    #[derive(Default)]
    Binding in "bindings" {
        id: BindingId,
        source_hash: i64,
        /// Of the row's id column, or a roster's card number.
        key_hash: Option<i64>,
        /// Of the date, the names and the result as written, or of a roster's name.
        row_hash: i64,
        /// Of everything that the row says.
        content_hash: i64,
        /// Which of the file's rows with this `row_hash` it was, from 0.
        turn: i32,
        day: Option<Date>,
        round: Option<i32>,
        first_id: Option<MemberId>,
        second_id: Option<MemberId>,
        winner_id: Option<MemberId>,
        outcome: Option<Outcome>,
        moves_hash: Option<i64>,
        game_id: Option<GameId>,
        member_id: Option<MemberId>,
        /// Of each detail of a roster's row, so that only those that change are taken again.
        detail_hashes: Option<Vec<i64>>,
        state: BindingState,
        /// The import that added the game or member.
        import_id: ImportId,
    }
}

impl Connection {
    /// A source's rows of games, or else of members, oldest first.
    pub async fn bindings(&mut self, source_hash: i64, of_games: bool) -> Result<Vec<Binding>> {
        self.select("WHERE source_hash = $1 AND (outcome IS NOT NULL) = $2 ORDER BY id", args![source_hash, of_games])
            .await
    }

    /// Which of these games their source has withdrawn, or has had undone.
    pub async fn games_given_up(&mut self, games: &[GameId]) -> Result<Vec<(GameId, BindingState)>> {
        let sql = "SELECT game_id, state FROM bindings WHERE state IN ('withdrawn', 'add_undone') AND game_id IN (..)";
        self.all_in(sql, games).await
    }

    /// Forgets the import's rulings, and marks the games that it added.
    pub async fn undo_bindings(&mut self, source_hash: i64, import: ImportId) -> Result<()> {
        let sql = "DELETE FROM bindings WHERE source_hash = $1 AND import_id = $2 AND state IN ($3, $4)";
        self.execute(sql, args![source_hash, import, BindingState::Shared, BindingState::Ignored]).await?;
        let sql = "UPDATE bindings SET state = $3 WHERE source_hash = $1 AND import_id = $2 AND game_id IS NOT NULL";
        self.execute(sql, args![source_hash, import, BindingState::AddUndone]).await
    }
}

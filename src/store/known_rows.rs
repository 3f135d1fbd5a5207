//! What each source's rows became.

use super::column::args;
use super::record::Record;
use super::record::record;
use super::{Connection, Result};
use crate::model::{GameId, ImportId, KnownRow, KnownRowId, KnownRowState};
use std::collections::BTreeSet;

record! {
impl KnownRow in "bindings" {
    id: KnownRowId,
    source_hash, key_hash, row_hash, content_hash, turn, day, round, first_id,
    second_id, winner_id, outcome, moves_hash, game_id, member_id, detail_hashes, state, import_id, missed_by, closed_by, } }

impl Connection {
    /// A source's rows of games, or else of members, oldest first.
    pub async fn known_rows(&mut self, source_hash: i64, of_games: bool) -> Result<Vec<KnownRow>> {
        self.select("WHERE source_hash = $1 AND (outcome IS NOT NULL) = $2 ORDER BY id", args![source_hash, of_games])
            .await
    }

    /// Which of these games their source has withdrawn, or has had undone.
    pub async fn games_given_up(&mut self, games: &[GameId]) -> Result<Vec<(GameId, KnownRowState)>> {
        let sql = "SELECT game_id, state FROM bindings WHERE state IN ('withdrawn', 'add_undone') AND game_id IN (..)";
        self.all_in(sql, games).await
    }

    /// Forgets the import's rulings, and marks the games that it added, but for those that are `kept` as they are.
    pub async fn undo_known_rows(&mut self, source_hash: i64, import: ImportId, kept: &BTreeSet<GameId>) -> Result<()> {
        let sql = "DELETE FROM bindings WHERE source_hash = $1 AND import_id = $2 AND (state = $3 OR (game_id IS NULL AND state IN ($4, $5)))";
        self.execute(
            sql,
            args![source_hash, import, KnownRowState::Shared, KnownRowState::Ignored, KnownRowState::Withdrawn],
        )
        .await?;
        for column in ["missed_by", "closed_by"] {
            let sql = format!("UPDATE bindings SET {column} = NULL WHERE source_hash = $1 AND {column} = $2");
            self.execute(&sql, args![source_hash, import]).await?;
        }
        let mut untouched = Vec::new();
        if !kept.is_empty() {
            let sql = format!("SELECT {} FROM bindings WHERE source_hash = $1 AND import_id = $2", KnownRow::ALL);
            let keep = |row: KnownRow| {
                if row.state != KnownRowState::Withdrawn && row.game_id.is_some_and(|game| kept.contains(&game)) {
                    untouched.push(row);
                }
            };
            self.each(&sql, args![source_hash, import], keep).await?;
        }
        let sql = "UPDATE bindings SET state = $3 WHERE source_hash = $1 AND import_id = $2 AND game_id IS NOT NULL";
        self.execute(sql, args![source_hash, import, KnownRowState::AddUndone]).await?;
        self.save(&untouched).await
    }
}

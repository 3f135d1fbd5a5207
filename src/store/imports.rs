//! Imports, their reports, and what they changed.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::column::args;
use super::conditions::Conditions;
use super::record::record;
use super::{Connection, Result};
use crate::model::{FilePoints, Game, GameId, ImportId, ImportRowId, MemberId};
use crate::points::card::NotCounted;
use crate::report::{Column, Counts, Format, Hold, ImportKind, Notice, Settled, Status};

record! {
    Import in "imports" {
        id: ImportId,
        source: String,
        format: Format,
        encoding: String,
        kind: ImportKind,
        policy: Value,
        counts: Counts,
        members_created: i64,
        warnings: Vec<Notice>,
        actor: String,
        created_at: Timestamp,
        undone_at: Option<Timestamp>,
        /// `None` if release 0.1.0 made it.
        reading: Option<Reading>,
        /// Of `source` as it was, once an erasure has taken a name out of that.
        source_hash: Option<i64>,
        /// The [`READER`] of the release that made it.
        reader: i64,
    }
}

/// Raised by a release that reads some files differently, so that their sources' rows are asked about once.
pub const READER: i64 = 1;

/// How a file was read, and what of it was not taken.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reading {
    pub columns: Vec<Column>,
    /// With `sheet`: what a person chose, which the source's next import remembers.
    pub choices: Vec<(String, String)>,
    pub sheet: Option<String>,
    /// How many games went in without moving points, for each reason.
    pub not_counted: Vec<(NotCounted, i64)>,
    pub points_not_taken: Vec<FilePoints>,
    /// The import that has since taken those points.
    pub points_taken_by: Option<ImportId>,
    /// Whether it had a table of entrants with no dates, which a file of another name may continue.
    pub is_an_undated_table: bool,
}

record! {
    ImportRow in "import_rows" {
        id: ImportRowId,
        import_id: ImportId,
        file: Option<String>,
        line: i64,
        status: Status,
        notice: Notice,
        /// The members whom a name in the row may mean.
        member_ids: Vec<MemberId>,
        /// The game that the row is, or may be.
        game_id: Option<GameId>,
        row_hash: Option<i64>,
        /// JSON, while the row is held.
        draft: Option<String>,
        settled: Option<Settled>,
    }
}

record! {
    ImportChange in "import_changes" {
        id: i64,
        import_id: ImportId,
        change: Value,
    }
}

impl Connection {
    /// Newest first.
    pub async fn imports(
        &mut self,
        source: Option<String>,
        before: Option<ImportId>,
        limit: i64,
    ) -> Result<Vec<Import>> {
        let mut conditions = Conditions::default();
        conditions.when("source = ?", &source);
        conditions.when("id < ?", &before);
        self.newest(conditions, limit).await
    }

    pub async fn last_standing_import(&mut self, source: &str) -> Result<Option<Import>> {
        let clause = "WHERE source = $1 AND undone_at IS NULL ORDER BY id DESC LIMIT 1";
        Ok(self.select(clause, args![source.to_owned()]).await?.pop())
    }

    /// The latest import of a file, whichever of its sheets was named.
    pub async fn last_import_of_any_sheet(&mut self, file: &str) -> Result<Option<Import>> {
        let clause =
            "WHERE (source = $1 OR substr(source, 1, length($2)) = $2) AND undone_at IS NULL ORDER BY id DESC LIMIT 1";
        Ok(self.select(clause, args![file.to_owned(), format!("{file}#")]).await?.pop())
    }

    /// A source's imports that stand, oldest first, each with its reader.
    pub async fn readers_of(&mut self, source: &str) -> Result<Vec<(ImportId, (ImportKind, i64))>> {
        let sql = "SELECT id, kind, reader FROM imports WHERE source = $1 AND undone_at IS NULL ORDER BY id";
        self.all(sql, args![source.to_owned()]).await
    }

    /// Whether a row of the source waits for a person with this question.
    pub async fn has_open_row(&mut self, source: &str, hold: Hold) -> Result<bool> {
        let sql = "SELECT notice FROM imports JOIN import_rows ON import_id = imports.id
                   WHERE source = $1 AND undone_at IS NULL AND draft IS NOT NULL";
        let mut is_asked = false;
        self.each(sql, args![source.to_owned()], |notice: Notice| is_asked |= notice.hold() == Some(hold)).await?;
        Ok(is_asked)
    }

    /// Which of these games were voided with their import, and not by a change to the game itself.
    pub async fn games_undone(&mut self, games: &[GameId]) -> Result<Vec<GameId>> {
        let sql = "SELECT games.id FROM games JOIN imports ON imports.id = import_id
                   WHERE voided AND undone_at IS NOT NULL AND as_imported IS NULL AND games.id IN (..)";
        self.all_in(sql, games).await
    }

    pub async fn games_changed_since_import(&mut self, import: ImportId) -> Result<Vec<Game>> {
        self.select("WHERE import_id = $1 AND as_imported IS NOT NULL ORDER BY id", args![import]).await
    }

    pub async fn import_rows(
        &mut self,
        import: ImportId,
        status: Option<Status>,
        after: ImportRowId,
        limit: i64,
    ) -> Result<Vec<ImportRow>> {
        let mut conditions = Conditions::default();
        conditions.when("import_id = ?", &Some(import));
        conditions.when("id > ?", &Some(after));
        conditions.when("status = ?", &status);
        let limit = conditions.bind(&limit);
        let (clause, arguments) = conditions.finish(&format!("ORDER BY id LIMIT {limit}"));
        self.select(&clause, arguments).await
    }

    pub async fn count_import_rows(&mut self, import: ImportId) -> Result<i64> {
        Ok(self.optional("SELECT COUNT(*) FROM import_rows WHERE import_id = $1", args![import]).await?.unwrap_or(0))
    }

    /// The id and hash of each row of a source that still waits for a person.
    pub async fn open_rows(&mut self, source: &str) -> Result<Vec<(ImportRowId, i64)>> {
        let sql = "SELECT import_rows.id, row_hash FROM imports JOIN import_rows ON import_id = imports.id
                   WHERE source = $1 AND undone_at IS NULL AND draft IS NOT NULL";
        self.all(sql, args![source.to_owned()]).await
    }

    /// Latest first, which is the order to undo them in.
    pub async fn import_changes(&mut self, import: ImportId) -> Result<Vec<ImportChange>> {
        self.select("WHERE import_id = $1 ORDER BY id DESC", args![import]).await
    }

    /// The games that an import added and that stand, each with its players.
    pub async fn standing_games_of(&mut self, import: ImportId) -> Result<Vec<(GameId, (MemberId, MemberId))>> {
        self.all(
            "SELECT id, first_id, second_id FROM games WHERE import_id = $1 AND NOT voided ORDER BY id",
            args![import],
        )
        .await
    }

    pub async fn void_games(&mut self, games: &[GameId]) -> Result<()> {
        self.execute_in("UPDATE games SET voided = TRUE WHERE id IN (..)", games).await
    }
}

//! Imports, their reports, and what they changed.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::{EnumString, IntoStaticStr};
use utoipa::ToSchema;

use super::column::args;
use super::conditions::Conditions;
use super::record::record;
use super::{Connection, Result};
use crate::model::{GameId, ImportId, ImportRowId, MemberId};
use crate::report::{Counts, Format, ImportKind, Notice, Status};

/// What became of a held row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = RowResolution)]
pub enum Settled {
    Add,
    Same,
    Replace,
    Ignore,
    /// A later import of the source has the row too.
    Superseded,
}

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
    }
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

    pub async fn undone_imports(&mut self) -> Result<Vec<ImportId>> {
        self.all("SELECT id FROM imports WHERE undone_at IS NOT NULL", Vec::new()).await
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
                   WHERE source = $1 AND draft IS NOT NULL";
        self.all(sql, args![source.to_owned()]).await
    }

    pub async fn supersede_rows(&mut self, ids: &[ImportRowId]) -> Result<()> {
        self.execute_in("UPDATE import_rows SET draft = NULL, settled = 'superseded' WHERE id IN (..)", ids).await
    }

    /// Latest first, which is the order to undo them in.
    pub async fn import_changes(&mut self, import: ImportId) -> Result<Vec<ImportChange>> {
        self.select("WHERE import_id = $1 ORDER BY id DESC", args![import]).await
    }

    /// Voids the games that an import added, and gives each with its players.
    pub async fn void_games_of_import(&mut self, import: ImportId) -> Result<Vec<(GameId, (MemberId, MemberId))>> {
        let standing = "import_id = $1 AND NOT voided";
        let sql = format!("SELECT id, first_id, second_id FROM games WHERE {standing} ORDER BY id");
        let games = self.all(&sql, args![import]).await?;
        self.execute(&format!("UPDATE games SET voided = TRUE WHERE {standing}"), args![import]).await?;
        Ok(games)
    }
}

//! Imports and their rows as callers see them.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::games::HeldGame;
use super::params::{Mode, Policy};
use super::settle::draft_of;
use crate::club::tokens::Role;
use crate::club::{Caller, Candidate, Club, Page, Paging, Result, Session};
use crate::report::{Counts, Format, ImportKind, Notice, Status};
use crate::store::imports::{Import, ImportRow, Settled};
use crate::store::members::Member;

const ROWS_IN_A_REPORT: i64 = 10_000;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct ImportSummary {
    /// Null when nothing was written.
    pub id: Option<i64>,
    pub source: String,
    pub format: Format,
    pub encoding: String,
    pub kind: ImportKind,
    pub mode: Mode,
    pub dry_run: bool,
    /// False for a dry run, and when `strict` or the guard of `sync` stopped it. The counts then say what would happen.
    pub applied: bool,
    pub members_created: i64,
    pub counts: Counts,
    /// About the file as a whole.
    pub warnings: Vec<Warning>,
    pub actor: String,
    #[schema(format = DateTime)]
    pub created_at: String,
    #[schema(format = DateTime)]
    pub undone_at: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = ImportWarning)]
pub struct Warning {
    pub code: String,
    pub message: String,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct ImportReport {
    #[serde(flatten)]
    pub summary: ImportSummary,
    /// The rows that were skipped, held, invalid or warned about.
    pub rows: Vec<RowView>,
    /// How many more there are than the 10,000 that a report holds. `/imports/{id}/rows` has them all.
    pub rows_omitted: i64,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = ImportRow)]
pub struct RowView {
    /// For settling the row. Null when nothing was written.
    pub id: Option<i64>,
    /// The file within a zip.
    pub file: Option<String>,
    /// 0 for a withdrawn game, whose row has gone.
    pub line: i64,
    pub status: Status,
    /// Stable, for programs. A row is held for `member_not_found`, `member_ambiguous`, `similar_name`, `broken_name`,
    /// `no_points`, `no_date`, `partial_date`, `ambiguous_date`, `possible_duplicate`, `possible_correction`,
    /// `contradiction`, `number_conflict`, `duplicate_row` or `name_taken`.
    pub code: String,
    pub message: String,
    /// While a game is held: its date, players and result, as the row has them.
    pub summary: Option<String>,
    /// The members whom a name in the row may mean.
    pub candidates: Vec<Candidate>,
    /// The game that the row is, or may be.
    pub game: Option<i64>,
    pub settled: Option<Settled>,
}

impl ImportReport {
    pub(super) fn mark_unwritten(&mut self, dry_run: bool) {
        (self.summary.id, self.summary.applied, self.summary.dry_run) = (None, false, dry_run);
        for row in &mut self.rows {
            (row.id, row.game) = (None, row.game.filter(|_| row.status != Status::Added));
        }
    }

    /// Whether a person should look at it: a row is held or invalid, or the import was stopped.
    pub fn needs_attention(&self) -> bool {
        self.summary.counts.need_a_person()
            || self.summary.warnings.iter().any(|warning| warning.code == "too_many_changes")
    }
}

#[derive(Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ImportQuery {
    pub source: Option<String>,
}

#[derive(Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct RowQuery {
    #[param(inline)]
    pub status: Option<Status>,
}

impl Club {
    /// Newest first. An `import` token sees only its own sources.
    pub async fn imports(&self, caller: &Caller, query: ImportQuery, paging: Paging) -> Result<Page<ImportSummary>> {
        let mut session = self.read(caller).await?;
        let own_sources = caller.actor.sources.iter().cloned().map(Some).collect::<HashSet<_>>();
        let sources = match query.source {
            None if caller.actor.role == Some(Role::Import) => own_sources,
            source => caller.may_import_as(source.as_deref()).map(|()| [source].into())?,
        };
        let mut imports = Vec::new();
        for source in sources {
            imports.extend(session.db.imports(source, paging.cursor()?, paging.rows()?).await?);
        }
        imports.sort_by_key(|import| -import.id);
        let Page { items, next } = paging.page(imports, |import| import.id)?;
        Ok(Page { items: items.into_iter().map(|import| session.import_summary(import)).collect::<Result<_>>()?, next })
    }

    pub async fn import_summary(&self, caller: &Caller, id: i64) -> Result<ImportSummary> {
        let mut session = self.read(caller).await?;
        let import = session.stored_import(id).await?;
        session.import_summary(import)
    }

    pub async fn import_report(&self, caller: &Caller, id: i64) -> Result<ImportReport> {
        let mut session = self.read(caller).await?;
        let import = session.stored_import(id).await?;
        session.import_report(import).await
    }

    pub async fn import_rows(
        &self,
        caller: &Caller,
        id: i64,
        query: RowQuery,
        paging: Paging,
    ) -> Result<Page<RowView>> {
        let mut session = self.read(caller).await?;
        session.stored_import(id).await?;
        let rows = session.db.import_rows(id, query.status, paging.cursor()?.unwrap_or(0), paging.rows()?).await?;
        let Page { items, next } = paging.page(rows, |row| row.id)?;
        Ok(Page { items: session.row_views(items).await?, next })
    }
}

impl Session {
    pub(super) async fn import_report(&mut self, import: Import) -> Result<ImportReport> {
        let rows = self.db.import_rows(import.id, None, 0, ROWS_IN_A_REPORT).await?;
        let rows_omitted = self.db.count_import_rows(import.id).await? - rows.len() as i64;
        Ok(ImportReport { summary: self.import_summary(import)?, rows: self.row_views(rows).await?, rows_omitted })
    }

    pub(super) fn import_summary(&self, import: Import) -> Result<ImportSummary> {
        let warning = |notice: Notice| Warning {
            code: notice.code.into(),
            message: notice.message.get(self.language()).to_owned(),
        };
        Ok(ImportSummary {
            id: Some(import.id),
            mode: Policy::of(&import)?.mode,
            source: import.source,
            format: import.format,
            encoding: import.encoding,
            kind: import.kind,
            dry_run: false,
            applied: true,
            members_created: import.members_created,
            counts: import.counts,
            warnings: import.warnings.into_iter().map(warning).collect(),
            actor: import.actor,
            created_at: self.club.calendar.show(import.created_at),
            undone_at: import.undone_at.map(|at| self.club.calendar.show(at)),
        })
    }

    pub(super) async fn row_views(&mut self, rows: Vec<ImportRow>) -> Result<Vec<RowView>> {
        let ids = Vec::from_iter(rows.iter().flat_map(|row| &row.member_ids).copied().collect::<HashSet<_>>());
        let members: HashMap<i64, Member> =
            self.db.get_many::<Member>(&ids).await?.into_iter().map(|member| (member.id, member)).collect();
        let view = |row: ImportRow| RowView {
            id: Some(row.id),
            summary: draft_of::<HeldGame>(&row).ok().map(|held| held.row.summary(&self.club.calendar, self.language())),
            file: row.file,
            line: row.line,
            status: row.status,
            code: row.notice.code.into(),
            message: row.notice.message.get(self.language()).to_owned(),
            candidates: row.member_ids.iter().filter_map(|id| members.get(id)).map(Candidate::from).collect(),
            game: row.game_id,
            settled: row.settled,
        };
        Ok(rows.into_iter().map(view).collect())
    }
}

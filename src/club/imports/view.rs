//! Imports and their rows as callers see them.

use std::cmp::Reverse;
use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::games::HeldGame;
use super::params::{Mode, Policy};
use super::settle::draft_of;
use crate::access::{Permission, Reach, Thing};
use crate::club::page::{Page, Paging};
use crate::error::{Candidate, Result};
use crate::ledger::{Context, Tx};
use crate::model::{GameId, ImportId, ImportRowId};
use crate::points::club_time::ClubTime;
use crate::report::{Counts, Format, ImportKind, Notice, Status};
use crate::store::imports::{Import, ImportRow, Settled};

const ROWS_IN_A_REPORT: i64 = 10_000;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct ImportSummary {
    /// Null when nothing was written.
    pub id: Option<ImportId>,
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
    pub created_at: ClubTime,
    pub undone_at: Option<ClubTime>,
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
    pub id: Option<ImportRowId>,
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
    pub game: Option<GameId>,
    pub settled: Option<Settled>,
}

impl ImportReport {
    pub(super) fn mark_unwritten(&mut self, dry_run: bool) {
        self.summary.id = None;
        self.summary.applied = false;
        self.summary.dry_run = dry_run;
        for row in &mut self.rows {
            row.id = None;
            row.game.take_if(|_| row.status == Status::Added);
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

/// Newest first. An `import` token sees only its own sources.
pub async fn list(tx: &mut Tx, query: ImportQuery, paging: Paging) -> Result<Page<ImportSummary>> {
    let actor = &tx.caller.actor;
    let sources: HashSet<Option<String>> = match query.source {
        None if actor.reach(Permission::ReadImports) == Reach::OwnThings => {
            actor.sources.iter().cloned().map(Some).collect()
        }
        source => {
            tx.require_for(
                "source",
                Permission::ReadImports,
                source.as_deref().map_or(Thing::OfTheClub, Thing::Source),
            )?;
            [source].into()
        }
    };
    let mut imports = Vec::new();
    for source in sources {
        imports.extend(tx.db.imports(source, paging.cursor()?, paging.rows()?).await?);
    }
    imports.sort_by_key(|import| Reverse(import.id));
    let Page { items, next } = paging.page(imports, |import| import.id)?;
    Ok(Page { items: items.into_iter().map(|import| summary_of(tx, import)).collect::<Result<_>>()?, next })
}

pub async fn summary(tx: &mut Tx, id: ImportId) -> Result<ImportSummary> {
    let import = super::stored(tx, id, Permission::ReadImports).await?;
    summary_of(tx, import)
}

pub async fn report(tx: &mut Tx, id: ImportId) -> Result<ImportReport> {
    let import = super::stored(tx, id, Permission::ReadImports).await?;
    report_of(tx, import).await
}

pub async fn rows(tx: &mut Tx, id: ImportId, query: RowQuery, paging: Paging) -> Result<Page<RowView>> {
    super::stored(tx, id, Permission::ReadImports).await?;
    let rows = tx.db.import_rows(id, query.status, paging.cursor()?.unwrap_or_default(), paging.rows()?).await?;
    Ok(paging.page(rows, |row| row.id)?.map(|row| row_view(tx, row)))
}

pub(super) async fn report_of(tx: &mut Tx, import: Import) -> Result<ImportReport> {
    let rows = tx.db.import_rows(import.id, None, ImportRowId::default(), ROWS_IN_A_REPORT).await?;
    let rows_omitted = tx.db.count_import_rows(import.id).await? - rows.len() as i64;
    let rows = rows.into_iter().map(|row| row_view(tx, row)).collect();
    Ok(ImportReport { summary: summary_of(tx, import)?, rows, rows_omitted })
}

pub(super) fn summary_of(context: &Context, import: Import) -> Result<ImportSummary> {
    let warning = |notice: Notice| Warning {
        code: notice.code.into(),
        message: notice.message.get(context.language()).to_owned(),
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
        created_at: context.club.calendar.show(import.created_at),
        undone_at: import.undone_at.map(|at| context.club.calendar.show(at)),
    })
}

pub(super) fn row_view(context: &Context, row: ImportRow) -> RowView {
    let (club, language) = (&context.club, context.language());
    // A member whom the file would have created has no id.
    let candidates = row.member_ids.iter().filter_map(|&id| club.get(id)).map(|entry| Candidate::from(&entry.member));
    RowView {
        id: Some(row.id),
        summary: draft_of::<HeldGame>(&row).ok().map(|held| held.row.summary(&club.calendar, language)),
        candidates: candidates.collect(),
        file: row.file,
        line: row.line,
        status: row.status,
        code: row.notice.code.into(),
        message: row.notice.message.get(language).to_owned(),
        game: row.game_id,
        settled: row.settled,
    }
}

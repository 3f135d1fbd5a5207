//! Imports and their rows as callers see them.

use super::questions::Asked;
use crate::formats::{GameRow, MemberRow};
use std::cmp::Reverse;
use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::offers::{self, PointsNotTaken};
use super::params::policy_of;
use super::plan::Plan;
use super::preview::Preview;
use super::report::Findings;
use super::stored::{self, draft_of};
use super::words;
use crate::access::{Permission, Reach, Thing};
use crate::club::page::{Page, Paging};
use crate::club::views::MemberName;
use crate::error::{Candidate, Result};
use crate::ledger::{Context, Tx};
use crate::model::{GameId, ImportId, ImportRowId};
use crate::planner::Mode;
use crate::planner::games::HeldGame;
use crate::points::card::NotCounted;
use crate::points::club_time::ClubTime;
use crate::report::{Column, Counts, Format, Hold, ImportKind, Notice, Settled, Status, TOO_MANY_CHANGES};
use crate::store::imports::{Import, ImportRow};
use crate::text::{Text, text};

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
    /// Of a sheet, from left to right.
    #[serde(default)]
    #[schema(required = true)]
    pub columns: Vec<Column>,
    /// Members who were already in, and for whom a roster has other points. `POST /imports/{id}/points` takes those.
    #[serde(default)]
    #[schema(required = true)]
    pub points_not_taken: Vec<PointsNotTaken>,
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
    /// Null once the file is written.
    pub preview: Option<Preview>,
    /// Why the import was stopped, for a schedule to keep.
    #[serde(skip)]
    pub refusal: Option<Text>,
    /// With the next: what a page asks under a preview.
    #[serde(skip)]
    pub asked: Vec<Asked>,
    #[serde(skip)]
    pub has_undated_points: bool,
    #[serde(skip)]
    pub is_mostly_of_strangers: bool,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = ImportRow)]
pub struct RowView {
    /// For settling the row. Null when nothing was written.
    pub id: Option<ImportRowId>,
    /// The file within a zip, or the sheet where all are read.
    pub file: Option<String>,
    /// 0 for a withdrawn game, whose row has gone.
    pub line: i64,
    pub status: Status,
    /// Stable, for programs. A row is held for `member_not_found`, `member_ambiguous`, `similar_name`, `broken_name`,
    /// `no_points`, `no_date`, `partial_date`, `ambiguous_date`, `possible_duplicate`, `possible_correction`,
    /// `contradiction`, `crossed_out`, `unknown_winner`, `number_conflict`, `duplicate_row` or `name_taken`.
    pub code: String,
    pub message: String,
    /// While a game is held: its date, players and result, as the row has them.
    pub summary: Option<String>,
    /// The members whom a name in the row may mean.
    pub candidates: Vec<Candidate>,
    /// The game that the row is, or may be.
    pub game: Option<GameId>,
    pub settled: Option<Settled>,
    /// See [`Notice::about`].
    #[serde(skip)]
    pub in_doubt: Option<i64>,
    /// While a game is held.
    #[serde(skip)]
    pub held_game: Option<GameRow>,
}

impl RowView {
    pub fn hold(&self) -> Option<Hold> {
        self.code.parse().ok()
    }
}

impl ImportReport {
    /// Whether a person should look at it: a row is held or invalid, or the import was stopped.
    pub fn needs_attention(&self) -> bool {
        self.summary.counts.need_a_person()
            || self.summary.warnings.iter().any(|warning| warning.code == TOO_MANY_CHANGES)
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
    let mut summaries = Vec::new();
    for import in items {
        summaries.push(summary_of(tx, import).await?);
    }
    Ok(Page { items: summaries, next })
}

pub async fn summary(tx: &mut Tx, id: ImportId) -> Result<ImportSummary> {
    let import = stored::import(tx, id, Permission::ReadImports).await?;
    summary_of(tx, import).await
}

/// With one for the rows that need a person. Where the imports are several, each warning names its source.
pub async fn warnings_of(tx: &mut Tx, ids: &[ImportId]) -> Result<Vec<Warning>> {
    let mut imports: Vec<Import> = tx.db.get_many(ids).await?;
    imports.retain(|import| {
        import.undone_at.is_none() && tx.caller.actor.may(Permission::ReadImports, Thing::Source(&import.source))
    });
    imports.sort_by_key(|import| import.id);
    let mut warnings = Vec::new();
    for mut import in imports {
        let (held, invalid) = (import.counts.held, import.counts.invalid);
        let waiting = text!(
            "Rows that are not in: {held} held, {invalid} invalid.",
            "取り込まれていない行があります（保留 {held}件、無効 {invalid}件）。"
        );
        import.warnings.splice(0..0, import.counts.need_a_person().then(|| Notice::new("rows_not_in", waiting)));
        let ImportSummary { source, warnings: own, .. } = summary_of(tx, import).await?;
        let named = |Warning { code, message }| Warning {
            code,
            message: if ids.len() > 1 { format!("{source}: {message}") } else { message },
        };
        warnings.extend(own.into_iter().map(named));
    }
    Ok(warnings)
}

pub async fn report(tx: &mut Tx, id: ImportId) -> Result<ImportReport> {
    let import = stored::import(tx, id, Permission::ReadImports).await?;
    report_of(tx, import).await
}

pub async fn rows(tx: &mut Tx, id: ImportId, query: RowQuery, paging: Paging) -> Result<Page<RowView>> {
    stored::import(tx, id, Permission::ReadImports).await?;
    let rows = tx.db.import_rows(id, query.status, paging.cursor()?.unwrap_or_default(), paging.rows()?).await?;
    Ok(paging.page(rows, |row| row.id)?.map(|row| row_view(tx, row)))
}

pub async fn row(tx: &mut Tx, import: ImportId, row: ImportRowId) -> Result<RowView> {
    let import = stored::import(tx, import, Permission::ReadImports).await?;
    let row = stored::row(tx, &import, row).await?;
    Ok(row_view(tx, row))
}

pub(super) async fn report_of(tx: &mut Tx, import: Import) -> Result<ImportReport> {
    let rows = tx.db.import_rows(import.id, None, ImportRowId::default(), ROWS_IN_A_REPORT).await?;
    let rows_omitted = tx.db.count_import_rows(import.id).await? - rows.len() as i64;
    let rows = rows.into_iter().map(|row| row_view(tx, row)).collect();
    Ok(ImportReport {
        summary: summary_of(tx, import).await?,
        rows,
        rows_omitted,
        preview: None,
        refusal: None,
        asked: Vec::new(),
        has_undated_points: false,
        is_mostly_of_strangers: false,
    })
}

pub(super) async fn unwritten_report(
    tx: &mut Tx,
    findings: Findings,
    plan: &Plan,
    preview: Preview,
) -> Result<ImportReport> {
    let refusal =
        findings.import.warnings.first().filter(|_| findings.is_refused).map(|warning| warning.message.clone());
    let (asked, has_undated_points) =
        (findings.asked.clone(), matches!(plan, Plan::Roster(plan) if plan.has_undated_points));
    let (import, mut rows) = findings.finish(plan);
    let shown =
        rows.by_ref().take(ROWS_IN_A_REPORT as usize).map(|row| RowView { id: None, ..row_view(tx, row) }).collect();
    let summary = ImportSummary { id: None, applied: false, ..summary_of(tx, import).await? };
    Ok(ImportReport {
        summary,
        rows: shown,
        rows_omitted: rows.len() as i64,
        preview: Some(preview),
        refusal,
        asked,
        has_undated_points,
        is_mostly_of_strangers: matches!(plan, Plan::Games(plan, _) if plan.is_mostly_of_strangers),
    })
}

pub(super) async fn summary_of(tx: &mut Tx, import: Import) -> Result<ImportSummary> {
    let (mode, points_not_taken) = (policy_of(&import)?.mode, offers::not_taken(tx, &import).await?);
    let reading = import.reading.unwrap_or_default();
    // These change after the import, so they are put in words only now.
    let later = reading.not_counted.into_iter().map(not_counted).chain(warning_of_points(&points_not_taken));
    let warning =
        |notice: Notice| Warning { code: notice.code.into(), message: notice.message.get(tx.language()).to_owned() };
    Ok(ImportSummary {
        id: Some(import.id),
        mode,
        source: import.source,
        format: import.format,
        encoding: import.encoding,
        kind: import.kind,
        dry_run: false,
        applied: true,
        members_created: import.members_created,
        counts: import.counts,
        columns: reading.columns,
        warnings: import.warnings.into_iter().chain(later).map(warning).collect(),
        points_not_taken,
        actor: import.actor,
        created_at: tx.club.calendar.show(import.created_at),
        undone_at: import.undone_at.map(|at| tx.club.calendar.show(at)),
    })
}

fn not_counted((reason, games): (NotCounted, i64)) -> Notice {
    let message = text!("{games} game(s) move no points.", "{games}局は持ち点に数えません。");
    Notice::new(reason.into(), message.then(&reason.reason()))
}

fn warning_of_points(members: &[PointsNotTaken]) -> Option<Notice> {
    let each = |PointsNotTaken { member: MemberName { name, .. }, points, file_points }: &PointsNotTaken| {
        (
            format!("{name} ({points}, not {file_points})"),
            format!("{name}さん（{points}点、ファイルでは{file_points}点）"),
        )
    };
    let (english, japanese): (Vec<String>, Vec<String>) = members.iter().map(each).unzip();
    let (english, japanese) = (english.join(", "), japanese.join("、"));
    let message = text!(
        "These members were already in, and keep their points: {english}.",
        "次の会員は登録済みのため、持ち点を変えていません：{japanese}"
    );
    (!members.is_empty()).then(|| Notice::new("points_not_taken", message))
}

pub(super) fn row_view(context: &Context, row: ImportRow) -> RowView {
    let (club, language) = (&context.club, context.language());
    // A member whom the file would have created has no id.
    let candidates = row.member_ids.iter().filter_map(|&id| club.get(id)).map(|entry| Candidate::from(&entry.member));
    let mut held = row.draft.as_ref().and_then(|_| draft_of::<HeldGame>(&row).ok());
    // The date that was supplied is the row's only if it proves to be another game.
    held.iter_mut().filter(|held| held.row.is_undated && row.game_id.is_some()).for_each(|held| held.row.when = None);
    let member = || {
        row.draft
            .as_ref()
            .and_then(|_| draft_of::<MemberRow>(&row).ok())
            .filter(|_| row.notice.hold() == Some(Hold::CrossedOut))
    };
    RowView {
        id: Some(row.id),
        summary: held
            .as_ref()
            .map(|held| words::game(context, &held.row, held.chosen))
            .or_else(|| Some(words::member(context, &member()?))),
        held_game: held.map(|held| held.row),
        candidates: candidates.collect(),
        file: row.file,
        line: row.line,
        status: row.status,
        code: row.notice.code.into(),
        message: row.notice.message.get(language).to_owned(),
        game: row.game_id,
        settled: row.settled,
        in_doubt: row.notice.about,
    }
}

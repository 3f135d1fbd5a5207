//! The report of an import: gathering it, storing it and showing it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::params::{Mode, Policy};
use crate::club::tokens::Role;
use crate::club::{Caller, Candidate, Club, Page, Paging, Refusal, Result, Session};
use crate::formats::{Format, Kind, Notice, Place, Rejected, Status};
use crate::store::counters::Counter;
use crate::store::imports::{Counts, Import, ImportRow, Settled};
use crate::store::members::Member;
use crate::text::{Text, text};

const ROWS_IN_A_REPORT: i64 = 10_000;
/// Past this many, rows that went in with a warning are only counted.
const WARNED_ROWS: usize = 1000;
const ROWS_IN_HAND: usize = 4096;

/// What is to be said of a row.
#[derive(Debug, Clone)]
pub struct Remark {
    pub status: Status,
    pub notice: Notice,
    pub member_ids: Vec<i64>,
    pub game_id: Option<i64>,
}

impl Remark {
    pub fn new(status: Status, code: &'static str, message: Text) -> Self {
        Rejected(status, Notice::new(code, message)).into()
    }

    pub fn held(code: &'static str, message: Text) -> Self {
        Self::new(Status::Held, code, message)
    }

    pub fn ignored() -> Self {
        Self::new(
            Status::Skipped,
            "ignored",
            text!("This row was set aside earlier.", "以前に「取り込まない」と決めた行です。"),
        )
    }

    /// A value that is past its limit.
    pub fn beyond_limit(field: &'static str) -> impl Fn(Text) -> Self {
        move |message| Self::new(Status::Invalid, "bad_value", message.about(field))
    }

    pub fn about_game(self, id: i64) -> Self {
        Self { game_id: Some(id), ..self }
    }
}

impl From<Rejected> for Remark {
    fn from(Rejected(status, notice): Rejected) -> Self {
        Self { status, notice, member_ids: Vec::new(), game_id: None }
    }
}

/// What the API would refuse, an import holds.
impl From<Refusal> for Remark {
    fn from(refusal: Refusal) -> Self {
        Self {
            member_ids: refusal.members.iter().map(|member| member.id).collect(),
            ..Self::held(refusal.code, refusal.detail)
        }
    }
}

pub struct Report {
    pub import: Import,
    pub policy: Policy,
    /// The plan is reported and not carried out.
    pub refused: bool,
    /// With the index of the draft, for a held row.
    remarks: Vec<(Place, Arc<Remark>, Option<usize>)>,
    warned_rows: usize,
}

impl Report {
    pub fn new(import: Import, policy: Policy, rejected: Vec<(Place, Rejected)>) -> Self {
        let mut report = Self { import, policy, refused: false, remarks: Vec::new(), warned_rows: 0 };
        rejected.into_iter().for_each(|(place, rejected)| report.leave_out(place, Arc::new(rejected.into()), None));
        report
    }

    pub fn count(&mut self, status: Status) {
        *self.import.counts.of(status) += 1;
    }

    /// Counts a row that does not go in, and says why.
    pub fn leave_out(&mut self, place: Place, remark: Arc<Remark>, draft: Option<usize>) {
        self.count(remark.status);
        let draft = draft.filter(|_| remark.status == Status::Held);
        self.remarks.push((place, remark, draft));
    }

    /// Says something of a row that is already counted.
    pub fn mention(&mut self, place: &Place, remark: Remark) {
        self.warned_rows += 1;
        if self.warned_rows <= WARNED_ROWS {
            self.remarks.push((place.clone(), remark.into(), None));
        }
    }

    pub fn warn(&mut self, code: &'static str, message: Text) {
        self.import.warnings.push(Notice::new(code, message));
    }

    pub fn refuse(&mut self, code: &'static str, message: Text) {
        self.refused = true;
        self.import.warnings.insert(0, Notice::new(code, message));
    }

    pub fn enforce_strict(&mut self) {
        if self.policy.strict && self.import.counts.need_a_person() {
            self.refuse(
                "strict",
                text!(
                    "Nothing was written, because a row is held or invalid and strict is set.",
                    "保留または無効の行があり、strict が指定されているため、何も書き込んでいません。"
                ),
            );
        }
    }
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct ImportSummary {
    /// Null when nothing was written.
    pub id: Option<i64>,
    pub source: String,
    pub format: Format,
    pub encoding: String,
    pub kind: Kind,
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
    pub code: String,
    pub message: String,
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
        Ok(paging.page(imports, |import| import.id)?.map(|import| session.import_summary(import)))
    }

    pub async fn import_summary(&self, caller: &Caller, id: i64) -> Result<ImportSummary> {
        let mut session = self.read(caller).await?;
        let import = session.stored_import(id).await?;
        Ok(session.import_summary(import))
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
    /// Stores the report's rows in the file's order. `draft` gives a held row's hash and JSON.
    pub(super) async fn store_remarks(
        &mut self,
        report: &mut Report,
        draft: impl Fn(usize) -> (i64, String),
    ) -> Result<()> {
        if let Some(more) = report.warned_rows.checked_sub(WARNED_ROWS).filter(|&more| more > 0) {
            report.warn(
                "more_warnings",
                text!(
                    "{more} more warnings about rows that went in are not listed.",
                    "取り込んだ行についての注意が、ほかに{more}件あります。"
                ),
            );
        }
        let mut remarks = std::mem::take(&mut report.remarks);
        remarks.sort_by(|(one, ..), (other, ..)| (&one.file, one.line).cmp(&(&other.file, other.line)));
        for remarks in remarks.chunks(ROWS_IN_HAND) {
            let row = |(place, remark, index): &(Place, Arc<Remark>, Option<usize>)| {
                let Remark { status, notice, member_ids, game_id } = Remark::clone(remark);
                let (row_hash, draft) = index.map(&draft).unzip();
                let (id, file) = (self.ids.next(Counter::ImportRow), place.file.as_deref().map(str::to_owned));
                ImportRow {
                    id,
                    import_id: report.import.id,
                    file,
                    line: place.line.into(),
                    status,
                    notice,
                    member_ids,
                    game_id,
                    row_hash,
                    draft,
                    settled: None,
                }
            };
            let rows: Vec<ImportRow> = remarks.iter().map(row).collect();
            self.db.insert(&rows).await?;
        }
        Ok(())
    }

    /// Closes the source's earlier held rows that this file has too, so that each waits in one place.
    pub(super) async fn supersede(&mut self, source: &str, row_hashes: impl Iterator<Item = i64>) -> Result<()> {
        let mut open = self.db.open_rows(source).await?;
        if !open.is_empty() {
            let present: HashSet<i64> = row_hashes.collect();
            open.retain(|(_, row_hash)| present.contains(row_hash));
        }
        Ok(self.db.supersede_rows(&open.into_iter().map(|(id, _)| id).collect::<Vec<_>>()).await?)
    }

    pub(super) async fn import_report(&mut self, import: Import) -> Result<ImportReport> {
        let rows = self.db.import_rows(import.id, None, 0, ROWS_IN_A_REPORT).await?;
        let rows_omitted = self.db.count_import_rows(import.id).await? - rows.len() as i64;
        Ok(ImportReport { summary: self.import_summary(import), rows: self.row_views(rows).await?, rows_omitted })
    }

    pub(super) fn import_summary(&self, import: Import) -> ImportSummary {
        let warning = |notice: Notice| Warning {
            code: notice.code.into(),
            message: notice.message.get(self.language()).to_owned(),
        };
        ImportSummary {
            id: Some(import.id),
            mode: Policy::of(&import).mode,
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
        }
    }

    pub(super) async fn row_views(&mut self, rows: Vec<ImportRow>) -> Result<Vec<RowView>> {
        let ids = Vec::from_iter(rows.iter().flat_map(|row| &row.member_ids).copied().collect::<HashSet<_>>());
        let members: HashMap<i64, Member> =
            self.db.get_many::<Member>(&ids).await?.into_iter().map(|member| (member.id, member)).collect();
        let view = |row: ImportRow| RowView {
            id: Some(row.id),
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

impl Policy {
    pub fn of(import: &Import) -> Self {
        Self::deserialize(&import.policy).unwrap_or_default()
    }
}

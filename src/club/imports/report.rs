//! Gathering and storing the report of an import.

use std::collections::HashSet;
use std::sync::Arc;

use super::params::Policy;
use crate::error::{Refusal, Result};
use crate::formats::{Place, Rejected};
use crate::ledger::WriteTx;
use crate::model::{GameId, MemberId};
use crate::report::{Notice, Status};
use crate::store::imports::{Import, ImportRow};
use crate::text::{Text, text};

/// Past this many, rows that went in with a warning are only counted.
const WARNED_ROWS: usize = 1000;
const ROWS_IN_HAND: usize = 4096;

/// What is to be said of a row.
#[derive(Debug, Clone)]
pub struct Remark {
    pub status: Status,
    pub notice: Notice,
    pub member_ids: Vec<MemberId>,
    pub game_id: Option<GameId>,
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

    pub fn about_game(self, id: GameId) -> Self {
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
        for (place, rejected) in rejected {
            report.leave_out(place, Arc::new(rejected.into()), None);
        }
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

/// Stores the report's rows in the file's order. `draft` gives a held row's hash and JSON.
pub(super) async fn store_remarks(
    tx: &mut WriteTx,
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
            let (id, file) = (tx.ids.next_id(), place.file.as_deref().map(str::to_owned));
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
        tx.db.insert(&rows).await?;
    }
    Ok(())
}

/// Closes the source's earlier held rows that this file has too, so that each waits in one place.
pub(super) async fn supersede(tx: &mut WriteTx, source: &str, row_hashes: impl Iterator<Item = i64>) -> Result<()> {
    let mut open = tx.db.open_rows(source).await?;
    if !open.is_empty() {
        let present: HashSet<i64> = row_hashes.collect();
        open.retain(|(_, row_hash)| present.contains(row_hash));
    }
    Ok(tx.db.supersede_rows(&open.into_iter().map(|(id, _)| id).collect::<Vec<_>>()).await?)
}

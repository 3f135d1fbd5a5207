//! Imports run one way: read a file, load what is known, plan, apply the plan in one transaction, and report.

mod apply;
mod change;
mod forecast;
mod known;
mod offers;
mod params;
mod plan;
mod points;
mod preview;
mod questions;
mod reading;
mod report;
mod run;
mod settle;
mod stored;
mod undo;
mod view;
mod words;
mod years;

use std::sync::Arc;

pub(super) use self::change::Change;
pub use self::params::{Answers, ImportParams};
pub use self::points::take_points;
pub use self::questions::asked_by;
pub use self::reading::{Prepared, Upload};
pub use self::settle::{Ruling, settle};
pub use self::undo::{UndoReport, undo};
pub use self::view::{
    ImportQuery, ImportReport, ImportSummary, RowQuery, RowView, Warning, list, report, row, rows, summary, warnings_of,
};
use crate::access::{Caller, Permission, Thing};
use crate::error::Result;
use crate::formats::Outline;
use crate::ledger::{Ledger, WriteTx};
use crate::store::schedules::SeenFile;
use crate::text::Text;

#[derive(Clone)]
pub struct Importer {
    ledger: Ledger,
    /// Each file in hand takes several times its size in memory.
    turn: Arc<tokio::sync::Mutex<()>>,
}

impl Importer {
    pub fn new(ledger: Ledger) -> Self {
        Self { ledger, turn: Arc::default() }
    }

    pub async fn import(&self, caller: &Caller, upload: Upload, params: &ImportParams) -> Result<ImportReport> {
        let _turn = self.turn.lock().await;
        self.import_prepared(caller, self.prepare(caller, upload, params).await?).await
    }

    /// Reads the file, before any lock is taken.
    pub async fn prepare(&self, caller: &Caller, upload: Upload, params: &ImportParams) -> Result<Prepared> {
        let (outline, prepared) = reading::read(&self.ledger, caller, upload, params).await?;
        prepared.map_err(|cause| reading::unreadable(reading::with_advice(cause, &outline)))
    }

    /// A dry run only reads, so it never makes the desk wait.
    pub async fn import_prepared(&self, caller: &Caller, prepared: Prepared) -> Result<ImportReport> {
        if prepared.dry_run {
            return run::preview(&mut self.ledger.read(caller).await?, prepared).await;
        }
        self.ledger.write_alone(caller, async |tx| run::import(tx, prepared).await).await
    }

    /// For a page, which shows a sheet's columns even if they do not yet make sense.
    pub async fn import_or_outline(
        &self,
        caller: &Caller,
        upload: Upload,
        params: &ImportParams,
    ) -> Result<(Outline, Result<ImportReport, Text>)> {
        let _turn = self.turn.lock().await;
        match reading::read(&self.ledger, caller, upload, params).await? {
            (outline, Ok(prepared)) => Ok((outline, Ok(self.import_prepared(caller, prepared).await?))),
            (outline, Err(cause)) => Ok((outline, Err(cause))),
        }
    }

    /// The sheet that was chosen when a file of this name was last imported.
    pub async fn remembered_sheet(&self, caller: &Caller, upload: &Upload) -> Result<Option<String>> {
        let Some(name) = upload.name().filter(|name| caller.actor.may(Permission::Import, Thing::Source(name))) else {
            return Ok(None);
        };
        let import = self.ledger.read(caller).await?.db.last_import_of_any_sheet(&name).await?;
        Ok(import.and_then(|import| import.reading?.sheet))
    }

    /// For a schedule: a file that it has seen before makes a new record only if something can now go in.
    pub async fn import_scheduled(
        &self,
        caller: &Caller,
        upload: Upload,
        params: &ImportParams,
        seen: SeenFile,
    ) -> Result<Option<ImportReport>> {
        let _turn = self.turn.lock().await;
        let mut prepared = reading::read(&self.ledger, caller, upload, params).await?.1.map_err(reading::unreadable)?;
        prepared.policy.scheduled = true;
        self.ledger.write_unkeyed(caller, async |tx| import_if_new(tx, prepared, seen).await).await
    }
}

async fn import_if_new(tx: &mut WriteTx, prepared: Prepared, mut seen: SeenFile) -> Result<Option<ImportReport>> {
    let earlier = tx.db.seen_file(&seen.source).await?;
    let is_only_the_latest =
        prepared.contents.drafts.is_only_the_latest && tx.db.open_rows(&seen.source).await?.is_empty();
    let report = run::import(tx, prepared).await?;
    if !report.summary.applied {
        return Ok(Some(report));
    }
    // A list of the latest games also changes when an old one drops out of it.
    let is_no_news = earlier.is_some_and(|earlier| earlier.digest == seen.digest)
        || (is_only_the_latest && !report.summary.counts.need_a_person());
    if is_no_news && !report.summary.counts.change_anything() {
        tx.make_it_a_dry_run();
        return Ok(None);
    }
    seen.has_held_rows = report.summary.counts.held > 0;
    tx.db.save_seen_file(seen).await?;
    Ok(Some(report))
}

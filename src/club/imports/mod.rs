//! Imports: from a file's drafts to members and games, once each, in one transaction.

pub(super) mod directory;
mod games;
mod params;
mod report;
mod roster;
mod settle;
mod undo;
mod upload;
mod view;

use std::sync::Arc;

use serde_json::json;
use sha2::{Digest, Sha256};

pub(super) use self::games::HeldGame;
pub use self::params::{ImportParams, Mode};
use self::report::Report;
pub use self::settle::{Ruling, RulingAction, settle};
pub(super) use self::undo::Change;
pub use self::undo::{UndoReport, undo};
pub use self::upload::{Prepared, Upload};
pub use self::view::{ImportQuery, ImportReport, ImportSummary, RowQuery, RowView, list, report, rows, summary};
use super::schedules::SeenFile;
use crate::access::{Caller, Permission, Thing};
use crate::error::{Error, Result};
use crate::ledger::{Ledger, Tx, WriteTx};
use crate::model::{Action, ImportId};
use crate::report::{Counts, ImportKind};
use crate::store::imports::Import;
use crate::text::{Text, text};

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
        self.import_prepared(caller, Prepared::new(caller, upload, params).await?).await
    }

    pub async fn import_prepared(&self, caller: &Caller, prepared: Prepared) -> Result<ImportReport> {
        self.ledger.write_alone(caller, async |tx| Ok(import(tx, prepared).await?.0)).await
    }

    /// For a schedule: a file that it has seen before makes a new record only if something can now go in.
    /// With the report comes the reason, if the import was stopped.
    pub async fn import_scheduled(
        &self,
        caller: &Caller,
        upload: Upload,
        params: &ImportParams,
        seen: SeenFile,
    ) -> Result<Option<(ImportReport, Option<Text>)>> {
        let _turn = self.turn.lock().await;
        let mut prepared = Prepared::new(caller, upload, params).await?;
        prepared.policy.scheduled = true;
        self.ledger.write_unkeyed(caller, async |tx| import_if_new(tx, prepared, seen).await).await
    }
}

async fn import_if_new(
    tx: &mut WriteTx,
    prepared: Prepared,
    mut seen: SeenFile,
) -> Result<Option<(ImportReport, Option<Text>)>> {
    let earlier: Option<SeenFile> = tx.db.get(seen.source.clone()).await?;
    let (report, refusal) = import(tx, prepared).await?;
    if !report.summary.applied {
        return Ok(Some((report, refusal)));
    }
    if earlier.is_some_and(|earlier| earlier.digest == seen.digest) && !report.summary.counts.change_anything() {
        tx.only_rehearse();
        return Ok(None);
    }
    seen.has_held_rows = report.summary.counts.held > 0;
    tx.db.save_one(&seen).await?;
    Ok(Some((report, None)))
}

/// Gives the report, and the reason if the import was stopped.
async fn import(tx: &mut WriteTx, prepared: Prepared) -> Result<(ImportReport, Option<Text>)> {
    let Prepared { source, policy, dry_run, contents } = prepared;
    tx.require_for("source", Permission::Import, Thing::Source(&source))?;
    if let Some(as_of) = policy.points_as_of {
        tx.since(as_of).map_err(|message| Error::invalid("points_as_of", message))?;
    }
    let mut drafts = contents.drafts;
    let import = Import {
        id: tx.ids.next_id(),
        source,
        format: contents.format,
        encoding: contents.encoding.name().to_owned(),
        kind: drafts.kind,
        policy: serde_json::to_value(&policy).expect("plain data serializes"),
        counts: Counts::default(),
        members_created: 0,
        warnings: std::mem::take(&mut drafts.warnings),
        actor: tx.caller.actor.name.clone(),
        created_at: tx.now,
        undone_at: None,
    };
    tx.db.save_one(&import).await?;

    let mut report = Report::new(import, policy, std::mem::take(&mut drafts.rejected));
    match drafts.kind {
        ImportKind::Games => games::import_games(tx, drafts, &mut report).await?,
        ImportKind::Roster => roster::import_roster(tx, drafts.members, &mut report).await?,
    }
    let Report { import, refused, .. } = report;
    tx.db.save_one(&import).await?;
    tx.audit(Action::Create, import.id, (), json!({"source": import.source, "counts": import.counts}));

    let refusal = import.warnings.first().filter(|_| refused).map(|warning| warning.message.clone());
    let mut view = view::report_of(tx, import).await?;
    // A dry run does all the same work and is rolled back, so its report cannot differ.
    if dry_run || refused {
        tx.only_rehearse();
        view.mark_unwritten(dry_run);
    }
    Ok((view, refusal))
}

/// An import for whose source the caller has this permission.
async fn stored(tx: &mut Tx, id: ImportId, permission: Permission) -> Result<Import> {
    tx.caller.actor.check(permission, Thing::Unknown)?;
    let missing =
        || Error::not_found("import_not_found", text!("There is no import {id}.", "取り込み {id} はありません。"));
    let import: Import = tx.db.get(id).await?.ok_or_else(missing)?;
    tx.require_for("source", permission, Thing::Source(&import.source))?;
    Ok(import)
}

/// Before a ruling rewrites a game or a member, which may have come in with another import or at the desk.
async fn require_to_replace(tx: &mut Tx, field: &str, added_by: Option<ImportId>) -> Result<()> {
    let import: Option<Import> = match added_by {
        Some(id) => tx.db.get(id).await?,
        None => None,
    };
    let thing = import.as_ref().map_or(Thing::OfTheClub, |import| Thing::Source(&import.source));
    tx.require_for(field, Permission::Import, thing)
}

/// A hash that is stored, so it must never change.
fn hash(text: &str) -> i64 {
    let bytes: [u8; 32] = Sha256::digest(text).into();
    i64::from_be_bytes(std::array::from_fn(|index| bytes[index]))
}

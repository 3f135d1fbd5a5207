//! Finding an import, and reading back what it stored.

use serde::de::DeserializeOwned;

use crate::access::{Permission, Thing};
use crate::error::{Code, Error, Result};
use crate::ledger::Tx;
use crate::model::{ImportId, ImportRowId};
use crate::store;
use crate::store::imports::{Import, ImportRow};
use crate::text::text;

/// By which the known rows name an import's source.
pub fn source_hash(import: &Import) -> i64 {
    import.source_hash.unwrap_or_else(|| crate::planner::hash(&import.source))
}

/// One for whose source the caller has this permission.
pub async fn import(tx: &mut Tx, id: ImportId, permission: Permission) -> Result<Import> {
    tx.caller.actor.check(permission, Thing::Unknown)?;
    let missing =
        || Error::new(Code::ImportNotFound, text!("There is no import {id}.", "取り込み {id} はありません。"));
    let import: Import = tx.db.get(id).await?.ok_or_else(missing)?;
    tx.require_for("source", permission, Thing::Source(&import.source))?;
    Ok(import)
}

pub async fn row(tx: &mut Tx, import: &Import, id: ImportRowId) -> Result<ImportRow> {
    tx.db.get::<ImportRow>(id).await?.filter(|row| row.import_id == import.id).ok_or_else(|| {
        Error::new(Code::RowNotFound, text!("The import has no row {id}.", "この取り込みに行 {id} はありません。"))
    })
}

pub fn draft_of<T: DeserializeOwned>(row: &ImportRow) -> Result<T> {
    let unreadable = |cause| store::Error::Corrupt(format!("the draft of held row {}: {cause}", row.id));
    Ok(serde_json::from_str(row.draft.as_deref().unwrap_or_default()).map_err(unreadable)?)
}

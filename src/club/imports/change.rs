//! What an import keeps so that it can be undone.

use crate::model::KnownRow;
use crate::store;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::ledger::WriteTx;
use crate::model::{AdjustmentId, Counter, Game, KnownRowId, Member};
use crate::store::imports::{Import, ImportChange};

/// Something that an import changed, with the row that did it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Game {
        was: Box<Game>,
        became: Box<Game>,
        #[serde(rename = "binding")]
        known_row: KnownRowId,
    },
    Member {
        was: Box<Member>,
        became: Box<Member>,
        #[serde(rename = "binding")]
        known_row: Option<KnownRowId>,
    },
    Adjustment(AdjustmentId),
    /// What a ruling made of a row that the source had before.
    KnownRow {
        was: Box<KnownRow>,
        became: Box<KnownRow>,
    },
}

impl Change {
    pub fn of(row: &ImportChange) -> Result<Self> {
        let unreadable = |cause| store::Error::Corrupt(format!("import change {}: {cause}", row.id));
        Ok(Self::deserialize(&row.change).map_err(unreadable)?)
    }
}

pub async fn keep_for_undo(tx: &mut WriteTx, import: &Import, changes: Vec<Change>) -> Result<()> {
    let row = |change| ImportChange {
        id: tx.ids.next_number(Counter::ImportChange),
        import_id: import.id,
        change: serde_json::to_value(change).expect("plain data serializes"),
    };
    let rows: Vec<ImportChange> = changes.into_iter().map(row).collect();
    Ok(tx.db.insert(&rows).await?)
}

//! What an import keeps so that it can be undone.

use crate::model::KnownRow;
use crate::model::{MemberId, UndatedPoints};
use crate::points::calendar::Moment;
use crate::points::card::Carried;
use crate::store;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::ledger::WriteTx;
use crate::model::{AdjustmentId, Counter, Game, KnownRowId, Member};
use crate::store::imports::{Import, ImportChange};

/// As JSON, a change is many times its own size.
const CHANGES_IN_HAND: usize = 500;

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
    Payment(crate::model::PaymentId),
    /// A member's figures for their years, as they were.
    CarriedYears {
        member: MemberId,
        was: Vec<crate::model::CarriedYear>,
    },
    /// The answer on whether earlier games are in a member's points.
    PointsDated {
        member: MemberId,
        was: PointsDate,
        became: PointsDate,
    },
    /// What a ruling made of a row that the source had before.
    KnownRow {
        was: Box<KnownRow>,
        became: Box<KnownRow>,
    },
}

/// All that a member has of what their opening points include.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct PointsDate {
    as_of: Option<Moment>,
    carried: Option<Carried>,
    undated: Option<UndatedPoints>,
}

impl PointsDate {
    pub fn of(member: &Member) -> Self {
        Self { as_of: member.points_as_of, carried: member.carried, undated: member.undated_points }
    }

    pub fn given_to(self, member: &Member) -> Member {
        Member { points_as_of: self.as_of, carried: self.carried, undated_points: self.undated, ..member.clone() }
    }
}

impl Change {
    pub fn of(row: &ImportChange) -> Result<Self> {
        let unreadable = |cause| store::Error::Corrupt(format!("import change {}: {cause}", row.id));
        Ok(Self::deserialize(&row.change).map_err(unreadable)?)
    }
}

pub async fn keep_for_undo(tx: &mut WriteTx, import: &Import, changes: Vec<Change>) -> Result<()> {
    for changes in changes.chunks(CHANGES_IN_HAND) {
        let row = |change| ImportChange {
            id: tx.ids.next_number(Counter::ImportChange),
            import_id: import.id,
            change: serde_json::to_value(change).expect("plain data serializes"),
        };
        let rows: Vec<ImportChange> = changes.iter().map(row).collect();
        tx.db.insert(&rows).await?;
    }
    Ok(())
}

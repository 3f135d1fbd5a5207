//! Settling a held row. The ruling is remembered, so the source's next import does not ask again.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use super::games::settle_game;
use super::params::day;
use super::report::Remark;
use super::roster::settle_member;
use super::view::{RowView, row_view};
use crate::access::{Caller, Permission};
use crate::club::limits;
use crate::club::lookup::MemberRef;
use crate::error::{Error, Faults, Result};
use crate::ledger::{Ledger, WriteTx};
use crate::model::{Action, GameId, ImportId, ImportRowId};
use crate::points::calendar::When;
use crate::report::{ImportKind, Status};
use crate::store;
use crate::store::imports::{ImportRow, Settled};
use crate::text::text;

/// `add` puts the row in, `same` says that it is a game or member already in, `replace` rewrites that one
/// from the row, and `ignore` passes the row over.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = RowAction)]
pub enum RulingAction {
    Add,
    Same,
    Replace,
    Ignore,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = RowRuling)]
pub struct Ruling {
    pub action: RulingAction,
    /// Who the row's unknown or ambiguous name is. An unknown name is saved as that member's alias,
    /// unless it could mean another member too.
    pub member: Option<MemberRef>,
    /// Make a new member of the row's unknown name.
    #[serde(default)]
    pub create: bool,
    /// A new member's points, where the row has neither points nor a rank.
    pub points: Option<i64>,
    /// The date of a game that has none, or one in doubt.
    pub date: Option<String>,
    /// For `same` and `replace`: the game, if not the one that the row points to.
    pub game: Option<GameId>,
}

impl From<RulingAction> for Settled {
    fn from(action: RulingAction) -> Self {
        match action {
            RulingAction::Add => Self::Add,
            RulingAction::Same => Self::Same,
            RulingAction::Replace => Self::Replace,
            RulingAction::Ignore => Self::Ignore,
        }
    }
}

/// Gives the row as it now stands: it stays held if it has another question. Other rows of the
/// import that waited only for the same name go in with it.
pub async fn settle(
    ledger: &Ledger,
    caller: &Caller,
    import: ImportId,
    row: ImportRowId,
    ruling: Ruling,
) -> Result<RowView> {
    ledger.write_alone(caller, async |tx| settle_row(tx, import, row, &ruling).await).await
}

async fn settle_row(tx: &mut WriteTx, import: ImportId, row: ImportRowId, ruling: &Ruling) -> Result<RowView> {
    let mut import = super::stored(tx, import, Permission::Import).await?;
    let Some(row) = tx.db.get::<ImportRow>(row).await?.filter(|row| row.import_id == import.id) else {
        let detail = text!("The import has no row {row}.", "この取り込みに行 {row} はありません。");
        return Err(Error::not_found("row_not_found", detail));
    };
    if row.draft.is_none() || import.undone_at.is_some() {
        let detail = text!("This row is not waiting to be settled.", "この行は保留中ではありません。");
        return Err(Error::conflict("not_held", detail));
    }
    let mut faults = Faults::default();
    faults.check("points", ruling.points, limits::points);
    faults.check("date", ruling.date.as_deref(), |date| tx.place(When::Day(day(date)?)));
    faults.finish()?;

    tx.audit(Action::Settle, import.id, (), json!({"line": row.line, "action": ruling.action}));
    let mut rows = match import.kind {
        ImportKind::Games => settle_game(tx, &mut import, row, ruling).await?,
        ImportKind::Roster => vec![settle_member(tx, &mut import, row, ruling).await?],
    };
    for row in &rows {
        import.counts.held -= 1;
        *import.counts.of(row.status) += 1;
    }
    tx.db.save(&rows).await?;
    tx.db.save_one(&import).await?;
    Ok(row_view(tx, rows.swap_remove(0)))
}

pub(super) fn draft_of<T: DeserializeOwned>(row: &ImportRow) -> Result<T> {
    let unreadable = |cause| store::Error::Corrupt(format!("the draft of held row {}: {cause}", row.id));
    Ok(serde_json::from_str(row.draft.as_deref().unwrap_or_default()).map_err(unreadable)?)
}

pub(super) fn close(row: &mut ImportRow, status: Status, action: RulingAction) {
    row.status = status;
    row.settled = Some(action.into());
    row.draft = None;
}

pub(super) fn restate(row: &mut ImportRow, remark: Remark, draft: String) {
    row.status = remark.status;
    row.notice = remark.notice;
    row.member_ids = remark.member_ids;
    row.game_id = remark.game_id;
    row.draft = (row.status == Status::Held).then_some(draft);
}

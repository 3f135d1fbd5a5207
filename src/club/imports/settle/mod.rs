//! Settling a held row. The ruling is remembered, so the source's next import does not ask again.

mod game;
mod member;
mod name;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use utoipa::ToSchema;

use super::view::{RowView, row_view};
use crate::access::{Caller, Permission, Thing};
use crate::error::{Code, Error, Faults, Result};
use crate::handicap::Rank;
use crate::ledger::{Ledger, Tx, WriteTx};
use crate::model::{Action, GameId, ImportId, ImportRowId, MemberId, MemberRef};
use crate::planner::{Reason, RulingAction};
use crate::points::calendar::{When, parse_day};
use crate::report::{ImportKind, Settled, Status};
use crate::store::imports::{Import, ImportRow};
use crate::text::text;
use crate::{limits, store};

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
    /// A new member's points, in place of any in the row.
    pub points: Option<i64>,
    /// A new member's rank, which also gives their points if there are none.
    #[schema(value_type = Option<String>, example = "3k")]
    pub rank: Option<Rank>,
    /// Whether the new member is a guest.
    pub guest: Option<bool>,
    /// The date of a game that has none, or one in doubt.
    pub date: Option<String>,
    /// For `same` and `replace`: the game, if not the one that the row points to.
    pub game: Option<GameId>,
    /// The date also holds for the later rows up to this one that are held for the same reason.
    #[serde(skip)]
    pub dated_through: Option<ImportRowId>,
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
    let row = super::stored_row(tx, &import, row).await?;
    if row.draft.is_none() || import.undone_at.is_some() {
        let detail = text!("This row is not waiting to be settled.", "この行は保留中ではありません。");
        return Err(Error::new(Code::NotHeld, detail));
    }
    let mut faults = Faults::default();
    faults.check("points", ruling.points, limits::points);
    faults.check("date", ruling.date.as_deref(), |date| tx.place(When::Day(parse_day(date)?)));
    faults.finish()?;

    tx.audit(Action::Settle, import.id, (), json!({"line": row.line, "action": ruling.action}));
    let mut rows = match import.kind {
        ImportKind::Games => game::settle(tx, &mut import, row, ruling).await?,
        ImportKind::Roster => vec![member::settle(tx, &mut import, row, ruling).await?],
    };
    for row in &rows {
        import.counts.settle(row.status);
    }
    tx.db.save(&rows).await?;
    tx.db.save_one(&import).await?;
    Ok(row_view(tx, rows.swap_remove(0)))
}

pub(super) fn draft_of<T: DeserializeOwned>(row: &ImportRow) -> Result<T> {
    let unreadable = |cause| store::Error::Corrupt(format!("the draft of held row {}: {cause}", row.id));
    Ok(serde_json::from_str(row.draft.as_deref().unwrap_or_default()).map_err(unreadable)?)
}

fn close(row: &mut ImportRow, status: Status, action: RulingAction) {
    row.status = status;
    row.draft = None;
    row.settled = Some(match action {
        RulingAction::Add => Settled::Add,
        RulingAction::Same => Settled::Same,
        RulingAction::Replace => Settled::Replace,
        RulingAction::Ignore => Settled::Ignore,
    });
}

/// The row has another question, or proves to be invalid.
fn restate(row: &mut ImportRow, reason: &Reason, member_ids: Vec<MemberId>, draft: String) {
    row.status = reason.status();
    row.notice = reason.notice();
    row.member_ids = member_ids;
    row.game_id = reason.game();
    row.draft = (row.status == Status::Held).then_some(draft);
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

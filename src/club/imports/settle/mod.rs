//! Settling a held row. The ruling is remembered, so the source's next import does not ask again.

mod answers;
mod game;
mod member;
mod name;
mod ruling;

pub use self::ruling::Ruling;
use serde_json::json;

use super::stored;
use super::view::{RowView, row_view};
use crate::access::{Caller, Permission};
use crate::error::{Code, Error, Faults, Result};
use crate::ledger::{Ledger, WriteTx};
use crate::limits;
use crate::model::{Action, ImportId, ImportRowId};
use crate::points::calendar::{When, parse_day};
use crate::report::ImportKind;
use crate::text::text;

/// Gives the row as it now stands: it stays held if it has another question. Other rows of the
/// import that waited only for the same name go in with it.
pub async fn settle(
    ledger: &Ledger,
    caller: &Caller,
    import: ImportId,
    row: ImportRowId,
    ruling: Ruling,
) -> Result<RowView> {
    ledger.write_alone(caller, async |tx| settle_row(tx, import, row, ruling).await).await
}

async fn settle_row(tx: &mut WriteTx, import: ImportId, row: ImportRowId, mut ruling: Ruling) -> Result<RowView> {
    let rank = ruling.rank.map(|rank| tx.ranks().read(&rank.to_string())).transpose();
    ruling.rank = rank.map_err(|message| Error::invalid("rank", message))?;
    let mut import = stored::import(tx, import, Permission::Import).await?;
    let row = stored::row(tx, &import, row).await?;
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
        ImportKind::Games => game::settle(tx, &mut import, row, &ruling).await?,
        ImportKind::Roster => member::settle(tx, &mut import, row, &ruling).await?,
    };
    for row in &rows {
        import.counts.settle(row.status);
    }
    tx.db.save(&rows).await?;
    tx.db.save_one(&import).await?;
    Ok(row_view(tx, rows.swap_remove(0)))
}

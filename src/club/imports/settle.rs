//! Settling a held row. The ruling is remembered, so the source's next import does not ask again.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::params::day;
use super::report::Remark;
use super::view::RowView;
use crate::club::members::MemberRef;
use crate::club::{Caller, Club, Error, Faults, Result, limits};
use crate::points::calendar::When;
use crate::report::{ImportKind, Status};
use crate::store;
use crate::store::audit::{Action, Subject};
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
    pub game: Option<i64>,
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

impl Club {
    /// Gives the row as it now stands: it stays held if it has another question. Other rows of the
    /// import that waited only for the same name go in with it.
    pub async fn settle_row(&self, caller: &Caller, import: i64, row: i64, ruling: Ruling) -> Result<RowView> {
        self.write(caller, async |session| {
            let mut import = session.stored_import(import).await?;
            let missing = || {
                Error::not_found(
                    "row_not_found",
                    text!("The import has no row {row}.", "この取り込みに行 {row} はありません。"),
                )
            };
            let row =
                session.db.get::<ImportRow>(row).await?.filter(|row| row.import_id == import.id).ok_or_else(missing)?;
            if row.draft.is_none() || import.undone_at.is_some() {
                let detail = text!("This row is not waiting to be settled.", "この行は保留中ではありません。");
                return Err(Error::conflict("not_held", detail));
            }
            let mut faults = Faults::default();
            faults.check("points", ruling.points, limits::points);
            faults.check("date", ruling.date.as_deref(), |date| session.place(When::Day(day(date)?), session.now));
            faults.finish()?;

            session.audit(
                Action::Settle,
                (Subject::Import, import.id),
                (),
                serde_json::json!({"line": row.line, "action": ruling.action}),
            );
            let mut rows = match import.kind {
                ImportKind::Games => session.settle_game(&mut import, row, &ruling).await?,
                ImportKind::Roster => vec![session.settle_member(&mut import, row, &ruling).await?],
            };
            for row in &rows {
                import.counts.held -= 1;
                *import.counts.of(row.status) += 1;
            }
            session.db.save(&rows).await?;
            session.db.save_one(&import).await?;
            rows.truncate(1);
            Ok(session.row_views(rows).await?.remove(0))
        })
        .await
    }
}

pub(super) fn draft_of<T: DeserializeOwned>(row: &ImportRow) -> Result<T> {
    let unreadable = |cause| store::Error::Corrupt(format!("the draft of held row {}: {cause}", row.id));
    Ok(serde_json::from_str(row.draft.as_deref().unwrap_or_default()).map_err(unreadable)?)
}

pub(super) fn close(row: &mut ImportRow, status: Status, action: RulingAction) {
    (row.status, row.settled, row.draft) = (status, Some(action.into()), None);
}

pub(super) fn restate(row: &mut ImportRow, remark: Remark, draft: String) {
    Remark { status: row.status, notice: row.notice, member_ids: row.member_ids, game_id: row.game_id } = remark;
    row.draft = (row.status == Status::Held).then_some(draft);
}

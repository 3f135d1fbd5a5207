//! What a person decides about a held row, and what that does to the row.

use crate::error::Error;
use crate::formats::DateOrder;
use crate::planner::PastGames;
use crate::points::ranks::ClubRank;
use crate::report::Hold;
use crate::text::text;
use serde::Deserialize;
use utoipa::ToSchema;

use crate::access::{Permission, Thing};
use crate::error::Result;
use crate::ledger::Tx;
use crate::model::{GameId, ImportId, ImportRowId, MemberId, MemberRef};
use crate::planner::{Reason, RulingAction};
use crate::report::{Settled, Status};
use crate::store::imports::{Import, ImportRow};

#[derive(Debug, Clone, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = RowRuling)]
pub struct Ruling {
    pub action: RulingAction,
    /// Who the row's unknown or ambiguous name is. An unknown name is saved as that member's alias,
    /// unless it could mean another member too. For `unknown_winner`, the player who won.
    pub member: Option<MemberRef>,
    /// Make a new member of the row's unknown name.
    #[serde(default)]
    pub create: bool,
    /// A new member's points, in place of any in the row.
    pub points: Option<i64>,
    /// A new member's rank, which also gives their points if there are none.
    #[schema(value_type = Option<String>, example = "3k")]
    pub rank: Option<ClubRank>,
    /// Whether the new member is a guest.
    pub guest: Option<bool>,
    /// The date of a game that has none, or one in doubt.
    pub date: Option<String>,
    /// For `same` and `replace`: the game, if not the one that the row points to.
    pub game: Option<GameId>,
    /// The year of a date that has only its month and day.
    pub year: Option<i16>,
    /// The order of a date in doubt.
    #[schema(inline)]
    pub date_order: Option<DateOrder>,
    /// As for an import.
    #[schema(inline)]
    pub past_games: Option<PastGames>,
    /// The ruling is also for the import's other rows that are held with the same question.
    #[serde(default)]
    pub all: bool,
}

/// The import's other rows that a ruling for all is about.
pub async fn alike(tx: &mut Tx, ruled: &ImportRow, ruling: &Ruling) -> Result<Vec<ImportRow>> {
    if !ruling.all {
        return Ok(Vec::new());
    }
    if ruling.game.is_some() || !ruled.notice.hold().is_some_and(Hold::may_be_answered_for_all) {
        return Err(Error::invalid(
            "all",
            text!("This question is settled a row at a time.", "この確認は、1行ずつ処理してください。"),
        ));
    }
    let mut rows = tx.db.import_rows(ruled.import_id, Some(Status::Held), ImportRowId::default(), i64::MAX).await?;
    rows.retain(|row| row.id != ruled.id && row.draft.is_some() && row.notice.asks_the_same_as(&ruled.notice));
    Ok(rows)
}

pub fn close(row: &mut ImportRow, status: Status, action: RulingAction) {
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
pub fn restate(row: &mut ImportRow, reason: &Reason, member_ids: Vec<MemberId>, draft: String) {
    row.status = reason.status();
    row.notice = reason.notice();
    row.member_ids = member_ids;
    row.game_id = reason.game();
    row.draft = (row.status == Status::Held).then_some(draft);
}

/// Before a ruling rewrites a game or a member, which may have come in with another import or at the desk.
pub async fn require_to_replace(tx: &mut Tx, field: &str, added_by: Option<ImportId>) -> Result<()> {
    let import: Option<Import> = match added_by {
        Some(id) => tx.db.get(id).await?,
        None => None,
    };
    let thing = import.as_ref().map_or(Thing::OfTheClub, |import| Thing::Source(&import.source));
    tx.require_for(field, Permission::Import, thing)
}

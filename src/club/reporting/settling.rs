//! What becomes of a slip once someone else has their say.

use serde::Deserialize;
use utoipa::ToSchema;

use crate::access::{Permission, Thing};
use crate::club::games::{self, GameDraft};
use crate::club::slips::{self, SlipView};
use crate::error::{Code, Error, Result};
use crate::ledger::{Context, WriteTx};
use crate::model::{Game, GameId, MemberRef, OwnResult, Reporter, Slip, SlipId, SlipStatus};
use crate::text::text;

#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = SlipConfirmation)]
pub struct Confirmation {
    /// Only for the desk: the true result, from the side of the slip's `member`. By default the desk's own if it has
    /// given one, or else the slip's.
    pub result: Option<OwnResult>,
}

/// A player agrees with what the other has said, or the desk says how the game ended.
pub async fn confirm(tx: &mut WriteTx, id: SlipId, Confirmation { result }: Confirmation) -> Result<SlipView> {
    let (slip, game) = slips::find(tx, id, Permission::SettleSlips).await?;
    if result.is_some() {
        tx.require_for("result", Permission::SettleSlips, Thing::OfTheClub)?;
    }
    if matches!(slips::status(&slip, game.as_ref()), SlipStatus::Rejected | SlipStatus::Voided) {
        return Err(settled());
    }
    let (reporter, the_others) = match caller_in(tx, &slip) {
        Reporter::Desk => return confirm_at_the_desk(tx, &slip, game, result).await,
        Reporter::Opponent => (Reporter::Opponent, Some(slip.result)),
        Reporter::Member => (Reporter::Member, slip.opponent_result),
    };
    let player = if reporter == Reporter::Member { slip.member_id } else { slip.opponent_id };
    let agreed = match &game {
        Some(game) => OwnResult::of(player, game).ok_or_else(settled)?,
        None => the_others.ok_or_else(not_ones_own)?.for_the_opponent(),
    };
    add(tx, &slip, game.as_ref(), reporter, agreed).await
}

/// Adds a player's result, from their own side. It takes the place of whatever they have said before.
pub(super) async fn add(
    tx: &mut WriteTx,
    was: &Slip,
    game: Option<&Game>,
    reporter: Reporter,
    result: OwnResult,
) -> Result<SlipView> {
    let mut slip = was.clone();
    let recorded_meanwhile = games::tie_to_a_recorded_game(tx, &mut slip).await?;
    let game = game.or(recorded_meanwhile.as_ref());
    let player = if reporter == Reporter::Member {
        slip.result = result;
        slip.member_id
    } else {
        slip.opponent_result = Some(result);
        slip.opponent_id
    };
    slip.rejected_by.take_if(|by| *by == reporter);
    slip.status = match game {
        Some(game) if OwnResult::of(player, game) != Some(result) => SlipStatus::Disputed,
        Some(game) if slip.agrees_with(game) && slip.rejected_by.is_none() => SlipStatus::Confirmed,
        Some(_) if slip.status == SlipStatus::Waiting => SlipStatus::Disputed,
        Some(_) => slip.status,
        None if slip.players_agree() => {
            slip.game_id = Some(count(tx, &slip, slip.result).await?);
            SlipStatus::Confirmed
        }
        None => SlipStatus::Disputed,
    };
    slips::save(tx, Some(was), &slip).await
}

async fn confirm_at_the_desk(
    tx: &mut WriteTx,
    was: &Slip,
    game: Option<Game>,
    given: Option<OwnResult>,
) -> Result<SlipView> {
    let recorded_meanwhile = games::tie_to_a_recorded_game(tx, &mut was.clone()).await?;
    let game_id = match game.or(recorded_meanwhile) {
        None => count(tx, was, given.unwrap_or(was.result)).await?,
        Some(game) => {
            if let Some(result) = given.filter(|&given| Some(given) != OwnResult::of(was.member_id, &game)) {
                if !was.status.is_open() {
                    return Err(settled());
                }
                correct_the_result(tx, was, game.id, result).await?;
            }
            game.id
        }
    };
    let slip = Slip { desk_has_reported: true, game_id: Some(game_id), status: SlipStatus::Confirmed, ..was.clone() };
    slips::save(tx, Some(was), &slip).await
}

async fn count(tx: &mut WriteTx, slip: &Slip, result: OwnResult) -> Result<GameId> {
    let game = games::prepare_slip(tx, slip, result).await?;
    games::post_slip(tx, slip, game).await
}

/// Whoever began a slip can take it back while it waits. Otherwise a player can only ask the desk to look at it. The
/// desk's rejection drops it, and voids its game unless the desk has reported that too.
pub async fn reject(tx: &mut WriteTx, id: SlipId) -> Result<SlipView> {
    let (was, game) = slips::find(tx, id, Permission::SettleSlips).await?;
    let reporter = caller_in(tx, &was);
    let rests_on_one_word = was.opponent_result.is_none() && !was.desk_has_reported;
    let status = match (slips::status(&was, game.as_ref()), reporter) {
        (SlipStatus::Rejected | SlipStatus::Voided, _) => return slips::save(tx, Some(&was), &was).await,
        (SlipStatus::Waiting, Reporter::Opponent) => SlipStatus::Disputed,
        (SlipStatus::Waiting, _) | (SlipStatus::Disputed, Reporter::Desk) => SlipStatus::Rejected,
        (SlipStatus::Disputed, _) => return slips::save(tx, Some(&was), &was).await,
        (SlipStatus::Confirmed, Reporter::Member | Reporter::Opponent) if rests_on_one_word => SlipStatus::Disputed,
        (SlipStatus::Confirmed, _) => return Err(settled()),
    };
    if let Some(game) = game.filter(|_| reporter == Reporter::Desk && !was.desk_has_reported) {
        games::void(tx, game.id).await?;
    }
    slips::save(tx, Some(&was), &Slip { status, rejected_by: Some(reporter), ..was.clone() }).await
}

/// The slip and its game are then what the players' own reports make them.
pub async fn take_back_the_desks_word(tx: &mut WriteTx, id: SlipId) -> Result<()> {
    tx.require(Permission::KeepGames)?;
    let (was, game) = slips::find(tx, id, Permission::SettleSlips).await?;
    let game = game.filter(|game| was.desk_has_reported && !game.voided).ok_or_else(settled)?;
    let is_contested = !was.players_agree() && (was.opponent_result.is_some() || was.rejected_by.is_some());
    let has_counted_at_once = game.entered_at == was.reported_at;
    let mut slip = Slip { desk_has_reported: false, status: SlipStatus::Confirmed, ..was.clone() };
    if !(was.players_agree() || has_counted_at_once) {
        games::undo(tx, game.id).await?;
        (slip.game_id, slip.status) = (None, SlipStatus::Waiting);
    } else if OwnResult::of(was.member_id, &game) != Some(was.result) {
        correct_the_result(tx, &was, game.id, was.result).await?;
    }
    if is_contested {
        slip.status = SlipStatus::Disputed;
    }
    slips::save(tx, Some(&was), &slip).await.map(drop)
}

async fn correct_the_result(tx: &mut WriteTx, slip: &Slip, game: GameId, result: OwnResult) -> Result<()> {
    let result = result.between(slip.pair());
    let (winner, outcome) = (result.winner().map(MemberRef::Id), Some(result.outcome()));
    games::correct(tx, game, GameDraft { winner, outcome, ..GameDraft::default() }).await.map(drop)
}

fn caller_in(context: &Context, slip: &Slip) -> Reporter {
    context.caller.actor.member().and_then(|own| slip.reporter(own)).unwrap_or(Reporter::Desk)
}

fn settled() -> Error {
    let detail = text!(
        "This report has been settled already. If the result is wrong or missing, the desk can mend it under Games.",
        "この報告は、すでに処理されています。結果が違う場合や入っていない場合は、受付が「対局」のページで直せます。"
    );
    Error::new(Code::SlipSettled, detail)
}

fn not_ones_own() -> Error {
    let detail = text!(
        "You cannot confirm your own report. Your opponent or the desk does that.",
        "ご自分の報告は確認できません。相手の方か受付に確認してもらってください。"
    );
    Error::new(Code::Forbidden, detail)
}

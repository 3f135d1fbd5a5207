//! Correcting, voiding and restoring a game of any age.

use super::GameDraft;
use super::draft::Checked;
use crate::access::Permission;
use crate::club::game_changes;
use crate::club::views::{GameView, game_view};
use crate::club::{cards, references, series, slips, teaching, tournaments};
use crate::error::{Error, Result};
use crate::ledger::{Tx, WriteTx};
use crate::model::{Action, Game, GameId};
use crate::points::calendar::When;
use crate::points::result::{Margin, Outcome};
use crate::text::text;

pub async fn correct(tx: &mut WriteTx, id: GameId, draft: GameDraft) -> Result<GameView> {
    let was = to_change(tx, id).await?;
    let Checked { statement, details } = draft.check(tx)?;
    let mut game = was.clone();
    game.set_contest(statement.contest(Some(was.contest()))?);
    if let Some(when) = details.when {
        // Null takes the time off and keeps the date.
        game.move_to(when.unwrap_or(When::Day(was.day)), &tx.club.calendar);
    }
    details.apply(&mut game);
    let is_to_be_rated = game.rated && !was.rated;
    teaching::follow_change(tx, &was, &mut game);
    if is_to_be_rated && game.teaching {
        let message = text!(
            "A teacher's game moves no points. If it was no teaching game, take that member's change to a teacher back.",
            "指導者の対局は点数に数えません。指導碁でなかった場合は、その会員の「指導者」の変更を取り消してください。"
        );
        return Err(Error::invalid("rated", message));
    }
    if let Some(id) = game.series_id {
        let series = series::of_pair(tx, id, game.players()).await?;
        if was.series_id != Some(id) {
            series::terms_due(tx, &series, game.at).await?;
        }
    }
    let view = change(tx, Action::Update, was.clone(), game.clone()).await?;
    slips::follow_correction(tx, &was, &game).await?;
    Ok(view)
}

/// Says how a game was won, which can be done though its colours are not known.
pub async fn give_margin(tx: &mut WriteTx, id: GameId, margin: Margin) -> Result<GameView> {
    let was = to_change(tx, id).await?;
    let margin = Some(margin).filter(|_| was.outcome == Outcome::Win);
    change(tx, Action::Update, was.clone(), Game { margin, ..was }).await
}

pub async fn void(tx: &mut WriteTx, id: GameId) -> Result<GameView> {
    let was = to_change(tx, id).await?;
    change(tx, Action::Void, was.clone(), Game { voided: true, ..was }).await
}

/// Voids a game, and puts back whatever was waiting for its result, such as its board.
pub async fn undo(tx: &mut WriteTx, id: GameId) -> Result<GameView> {
    let was = to_change(tx, id).await?;
    if !was.voided {
        references::before_undoing(tx, &was).await?;
    }
    change(tx, Action::Void, was.clone(), Game { voided: true, ..was }).await
}

pub async fn restore(tx: &mut WriteTx, id: GameId) -> Result<GameView> {
    let was = to_change(tx, id).await?;
    let view = change(tx, Action::Restore, was.clone(), Game { voided: false, ..was }).await?;
    references::after_restoring(tx, id).await?;
    Ok(view)
}

/// Finds a game that the caller may change, as they last saw it.
async fn to_change(tx: &mut Tx, id: GameId) -> Result<Game> {
    tx.require(Permission::KeepGames)?;
    let game = super::stored(tx, id).await?;
    if tx.caller.if_match.is_some() {
        let view = game_view(tx, &game).await?;
        tx.caller.expects(&view)?;
    }
    Ok(game)
}

pub(super) async fn change(tx: &mut WriteTx, action: Action, was: Game, mut game: Game) -> Result<GameView> {
    if game != was {
        tournaments::follow_change(tx, &was, &mut game).await?;
        game_changes::admit(tx, action, &was, &mut game).await?;
        cards::rewrite_games(tx, vec![(was, game.clone())]).await?;
    }
    game_view(tx, &game).await
}

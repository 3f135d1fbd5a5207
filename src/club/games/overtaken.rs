//! A slip whose game has come in by another way while it waited. It must not then count a second time.

use super::continuing::game_if_still_due;
use super::correct::change;
use super::reported::finish_its_board;
use crate::club::slips;
use crate::club::slips::KnownGame;
use crate::error::Result;
use crate::ledger::{Tx, WriteTx};
use crate::model::{Action, Game, OwnResult, Slip, unordered};
use crate::store::games::GameFilter;
use crate::store::room::BoardRow;
use crate::store::slips::SlipFilter;

/// If a slip that has no game has been overtaken, it gets that game, as the desk's report.
pub async fn tie_to_a_recorded_game(tx: &mut WriteTx, slip: &mut Slip) -> Result<Option<Game>> {
    if slip.game_id.is_some() {
        return Ok(None);
    }
    let Some(mut game) = recorded_meanwhile(tx, slip).await? else { return Ok(None) };
    if game.tournament_id.is_none() && game_if_still_due(tx, slip.terms.tournament, slip.pair()).await?.is_some() {
        let was = game.clone();
        game.tournament_id = slip.terms.tournament;
        change(tx, Action::Update, was, game.clone()).await?;
    }
    finish_its_board(tx, slip, game.id).await?;
    slip.game_id = Some(game.id);
    slip.desk_has_reported = true;
    Ok(Some(game))
}

async fn recorded_meanwhile(tx: &mut Tx, slip: &Slip) -> Result<Option<Game>> {
    if let Some(game) = on_its_board(tx, slip).await? {
        return Ok(Some(game));
    }
    if let Some(game) = in_its_tournament(tx, slip).await? {
        return Ok(Some(game));
    }
    by_an_import(tx, slip).await
}

/// As when a result that was taken back is restored.
async fn on_its_board(tx: &mut Tx, slip: &Slip) -> Result<Option<Game>> {
    let board: Option<BoardRow> = tx.db.get_if_any(slip.board_id).await?;
    let game: Option<Game> = tx.db.get_if_any(board.and_then(|board| board.game_id)).await?;
    Ok(game.filter(|game| !game.voided && unordered(game.players()) == unordered(slip.pair())))
}

/// The game that the pair owed has been entered since, perhaps on another day.
async fn in_its_tournament(tx: &mut Tx, slip: &Slip) -> Result<Option<Game>> {
    let tournament = slip.terms.tournament;
    if tournament.is_none() || game_if_still_due(tx, tournament, slip.pair()).await?.is_some() {
        return Ok(None);
    }
    let others = tx.db.every_slip(&SlipFilter::of(slip.member_id)).await?;
    let is_spoken_for = |game: &Game| others.iter().any(|other| other.game_id == Some(game.id));
    let games = tx.db.games(&GameFilter { tournament, ..GameFilter::between(slip.pair()) }).await?;
    Ok(games.into_iter().find(|game| game.entered_at > slip.reported_at && !is_spoken_for(game)))
}

/// An import knows nothing of slips.
async fn by_an_import(tx: &mut Tx, slip: &Slip) -> Result<Option<Game>> {
    for known in slips::known_games(tx, slip.pair(), slip.day).await? {
        if let KnownGame::Recorded(game) = known
            && game.import_id.is_some()
            && game.entered_at > slip.reported_at
            && OwnResult::of(slip.member_id, &game) == Some(slip.result)
        {
            return Ok(Some(game));
        }
    }
    Ok(None)
}

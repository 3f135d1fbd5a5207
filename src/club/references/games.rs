//! What follows a result that is taken back, or brought back.

use strum::VariantArray;

use super::ToGame;
use crate::club::boards;
use crate::error::{Error, Result};
use crate::ledger::WriteTx;
use crate::model::{Game, GameId};
use crate::store::room::BoardRow;
use crate::text::text;

/// Puts back whatever was waiting for this result.
pub async fn before_undoing(tx: &mut WriteTx, game: &Game) -> Result<()> {
    for kind in ToGame::VARIANTS {
        match kind {
            ToGame::Boards => reopen_board(tx, game).await?,
            ToGame::Pairings | ToGame::Slips | ToGame::Visits => {}
            ToGame::CardLines | ToGame::ImportRows | ToGame::Merges => {}
        }
    }
    Ok(())
}

/// Ends the waiting that [`before_undoing`] began.
pub async fn after_restoring(tx: &mut WriteTx, game: GameId) -> Result<()> {
    for kind in ToGame::VARIANTS {
        match kind {
            ToGame::Boards => close_board(tx, game).await?,
            ToGame::Pairings | ToGame::Slips | ToGame::Visits => {}
            ToGame::CardLines | ToGame::ImportRows | ToGame::Merges => {}
        }
    }
    Ok(())
}

async fn reopen_board(tx: &mut WriteTx, game: &Game) -> Result<()> {
    let Some(mut board) = tx.db.board_of_game(game.id).await? else { return Ok(()) };
    // A correction or a merge may have changed the players since.
    if !board.pair().iter().all(|player| game.players().contains(player)) {
        [board.black_id, board.white_id] = game.players();
        board.series_id = game.series_id;
    }
    // The result may have said that it was a friendly game, or how the colours were drawn.
    if let Some(players) = game.contest().by_color() {
        [board.black_id, board.white_id] = players.black_first();
    }
    if board.day == tx.today() {
        boards::refuse_a_second(tx, board.pair()).await.map_err(playing_again)?;
    }
    boards::open(
        tx,
        BoardRow {
            rated: game.rated,
            tournament_id: game.tournament_id,
            game_id: None,
            undone_game_id: Some(game.id),
            ..board
        },
    )
    .await?;
    Ok(())
}

fn playing_again(error: Error) -> Error {
    let Error::Refused(mut refusal) = error else { return error };
    refusal.detail = refusal.detail.then(&text!(
        "Or correct this result on the game's own page.",
        "結果を直すだけであれば、「対局」のページから訂正できます。"
    ));
    Error::Refused(refusal)
}

async fn close_board(tx: &mut WriteTx, game: GameId) -> Result<()> {
    for board in tx.db.open_boards().await? {
        if board.undone_game_id == Some(game) {
            boards::update(tx, &BoardRow { game_id: Some(game), ..board }).await?;
        }
    }
    Ok(())
}

//! What follows a result that is taken back, or brought back.

use strum::VariantArray;

use super::ToGame;
use crate::club::boards;
use crate::error::Result;
use crate::ledger::WriteTx;
use crate::model::{Game, GameId};
use crate::store::room::BoardRow;

/// Puts back whatever was waiting for this result.
pub async fn before_undoing(tx: &mut WriteTx, game: &Game) -> Result<()> {
    for kind in ToGame::VARIANTS {
        match kind {
            ToGame::Boards => reopen_board(tx, game).await?,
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
    boards::open(tx, BoardRow { game_id: None, undone_game_id: Some(game.id), ..board }).await?;
    Ok(())
}

async fn close_board(tx: &mut WriteTx, game: GameId) -> Result<()> {
    for board in tx.db.open_boards().await? {
        if board.undone_game_id == Some(game) {
            boards::update(tx, &BoardRow { game_id: Some(game), ..board }).await?;
        }
    }
    Ok(())
}

//! Entering a tournament's result, and undoing it.

use crate::access::Permission;
use crate::club::games::GameDraft;
use crate::club::room::BoardResult;
use crate::club::{games, room};
use crate::http::web::fields::required;
use crate::http::web::visit::{Ids, Visit, go_to};
use crate::http::web::{Pages, Reply};
use crate::ledger::WriteTx;
use crate::model::{GameId, MemberId, TournamentId, unordered};
use crate::points::result::Outcome;

pub fn add_to(pages: &mut Pages) {
    pages.post(Permission::KeepGames, "/tournaments/{id}/games", record).post(
        Permission::KeepGames,
        "/tournaments/{id}/games/{game}/undo",
        undo,
    );
}

async fn record(visit: Visit, Ids(id): Ids<TournamentId>) -> Reply {
    let fields = &visit.fields;
    let pair: [MemberId; 2] = [required("a", fields.id("a")?)?, required("b", fields.id("b")?)?];
    let (winner, outcome) = match fields.member_id("forfeit")? {
        Some(winner) => (Some(winner), Outcome::Forfeit),
        None => (fields.member_id("winner")?, fields.choice("outcome")?.unwrap_or(Outcome::Win)),
    };
    let black = fields.member_id("black")?;
    let record = async |tx: &mut WriteTx| {
        // If it was started at the desk, this is that board's result.
        let boards = room::get(tx).await?.boards;
        let board = boards.iter().find(|board| {
            board.tournament == Some(id) && unordered([board.black.id, board.white.id]) == unordered(pair)
        });
        let outcome = Some(outcome);
        match board {
            Some(board) => {
                room::finish_board(tx, board.id, BoardResult { winner, outcome, black, ..fields.board_result() }).await
            }
            None => {
                let (players, tournament) = (Some(pair.map(Into::into).into()), Some(Some(id)));
                games::record(tx, GameDraft { players, winner, outcome, black, tournament, ..fields.new_game() }).await
            }
        }
    };
    back_with(&visit, id, visit.write(record).await?.facts.id)
}

async fn undo(visit: Visit, Ids((id, game)): Ids<(TournamentId, GameId)>) -> Reply {
    visit.write(async |tx| games::undo(tx, game).await).await?;
    back_with(&visit, id, game)
}

fn back_with(visit: &Visit, id: TournamentId, game: GameId) -> Reply {
    let round = crate::text::or_blank(visit.fields.whole("round").ok().flatten());
    go_to(format!("/tournaments/{id}?round={round}&game={game}"))
}

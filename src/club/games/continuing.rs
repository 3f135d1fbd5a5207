//! A game whose terms were fixed some time before it is recorded, on a board or a slip.
//!
//! Its result is never refused because its series or its tournament has ended meanwhile, or its pairing has been
//! changed. It is then an ordinary game.

use super::GameDraft;
use crate::club::tournaments::GameDue;
use crate::club::{boards, series, tournaments};
use crate::error::{Error, Result};
use crate::handicap::Terms;
use crate::ledger::Tx;
use crate::model::{Game, MemberId, MemberRef, OwnResult, SeriesId, Slip, TournamentId};
use crate::store::room::BoardRow;

/// All but the result.
pub async fn draft_of_board(tx: &mut Tx, board: &BoardRow) -> Result<GameDraft> {
    let was_left_overnight = boards::was_left_overnight(tx, board).await?;
    Ok(GameDraft {
        players: Some(board.pair().map(MemberRef::Id).into()),
        black: Some(board.black_id.into()),
        stones: Some(Some(board.stones.count().into())),
        komi: Some(Some(board.komi.points())),
        board: Some(board.size),
        rated: Some(board.rated),
        // It belongs to the day on which it was played.
        played_at: was_left_overnight.then(|| Some(board.started_at.to_string())),
        series: Some(series_if_still_open(tx, board.series_id, board.pair()).await?),
        tournament: Some(game_if_still_due(tx, board.tournament_id, board.pair()).await?.map(|due| due.tournament)),
        ..GameDraft::default()
    })
}

/// The game that a slip stands for, with this result for its member. Nothing is written yet.
pub async fn prepare_slip(tx: &mut Tx, slip: &Slip, result: OwnResult) -> Result<Game> {
    let due = game_if_still_due(tx, slip.terms.tournament, slip.pair()).await?;
    Ok(Game {
        series_id: series_if_still_open(tx, slip.terms.series, slip.pair()).await?,
        tournament_id: due.as_ref().map(|due| due.tournament),
        event: due.map(|due| due.name),
        ..slip.game(result, tx.now)
    })
}

/// Of its next game, with who takes Black.
pub async fn terms_in_series(tx: &mut Tx, id: SeriesId, pair: [MemberId; 2]) -> Result<(MemberId, Terms)> {
    let series = series::of_pair(tx, id, pair).await?;
    let now = tx.now;
    series::terms_due(tx, &series, now).await
}

async fn series_if_still_open(tx: &mut Tx, id: Option<SeriesId>, pair: [MemberId; 2]) -> Result<Option<SeriesId>> {
    let Some(id) = id else { return Ok(None) };
    Ok(unless_refused(terms_in_series(tx, id, pair).await)?.map(|_| id))
}

pub(super) async fn game_if_still_due(
    tx: &mut Tx,
    id: Option<TournamentId>,
    pair: [MemberId; 2],
) -> Result<Option<GameDue>> {
    let Some(id) = id else { return Ok(None) };
    unless_refused(tournaments::game_due(tx, id, pair).await)
}

fn unless_refused<T>(answer: Result<T>) -> Result<Option<T>> {
    match answer {
        Ok(answer) => Ok(Some(answer)),
        Err(Error::Refused(_)) => Ok(None),
        Err(failure) => Err(failure),
    }
}

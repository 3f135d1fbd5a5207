//! Entering a tournament's result, and undoing it.

use serde::Deserialize;

use super::margins::MarginsQuery;
use super::play::way_back;
use crate::access::Permission;
use crate::club::room::{self, BoardResult};
use crate::club::tournaments;
use crate::http::web::games::undo_or_ask;
use crate::http::web::request::{Ids, PageRequest, go_to};
use crate::http::web::{Pages, Reply, path};
use crate::model::{GameId, MemberId, MemberRef, TournamentId};
use crate::points::result::Outcome;

pub fn add_to(pages: &mut Pages) {
    pages.post(Permission::KeepGames, path::RECORD_IN_TOURNAMENT, record).post(
        Permission::KeepGames,
        path::UNDO_IN_TOURNAMENT,
        undo,
    );
}

#[derive(Deserialize)]
struct ResultForm {
    a: MemberId,
    b: MemberId,
    winner: Option<MemberId>,
    /// The one who wins by forfeit.
    forfeit: Option<MemberId>,
    outcome: Option<Outcome>,
    black: Option<MemberId>,
    round: Option<i64>,
}

async fn record(request: PageRequest, Ids(id): Ids<TournamentId>) -> Reply {
    let form: ResultForm = request.form()?;
    let outcome = if form.forfeit.is_some() { Outcome::Forfeit } else { form.outcome.unwrap_or(Outcome::Win) };
    let result = BoardResult {
        winner: form.forfeit.or(form.winner).map(MemberRef::Id),
        outcome: Some(outcome),
        black: form.black.map(MemberRef::Id),
        ..request.answers().board_result()
    };
    let again = request.answers().confirmed;
    let game =
        request.write(async |tx| room::record_in_tournament(tx, id, [form.a, form.b], result, again).await).await?;
    if tournaments::wanting_a_margin(&mut request.read().await?, &game.facts).await? == Some(id) {
        return go_to(path::MARGINS.of(id).showing(&MarginsQuery {
            game: Some(game.facts.id),
            round: form.round,
            from_the_desk: false,
        }));
    }
    go_to(way_back(&request, id, Some(game.facts.id)))
}

async fn undo(request: PageRequest, Ids((id, game)): Ids<(TournamentId, GameId)>) -> Reply {
    undo_or_ask(&request, game).await?.map_or_else(|| go_to(way_back(&request, id, Some(game))), Ok)
}

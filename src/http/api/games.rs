//! Games.

use axum::Json;
use axum::extract::State;
use axum::response::{IntoResponse, Response};

use super::description::IfMatch;
use super::extract::{Body, Id, Params};
use super::reply::{Tagged, Wanted, recorded};
use super::routes::{Routes, described};
use crate::access::{Caller, Permission};
use crate::club::games;
use crate::club::games::{GameDraft, GameQuery};
use crate::club::page::{Page, Paging};
use crate::club::views::GameView;
use crate::error::Result;
use crate::http::App;
use crate::http::display::game_in_a_sentence;
use crate::ledger::{Context, Ledger, Tx};
use crate::model::GameId;

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Permission::KeepGames, described!(record_game))
        .add(Permission::ReadPublic, described!(list_games))
        .add(Permission::ReadPublic, described!(get_game))
        .add(Permission::KeepGames, described!(correct_game))
        .add(Permission::KeepGames, described!(void_game))
        .add(Permission::KeepGames, described!(restore_game));
}

/// Record a game
///
/// With no `played_at`, `stones` or `komi`, the game takes the terms that the club's table gives now.
/// If a player has sent a slip for the pair that day, and the desk has not reported it, this is that game.
#[utoipa::path(
    post, path = "/api/v1/games", tag = "games",
    params(Wanted),
    request_body = GameDraft,
    responses((status = 201, content((GameView = "application/json"), (String = "text/plain")))),
)]
async fn record_game(
    State(app): State<App>,
    context: Context,
    Params(wanted): Params<Wanted>,
    Body(draft): Body<GameDraft>,
) -> Result<Response> {
    let game = app.ledger.write(&context.caller, async |tx| games::record(tx, draft).await).await?;
    Ok(recorded(&context, wanted, game))
}

/// List games, newest first
#[utoipa::path(
    get, path = "/api/v1/games", tag = "games",
    params(GameQuery, Paging),
    responses((status = 200, body = Page<GameView>)),
)]
async fn list_games(
    mut tx: Tx,
    Params(query): Params<GameQuery>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<GameView>>> {
    games::list(&mut tx, query, paging).await.map(Json)
}

/// Read a game
#[utoipa::path(
    get, path = "/api/v1/games/{id}", tag = "games",
    params(Id, Wanted),
    responses((status = 200, content((GameView = "application/json"), (String = "text/plain")))),
)]
async fn get_game(mut tx: Tx, Id(id): Id<GameId>, Params(wanted): Params<Wanted>) -> Result<Response> {
    let game = games::get(&mut tx, id).await?;
    Ok(if wanted.is_text() { game_in_a_sentence(&tx, &game).into_response() } else { Tagged(game).into_response() })
}

/// Correct a game
///
/// The points come out as if it had been right from the start. `winner` alone turns a result round.
#[utoipa::path(
    patch, path = "/api/v1/games/{id}", tag = "games",
    params(Id, IfMatch),
    request_body = GameDraft,
    responses((status = 200, body = GameView)),
)]
async fn correct_game(
    State(ledger): State<Ledger>,
    caller: Caller,
    Id(id): Id<GameId>,
    Body(draft): Body<GameDraft>,
) -> Result<Tagged<GameView>> {
    ledger.write(&caller, async |tx| games::correct(tx, id, draft).await).await.map(Tagged)
}

/// Void a game
#[utoipa::path(
    delete, path = "/api/v1/games/{id}", tag = "games",
    params(Id, IfMatch),
    responses((status = 200, body = GameView)),
)]
async fn void_game(State(ledger): State<Ledger>, caller: Caller, Id(id): Id<GameId>) -> Result<Tagged<GameView>> {
    ledger.write(&caller, async |tx| games::void(tx, id).await).await.map(Tagged)
}

/// Bring a voided game back
#[utoipa::path(
    post, path = "/api/v1/games/{id}/restore", tag = "games",
    params(Id, IfMatch),
    responses((status = 200, body = GameView)),
)]
async fn restore_game(State(ledger): State<Ledger>, caller: Caller, Id(id): Id<GameId>) -> Result<Tagged<GameView>> {
    ledger.write(&caller, async |tx| games::restore(tx, id).await).await.map(Tagged)
}

//! Games.

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use utoipa_axum::routes;

use super::description::IfMatch;
use super::extract::{Body, Id, Params};
use super::reply::{Tagged, created};
use super::routes::Routes;
use crate::access::{Caller, Permission};
use crate::club::games;
use crate::club::games::{GameDraft, GameQuery};
use crate::club::page::{Page, Paging};
use crate::club::views::GameView;
use crate::error::Result;
use crate::ledger::{Ledger, Tx};
use crate::model::GameId;

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Permission::KeepGames, routes!(record_game))
        .add(Permission::ReadPublic, routes!(list_games))
        .add(Permission::ReadPublic, routes!(get_game))
        .add(Permission::KeepGames, routes!(correct_game))
        .add(Permission::KeepGames, routes!(void_game))
        .add(Permission::KeepGames, routes!(restore_game));
}

/// Record a game
///
/// With no `played_at`, `stones` or `komi`, the game takes the terms that the club's table gives now.
#[utoipa::path(
    post, path = "/api/v1/games", tag = "games",
    request_body = GameDraft,
    responses((status = 201, body = GameView)),
)]
async fn record_game(State(ledger): State<Ledger>, caller: Caller, Body(draft): Body<GameDraft>) -> Result<Response> {
    let game = ledger.write(&caller, async |tx| games::record(tx, draft).await).await?;
    Ok(created("games", game.facts.id, game))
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
#[utoipa::path(get, path = "/api/v1/games/{id}", tag = "games", params(Id), responses((status = 200, body = GameView)))]
async fn get_game(mut tx: Tx, Id(id): Id<GameId>) -> Result<Tagged<GameView>> {
    games::get(&mut tx, id).await.map(Tagged)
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

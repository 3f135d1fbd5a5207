//! Games.

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use utoipa_axum::routes;

use super::description::IfMatch;
use super::extract::{Body, Id, Params};
use super::reply::{Tagged, created};
use super::routes::Routes;
use crate::club::games::{GameDraft, GameQuery, GameView};
use crate::club::{Caller, Club, Page, Paging, Result};
use crate::http::Access;

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Access::Desk, routes!(record_game))
        .add(Access::Public, routes!(list_games))
        .add(Access::Public, routes!(get_game))
        .add(Access::Desk, routes!(correct_game))
        .add(Access::Desk, routes!(void_game))
        .add(Access::Desk, routes!(restore_game));
}

/// Record a game
///
/// With no `played_at`, `stones` or `komi`, the game takes the terms that the club's table gives now.
#[utoipa::path(
    post, path = "/api/v1/games", tag = "games",
    request_body = GameDraft,
    responses((status = 201, body = GameView)),
)]
async fn record_game(State(club): State<Club>, caller: Caller, Body(draft): Body<GameDraft>) -> Result<Response> {
    club.record_game(&caller, draft).await.map(|game| created("games", game.facts.id, game))
}

/// List games, newest first
#[utoipa::path(
    get, path = "/api/v1/games", tag = "games",
    params(GameQuery, Paging),
    responses((status = 200, body = Page<GameView>)),
)]
async fn list_games(
    State(club): State<Club>,
    caller: Caller,
    Params(query): Params<GameQuery>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<GameView>>> {
    club.games(&caller, query, paging).await.map(Json)
}

/// Read a game
#[utoipa::path(get, path = "/api/v1/games/{id}", tag = "games", params(Id), responses((status = 200, body = GameView)))]
async fn get_game(State(club): State<Club>, caller: Caller, Id(id): Id) -> Result<Tagged<GameView>> {
    club.game(&caller, id).await.map(Tagged)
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
    State(club): State<Club>,
    caller: Caller,
    Id(id): Id,
    Body(draft): Body<GameDraft>,
) -> Result<Tagged<GameView>> {
    club.correct_game(&caller, id, draft).await.map(Tagged)
}

/// Void a game
#[utoipa::path(
    delete, path = "/api/v1/games/{id}", tag = "games",
    params(Id, IfMatch),
    responses((status = 200, body = GameView)),
)]
async fn void_game(State(club): State<Club>, caller: Caller, Id(id): Id) -> Result<Tagged<GameView>> {
    club.void_game(&caller, id).await.map(Tagged)
}

/// Bring a voided game back
#[utoipa::path(
    post, path = "/api/v1/games/{id}/restore", tag = "games",
    params(Id, IfMatch),
    responses((status = 200, body = GameView)),
)]
async fn restore_game(State(club): State<Club>, caller: Caller, Id(id): Id) -> Result<Tagged<GameView>> {
    club.restore_game(&caller, id).await.map(Tagged)
}

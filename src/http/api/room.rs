//! The room: attendance, games under way, and pairs kept apart.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use utoipa_axum::routes;

use super::description::IfMatch;
use super::extract::{Body, Id, Member, Params};
use super::reply::{Tagged, created};
use super::routes::Routes;
use crate::club::games::GameView;
use crate::club::room::{ApartView, BoardResult, BoardView, CheckIn, NewApart, NewBoard, RoomView};
use crate::club::{Caller, Club, Page, Paging, Result};
use crate::http::Access;

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Access::Read, routes!(get_room))
        .add(Access::Desk, routes!(check_in))
        .add(Access::Desk, routes!(check_out))
        .add(Access::Desk, routes!(start_board))
        .add(Access::Desk, routes!(finish_board))
        .add(Access::Desk, routes!(cancel_board))
        .add(Access::Desk, routes!(undo_result))
        .add(Access::Read, routes!(list_kept_apart))
        .add(Access::Desk, routes!(keep_apart))
        .add(Access::Desk, routes!(stop_keeping_apart));
}

/// See who is here, the games under way, and suggested pairs
#[utoipa::path(get, path = "/api/v1/room", tag = "room", responses((status = 200, body = RoomView)))]
async fn get_room(State(club): State<Club>, caller: Caller) -> Result<Json<RoomView>> {
    club.room(&caller).await.map(Json)
}

/// Check a member in, to wait or to rest
#[utoipa::path(
    put, path = "/api/v1/room/present/{member}", tag = "room",
    params(Member),
    request_body = CheckIn,
    responses((status = 200, body = RoomView)),
)]
async fn check_in(
    State(club): State<Club>,
    caller: Caller,
    Member(member): Member,
    Body(check_in): Body<CheckIn>,
) -> Result<Json<RoomView>> {
    club.check_in(&caller, &member, check_in).await.map(Json)
}

/// Check a member out
#[utoipa::path(
    delete, path = "/api/v1/room/present/{member}", tag = "room",
    params(Member),
    responses((status = 200, body = RoomView)),
)]
async fn check_out(State(club): State<Club>, caller: Caller, Member(member): Member) -> Result<Json<RoomView>> {
    club.check_out(&caller, &member).await.map(Json)
}

/// Start a game, which fixes its terms
#[utoipa::path(
    post, path = "/api/v1/room/boards", tag = "room",
    request_body = NewBoard,
    responses((status = 201, body = BoardView)),
)]
async fn start_board(
    State(club): State<Club>,
    caller: Caller,
    Body(new): Body<NewBoard>,
) -> Result<(StatusCode, Json<BoardView>)> {
    Ok((StatusCode::CREATED, Json(club.start_board(&caller, new).await?)))
}

/// Finish a game, and record it
#[utoipa::path(
    post, path = "/api/v1/room/boards/{id}/finish", tag = "room",
    params(Id),
    request_body = BoardResult,
    responses((status = 201, body = GameView)),
)]
async fn finish_board(
    State(club): State<Club>,
    caller: Caller,
    Id(id): Id,
    Body(result): Body<BoardResult>,
) -> Result<Response> {
    club.finish_board(&caller, id, result).await.map(|game| created("games", game.facts.id, game))
}

/// Call a game off, and record nothing
#[utoipa::path(delete, path = "/api/v1/room/boards/{id}", tag = "room", params(Id), responses((status = 204)))]
async fn cancel_board(State(club): State<Club>, caller: Caller, Id(id): Id) -> Result<StatusCode> {
    club.cancel_board(&caller, id).await.map(|()| StatusCode::NO_CONTENT)
}

/// Take a result back
///
/// It voids the game. If that was played on a board, the board waits again for its result.
#[utoipa::path(
    post, path = "/api/v1/room/games/{id}/undo", tag = "room",
    params(Id, IfMatch),
    responses((status = 200, body = GameView)),
)]
async fn undo_result(State(club): State<Club>, caller: Caller, Id(id): Id) -> Result<Tagged<GameView>> {
    club.undo_result(&caller, id).await.map(Tagged)
}

/// List the pairs that are never suggested
#[utoipa::path(
    get, path = "/api/v1/room/apart", tag = "room",
    params(Paging),
    responses((status = 200, body = Page<ApartView>)),
)]
async fn list_kept_apart(
    State(club): State<Club>,
    caller: Caller,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<ApartView>>> {
    paging.slice(club.pairs_kept_apart(&caller).await?).map(Json)
}

/// Never suggest a pair
#[utoipa::path(
    post, path = "/api/v1/room/apart", tag = "room",
    request_body = NewApart,
    responses((status = 201, body = ApartView)),
)]
async fn keep_apart(
    State(club): State<Club>,
    caller: Caller,
    Body(new): Body<NewApart>,
) -> Result<(StatusCode, Json<ApartView>)> {
    Ok((StatusCode::CREATED, Json(club.keep_apart(&caller, new).await?)))
}

/// Let a pair be suggested again
#[utoipa::path(delete, path = "/api/v1/room/apart/{id}", tag = "room", params(Id), responses((status = 204)))]
async fn stop_keeping_apart(State(club): State<Club>, caller: Caller, Id(id): Id) -> Result<StatusCode> {
    club.stop_keeping_apart(&caller, id).await.map(|()| StatusCode::NO_CONTENT)
}

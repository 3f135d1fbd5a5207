//! The room: attendance, games under way, and pairs kept apart.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;

use super::description::IfMatch;
use super::extract::{Body, Id, Member, Params};
use super::reply::{Tagged, Wanted, recorded};
use super::routes::{Routes, described};
use crate::access::{Caller, Permission};
use crate::club::page::{Page, Paging};
use crate::club::room::{ApartView, BoardResult, CheckIn, NewApart, NewBoard, RoomHandicaps, RoomView};
use crate::club::views::{BoardView, GameView};
use crate::club::{games, room};
use crate::error::Result;
use crate::http::App;
use crate::ledger::{Context, Ledger, Tx};
use crate::model::{BoardId, GameId, KeptApartId};

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Permission::ReadPrivate, described!(get_room))
        .add_heavy(Permission::ReadPrivate, described!(list_room_handicaps))
        .add(Permission::CheckIn, described!(check_in))
        .add(Permission::CheckIn, described!(check_out))
        .add(Permission::KeepRoom, described!(start_board))
        .add(Permission::KeepRoom, described!(finish_board))
        .add(Permission::KeepRoom, described!(cancel_board))
        .add(Permission::KeepGames, described!(undo_result))
        .add(Permission::ReadPrivate, described!(list_kept_apart))
        .add(Permission::KeepRoom, described!(keep_apart))
        .add(Permission::KeepRoom, described!(stop_keeping_apart));
}

/// See who is here, the games under way, and suggested pairs
#[utoipa::path(get, path = "/api/v1/room", tag = "room", responses((status = 200, body = RoomView)))]
async fn get_room(mut tx: Tx) -> Result<Json<RoomView>> {
    room::get(&mut tx).await.map(Json)
}

/// Read the terms of every pair of those present
#[utoipa::path(get, path = "/api/v1/room/handicaps", tag = "room", responses((status = 200, body = RoomHandicaps)))]
async fn list_room_handicaps(mut tx: Tx) -> Result<Json<RoomHandicaps>> {
    room::handicaps(&mut tx).await.map(Json)
}

/// Check a member in, to wait or to rest
///
/// A member may check in only themselves.
#[utoipa::path(
    put, path = "/api/v1/room/present/{member}", tag = "room",
    params(Member),
    request_body = CheckIn,
    responses((status = 200, body = RoomView)),
)]
async fn check_in(
    State(ledger): State<Ledger>,
    caller: Caller,
    Member(member): Member,
    Body(check_in): Body<CheckIn>,
) -> Result<Json<RoomView>> {
    ledger.write(&caller, async |tx| room::check_in(tx, &member, check_in).await).await.map(Json)
}

/// Check a member out
#[utoipa::path(
    delete, path = "/api/v1/room/present/{member}", tag = "room",
    params(Member),
    responses((status = 200, body = RoomView)),
)]
async fn check_out(State(ledger): State<Ledger>, caller: Caller, Member(member): Member) -> Result<Json<RoomView>> {
    ledger.write(&caller, async |tx| room::check_out(tx, &member).await).await.map(Json)
}

/// Start a game, which fixes its terms
#[utoipa::path(
    post, path = "/api/v1/room/boards", tag = "room",
    request_body = NewBoard,
    responses((status = 201, body = BoardView)),
)]
async fn start_board(
    State(ledger): State<Ledger>,
    caller: Caller,
    Body(new): Body<NewBoard>,
) -> Result<(StatusCode, Json<BoardView>)> {
    let made = ledger.write(&caller, async |tx| room::start_board(tx, new).await).await?;
    Ok((StatusCode::CREATED, Json(made)))
}

/// Finish a game, and record it
#[utoipa::path(
    post, path = "/api/v1/room/boards/{id}/finish", tag = "room",
    params(Id, Wanted),
    request_body = BoardResult,
    responses((status = 201, content((GameView = "application/json"), (String = "text/plain")))),
)]
async fn finish_board(
    State(app): State<App>,
    context: Context,
    Id(id): Id<BoardId>,
    Params(wanted): Params<Wanted>,
    Body(result): Body<BoardResult>,
) -> Result<Response> {
    let game = app.ledger.write(&context.caller, async |tx| room::finish_board(tx, id, result).await).await?;
    Ok(recorded(&context, wanted, game))
}

/// Call a game off, and record nothing
#[utoipa::path(delete, path = "/api/v1/room/boards/{id}", tag = "room", params(Id), responses((status = 204)))]
async fn cancel_board(State(ledger): State<Ledger>, caller: Caller, Id(id): Id<BoardId>) -> Result<StatusCode> {
    ledger.write(&caller, async |tx| room::cancel_board(tx, id).await).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Take a result back
///
/// It voids the game. If that was played on a board, the board waits again for its result.
#[utoipa::path(
    post, path = "/api/v1/room/games/{id}/undo", tag = "room",
    params(Id, IfMatch),
    responses((status = 200, body = GameView)),
)]
async fn undo_result(State(ledger): State<Ledger>, caller: Caller, Id(id): Id<GameId>) -> Result<Tagged<GameView>> {
    ledger.write(&caller, async |tx| games::undo(tx, id).await).await.map(Tagged)
}

/// List the pairs that are never suggested
#[utoipa::path(
    get, path = "/api/v1/room/apart", tag = "room",
    params(Paging),
    responses((status = 200, body = Page<ApartView>)),
)]
async fn list_kept_apart(mut tx: Tx, Params(paging): Params<Paging>) -> Result<Json<Page<ApartView>>> {
    paging.slice(room::pairs_kept_apart(&mut tx).await?).map(Json)
}

/// Never suggest a pair
#[utoipa::path(
    post, path = "/api/v1/room/apart", tag = "room",
    request_body = NewApart,
    responses((status = 201, body = ApartView)),
)]
async fn keep_apart(
    State(ledger): State<Ledger>,
    caller: Caller,
    Body(new): Body<NewApart>,
) -> Result<(StatusCode, Json<ApartView>)> {
    let made = ledger.write(&caller, async |tx| room::keep_apart(tx, new).await).await?;
    Ok((StatusCode::CREATED, Json(made)))
}

/// Let a pair be suggested again
#[utoipa::path(delete, path = "/api/v1/room/apart/{id}", tag = "room", params(Id), responses((status = 204)))]
async fn stop_keeping_apart(
    State(ledger): State<Ledger>,
    caller: Caller,
    Id(id): Id<KeptApartId>,
) -> Result<StatusCode> {
    ledger.write(&caller, async |tx| room::stop_keeping_apart(tx, id).await).await?;
    Ok(StatusCode::NO_CONTENT)
}

//! Shifts of every member's points.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use utoipa_axum::routes;

use super::extract::{Body, Id};
use super::routes::Routes;
use crate::club::shifts::{NewShift, ShiftView};
use crate::club::{Caller, Club, Result};
use crate::http::Access;

pub fn add_to(routes: &mut Routes) {
    routes.add(Access::Admin, routes!(shift_points)).add(Access::Admin, routes!(void_shift));
}

/// Move everyone's points by the same amount
#[utoipa::path(
    post, path = "/api/v1/shifts", tag = "adjustments",
    request_body = NewShift,
    responses((status = 201, body = ShiftView)),
)]
async fn shift_points(
    State(club): State<Club>,
    caller: Caller,
    Body(new): Body<NewShift>,
) -> Result<(StatusCode, Json<ShiftView>)> {
    Ok((StatusCode::CREATED, Json(club.shift(&caller, new).await?)))
}

/// Void a shift on every card
#[utoipa::path(
    delete, path = "/api/v1/shifts/{id}", tag = "adjustments",
    params(Id),
    responses((status = 200, body = ShiftView)),
)]
async fn void_shift(State(club): State<Club>, caller: Caller, Id(id): Id) -> Result<Json<ShiftView>> {
    club.void_shift(&caller, id).await.map(Json)
}

//! Adjustments and club-wide shifts.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use utoipa_axum::routes;

use super::extract::{Body, Id, Member};
use super::routes::{Access, Routes};
use crate::club::adjustments::{AdjustmentView, NewAdjustment, NewShift, ShiftView};
use crate::club::{Caller, Club, Result};

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Access::Admin, routes!(adjust_points))
        .add(Access::Admin, routes!(void_adjustment))
        .add(Access::Admin, routes!(shift_points))
        .add(Access::Admin, routes!(void_shift));
}

/// Add to a member's points, or set them
#[utoipa::path(
    post, path = "/api/v1/members/{member}/adjustments", tag = "adjustments",
    params(Member),
    request_body = NewAdjustment,
    responses((status = 201, body = AdjustmentView)),
)]
async fn adjust_points(
    State(club): State<Club>,
    caller: Caller,
    Member(member): Member,
    Body(new): Body<NewAdjustment>,
) -> Result<(StatusCode, Json<AdjustmentView>)> {
    Ok((StatusCode::CREATED, Json(club.adjust(&caller, &member, new).await?)))
}

/// Void an adjustment
#[utoipa::path(
    delete, path = "/api/v1/adjustments/{id}", tag = "adjustments",
    params(Id),
    responses((status = 200, body = AdjustmentView)),
)]
async fn void_adjustment(State(club): State<Club>, caller: Caller, Id(id): Id) -> Result<Json<AdjustmentView>> {
    club.void_adjustment(&caller, id).await.map(Json)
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

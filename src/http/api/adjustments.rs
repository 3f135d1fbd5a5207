//! Adjustments of one member's points.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use utoipa_axum::routes;

use super::description::IfMatch;
use super::extract::{Body, Id, Member};
use super::routes::Routes;
use crate::club::adjustments::{AdjustmentView, NewAdjustment};
use crate::club::{Caller, Club, Result};
use crate::http::Access;

pub fn add_to(routes: &mut Routes) {
    routes.add(Access::Admin, routes!(adjust_points)).add(Access::Admin, routes!(void_adjustment));
}

/// Add to a member's points, or set them
#[utoipa::path(
    post, path = "/api/v1/members/{member}/adjustments", tag = "adjustments",
    params(Member, IfMatch),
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

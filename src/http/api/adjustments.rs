//! Adjustments of one member's points.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;

use super::description::IfMatch;
use super::extract::{Body, Id, Member};
use super::routes::{Routes, described};
use crate::access::{Caller, Permission};
use crate::club::adjustments;
use crate::club::adjustments::{AdjustmentView, NewAdjustment};
use crate::error::Result;
use crate::ledger::Ledger;
use crate::model::AdjustmentId;

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Permission::ChangePoints, described!(adjust_points))
        .add(Permission::ChangePoints, described!(void_adjustment));
}

/// Add to a member's points, or set them
#[utoipa::path(
    post, path = "/api/v1/members/{member}/adjustments", tag = "adjustments",
    params(Member, IfMatch),
    request_body = NewAdjustment,
    responses((status = 201, body = AdjustmentView)),
)]
async fn adjust_points(
    State(ledger): State<Ledger>,
    caller: Caller,
    Member(member): Member,
    Body(new): Body<NewAdjustment>,
) -> Result<(StatusCode, Json<AdjustmentView>)> {
    let made = ledger.write(&caller, async |tx| adjustments::add(tx, &member, new).await).await?;
    Ok((StatusCode::CREATED, Json(made)))
}

/// Void an adjustment
#[utoipa::path(
    delete, path = "/api/v1/adjustments/{id}", tag = "adjustments",
    params(Id),
    responses((status = 200, body = AdjustmentView)),
)]
async fn void_adjustment(
    State(ledger): State<Ledger>,
    caller: Caller,
    Id(id): Id<AdjustmentId>,
) -> Result<Json<AdjustmentView>> {
    ledger.write(&caller, async |tx| adjustments::void(tx, id).await).await.map(Json)
}

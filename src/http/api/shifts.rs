//! Shifts of every member's points.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;

use super::extract::{Body, Id};
use super::routes::{Routes, described};
use crate::access::{Caller, Permission};
use crate::club::shifts;
use crate::club::shifts::{NewShift, ShiftView};
use crate::error::Result;
use crate::ledger::Ledger;
use crate::model::ShiftId;

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Permission::ChangePoints, described!(shift_points))
        .add(Permission::ChangePoints, described!(void_shift));
}

/// Move everyone's points by the same amount
#[utoipa::path(
    post, path = "/api/v1/shifts", tag = "adjustments",
    request_body = NewShift,
    responses((status = 201, body = ShiftView)),
)]
async fn shift_points(
    State(ledger): State<Ledger>,
    caller: Caller,
    Body(new): Body<NewShift>,
) -> Result<(StatusCode, Json<ShiftView>)> {
    let made = ledger.write(&caller, async |tx| shifts::add(tx, new).await).await?;
    Ok((StatusCode::CREATED, Json(made)))
}

/// Void a shift on every card
#[utoipa::path(
    delete, path = "/api/v1/shifts/{id}", tag = "adjustments",
    params(Id),
    responses((status = 200, body = ShiftView)),
)]
async fn void_shift(State(ledger): State<Ledger>, caller: Caller, Id(id): Id<ShiftId>) -> Result<Json<ShiftView>> {
    ledger.write(&caller, async |tx| shifts::void(tx, id).await).await.map(Json)
}

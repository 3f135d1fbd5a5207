//! A member's own page, and result slips.

use axum::Json;
use axum::extract::State;
use axum::response::Response;

use super::extract::{Body, Id, OptionalBody, Params};
use super::reply::created;
use super::routes::{Routes, described};
use crate::access::{Caller, Permission};
use crate::club::me::MeView;
use crate::club::page::{Page, Paging};
use crate::club::reporting::{Confirmation, NewSlip};
use crate::club::slips::{SlipQuery, SlipView};
use crate::club::{me, reporting, slips};
use crate::error::Result;
use crate::ledger::{Ledger, Tx};
use crate::model::SlipId;

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Permission::ReadOwnPage, described!(get_me))
        .add(Permission::ReportOwnGames, described!(send_slip))
        .add(Permission::ReadSlips, described!(list_slips))
        .add(Permission::ReadSlips, described!(get_slip))
        .add(Permission::SettleSlips, described!(confirm_slip))
        .add(Permission::SettleSlips, described!(reject_slip));
}

/// See your own points, games and slips, and your terms against everyone present
#[utoipa::path(get, path = "/api/v1/me", tag = "slips", responses((status = 200, body = MeView)))]
async fn get_me(mut tx: Tx) -> Result<Json<MeView>> {
    me::get(&mut tx).await.map(Json)
}

/// Report your own game
///
/// It joins the pair's earliest game or slip of the day that you have not reported, and the answer is that slip. With
/// none to join, or with `again`, it is a new game.
#[utoipa::path(
    post, path = "/api/v1/slips", tag = "slips",
    request_body = NewSlip,
    responses((status = 201, body = SlipView)),
)]
async fn send_slip(State(ledger): State<Ledger>, caller: Caller, Body(new): Body<NewSlip>) -> Result<Response> {
    let slip = ledger.write(&caller, async |tx| reporting::report(tx, new).await).await?;
    Ok(created("slips", slip.id, slip))
}

/// List slips, newest first
///
/// A member gets only their own.
#[utoipa::path(
    get, path = "/api/v1/slips", tag = "slips",
    params(SlipQuery, Paging),
    responses((status = 200, body = Page<SlipView>)),
)]
async fn list_slips(
    mut tx: Tx,
    Params(query): Params<SlipQuery>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<SlipView>>> {
    slips::list(&mut tx, query, paging).await.map(Json)
}

/// Read a slip
#[utoipa::path(get, path = "/api/v1/slips/{id}", tag = "slips", params(Id), responses((status = 200, body = SlipView)))]
async fn get_slip(mut tx: Tx, Id(id): Id<SlipId>) -> Result<Json<SlipView>> {
    slips::get(&mut tx, id).await.map(Json)
}

/// Confirm a slip
///
/// A player agrees with what the other has said. The desk settles it, and may say how the game ended.
#[utoipa::path(
    post, path = "/api/v1/slips/{id}/confirm", tag = "slips",
    params(Id),
    request_body = Confirmation,
    responses((status = 200, body = SlipView)),
)]
async fn confirm_slip(
    State(ledger): State<Ledger>,
    caller: Caller,
    Id(id): Id<SlipId>,
    OptionalBody(confirmation): OptionalBody<Confirmation>,
) -> Result<Json<SlipView>> {
    ledger.write(&caller, async |tx| reporting::confirm(tx, id, confirmation).await).await.map(Json)
}

/// Reject a slip, or take your own back
///
/// If it counts already, a player's rejection sends it to the desk. The desk's rejection of a disputed slip voids its
/// game, unless the desk has reported that too.
#[utoipa::path(
    post, path = "/api/v1/slips/{id}/reject", tag = "slips",
    params(Id),
    responses((status = 200, body = SlipView)),
)]
async fn reject_slip(State(ledger): State<Ledger>, caller: Caller, Id(id): Id<SlipId>) -> Result<Json<SlipView>> {
    ledger.write(&caller, async |tx| reporting::reject(tx, id).await).await.map(Json)
}

//! A tournament's rounds.

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;

use crate::access::{Caller, Permission};
use crate::club::tournaments::rounds::RoundDraft;
use crate::club::tournaments::{RoundView, rounds};
use crate::error::Result;
use crate::http::App;
use crate::http::api::description::IfMatch;
use crate::http::api::extract::{Body, Id, id, path_segment};
use crate::http::api::reply::{Tagged, created};
use crate::http::api::routes::{Routes, described};
use crate::ledger::{Ledger, Tx};
use crate::model::TournamentId;

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Permission::RunTournaments, described!(add_round))
        .add_for_the_desk(Permission::ReadPublic, described!(get_round))
        .add(Permission::RunTournaments, described!(set_round))
        .add(Permission::RunTournaments, described!(take_back_round));
}

path_segment! {
    /// From 1.
    Number(i64 as i64) = "round", id
}

/// Pair the next round, or give it by hand
///
/// With `{}`, its format pairs it. It waits until every pairing has a result or is cancelled.
#[utoipa::path(
    post, path = "/api/v1/tournaments/{id}/rounds", tag = "tournaments",
    params(Id),
    request_body = RoundDraft,
    responses((status = 201, body = RoundView)),
)]
async fn add_round(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id<TournamentId>,
    Body(draft): Body<RoundDraft>,
) -> Result<Response> {
    let round = rounds::add(&app.ledger, &app.pairer, &caller, id, draft).await?;
    Ok(created(&format!("tournaments/{id}/rounds"), round.round, round))
}

/// Read a round
#[utoipa::path(
    get, path = "/api/v1/tournaments/{id}/rounds/{round}", tag = "tournaments",
    params(Id, Number),
    responses((status = 200, body = RoundView)),
)]
async fn get_round(mut tx: Tx, Id(id): Id<TournamentId>, Number(round): Number) -> Result<Tagged<RoundView>> {
    rounds::get(&mut tx, id, round).await.map(Tagged)
}

/// Change a round by hand
///
/// Give all of it. A pairing that has its result must be there, and stays as it is.
#[utoipa::path(
    put, path = "/api/v1/tournaments/{id}/rounds/{round}", tag = "tournaments",
    params(Id, Number, IfMatch),
    request_body = RoundDraft,
    responses((status = 200, body = RoundView)),
)]
async fn set_round(
    State(ledger): State<Ledger>,
    caller: Caller,
    Id(id): Id<TournamentId>,
    Number(round): Number,
    Body(draft): Body<RoundDraft>,
) -> Result<Tagged<RoundView>> {
    ledger.write(&caller, async |tx| rounds::set(tx, id, round, draft).await).await.map(Tagged)
}

/// Take back the last round, while it has no result
#[utoipa::path(
    delete, path = "/api/v1/tournaments/{id}/rounds/{round}", tag = "tournaments",
    params(Id, Number, IfMatch),
    responses((status = 204)),
)]
async fn take_back_round(
    State(ledger): State<Ledger>,
    caller: Caller,
    Id(id): Id<TournamentId>,
    Number(round): Number,
) -> Result<StatusCode> {
    ledger.write(&caller, async |tx| rounds::take_back(tx, id, round).await).await?;
    Ok(StatusCode::NO_CONTENT)
}

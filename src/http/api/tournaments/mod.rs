//! Tournaments, their entrants and their standings.

mod exports;
mod next;
mod rounds;
mod teams;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;

use super::description::IfMatch;
use super::extract::{Body, Id, Member, Params};
use super::reply::{Tagged, created};
use super::routes::{Routes, described};
use crate::access::{Caller, Permission};
use crate::club::page::{Page, Paging};
use crate::club::tournaments::entrants::{self, EntrantDraft};
use crate::club::tournaments::{self, EntrantView, FinishCheck, StandingView, TournamentDraft, TournamentView};
use crate::error::Result;
use crate::input::Input;
use crate::ledger::{Ledger, Tx};
use crate::model::TournamentId;

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Permission::HoldTournaments, described!(create_tournament))
        .add_for_the_desk(Permission::ReadPublic, described!(list_tournaments))
        .add_for_the_desk(Permission::ReadPublic, described!(get_tournament))
        .add(Permission::RunTournaments, described!(change_tournament))
        .add(Permission::HoldTournaments, described!(delete_tournament))
        .add_for_the_desk(Permission::ReadPublic, described!(list_entrants))
        .add(Permission::RunTournaments, described!(put_entrant))
        .add(Permission::RunTournaments, described!(remove_entrant))
        .add_heavy(Permission::ReadPublic, described!(get_tournament_standings))
        .add(Permission::RunTournaments, described!(check_tournament_finish))
        .add(Permission::HoldTournaments, described!(finish_tournament))
        .add(Permission::HoldTournaments, described!(reopen_tournament));
    rounds::add_to(routes);
    teams::add_to(routes);
    next::add_to(routes);
    exports::add_to(routes);
}

/// Create a tournament
///
/// A result joins it through `tournament` in `POST /games`.
#[utoipa::path(
    post, path = "/api/v1/tournaments", tag = "tournaments",
    request_body = TournamentDraft,
    responses((status = 201, body = TournamentView)),
)]
async fn create_tournament(State(ledger): State<Ledger>, caller: Caller, Body(input): Body<Input>) -> Result<Response> {
    let draft = TournamentDraft::read(input)?;
    let tournament = ledger.write(&caller, async |tx| tournaments::create(tx, draft).await).await?;
    Ok(created("tournaments", tournament.id, tournament))
}

/// List tournaments, newest first
#[utoipa::path(
    get, path = "/api/v1/tournaments", tag = "tournaments",
    params(Paging),
    responses((status = 200, body = Page<TournamentView>)),
)]
async fn list_tournaments(mut tx: Tx, Params(paging): Params<Paging>) -> Result<Json<Page<TournamentView>>> {
    tournaments::list(&mut tx, paging).await.map(Json)
}

/// Read a tournament's settings
#[utoipa::path(
    get, path = "/api/v1/tournaments/{id}", tag = "tournaments",
    params(Id),
    responses((status = 200, body = TournamentView)),
)]
async fn get_tournament(mut tx: Tx, Id(id): Id<TournamentId>) -> Result<Tagged<TournamentView>> {
    tournaments::get(&mut tx, id).await.map(Tagged)
}

/// Change a tournament's settings
///
/// Pairings that have been made keep their terms.
#[utoipa::path(
    patch, path = "/api/v1/tournaments/{id}", tag = "tournaments",
    params(Id, IfMatch),
    request_body = TournamentDraft,
    responses((status = 200, body = TournamentView)),
)]
async fn change_tournament(
    State(ledger): State<Ledger>,
    caller: Caller,
    Id(id): Id<TournamentId>,
    Body(input): Body<Input>,
) -> Result<Tagged<TournamentView>> {
    let draft = TournamentDraft::read(input)?;
    ledger.write(&caller, async |tx| tournaments::change(tx, id, draft).await).await.map(Tagged)
}

/// Delete a tournament, and keep its games
#[utoipa::path(delete, path = "/api/v1/tournaments/{id}", tag = "tournaments", params(Id, IfMatch), responses((status = 204)))]
async fn delete_tournament(
    State(ledger): State<Ledger>,
    caller: Caller,
    Id(id): Id<TournamentId>,
) -> Result<StatusCode> {
    ledger.write_alone(&caller, async |tx| tournaments::delete(tx, id).await).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// List the entrants, by class
#[utoipa::path(
    get, path = "/api/v1/tournaments/{id}/entrants", tag = "tournaments",
    params(Id, Paging),
    responses((status = 200, body = Page<EntrantView>)),
)]
async fn list_entrants(
    mut tx: Tx,
    Id(id): Id<TournamentId>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<EntrantView>>> {
    paging.slice(entrants::list(&mut tx, id).await?).map(Json)
}

/// Enter a member, or change their entry
///
/// Someone who comes late has been absent from the rounds before.
#[utoipa::path(
    put, path = "/api/v1/tournaments/{id}/entrants/{member}", tag = "tournaments",
    params(Id, Member),
    request_body = EntrantDraft,
    responses((status = 200, body = EntrantView)),
)]
async fn put_entrant(
    State(ledger): State<Ledger>,
    caller: Caller,
    Id(id): Id<TournamentId>,
    Member(member): Member,
    Body(draft): Body<EntrantDraft>,
) -> Result<Json<EntrantView>> {
    ledger.write(&caller, async |tx| entrants::put(tx, id, &member, draft).await).await.map(Json)
}

/// Take out an entrant who has not been paired
#[utoipa::path(
    delete, path = "/api/v1/tournaments/{id}/entrants/{member}", tag = "tournaments",
    params(Id, Member),
    responses((status = 204)),
)]
async fn remove_entrant(
    State(ledger): State<Ledger>,
    caller: Caller,
    Id(id): Id<TournamentId>,
    Member(member): Member,
) -> Result<StatusCode> {
    ledger.write(&caller, async |tx| entrants::remove(tx, id, &member).await).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Read a tournament's standings, by class and place
#[utoipa::path(
    get, path = "/api/v1/tournaments/{id}/standings", tag = "tournaments",
    params(Id, Paging),
    responses((status = 200, body = Page<StandingView>)),
)]
async fn get_tournament_standings(
    mut tx: Tx,
    Id(id): Id<TournamentId>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<StandingView>>> {
    paging.slice(tournaments::standings(&mut tx, id).await?).map(Json)
}

/// See what may be amiss before finishing a tournament
#[utoipa::path(
    get, path = "/api/v1/tournaments/{id}/finish-check", tag = "tournaments",
    params(Id),
    responses((status = 200, body = FinishCheck)),
)]
async fn check_tournament_finish(mut tx: Tx, Id(id): Id<TournamentId>) -> Result<Json<FinishCheck>> {
    tournaments::finish_check(&mut tx, id).await.map(Json)
}

/// Finish a tournament, and give its prizes and ranks
///
/// Nothing in it can then change, nor can its games.
#[utoipa::path(
    post, path = "/api/v1/tournaments/{id}/finish", tag = "tournaments",
    params(Id),
    responses((status = 200, body = TournamentView)),
)]
async fn finish_tournament(
    State(ledger): State<Ledger>,
    caller: Caller,
    Id(id): Id<TournamentId>,
) -> Result<Json<TournamentView>> {
    ledger.write(&caller, async |tx| tournaments::finish(tx, id).await).await.map(Json)
}

/// Reopen a tournament, and take its prizes and ranks back
#[utoipa::path(
    post, path = "/api/v1/tournaments/{id}/reopen", tag = "tournaments",
    params(Id),
    responses((status = 200, body = TournamentView)),
)]
async fn reopen_tournament(
    State(ledger): State<Ledger>,
    caller: Caller,
    Id(id): Id<TournamentId>,
) -> Result<Json<TournamentView>> {
    ledger.write(&caller, async |tx| tournaments::reopen(tx, id).await).await.map(Json)
}

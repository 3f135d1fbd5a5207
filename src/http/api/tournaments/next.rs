//! One tournament after another: the next, and who won those before.

use axum::Json;
use axum::extract::State;
use axum::response::Response;

use crate::access::{Caller, Permission};
use crate::club::page::{Page, Paging};
use crate::club::tournaments::TournamentView;
use crate::club::tournaments::next::{self, NextDraft};
use crate::club::tournaments::winners::{self, PastWinners};
use crate::error::Result;
use crate::http::api::extract::{Body, Id, Params};
use crate::http::api::reply::created;
use crate::http::api::routes::{Routes, described};
use crate::input::Input;
use crate::ledger::{Ledger, Tx};
use crate::model::TournamentId;

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Permission::HoldTournaments, described!(create_next_tournament))
        .add_heavy(Permission::ReadPublic, described!(list_tournament_winners));
}

/// Make the next tournament from this one's standings
///
/// It has this one's settings. A shared place on the line is 409 `place_shared`.
#[utoipa::path(
    post, path = "/api/v1/tournaments/{id}/next", tag = "tournaments",
    params(Id),
    request_body = NextDraft,
    responses((status = 201, body = TournamentView)),
)]
async fn create_next_tournament(
    State(ledger): State<Ledger>,
    caller: Caller,
    Id(id): Id<TournamentId>,
    Body(input): Body<Input>,
) -> Result<Response> {
    let draft = NextDraft::read(input)?;
    let tournament = ledger.write(&caller, async |tx| next::create(tx, id, draft).await).await?;
    Ok(created("tournaments", tournament.id, tournament))
}

/// List the winners of finished tournaments, newest first
#[utoipa::path(
    get, path = "/api/v1/tournaments/winners", tag = "tournaments",
    params(Paging),
    responses((status = 200, body = Page<PastWinners>)),
)]
async fn list_tournament_winners(mut tx: Tx, Params(paging): Params<Paging>) -> Result<Json<Page<PastWinners>>> {
    winners::list(&mut tx, paging).await.map(Json)
}

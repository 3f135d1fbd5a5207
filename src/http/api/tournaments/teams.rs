//! A tournament's teams.

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::access::{Caller, Permission};
use crate::club::imports::Upload;
use crate::club::page::{Page, Paging};
use crate::club::tournaments::team_lists::{self, EnteredTeams};
use crate::club::tournaments::{self, TeamStandingView};
use crate::error::Result;
use crate::http::api::extract::{Id, Params};
use crate::http::api::imports::{File, FileForm};
use crate::http::api::routes::{Routes, described};
use crate::ledger::{Context, Ledger, Tx};
use crate::model::TournamentId;

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Permission::RunTournaments, described!(enter_teams))
        .add_heavy(Permission::ReadPublic, described!(get_team_standings));
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct EntryParams {
    /// It only shows how the list is read.
    dry_run: Option<bool>,
}

/// Enter teams from a list or a sheet
///
/// It has a row for each player or for each team. A name that the club does not know needs a rank, and becomes a guest.
#[utoipa::path(
    post, path = "/api/v1/tournaments/{id}/teams", tag = "tournaments",
    params(Id, EntryParams),
    request_body(content((inline(FileForm) = "multipart/form-data"), (inline(File) = "application/octet-stream"))),
    responses((status = 200, body = EnteredTeams)),
)]
async fn enter_teams(
    State(ledger): State<Ledger>,
    caller: Caller,
    Id(id): Id<TournamentId>,
    Params(params): Params<EntryParams>,
    upload: Upload,
) -> Result<Json<EnteredTeams>> {
    let context = Context::clone(&*ledger.read(&caller).await?);
    let list = tokio::task::block_in_place(|| team_lists::read(&context, &upload.bytes))?;
    if params.dry_run == Some(true) {
        return team_lists::preview(&mut ledger.read(&caller).await?, id, list).await.map(Json);
    }
    ledger.write(&caller, async |tx| team_lists::enter(tx, id, list).await).await.map(Json)
}

/// Read the teams' standings, by class and place
#[utoipa::path(
    get, path = "/api/v1/tournaments/{id}/team-standings", tag = "tournaments",
    params(Id, Paging),
    responses((status = 200, body = Page<TeamStandingView>)),
)]
async fn get_team_standings(
    mut tx: Tx,
    Id(id): Id<TournamentId>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<TeamStandingView>>> {
    paging.slice(tournaments::team_standings(&mut tx, id).await?).map(Json)
}

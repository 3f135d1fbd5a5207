//! The club's settings.

use axum::extract::State;
use utoipa_axum::routes;

use super::description::IfMatch;
use super::extract::Body;
use super::reply::Tagged;
use super::routes::Routes;
use crate::club::settings::{ClubPatch, ClubView};
use crate::club::{Caller, Club, Result};
use crate::http::Access;

pub fn add_to(routes: &mut Routes) {
    routes.add(Access::Read, routes!(get_club)).add(Access::Admin, routes!(change_club));
}

/// Read the club's settings
#[utoipa::path(get, path = "/api/v1/club", tag = "club", responses((status = 200, body = ClubView)))]
async fn get_club(State(club): State<Club>) -> Result<Tagged<ClubView>> {
    club.settings().await.map(Tagged)
}

/// Change the club's settings
#[utoipa::path(
    patch, path = "/api/v1/club", tag = "club",
    params(IfMatch),
    request_body = ClubPatch,
    responses((status = 200, body = ClubView)),
)]
async fn change_club(
    State(club): State<Club>,
    caller: Caller,
    Body(patch): Body<ClubPatch>,
) -> Result<Tagged<ClubView>> {
    club.change_settings(&caller, patch).await.map(Tagged)
}

//! The club's settings and its audit log.

use axum::Json;

use axum::extract::State;
use utoipa_axum::routes;

use super::extract::{Body, Params};
use super::reply::Tagged;
use super::routes::{Access, Routes};
use crate::club::audit::{AuditEntry, AuditQuery};
use crate::club::settings::{ClubPatch, ClubView};
use crate::club::{Caller, Club, Page, Paging, Result};

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Access::Read, routes!(get_club))
        .add(Access::Admin, routes!(change_club))
        .add(Access::Admin, routes!(list_audit));
}

/// Read the club's settings
#[utoipa::path(get, path = "/api/v1/club", tag = "club", responses((status = 200, body = ClubView)))]
async fn get_club(State(club): State<Club>) -> Result<Tagged<ClubView>> {
    club.settings().await.map(Tagged)
}

/// Change the club's settings
#[utoipa::path(
    patch, path = "/api/v1/club", tag = "club",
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

/// See who changed what, newest first
#[utoipa::path(
    get, path = "/api/v1/audit", tag = "club",
    params(AuditQuery, Paging),
    responses((status = 200, body = Page<AuditEntry>)),
)]
async fn list_audit(
    State(club): State<Club>,
    caller: Caller,
    Params(query): Params<AuditQuery>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<AuditEntry>>> {
    club.audit(&caller, query, paging).await.map(Json)
}

//! The log of who changed what.

use axum::Json;
use axum::extract::State;
use utoipa_axum::routes;

use super::extract::Params;
use super::routes::Routes;
use crate::club::audit::{AuditEntry, AuditQuery};
use crate::club::{Caller, Club, Page, Paging, Result};
use crate::http::Access;

pub fn add_to(routes: &mut Routes) {
    routes.add(Access::Admin, routes!(list_audit));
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

//! The log of who changed what.

use axum::Json;

use super::extract::Params;
use super::routes::{Routes, described};
use crate::access::Permission;
use crate::club::audit;
use crate::club::audit::{AuditEntry, AuditQuery};
use crate::club::page::{Page, Paging};
use crate::error::Result;
use crate::ledger::Tx;

pub fn add_to(routes: &mut Routes) {
    routes.add(Permission::ReadAudit, described!(list_audit));
}

/// See who changed what, newest first
#[utoipa::path(
    get, path = "/api/v1/audit", tag = "club",
    params(AuditQuery, Paging),
    responses((status = 200, body = Page<AuditEntry>)),
)]
async fn list_audit(
    mut tx: Tx,
    Params(query): Params<AuditQuery>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<AuditEntry>>> {
    audit::list(&mut tx, query, paging).await.map(Json)
}

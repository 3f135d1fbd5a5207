//! What a supervisor or a monitor asks.

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;

use super::problem::Problem;
use super::routes::{Routes, described};
use crate::access::Permission;
use crate::error::Result;
use crate::http::{App, Failure};
use crate::ledger::Ledger;

pub fn add_to(routes: &mut Routes) {
    routes
        .add_unguarded(described!(get_health))
        .add_unguarded(described!(get_readiness))
        .add(Permission::ReadMetrics, described!(get_metrics));
}

/// See whether the process is up
///
/// Needs no token and no database.
#[utoipa::path(get, path = "/healthz", tag = "health", responses((status = 200, body = String)))]
async fn get_health() -> &'static str {
    "ok\n"
}

/// See whether the database can be reached and written
///
/// Needs no token.
#[utoipa::path(
    get, path = "/readyz", tag = "health",
    responses((status = 200, body = String), (status = 503, body = Problem, content_type = "application/problem+json")),
)]
async fn get_readiness(State(ledger): State<Ledger>) -> Result<&'static str, Failure> {
    if ledger.is_damaged() {
        return Err(Failure { status: StatusCode::SERVICE_UNAVAILABLE, ..Failure::damaged() });
    }
    ledger.check_ready().await.map(|()| "ready\n").map_err(|_| Failure::unavailable())
}

/// Read the Prometheus metrics
#[utoipa::path(
    get, path = "/metrics", tag = "health",
    responses((status = 200, body = String, content_type = "application/openmetrics-text")),
)]
async fn get_metrics(State(app): State<App>) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], app.metrics.encode())
}

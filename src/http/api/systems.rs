//! The handicap systems and their tables.

use axum::Json;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::Response;
use utoipa_axum::routes;

use super::extract::{Params, path_segment};
use super::reply::sentence_or_json;
use super::routes::Routes;
use crate::club::chart::{DifferenceQuery, TableQuery, TermsAtDifference, Variation};
use crate::club::systems::SystemSummary;
use crate::club::{Caller, Club, Page, Paging, Result};
use crate::http::Access;

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Access::Open, routes!(list_systems))
        .add(Access::Open, routes!(get_system_table))
        .add(Access::Open, routes!(get_system_handicap));
}

path_segment! {
    /// A name from `/systems`. `club` is the club's own table.
    System(String as String) = "system", Ok
}

/// List the handicap systems
#[utoipa::path(
    get, path = "/api/v1/systems", tag = "handicap",
    params(Paging),
    responses((status = 200, body = Page<SystemSummary>)),
)]
async fn list_systems(
    State(club): State<Club>,
    caller: Caller,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<SystemSummary>>> {
    paging.slice(club.systems(&caller).await?).map(Json)
}

/// Read a system's table
///
/// It has a row for each difference, and under a cycle for each game of it. It comes whole unless `limit` is given.
#[utoipa::path(
    get, path = "/api/v1/systems/{system}/table", tag = "handicap",
    params(System, TableQuery, Variation, Paging),
    responses((status = 200, body = Page<TermsAtDifference>)),
)]
async fn get_system_table(
    State(club): State<Club>,
    caller: Caller,
    System(system): System,
    Params(query): Params<TableQuery>,
    Params(variation): Params<Variation>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<TermsAtDifference>>> {
    let (chart, language) = club.chart(&caller, &system, variation).await?;
    let items = chart.table(&query, language)?;
    Ok(Json(if paging.limit.is_none() && paging.cursor.is_none() {
        Page { items, next: None }
    } else {
        paging.slice(items)?
    }))
}

/// Read the terms at one difference
#[utoipa::path(
    get, path = "/api/v1/systems/{system}/handicap", tag = "handicap",
    params(System, DifferenceQuery, Variation),
    responses((status = 200, content((TermsAtDifference = "application/json"), (String = "text/plain")))),
)]
async fn get_system_handicap(
    State(club): State<Club>,
    caller: Caller,
    System(system): System,
    Params(query): Params<DifferenceQuery>,
    Params(variation): Params<Variation>,
    headers: HeaderMap,
) -> Result<Response> {
    let (chart, language) = club.chart(&caller, &system, variation).await?;
    let terms = chart.terms_at(&query, language)?;
    Ok(sentence_or_json(&headers, &terms.text, &terms))
}

//! The handicap systems and their tables.

use axum::Json;
use axum::http::HeaderMap;
use axum::response::Response;

use super::extract::{Params, path_segment};
use super::reply::{Wanted, sentence_or_json};
use super::routes::{Routes, described};
use crate::access::Permission;
use crate::club::chart::{DifferenceQuery, TableQuery, TermsAtDifference, Variation};
use crate::club::page::{Page, Paging};
use crate::club::systems;
use crate::club::systems::SystemSummary;
use crate::error::Result;
use crate::ledger::Context;

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Permission::Anyone, described!(list_systems))
        .add(Permission::Anyone, described!(get_system_table))
        .add(Permission::Anyone, described!(get_system_handicap));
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
async fn list_systems(context: Context, Params(paging): Params<Paging>) -> Result<Json<Page<SystemSummary>>> {
    paging.slice(systems::list(&context)).map(Json)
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
    context: Context,
    System(system): System,
    Params(query): Params<TableQuery>,
    Params(variation): Params<Variation>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<TermsAtDifference>>> {
    let chart = systems::chart(&context, &system, variation)?;
    let items = chart.table(&query, context.language())?;
    Ok(Json(if paging.limit.is_none() && paging.cursor.is_none() {
        Page { items, next: None }
    } else {
        paging.slice(items)?
    }))
}

/// Read the terms at one difference
#[utoipa::path(
    get, path = "/api/v1/systems/{system}/handicap", tag = "handicap",
    params(System, DifferenceQuery, Variation, Wanted),
    responses((status = 200, content((TermsAtDifference = "application/json"), (String = "text/plain")))),
)]
async fn get_system_handicap(
    context: Context,
    System(system): System,
    Params(query): Params<DifferenceQuery>,
    Params(variation): Params<Variation>,
    Params(wanted): Params<Wanted>,
    headers: HeaderMap,
) -> Result<Response> {
    let chart = systems::chart(&context, &system, variation)?;
    let terms = chart.terms_at(&query, context.language())?;
    Ok(sentence_or_json(wanted.or_by(&headers), &terms.text, &terms))
}

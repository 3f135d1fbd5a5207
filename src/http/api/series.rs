//! Series.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;

use super::description::IfMatch;
use super::extract::{Body, Id, Params};
use super::reply::{Tagged, created};
use super::routes::{Routes, described};
use crate::access::{Caller, Permission};
use crate::club::page::{Page, Paging};
use crate::club::series;
use crate::club::series::{NewSeries, SeriesQuery, SeriesView};
use crate::error::Result;
use crate::ledger::{Ledger, Tx};
use crate::model::SeriesId;

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Permission::KeepGames, described!(start_series))
        .add(Permission::ReadPublic, described!(list_series))
        .add(Permission::ReadPublic, described!(get_series))
        .add(Permission::KeepGames, described!(delete_series));
}

/// Start a series
///
/// A game joins it through `series` in `POST /games`.
#[utoipa::path(
    post, path = "/api/v1/series", tag = "series",
    request_body = NewSeries,
    responses((status = 201, body = SeriesView)),
)]
async fn start_series(State(ledger): State<Ledger>, caller: Caller, Body(new): Body<NewSeries>) -> Result<Response> {
    let series = ledger.write(&caller, async |tx| series::start(tx, new).await).await?;
    Ok(created("series", series.id, series))
}

/// List series, newest first
#[utoipa::path(
    get, path = "/api/v1/series", tag = "series",
    params(SeriesQuery, Paging),
    responses((status = 200, body = Page<SeriesView>)),
)]
async fn list_series(
    mut tx: Tx,
    Params(query): Params<SeriesQuery>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<SeriesView>>> {
    series::list(&mut tx, query, paging).await.map(Json)
}

/// Read where a series stands
#[utoipa::path(
    get, path = "/api/v1/series/{id}", tag = "series",
    params(Id),
    responses((status = 200, body = SeriesView)),
)]
async fn get_series(mut tx: Tx, Id(id): Id<SeriesId>) -> Result<Tagged<SeriesView>> {
    series::get(&mut tx, id).await.map(Tagged)
}

/// Delete a series, and keep its games
#[utoipa::path(delete, path = "/api/v1/series/{id}", tag = "series", params(Id, IfMatch), responses((status = 204)))]
async fn delete_series(State(ledger): State<Ledger>, caller: Caller, Id(id): Id<SeriesId>) -> Result<StatusCode> {
    ledger.write(&caller, async |tx| series::delete(tx, id).await).await?;
    Ok(StatusCode::NO_CONTENT)
}

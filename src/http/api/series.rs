//! Series.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use utoipa_axum::routes;

use super::description::IfMatch;
use super::extract::{Body, Id, Params};
use super::reply::{Tagged, created};
use super::routes::Routes;
use crate::club::series::{NewSeries, SeriesQuery, SeriesView};
use crate::club::{Caller, Club, Page, Paging, Result};
use crate::http::Access;

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Access::Desk, routes!(start_series))
        .add(Access::Public, routes!(list_series))
        .add(Access::Public, routes!(get_series))
        .add(Access::Desk, routes!(delete_series));
}

/// Start a series
///
/// A game joins it through `series` in `POST /games`.
#[utoipa::path(
    post, path = "/api/v1/series", tag = "series",
    request_body = NewSeries,
    responses((status = 201, body = SeriesView)),
)]
async fn start_series(State(club): State<Club>, caller: Caller, Body(new): Body<NewSeries>) -> Result<Response> {
    club.start_series(&caller, new).await.map(|series| created("series", series.id, series))
}

/// List series, newest first
#[utoipa::path(
    get, path = "/api/v1/series", tag = "series",
    params(SeriesQuery, Paging),
    responses((status = 200, body = Page<SeriesView>)),
)]
async fn list_series(
    State(club): State<Club>,
    caller: Caller,
    Params(query): Params<SeriesQuery>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<SeriesView>>> {
    club.all_series(&caller, query, paging).await.map(Json)
}

/// Read where a series stands
#[utoipa::path(
    get, path = "/api/v1/series/{id}", tag = "series",
    params(Id),
    responses((status = 200, body = SeriesView)),
)]
async fn get_series(State(club): State<Club>, caller: Caller, Id(id): Id) -> Result<Tagged<SeriesView>> {
    club.series(&caller, id).await.map(Tagged)
}

/// Delete a series, and keep its games
#[utoipa::path(delete, path = "/api/v1/series/{id}", tag = "series", params(Id, IfMatch), responses((status = 204)))]
async fn delete_series(State(club): State<Club>, caller: Caller, Id(id): Id) -> Result<StatusCode> {
    club.delete_series(&caller, id).await.map(|()| StatusCode::NO_CONTENT)
}

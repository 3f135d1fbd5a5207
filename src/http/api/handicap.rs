//! The handicap for two members.

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::Response;
use utoipa_axum::routes;

use super::extract::Params;
use super::reply::sentence_or_json;
use super::routes::Routes;
use crate::club::chart::Variation;
use crate::club::handicap::{HandicapQuery, HandicapView};
use crate::club::{Caller, Club, Result};
use crate::http::Access;

pub fn add_to(routes: &mut Routes) {
    routes.add(Access::Public, routes!(get_handicap));
}

/// What handicap for A against B
///
/// With `Accept: text/plain`, the answer is one sentence.
#[utoipa::path(
    get, path = "/api/v1/handicap", tag = "handicap",
    params(HandicapQuery, Variation),
    responses((status = 200, content((HandicapView = "application/json"), (String = "text/plain")))),
)]
async fn get_handicap(
    State(club): State<Club>,
    caller: Caller,
    Params(query): Params<HandicapQuery>,
    Params(variation): Params<Variation>,
    headers: HeaderMap,
) -> Result<Response> {
    let handicap = club.handicap(&caller, query, variation).await?;
    Ok(sentence_or_json(&headers, &handicap.text, &handicap))
}

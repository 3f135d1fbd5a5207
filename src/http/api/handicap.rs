//! The handicap for two members.

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::Response;

use super::extract::Params;
use super::reply::{Wanted, sentence_or_json};
use super::routes::{Routes, described};
use crate::access::Permission;
use crate::club::chart::Variation;
use crate::club::handicap;
use crate::club::handicap::{HandicapQuery, HandicapView};
use crate::error::Result;
use crate::http::App;
use crate::ledger::Context;

pub fn add_to(routes: &mut Routes) {
    routes.add(Permission::ReadPublic, described!(get_handicap));
}

/// What handicap for A against B
///
/// With `format=text` or `Accept: text/plain`, the answer is one sentence.
#[utoipa::path(
    get, path = "/api/v1/handicap", tag = "handicap",
    params(HandicapQuery, Variation, Wanted),
    responses((status = 200, content((HandicapView = "application/json"), (String = "text/plain")))),
)]
async fn get_handicap(
    State(app): State<App>,
    context: Context,
    Params(query): Params<HandicapQuery>,
    Params(variation): Params<Variation>,
    Params(wanted): Params<Wanted>,
    headers: HeaderMap,
) -> Result<Response> {
    let terms = handicap::get(&app.ledger, &app.ratings, &context, &query, variation).await?;
    Ok(sentence_or_json(wanted.or_by(&headers), &terms.text, &terms))
}

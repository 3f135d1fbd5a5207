//! Ratings, advice and fairness. Each waits for figures that include every committed game.

use axum::Json;
use axum::extract::State;

use super::extract::{Params, path_segment};
use super::problem::no_route;
use super::routes::{Routes, described};
use crate::access::Permission;
use crate::club::page::{Page, Paging};
use crate::club::ratings;
use crate::club::ratings::{AdviceView, FairnessView, RatingView};
use crate::error::Result;
use crate::http::App;
use crate::ledger::Context;
use crate::rating::RatingSystem;

pub fn add_to(routes: &mut Routes) {
    routes
        .add_heavy(Permission::ReadPrivate, described!(list_advice))
        .add_heavy(Permission::ReadPrivate, described!(get_fairness))
        .add_heavy(Permission::ReadRatings, described!(list_ratings));
}

path_segment! {
    System(RatingSystem as RatingSystem) = "system", |name: String| name.parse().map_err(|_| no_route())
}

/// Estimate each active member's strength, and suggest a change where the points are clearly off
#[utoipa::path(
    get, path = "/api/v1/advice", tag = "ratings",
    params(Paging),
    responses((status = 200, body = Page<AdviceView>)),
)]
async fn list_advice(
    State(app): State<App>,
    context: Context,

    Params(paging): Params<Paging>,
) -> Result<Json<Page<AdviceView>>> {
    paging.slice(ratings::advice(&app.ratings, &context).await?).map(Json)
}

/// See how often Black wins at each handicap
#[utoipa::path(get, path = "/api/v1/fairness", tag = "ratings", responses((status = 200, body = FairnessView)))]
async fn get_fairness(State(app): State<App>, context: Context) -> Result<Json<FairnessView>> {
    ratings::fairness(&app.ratings, &context).await.map(Json)
}

/// List the active members by their EGF or OGS rating
#[utoipa::path(
    get, path = "/api/v1/ratings/{system}", tag = "ratings",
    params(System, Paging),
    responses((status = 200, body = Page<RatingView>)),
)]
async fn list_ratings(
    State(app): State<App>,
    context: Context,
    System(system): System,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<RatingView>>> {
    paging.slice(ratings::list(&app.ratings, &context, system).await?).map(Json)
}

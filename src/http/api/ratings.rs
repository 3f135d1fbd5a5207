//! Ratings, advice and fairness. Each waits for figures that include every committed game.

use axum::Json;
use axum::extract::State;
use utoipa_axum::routes;

use super::extract::{Params, path_segment};
use super::problem::no_route;
use super::routes::Routes;
use crate::club::ratings::{AdviceView, FairnessView, RatingView};
use crate::club::{Caller, Club, Page, Paging, Result};
use crate::http::Access;
use crate::rating::RatingSystem;

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Access::Read, routes!(list_advice))
        .add(Access::Read, routes!(get_fairness))
        .add(Access::Read, routes!(list_ratings));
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
    State(club): State<Club>,
    caller: Caller,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<AdviceView>>> {
    paging.slice(club.advice(&caller).await?).map(Json)
}

/// See how often Black wins at each handicap
#[utoipa::path(get, path = "/api/v1/fairness", tag = "ratings", responses((status = 200, body = FairnessView)))]
async fn get_fairness(State(club): State<Club>, caller: Caller) -> Result<Json<FairnessView>> {
    club.fairness(&caller).await.map(Json)
}

/// List the active members by their EGF or OGS rating
#[utoipa::path(
    get, path = "/api/v1/ratings/{system}", tag = "ratings",
    params(System, Paging),
    responses((status = 200, body = Page<RatingView>)),
)]
async fn list_ratings(
    State(club): State<Club>,
    System(system): System,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<RatingView>>> {
    paging.slice(club.ratings(system).await?).map(Json)
}

//! The standings.

use axum::Json;
use axum::extract::State;
use utoipa_axum::routes;

use super::extract::Params;
use super::routes::Routes;
use crate::club::standings::{PeriodQuery, Standing};
use crate::club::{Caller, Club, Page, Paging, Result};
use crate::http::Access;

pub fn add_to(routes: &mut Routes) {
    routes.add(Access::Public, routes!(list_standings));
}

/// Read the standings of a period
#[utoipa::path(
    get, path = "/api/v1/standings", tag = "members",
    params(PeriodQuery, Paging),
    responses((status = 200, body = Page<Standing>)),
)]
async fn list_standings(
    State(club): State<Club>,
    caller: Caller,
    Params(period): Params<PeriodQuery>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<Standing>>> {
    paging.slice(club.standings(&caller, period).await?).map(Json)
}

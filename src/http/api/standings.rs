//! The standings.

use axum::Json;
use axum::extract::State;
use utoipa_axum::routes;

use super::extract::Params;
use super::routes::Routes;
use crate::access::Permission;
use crate::club::page::{Page, Paging};
use crate::club::standings;
use crate::club::standings::{PeriodQuery, Standing};
use crate::error::Result;
use crate::http::App;
use crate::ledger::Tx;

pub fn add_to(routes: &mut Routes) {
    routes.add(Permission::ReadPublic, routes!(list_standings));
}

/// Read the standings of a period
#[utoipa::path(
    get, path = "/api/v1/standings", tag = "members",
    params(PeriodQuery, Paging),
    responses((status = 200, body = Page<Standing>)),
)]
async fn list_standings(
    State(app): State<App>,
    mut tx: Tx,
    Params(period): Params<PeriodQuery>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<Standing>>> {
    let standings = standings::list(&mut tx, &app.standings, period).await?;
    Ok(Json(paging.slice(standings.iter())?.map(Standing::clone)))
}

//! How a period went: the standings, the awards, and the results to publish.

use axum::Json;
use axum::extract::State;
use axum::response::{IntoResponse, Response};

use super::extract::Params;
use super::reply::Wanted;
use super::routes::{Routes, described};
use crate::access::Permission;
use crate::club::awards::{Award, AwardsQuery};
use crate::club::grouping::GroupQuery;
use crate::club::page::{Page, Paging};
use crate::club::period::PeriodQuery;
use crate::club::standings::Standing;
use crate::club::{awards, standings};
use crate::error::Result;
use crate::http::App;
use crate::http::display::{Bulletin, BulletinQuery, standings_as_a_table};
use crate::http::download::results_download;
use crate::ledger::Tx;

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Permission::ReadPublic, described!(list_standings))
        .add(Permission::ReadPrivate, described!(list_awards))
        .add(Permission::ReadPublic, described!(get_results_as_a_page))
        .add(Permission::ReadPublic, described!(get_results_as_text));
}

/// Read the standings of a period
///
/// As text they are a table, which is whole unless a `limit` is given.
#[utoipa::path(
    get, path = "/api/v1/standings", tag = "members",
    params(PeriodQuery, GroupQuery, Paging, Wanted),
    responses((status = 200, content((Page<Standing> = "application/json"), (String = "text/plain")))),
)]
async fn list_standings(
    State(app): State<App>,
    mut tx: Tx,
    Params(period): Params<PeriodQuery>,
    Params(group): Params<GroupQuery>,
    Params(paging): Params<Paging>,
    Params(wanted): Params<Wanted>,
) -> Result<Response> {
    let standings = standings::list(&mut tx, &app.standings, period, &group).await?;
    let page = paging.slice(standings.iter())?.map(Standing::clone);
    if !wanted.is_text() {
        return Ok(Json(page).into_response());
    }
    let is_whole = paging.limit.is_none() && paging.cursor.is_none();
    Ok(standings_as_a_table(&tx, if is_whole { &standings } else { &page.items }).into_response())
}

/// See who did best over a period
///
/// Each of the seven awards is listed, won or not. Guests and teachers win nothing, and teaching games do not count.
#[utoipa::path(
    get, path = "/api/v1/awards", tag = "members", params(PeriodQuery, GroupQuery, AwardsQuery, Paging),
    responses((status = 200, body = Page<Award>)),
)]
async fn list_awards(
    State(app): State<App>,
    mut tx: Tx,
    Params(period): Params<PeriodQuery>,
    Params(group): Params<GroupQuery>,
    Params(query): Params<AwardsQuery>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<Award>>> {
    paging.slice(awards::list(&mut tx, &app.standings, period, &group, query).await?).map(Json)
}

/// Download the results of a day, a period or a tournament as one web page
///
/// It has everything inside it, and only what the public may see.
#[utoipa::path(
    get, path = "/api/v1/results.html", tag = "members", params(BulletinQuery),
    responses((status = 200, body = String, content_type = "text/html")),
)]
async fn get_results_as_a_page(
    State(app): State<App>,
    mut tx: Tx,
    Params(query): Params<BulletinQuery>,
) -> Result<Response> {
    Ok(results_download(&Bulletin::read(&app.standings, &mut tx, query).await?))
}

/// Read those results as text, to paste into a message
#[utoipa::path(
    get, path = "/api/v1/results.txt", tag = "members", params(BulletinQuery),
    responses((status = 200, body = String, content_type = "text/plain")),
)]
async fn get_results_as_text(
    State(app): State<App>,
    mut tx: Tx,
    Params(query): Params<BulletinQuery>,
) -> Result<String> {
    Ok(Bulletin::read(&app.standings, &mut tx, query).await?.as_text())
}

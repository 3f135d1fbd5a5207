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
use crate::club::standings::{SortQuery, Standing};
use crate::club::{awards, standings};
use crate::error::Result;
use crate::http::App;
use crate::http::display::{Bulletin, BulletinQuery, YearReport, standings_as_a_table};
use crate::http::download::{results_download, standings_download, year_as_a_page, year_as_a_workbook};
use crate::ledger::Tx;

pub fn add_to(routes: &mut Routes) {
    routes
        .add_heavy(Permission::ReadPublic, described!(list_standings))
        .add_heavy(Permission::ReadPublic, described!(get_standings_as_a_workbook))
        .add_heavy(Permission::ReadDetails, described!(get_year_as_a_page))
        .add_heavy(Permission::ReadDetails, described!(get_year_as_a_workbook))
        .add_heavy(Permission::ReadPrivate, described!(list_awards))
        .add_heavy(Permission::ReadPublic, described!(get_results_as_a_page))
        .add_heavy(Permission::ReadPublic, described!(get_results_as_text));
}

/// Read the standings of a period
///
/// As text they are a table, which is whole unless a `limit` is given.
#[utoipa::path(
    get, path = "/api/v1/standings", tag = "members",
    params(PeriodQuery, GroupQuery, SortQuery, Paging, Wanted),
    responses((status = 200, content((Page<Standing> = "application/json"), (String = "text/plain")))),
)]
async fn list_standings(
    State(app): State<App>,
    mut tx: Tx,
    Params(period): Params<PeriodQuery>,
    Params(group): Params<GroupQuery>,
    Params(SortQuery { sort }): Params<SortQuery>,
    Params(paging): Params<Paging>,
    Params(wanted): Params<Wanted>,
) -> Result<Response> {
    let standings = standings::list(&mut tx, &app.standings, period, &group).await?;
    let standings = sort.map_or(standings.clone(), |sort| standings::sorted(&standings, sort).into());
    let page = paging.slice(standings.iter())?.map(Standing::clone);
    if !wanted.is_text() {
        return Ok(Json(page).into_response());
    }
    let is_whole = paging.limit.is_none() && paging.cursor.is_none();
    Ok(standings_as_a_table(&tx, if is_whole { &standings } else { &page.items }).into_response())
}

/// Download the standings of a period for Excel
#[utoipa::path(
    get, path = "/api/v1/standings.xlsx", tag = "members", params(PeriodQuery, GroupQuery, SortQuery),
    responses((status = 200, content_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")),
)]
async fn get_standings_as_a_workbook(
    State(app): State<App>,
    mut tx: Tx,
    Params(period): Params<PeriodQuery>,
    Params(group): Params<GroupQuery>,
    Params(SortQuery { sort }): Params<SortQuery>,
) -> Result<Response> {
    let standings = standings::list(&mut tx, &app.standings, period, &group).await?;
    standings_download(&tx, &standings::sorted(&standings, sort.unwrap_or_default()))
}

/// Download the report for the annual meeting as one web page
///
/// With neither `from` nor `to`, it is of this year. The best win rate takes ten games, unless `min_games` is given.
#[utoipa::path(
    get, path = "/api/v1/year.html", tag = "members", params(PeriodQuery, AwardsQuery),
    responses((status = 200, body = String, content_type = "text/html")),
)]
async fn get_year_as_a_page(
    State(app): State<App>,
    mut tx: Tx,
    Params(period): Params<PeriodQuery>,
    Params(awards): Params<AwardsQuery>,
) -> Result<Response> {
    Ok(year_as_a_page(&YearReport::read(&mut tx, &app.standings, period, awards).await?))
}

/// Download that report for Excel, with a sheet for each part
#[utoipa::path(
    get, path = "/api/v1/year.xlsx", tag = "members", params(PeriodQuery, AwardsQuery),
    responses((status = 200, content_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")),
)]
async fn get_year_as_a_workbook(
    State(app): State<App>,
    mut tx: Tx,
    Params(period): Params<PeriodQuery>,
    Params(awards): Params<AwardsQuery>,
) -> Result<Response> {
    year_as_a_workbook(&YearReport::read(&mut tx, &app.standings, period, awards).await?)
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

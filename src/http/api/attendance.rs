//! Who came on which day.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;

use super::extract::{Day, Member, Params};
use super::routes::{Routes, described};
use crate::access::{Caller, Permission};
use crate::club::grouping::GroupQuery;
use crate::club::page::{Page, Paging};
use crate::club::period::PeriodQuery;
use crate::club::visits;
use crate::club::visits::{AttendanceView, MemberDays};
use crate::error::Result;
use crate::http::download::attendance_download;
use crate::ledger::{Ledger, Tx};

pub fn add_to(routes: &mut Routes) {
    routes
        .add_heavy(Permission::ReadPrivate, described!(get_attendance))
        .add_heavy(Permission::ReadPrivate, described!(list_attendance_by_member))
        .add_heavy(Permission::ReadPrivate, described!(export_attendance))
        .add(Permission::ReadPrivate, described!(get_visits))
        .add(Permission::KeepRoom, described!(add_visit))
        .add(Permission::KeepRoom, described!(remove_visit));
}

/// Count the meetings, visits and people of a period
///
/// A visit is a member's day: they were checked in, or have a game of that day that did not come from a game record.
#[utoipa::path(
    get, path = "/api/v1/attendance", tag = "attendance", params(PeriodQuery, GroupQuery),
    responses((status = 200, body = AttendanceView)),
)]
async fn get_attendance(
    mut tx: Tx,
    Params(period): Params<PeriodQuery>,
    Params(group): Params<GroupQuery>,
) -> Result<Json<AttendanceView>> {
    Ok(Json(visits::report(&mut tx, period, &group).await?.summary))
}

/// List the days of each member who came in a period
#[utoipa::path(
    get, path = "/api/v1/attendance/members", tag = "attendance", params(PeriodQuery, GroupQuery, Paging),
    responses((status = 200, body = Page<MemberDays>)),
)]
async fn list_attendance_by_member(
    mut tx: Tx,
    Params(period): Params<PeriodQuery>,
    Params(group): Params<GroupQuery>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<MemberDays>>> {
    paging.slice(visits::report(&mut tx, period, &group).await?.members).map(Json)
}

/// Download the attendance of a period as a workbook
#[utoipa::path(
    get, path = "/api/v1/attendance.xlsx", tag = "attendance", params(PeriodQuery, GroupQuery),
    responses((status = 200, content_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")),
)]
async fn export_attendance(
    tx: Tx,
    Params(period): Params<PeriodQuery>,
    Params(group): Params<GroupQuery>,
) -> Result<Response> {
    attendance_download(tx, period, &group).await
}

/// Read the days on which a member came
#[utoipa::path(
    get, path = "/api/v1/members/{member}/visits", tag = "attendance", params(Member, PeriodQuery),
    responses((status = 200, body = MemberDays)),
)]
async fn get_visits(
    mut tx: Tx,
    Member(member): Member,
    Params(period): Params<PeriodQuery>,
) -> Result<Json<MemberDays>> {
    visits::of_member(&mut tx, &member, period).await.map(Json)
}

/// Say that a member came on a day
#[utoipa::path(
    put, path = "/api/v1/members/{member}/visits/{date}", tag = "attendance", params(Member, Day),
    responses((status = 204)),
)]
async fn add_visit(
    State(ledger): State<Ledger>,
    caller: Caller,
    Member(member): Member,
    Day(day): Day,
) -> Result<StatusCode> {
    ledger.write(&caller, async |tx| visits::add(tx, &member, day).await).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Say that a member did not come on a day
///
/// The games that the day has stay, and no longer count as a visit.
#[utoipa::path(
    delete, path = "/api/v1/members/{member}/visits/{date}", tag = "attendance", params(Member, Day),
    responses((status = 204)),
)]
async fn remove_visit(
    State(ledger): State<Ledger>,
    caller: Caller,
    Member(member): Member,
    Day(day): Day,
) -> Result<StatusCode> {
    ledger.write(&caller, async |tx| visits::remove(tx, &member, day).await).await?;
    Ok(StatusCode::NO_CONTENT)
}

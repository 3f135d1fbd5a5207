//! Who has paid the year's dues, and the day's table fee.

use axum::Json;
use axum::extract::State;

use super::description::IfMatch;
use super::extract::{Day, Member, id, path_segment};
use super::reply::Tagged;
use super::routes::{Routes, described};
use crate::access::{Caller, Permission};
use crate::club::payments;
use crate::club::payments::FeesView;
use crate::club::views::MemberView;
use crate::error::Result;
use crate::ledger::{Ledger, Tx};

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Permission::KeepMembers, described!(tick_dues))
        .add(Permission::KeepMembers, described!(untick_dues))
        .add(Permission::ReadDetails, described!(get_fees))
        .add(Permission::KeepRoom, described!(tick_fee))
        .add(Permission::KeepRoom, described!(untick_fee));
}

path_segment! {
    /// The calendar year in which that year of the club's begins.
    Year(i64 as i64) = "year", id
}

/// Tick a member's dues for a year as paid
#[utoipa::path(
    put, path = "/api/v1/members/{member}/dues/{year}", tag = "attendance", params(Member, Year, IfMatch),
    responses((status = 200, body = MemberView)),
)]
async fn tick_dues(
    State(ledger): State<Ledger>,
    caller: Caller,
    Member(member): Member,
    Year(year): Year,
) -> Result<Tagged<MemberView>> {
    ledger.write(&caller, async |tx| payments::set_dues(tx, &member, year, true).await).await.map(Tagged)
}

/// Take back the tick of a member's dues
#[utoipa::path(
    delete, path = "/api/v1/members/{member}/dues/{year}", tag = "attendance", params(Member, Year, IfMatch),
    responses((status = 200, body = MemberView)),
)]
async fn untick_dues(
    State(ledger): State<Ledger>,
    caller: Caller,
    Member(member): Member,
    Year(year): Year,
) -> Result<Tagged<MemberView>> {
    ledger.write(&caller, async |tx| payments::set_dues(tx, &member, year, false).await).await.map(Tagged)
}

/// See who paid a day's table fee, and the total
#[utoipa::path(
    get, path = "/api/v1/fees/{date}", tag = "attendance", params(Day),
    responses((status = 200, body = FeesView)),
)]
async fn get_fees(mut tx: Tx, Day(day): Day) -> Result<Json<FeesView>> {
    payments::fees(&mut tx, day).await.map(Json)
}

/// Tick a member's table fee for a day as paid
#[utoipa::path(
    put, path = "/api/v1/members/{member}/fees/{date}", tag = "attendance", params(Member, Day),
    responses((status = 200, body = FeesView)),
)]
async fn tick_fee(
    State(ledger): State<Ledger>,
    caller: Caller,
    Member(member): Member,
    Day(day): Day,
) -> Result<Json<FeesView>> {
    ledger.write(&caller, async |tx| payments::set_fee(tx, &member, day, true).await).await.map(Json)
}

/// Take back the tick of a member's table fee
#[utoipa::path(
    delete, path = "/api/v1/members/{member}/fees/{date}", tag = "attendance", params(Member, Day),
    responses((status = 200, body = FeesView)),
)]
async fn untick_fee(
    State(ledger): State<Ledger>,
    caller: Caller,
    Member(member): Member,
    Day(day): Day,
) -> Result<Json<FeesView>> {
    ledger.write(&caller, async |tx| payments::set_fee(tx, &member, day, false).await).await.map(Json)
}

//! Payments and takings, and the ticks for a year's dues and a day's table fee.

use axum::Json;
use axum::extract::State;

use axum::http::StatusCode;
use axum::response::Response;

use super::description::IfMatch;
use super::extract::{Body, Day, Member, Params, id, path_segment};
use super::reply::Tagged;
use super::routes::{Routes, described};
use crate::access::{Caller, Permission};
use crate::club::page::{Page, Paging};
use crate::club::payments;
use crate::club::payments::{FeesView, NewPayment, PaymentQuery, PaymentView, Takings};
use crate::club::period::PeriodQuery;
use crate::club::views::MemberView;
use crate::error::Result;
use crate::http::download::payments_download;
use crate::ledger::{Ledger, Tx};
use crate::model::PaymentId;

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Permission::KeepMembers, described!(add_payment))
        .add(Permission::ReadDetails, described!(list_payments))
        .add(Permission::KeepMembers, described!(delete_payment))
        .add_heavy(Permission::ReadDetails, described!(get_payments_as_a_workbook))
        .add_heavy(Permission::ReadDetails, described!(get_takings))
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

path_segment! {
    /// The payment's id.
    Payment(PaymentId as i64) = "id", id
}

/// Record a payment
///
/// Paying for one visit, month or year twice is refused with `paid_already`.
#[utoipa::path(
    post, path = "/api/v1/payments", tag = "payments", request_body = NewPayment,
    responses((status = 201, body = PaymentView)),
)]
async fn add_payment(
    State(ledger): State<Ledger>,
    caller: Caller,
    Body(new): Body<NewPayment>,
) -> Result<(StatusCode, Json<PaymentView>)> {
    Ok((StatusCode::CREATED, Json(ledger.write(&caller, async |tx| payments::add(tx, new).await).await?)))
}

/// List payments by the day of paying, newest first
#[utoipa::path(
    get, path = "/api/v1/payments", tag = "payments", params(PeriodQuery, PaymentQuery, Paging),
    responses((status = 200, body = Page<PaymentView>)),
)]
async fn list_payments(
    mut tx: Tx,
    Params(period): Params<PeriodQuery>,
    Params(query): Params<PaymentQuery>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<PaymentView>>> {
    payments::list(&mut tx, &period, &query, paging).await.map(Json)
}

/// Delete a payment that was recorded by mistake
#[utoipa::path(delete, path = "/api/v1/payments/{id}", tag = "payments", params(Payment), responses((status = 204)))]
async fn delete_payment(State(ledger): State<Ledger>, caller: Caller, Payment(id): Payment) -> Result<StatusCode> {
    ledger.write(&caller, async |tx| payments::remove(tx, id).await).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Download payments, and their sums, for Excel
#[utoipa::path(
    get, path = "/api/v1/payments.xlsx", tag = "payments", params(PeriodQuery, PaymentQuery),
    responses((status = 200, content_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")),
)]
async fn get_payments_as_a_workbook(
    tx: Tx,
    Params(period): Params<PeriodQuery>,
    Params(query): Params<PaymentQuery>,
) -> Result<Response> {
    payments_download(tx, &period, &query).await
}

/// Add up what was taken in a period
#[utoipa::path(
    get, path = "/api/v1/takings", tag = "payments", params(PeriodQuery),
    responses((status = 200, body = Takings)),
)]
async fn get_takings(mut tx: Tx, Params(period): Params<PeriodQuery>) -> Result<Json<Takings>> {
    payments::takings(&mut tx, &period).await.map(Json)
}

/// Tick a member's dues for a year as paid
#[utoipa::path(
    put, path = "/api/v1/members/{member}/dues/{year}", tag = "payments", params(Member, Year, IfMatch),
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
    delete, path = "/api/v1/members/{member}/dues/{year}", tag = "payments", params(Member, Year, IfMatch),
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
    get, path = "/api/v1/fees/{date}", tag = "payments", params(Day),
    responses((status = 200, body = FeesView)),
)]
async fn get_fees(mut tx: Tx, Day(day): Day) -> Result<Json<FeesView>> {
    payments::fees(&mut tx, day).await.map(Json)
}

/// Tick a member's table fee for a day as paid
#[utoipa::path(
    put, path = "/api/v1/members/{member}/fees/{date}", tag = "payments", params(Member, Day),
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
    delete, path = "/api/v1/members/{member}/fees/{date}", tag = "payments", params(Member, Day),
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

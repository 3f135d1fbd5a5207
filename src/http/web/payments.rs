//! The list of who has paid the year's dues, and the forms that tick dues and table fees.

use askama::Template;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::request::{Ids, PageRequest, go_to, show};
use super::{Pages, Reply};
use crate::club::grouping::GroupQuery;
use crate::club::members::{self};
use crate::club::page::Page;
use crate::club::payments::{self, FeesView};
use crate::club::views::MemberView;
use crate::error::Result;
use crate::http::web::address::Address;
use crate::http::web::desk::DeskQuery;
use crate::http::web::prelude::*;
use crate::http::web::sorting;
use crate::input::Day;
use crate::ledger::Tx;
use crate::model::MemberId;

in_the_requests_language!(Dues);

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadDetails, path::DUES, dues)
        .post(Permission::KeepMembers, path::TICK_DUES, tick_dues)
        .post(Permission::KeepRoom, path::TICK_FEE, tick_fee);
}

/// `None` in a club that takes no table fee, and for a visitor who may not see who paid.
pub async fn fees_if_taken(tx: &mut Tx, date: Date) -> Result<Option<FeesView>> {
    if tx.club.settings.table_fee.is_none() || !tx.may(Permission::ReadDetails) {
        return Ok(None);
    }
    payments::fees(tx, date).await.map(Some)
}

pub fn shows_dues(request: &PageRequest) -> bool {
    request.uses(Feature::Dues) && request.may(Permission::ReadDetails)
}

/// Whether the member has paid for this year. `None` where that is not asked, as of a guest.
pub fn has_paid_dues(request: &PageRequest, member: &MemberView) -> Option<bool> {
    (shows_dues(request) && pays_dues(member)).then(|| has_paid(member, &request.context().this_year().number()))
}

fn pays_dues(member: &MemberView) -> bool {
    !member.facts.guest && !member.facts.erased
}

fn has_paid(member: &MemberView, year: &i64) -> bool {
    member.for_the_desk.as_ref().is_some_and(|own| own.dues_paid.contains(year))
}

#[derive(Template)]
#[template(path = "attendance/dues.html")]
struct Dues {
    request: PageRequest,
    year: i64,
    paid: usize,
    unpaid: usize,
    page: Page<MemberView>,
}

#[derive(Serialize, Deserialize)]
struct DuesQuery {
    year: Option<i64>,
    group: Option<String>,
    cursor: Option<String>,
}

async fn dues(request: PageRequest) -> Reply {
    let DuesQuery { year, group, .. } = request.form()?;
    let year = year.unwrap_or(request.context().this_year().number());
    let mut members = members::of_the_year(request.context(), year, &GroupQuery { group })?;
    members.sort_by_cached_key(|member| sorting::by_number(request.club(), member.facts.id));
    let paid = members.iter().filter(|member| has_paid(member, &year)).count();
    show(&Dues { year, paid, unpaid: members.len() - paid, page: request.paging(500).slice(members)?, request })
}

#[derive(Deserialize)]
struct DuesTick {
    year: i64,
    paid: bool,
}

async fn tick_dues(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    let DuesTick { year, paid } = request.form()?;
    let back = way_back(&request, path::DUES.showing(&request.form::<DuesQuery>()?))?;
    request.write(async |tx| payments::set_dues(tx, &id.into(), year, paid).await).await?;
    go_to(back)
}

#[derive(Deserialize)]
struct FeeTick {
    date: Day,
    paid: bool,
}

async fn tick_fee(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    let FeeTick { date, paid } = request.form()?;
    let back = way_back(&request, super::attendance::address_of(date))?;
    request.write(async |tx| payments::set_fee(tx, &id.into(), date.0, paid).await).await?;
    go_to(back)
}

/// To the list as it was, or to the desk if the tick was made at a check-in.
fn way_back(request: &PageRequest, list: Address) -> Result<Address> {
    let desk: DeskQuery = request.form()?;
    Ok(if desk.arrived.is_some() { desk.address() } else { list })
}

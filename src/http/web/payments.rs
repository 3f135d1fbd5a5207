//! The list of who has paid the year's dues, and the forms that tick dues and table fees.

use askama::Template;
use jiff::civil::Date;

use super::fields::required;
use super::visit::{Ids, Visit, address, go_to, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::club::members::MemberQuery;
use crate::club::page::Page;
use crate::club::payments::FeesView;
use crate::club::views::MemberView;
use crate::club::{members, payments};
use crate::error::Result;
use crate::ledger::Tx;
use crate::model::MemberId;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadDetails, "/members/dues", dues)
        .post(Permission::KeepMembers, "/members/{id}/dues", tick_dues)
        .post(Permission::KeepRoom, "/members/{id}/fee", tick_fee);
}

/// `None` in a club that takes no table fee, and for a visitor who may not see who paid.
pub async fn fees_if_taken(tx: &mut Tx, date: Date) -> Result<Option<FeesView>> {
    if tx.club.settings.table_fee.is_none() || !tx.may(Permission::ReadDetails) {
        return Ok(None);
    }
    payments::fees(tx, date).await.map(Some)
}

impl Visit {
    pub fn shows_dues(&self) -> bool {
        self.settings().uses_dues && self.may(Permission::ReadDetails)
    }

    /// Whether the member has paid for this year. `None` where that is not asked, as of a guest.
    pub fn has_paid_dues(&self, member: &MemberView) -> Option<bool> {
        (self.shows_dues() && pays_dues(member)).then(|| has_paid(member, &self.this_year().number()))
    }

    pub fn money(&self, amount: &i64) -> String {
        self.fill("{}", "{}円", amount)
    }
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
    visit: Visit,
    year: i64,
    paid: usize,
    unpaid: usize,
    page: Page<MemberView>,
}

async fn dues(visit: Visit) -> Reply {
    let year = visit.fields.whole("year")?.unwrap_or(visit.this_year().number());
    let mut members =
        members::all(&visit.context(), &MemberQuery { group: visit.fields.text("group"), ..MemberQuery::default() })?;
    members.retain(|member| has_paid(member, &year) || (member.facts.active && pays_dues(member)));
    members.sort_by_cached_key(|member| visit.by_number(member.facts.id));
    let paid = members.iter().filter(|member| has_paid(member, &year)).count();
    show(&Dues { year, paid, unpaid: members.len() - paid, page: visit.fields.paging(500).slice(members)?, visit })
}

async fn tick_dues(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    let (year, is_paid) = (required("year", visit.fields.whole("year")?)?, visit.fields.has("paid"));
    visit.write(async |tx| payments::set_dues(tx, &id.into(), year, is_paid).await).await?;
    go_back(&visit, "/members/dues", &["year", "group", "cursor"])
}

async fn tick_fee(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    let (date, is_paid) = (required("date", visit.fields.date("date")?)?, visit.fields.has("paid"));
    visit.write(async |tx| payments::set_fee(tx, &id.into(), date, is_paid).await).await?;
    go_back(&visit, "/members/day", &["date"])
}

/// To the list as it was, or to the desk if the tick was made at a check-in.
fn go_back(visit: &Visit, list: &str, state: &[&str]) -> Reply {
    let (path, state) = if visit.fields.has("arrived") { ("/", &["arrived", "list"][..]) } else { (list, state) };
    go_to(address(path, state.iter().map(|&name| (name, visit.fields.get(name)))))
}

//! Taking a payment at the desk or on a list, and the list of who has paid their dues.

mod takings;

use askama::Template;
use serde::{Deserialize, Serialize};

use super::request::{Ids, PageRequest, go_to, show};
use super::{Pages, Reply, attendance, sorting};
use crate::club::grouping::GroupQuery;
use crate::club::page::Page;
use crate::club::payments::{self, Account, NewPayment, PeriodPaid};
use crate::error::{Error, Result};
use crate::http::web::address::Address;
use crate::http::web::desk::DeskQuery;
use crate::http::web::prelude::*;
use crate::input::{Day, field};
use crate::model::{Amount, MemberId, Per};
use crate::text::text;

in_the_requests_language!(Dues);

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::ReadDetails, path::DUES, dues).post(Permission::KeepMembers, path::PAY, pay);
    takings::add_to(pages);
}

/// Whether the club charges for this, and the visitor may see who has paid.
pub fn shows(request: &PageRequest, per: Per) -> bool {
    payments::is_charged(&request.club().settings, per) && request.may(Permission::ReadDetails)
}

pub fn shows_any(request: &PageRequest) -> bool {
    let has_had_prices = !request.club().settings.prices.0.is_empty();
    shows(request, Per::Year) || (has_had_prices && request.may(Permission::ReadDetails))
}

/// Such as 年会費 6,000円: what was paid, or else what is usual.
pub fn in_words(request: &PageRequest, account: &Account) -> String {
    let priced = |name: &str, amount: Option<Amount>| match amount {
        Some(amount) => format!("{name} {}", words::money(request.language, &amount)),
        None => name.to_owned(),
    };
    match &account.usual {
        _ if account.is_paid() => {
            Vec::from_iter(account.payments.iter().map(|payment| priced(&payment.price, payment.amount))).join(" + ")
        }
        Some((name, amount)) => priced(name, Some(*amount)),
        None => account.period.per().name().say(request.language),
    }
}

/// The prices that could be paid in place of the usual one.
pub fn other_prices(request: &PageRequest, account: &Account) -> Vec<(String, String)> {
    let (context, usual) = (request.context(), account.usual.as_ref().map(|(name, _)| name));
    let day = account.period.day_of_its_price(context, context.today());
    let others = context
        .club
        .settings
        .prices
        .asked()
        .filter(|price| price.per == account.period.per() && Some(&price.name) != usual);
    others.map(|price| (price.name.clone(), words::money(request.language, &price.amount_on(day)))).collect()
}

#[derive(Template)]
#[template(path = "payments/dues.html")]
struct Dues {
    request: PageRequest,
    period: PeriodPaid,
    paid: usize,
    unpaid: usize,
    total: Amount,
    page: Page<Account>,
}

#[derive(Serialize, Deserialize)]
struct DuesQuery {
    per: Option<Per>,
    period: Option<String>,
    group: Option<String>,
    unpaid: bool,
    cursor: Option<String>,
}

impl DuesQuery {
    /// By default this year, or this month in a club that has only monthly dues.
    fn period(&self, request: &PageRequest) -> Result<PeriodPaid> {
        let context = request.context();
        let per = self.per.unwrap_or(if shows(request, Per::Month) && !shows(request, Per::Year) {
            Per::Month
        } else {
            Per::Year
        });
        let typed = self.period.clone().unwrap_or_else(|| context.today().to_string());
        PeriodPaid::read(context, per, &typed).map_err(|cause| Error::invalid(field!(DuesQuery.period), cause))
    }
}

async fn dues(request: PageRequest) -> Reply {
    let query: DuesQuery = request.form()?;
    let (period, group) = (query.period(&request)?, GroupQuery { group: query.group });
    let mut accounts = payments::accounts(&mut request.read().await?, period, &group).await?;
    accounts.sort_by_cached_key(|account| sorting::by_number(request.club(), account.member));
    let paid = accounts.iter().filter(|account| account.is_paid()).count();
    let total = accounts.iter().flat_map(|account| &account.payments).filter_map(|payment| payment.amount).sum();
    let unpaid = accounts.len() - paid;
    accounts.retain(|account| !query.unpaid || !account.is_paid());
    show(&Dues { period, paid, unpaid, total, page: request.paging(500).slice(accounts)?, request })
}

impl Dues {
    fn name(&self, period: &PeriodPaid) -> String {
        period.in_words(self.request.context()).say(self.lang())
    }

    /// Each with its address, and whether it is this page. None in a club that has only one kind.
    fn kinds(&self) -> Vec<(Address, String, bool)> {
        let kind = |per: Per| {
            let address = self.request.here().with(field!(DuesQuery.per), per).with(field!(DuesQuery.period), "");
            (address, per.name().say(self.lang()), per == self.period.per())
        };
        let kinds = [Per::Year, Per::Month];
        if kinds.iter().all(|&per| shows(&self.request, per)) { kinds.map(kind).into() } else { Vec::new() }
    }

    fn title(&self) -> String {
        text!("Dues for {}", "{}の会費", self.name(&self.period)).say(self.lang())
    }
}

#[derive(Deserialize)]
struct PayForm {
    /// With none, it is the usual price.
    price: Option<String>,
    take_back: bool,
}

async fn pay(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    let (PayForm { price, take_back }, list, desk): (_, DuesQuery, DeskQuery) =
        (request.form()?, request.form()?, request.form()?);
    let period = if list.per == Some(Per::Once) { None } else { Some(list.period(&request)?) };
    let visit = if let Some(PeriodPaid::Day(day)) = period { Some(day) } else { None };
    let change = async |tx: &mut _| match period.filter(|_| price.is_none()) {
        Some(period) => payments::set_paid(tx, id, period, !take_back).await,
        None => {
            let (paid_on, period) = (visit.map(|day| day.to_string()), period.map(|period| period.to_string().into()));
            let new = NewPayment { member: id.into(), price: price.unwrap_or_default(), amount: None, paid_on, period };
            payments::add(tx, new).await.map(drop)
        }
    };
    request.write(change).await?;
    go_to(match visit {
        _ if desk.arrived.is_some() => desk.address(),
        Some(day) => attendance::address_of(Day(day)),
        None => path::DUES.showing(&list),
    })
}

//! The payments of a period, by the day of paying, and what they come to.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{PaymentView, PeriodPaid, price_named, view};
use crate::access::Permission;
use crate::club::lookup;
use crate::club::page::{Page, Paging};
use crate::club::period::PeriodQuery;
use crate::error::Result;
use crate::formats::export::{Cell, xlsx_of_sheets};
use crate::ledger::{Context, Tx};
use crate::model::{Amount, MemberRef};
use crate::store::payments::Payment;
use crate::text::{Language, Text, label, text};

#[derive(Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PaymentQuery {
    #[param(value_type = Option<String>)]
    pub member: Option<MemberRef>,
    /// By its name.
    pub price: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Takings {
    #[schema(value_type = f64)]
    pub total: Amount,
    /// The oldest price first.
    pub by_price: Vec<TakingsOfAPrice>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct TakingsOfAPrice {
    pub price: String,
    /// With the ticks that have no amount.
    pub count: usize,
    pub without_amount: usize,
    #[schema(value_type = f64)]
    pub total: Amount,
}

impl TakingsOfAPrice {
    pub fn name(&self, language: Language) -> String {
        with_a_count_of_ticks(&self.price, self.without_amount, language)
    }
}

/// A sum lacks the payments that have no amount, so its name says how many those are.
pub fn with_a_count_of_ticks(name: &str, ticks: usize, language: Language) -> String {
    if ticks == 0 {
        return name.to_owned();
    }
    text!("{name} ({ticks} with no amount)", "{name}（うち{ticks}件は金額の記録なし）").say(language)
}

impl Takings {
    pub fn of<'a>(context: &Context, payments: impl IntoIterator<Item = &'a PaymentView>) -> Self {
        let mut payments = Vec::from_iter(payments);
        let place = |name: &str| {
            context.club.settings.prices.0.iter().filter(|price| price.name == name).map(|price| price.id).min()
        };
        payments.sort_by_cached_key(|payment| (place(&payment.price).unwrap_or(i64::MAX), payment.price.clone()));
        let of_a_price = |payments: &[&PaymentView]| TakingsOfAPrice {
            price: payments[0].price.clone(),
            count: payments.len(),
            without_amount: payments.iter().filter(|payment| payment.amount.is_none()).count(),
            total: payments.iter().filter_map(|payment| payment.amount).sum(),
        };
        let by_price: Vec<_> = payments.chunk_by(|one, next| one.price == next.price).map(of_a_price).collect();
        Self { total: by_price.iter().map(|takings| takings.total).sum(), by_price }
    }
}

/// Oldest first. Dues with no day are of any period that has their whole year in it.
pub async fn all(tx: &mut Tx, when: &PeriodQuery, query: &PaymentQuery) -> Result<Vec<PaymentView>> {
    tx.require(Permission::ReadDetails)?;
    let days = when.club_days(tx)?;
    let member = lookup::optional_id(tx, "member", query.member.as_ref())?;
    let price = query.price.as_deref().map(|name| price_named(tx, name).map(|price| price.name.clone())).transpose()?;
    let mut payments = tx.db.payments_within(days).await?;
    let is_within = |payment: &Payment| {
        let (first, last) = PeriodPaid::of(payment).map(|period| period.days(tx)).unzip();
        let has_its_whole_year =
            days.first <= first && days.last.is_none_or(|end| Some(end) >= last.min(Some(tx.today())));
        payment.paid_on.is_some() || has_its_whole_year
    };
    payments.retain(|payment| is_within(payment) && member.is_none_or(|id| tx.club.current(payment.member_id) == id));
    payments.sort_by_key(|payment| (payment.paid_on, payment.id));
    let views = payments.iter().map(|payment| view(tx, payment));
    Ok(views.filter(|payment| price.as_ref().is_none_or(|name| payment.price == *name)).collect())
}

/// Newest first.
pub async fn list(tx: &mut Tx, when: &PeriodQuery, query: &PaymentQuery, paging: Paging) -> Result<Page<PaymentView>> {
    paging.slice(all(tx, when, query).await?.into_iter().rev())
}

pub async fn takings(tx: &mut Tx, when: &PeriodQuery) -> Result<Takings> {
    let payments = all(tx, when, &PaymentQuery::default()).await?;
    Ok(Takings::of(tx, &payments))
}

/// A sheet of the payments, and one of their sums.
pub async fn workbook(tx: &mut Tx, when: &PeriodQuery, query: &PaymentQuery) -> Result<Vec<u8>> {
    let (payments, language) = (all(tx, when, query).await?, tx.language());
    let headings = |words: Text| Vec::from_iter(words.get(language).split(' ').map(Cell::from));
    let money = |amount: Amount| Cell::Number(amount.as_a_number());
    let mut each = vec![headings(text!("paid_on number name price for amount", "入金日 会員番号 氏名 料金 対象 金額"))];
    for payment in &payments {
        each.push(vec![
            payment.paid_on.map(Cell::Date).into(),
            tx.club.member(payment.member.id).number.as_deref().into(),
            payment.member.name.as_str().into(),
            payment.price.as_str().into(),
            payment.period_paid.map(|period| period.in_words(tx).say(language)).into(),
            payment.amount.map(money).into(),
        ]);
    }
    let Takings { total, by_price } = Takings::of(tx, &payments);
    let mut sums = vec![headings(text!("price count total", "料金 件数 金額"))];
    sums.extend(
        by_price.into_iter().map(|row| vec![row.name(language).into(), (row.count as i64).into(), money(row.total)]),
    );
    sums.push(vec![label::TOTAL.say(language).into(), (payments.len() as i64).into(), money(total)]);
    let sheets =
        [(text!("Payments", "入金の一覧").say(language), each), (text!("Takings", "料金別の合計").say(language), sums)];
    Ok(tokio::task::block_in_place(|| xlsx_of_sheets(sheets)).map_err(std::io::Error::other)?)
}

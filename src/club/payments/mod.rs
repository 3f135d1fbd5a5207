//! What was taken, from whom, and for what. It is no bookkeeping.

mod owing;
mod period_paid;
mod takings;
mod ticks;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

pub use self::owing::{Account, Owing, accounts, is_charged};
pub use self::period_paid::PeriodPaid;
pub use self::takings::{PaymentQuery, Takings, all, list, takings, with_a_count_of_ticks, workbook};
pub use self::ticks::{FeesView, fees, set_dues, set_fee, set_paid, take_back_todays_fee};
use super::views::{MemberName, member_name};
use super::{lookup, period};
use crate::access::Permission;
use crate::error::{Code, Error, Faults, Refusal, Result};
use crate::ledger::{Context, Tx, WriteTx};
use crate::model::{Action, Amount, Member, MemberId, MemberRef, PaymentId, Per, Price, Target};
use crate::points::calendar::parse_day;
use crate::store::payments::Payment;
use crate::text::{excerpt, text};

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"member": 7, "price": "年会費"}))]
pub struct NewPayment {
    pub member: MemberRef,
    /// The name of one of the club's `prices`.
    pub price: String,
    /// By default the price's, as it was in the period that is paid for.
    #[schema(value_type = Option<f64>)]
    pub amount: Option<Amount>,
    /// By default today.
    pub paid_on: Option<String>,
    /// A date, a month such as `2026-04`, or a year by the calendar year in which it begins. By default that of `paid_on`.
    #[serde(rename = "for")]
    #[schema(value_type = Option<String>)]
    pub period: Option<serde_json::Value>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = Payment)]
pub struct PaymentView {
    pub id: PaymentId,
    pub member: MemberName,
    pub price: String,
    pub per: Per,
    /// A date, a month or a year. Null for a price that is paid `once`.
    #[serde(rename = "for")]
    pub period: Option<String>,
    /// Null for a tick that was made with no price.
    #[schema(value_type = Option<f64>)]
    pub amount: Option<Amount>,
    /// Null for dues of which only the year is known.
    pub paid_on: Option<Date>,
    #[serde(skip)]
    pub period_paid: Option<PeriodPaid>,
}

pub async fn add(tx: &mut WriteTx, new: NewPayment) -> Result<PaymentView> {
    tx.require(Permission::KeepMembers)?;
    let (member, price) = (lookup::id(tx, "member", &new.member)?, price_named(tx, &new.price)?.clone());
    let mut faults = Faults::default();
    let paid_on =
        faults.check("paid_on", new.paid_on, |day| period::not_ahead(tx, parse_day(&day)?)).unwrap_or(tx.today());
    let typed = new.period.map(|period| period.as_str().map_or(period.to_string(), str::to_owned));
    let given = faults.check("for", typed, |typed| PeriodPaid::read(tx, price.per, &typed));
    faults.finish()?;
    let period = given.or_else(|| PeriodPaid::containing(tx, price.per, paid_on));
    if let Some(period) = period
        && !made_for(tx, member, period).await?.is_empty()
    {
        let (name, what) = (&tx.club.member(member).name, period.in_words(tx));
        let (en, ja) = (&what.en, &what.ja);
        return Err(Error::new(
            Code::PaidAlready,
            text!("{name} has paid for {en} already.", "{name}さんの{ja}分は、すでに受け取っています。"),
        ));
    }
    let amount =
        new.amount.unwrap_or(price.amount_on(period.map_or(paid_on, |period| period.day_of_its_price(tx, paid_on))));
    let payment = Payment {
        id: tx.ids.next_id(),
        member_id: member,
        price_id: Some(price.id),
        per: price.per,
        period: period.map(PeriodPaid::as_stored),
        amount: Some(amount),
        paid_on: Some(paid_on),
    };
    store(tx, &payment).await.map(|()| view(tx, &payment))
}

pub async fn get(tx: &mut Tx, id: PaymentId) -> Result<PaymentView> {
    tx.require(Permission::ReadDetails)?;
    stored(tx, id).await.map(|payment| view(tx, &payment))
}

pub async fn remove(tx: &mut WriteTx, id: PaymentId) -> Result<()> {
    tx.require(Permission::KeepMembers)?;
    let payment = stored(tx, id).await?;
    delete(tx, &payment).await
}

async fn stored(tx: &mut Tx, id: PaymentId) -> Result<Payment> {
    let not_found =
        || Error::new(Code::PaymentNotFound, text!("There is no payment {id}.", "入金 {id} はありません。"));
    tx.db.get(id).await?.ok_or_else(not_found)
}

/// A payment of the member's usual price, or a bare tick where they have none. It is `None` if they have paid already.
pub async fn add_the_usual(
    tx: &mut WriteTx,
    member: MemberId,
    period: PeriodPaid,
    paid_on: Option<Date>,
    amount: Option<Amount>,
) -> Result<Option<PaymentId>> {
    if !made_for(tx, member, period).await?.is_empty() {
        return Ok(None);
    }
    let day = period.day_of_its_price(tx, paid_on.unwrap_or(tx.today()));
    let price = tx.club.settings.prices.usual(period.per(), tx.club.member(member), day).cloned();
    let payment = Payment {
        id: tx.ids.next_id(),
        member_id: member,
        price_id: price.as_ref().map(|price| price.id),
        per: period.per(),
        period: Some(period.as_stored()),
        amount: amount.or(price.map(|price| price.amount_on(day))),
        paid_on,
    };
    store(tx, &payment).await.map(|()| Some(payment.id))
}

/// Brings a member's `dues_paid` up to date with the payments of all who are merged into them.
pub async fn note_years_paid(tx: &mut WriteTx, id: MemberId) -> Result<()> {
    let (was, mut dues_paid) = (tx.club.member(id).clone(), std::collections::BTreeSet::new());
    for &payer in was.merged_members.iter().chain([&id]) {
        let payments = tx.db.payments_of(payer).await?;
        let years = payments.iter().filter(|payment| payment.per == Per::Year).filter_map(|payment| payment.period);
        dues_paid.extend(years.map(|year| i64::from(year.year())));
    }
    if dues_paid == was.dues_paid { Ok(()) } else { tx.save_member(&Member { dues_paid, ..was }).await }
}

fn price_named<'a>(context: &'a Context, name: &str) -> Result<&'a Price> {
    context.club.settings.prices.named(name).ok_or_else(|| {
        let name = excerpt(name);
        let detail = text!("The club has no price called \"{name}\".", "「{name}」という料金はありません。");
        Refusal::new(Code::PriceNotFound, detail).at("price").into()
    })
}

/// There can be two, under names that have since been merged.
/// By the member, or by anyone who is merged into them.
pub async fn made_for(tx: &mut Tx, member: MemberId, period: PeriodPaid) -> Result<Vec<Payment>> {
    let (club, mut payments) = (tx.club.clone(), Vec::new());
    for &payer in club.member(member).merged_members.iter().chain([&member]) {
        payments.extend(tx.db.payments_by_for(payer, period.per(), period.as_stored()).await?);
    }
    payments.sort_by_key(|payment| payment.id);
    Ok(payments)
}

async fn store(tx: &mut WriteTx, payment: &Payment) -> Result<()> {
    tx.db.insert(std::slice::from_ref(payment)).await?;
    let member = tx.club.current(payment.member_id);
    tx.audit(Action::Create, Target::fee(member), (), logged(member, payment));
    if payment.per == Per::Year { note_years_paid(tx, member).await } else { Ok(()) }
}

async fn delete(tx: &mut WriteTx, payment: &Payment) -> Result<()> {
    tx.db.delete::<Payment>(&[payment.id]).await?;
    let member = tx.club.current(payment.member_id);
    tx.audit(Action::Delete, Target::fee(member), logged(member, payment), ());
    if payment.per == Per::Year { note_years_paid(tx, member).await } else { Ok(()) }
}

/// It has no text of anyone's, so an erasure has nothing to find in it.
fn logged(member: MemberId, payment: &Payment) -> serde_json::Value {
    let date = PeriodPaid::of(payment).map(|period| period.to_string()).or(payment.paid_on.map(|day| day.to_string()));
    json!({"member": member, "date": date, "per": payment.per, "amount": payment.amount, "payment": payment.id})
}

fn view(context: &Context, payment: &Payment) -> PaymentView {
    let (price, period_paid) = (context.club.settings.prices.with_id(payment.price_id), PeriodPaid::of(payment));
    PaymentView {
        id: payment.id,
        member: member_name(context, context.club.current(payment.member_id)),
        price: price.map_or_else(|| payment.per.name().say(context.club.settings.language), |price| price.name.clone()),
        per: payment.per,
        period: period_paid.map(|period| period.to_string()),
        amount: payment.amount,
        paid_on: payment.paid_on,
        period_paid,
    }
}

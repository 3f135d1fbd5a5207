//! A year's dues and a day's table fee, as payments of the usual price that can be asked for again and again.

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{PeriodPaid, add_the_usual, delete, made_for};
use crate::access::Permission;
use crate::club::views::{MemberName, MemberView, member_name, member_view};
use crate::club::{lookup, members, period};
use crate::error::{Error, Result};
use crate::ledger::{Tx, WriteTx};
use crate::model::{Amount, MemberId, MemberRef, Per};

/// The table fees (席料) of one day.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Fees)]
pub struct FeesView {
    pub date: Date,
    /// By id.
    pub paid: Vec<MemberName>,
    /// Of one payment for each of them. It has decimals only if a price has.
    #[schema(value_type = i64)]
    pub total: Amount,
}

/// `year` is the calendar year in which that year of the club's begins.
pub async fn set_dues(tx: &mut WriteTx, member: &MemberRef, year: i64, is_paid: bool) -> Result<MemberView> {
    tx.require(Permission::KeepMembers)?;
    let member = members::to_change(tx, member)?.id;
    let year = PeriodPaid::year(tx, year).map_err(|message| Error::invalid("year", message))?;
    set(tx, member, year, is_paid.then_some(tx.today())).await?;
    Ok(member_view(tx, member))
}

pub async fn set_fee(tx: &mut WriteTx, member: &MemberRef, day: Date, is_paid: bool) -> Result<FeesView> {
    tx.require(Permission::KeepRoom)?;
    let member = lookup::id(tx, "member", member)?;
    if is_paid {
        period::refuse_if_ahead(tx, day)?;
    }
    set(tx, member, PeriodPaid::Day(day), is_paid.then_some(day)).await?;
    fees(tx, day).await
}

/// A visit is paid on its own day, and dues today.
pub async fn set_paid(tx: &mut WriteTx, member: MemberId, period: PeriodPaid, is_paid: bool) -> Result<()> {
    if let PeriodPaid::Day(day) = period {
        return set_fee(tx, &member.into(), day, is_paid).await.map(drop);
    }
    tx.require(Permission::KeepMembers)?;
    let member = lookup::id(tx, "member", &member.into())?;
    set(tx, member, period, is_paid.then_some(tx.today())).await
}

/// For someone who turns out not to have come.
pub async fn take_back_todays_fee(tx: &mut WriteTx, member: MemberId) -> Result<()> {
    set(tx, member, PeriodPaid::Day(tx.today()), None).await
}

/// With no day of paying, the period is not paid.
async fn set(tx: &mut WriteTx, member: MemberId, period: PeriodPaid, paid_on: Option<Date>) -> Result<()> {
    if paid_on.is_some() {
        return add_the_usual(tx, member, period, paid_on, None).await.map(drop);
    }
    for payment in made_for(tx, member, period).await? {
        delete(tx, &payment).await?;
    }
    Ok(())
}

pub async fn fees(tx: &mut Tx, date: Date) -> Result<FeesView> {
    tx.require(Permission::ReadDetails)?;
    let (mut payments, mut amounts) = (tx.db.payments_for(Per::Visit, date).await?, BTreeMap::new());
    payments.sort_by_key(|payment| payment.member_id);
    for payment in payments {
        amounts.entry(tx.club.current(payment.member_id)).or_insert(payment.amount.unwrap_or_default());
    }
    Ok(FeesView {
        date,
        paid: amounts.keys().map(|&id| member_name(tx, id)).collect(),
        total: amounts.into_values().sum(),
    })
}

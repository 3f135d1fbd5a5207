//! A tick for each year's dues and for each day's table fee. It is no bookkeeping.

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use super::views::{MemberName, MemberView, member_name, member_view};
use super::{lookup, members, period};
use crate::access::Permission;
use crate::error::{Error, Result};
use crate::ledger::{Tx, WriteTx};
use crate::limits;
use crate::model::{Action, MemberId, MemberRef, Target};
use crate::store::fees::Fee;

/// The table fees (席料) of one day.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Fees)]
pub struct FeesView {
    pub date: Date,
    /// By id.
    pub paid: Vec<MemberName>,
    /// Each counts as the club's `table_fee` was when it was paid.
    pub total: i64,
}

impl FeesView {
    pub fn has(&self, member: MemberId) -> bool {
        self.paid.iter().any(|payer| payer.id == member)
    }
}

/// `year` is the calendar year in which that year of the club's begins.
pub async fn set_dues(tx: &mut WriteTx, member: &MemberRef, year: i64, is_paid: bool) -> Result<MemberView> {
    tx.require(Permission::KeepMembers)?;
    let was = members::to_change(tx, member)?;
    limits::within(1900..=tx.this_year().number() + 10)(year).map_err(|message| Error::invalid("year", message))?;
    let mut member = was.clone();
    if is_paid {
        member.dues_paid.insert(year);
    } else {
        member.dues_paid.remove(&year);
    }
    members::update(tx, &was, &member).await?;
    Ok(member_view(tx, member.id))
}

pub async fn fees(tx: &mut Tx, date: Date) -> Result<FeesView> {
    tx.require(Permission::ReadDetails)?;
    // Someone who was ticked under two names that have since been merged paid once.
    let mut amounts = BTreeMap::new();
    for fee in tx.db.fees(date).await? {
        amounts.entry(tx.club.current(fee.member_id)).or_insert(fee.amount);
    }
    Ok(FeesView { date, paid: amounts.keys().map(|&id| member_name(tx, id)).collect(), total: amounts.values().sum() })
}

pub async fn set_fee(tx: &mut WriteTx, member: &MemberRef, day: Date, is_paid: bool) -> Result<FeesView> {
    tx.require(Permission::KeepRoom)?;
    let member = lookup::id(tx, "member", member)?;
    let mut own = tx.db.fees(day).await?;
    own.retain(|fee| tx.club.current(fee.member_id) == member);
    let logged = json!({"member": member, "date": day});
    if is_paid && own.is_empty() {
        period::refuse_if_ahead(tx, day)?;
        let fee = Fee { member_id: member, day, amount: tx.club.settings.table_fee.unwrap_or(0) };
        tx.db.insert(&[fee]).await?;
        tx.audit(Action::Create, Target::fee(member), (), logged);
    } else if !is_paid && !own.is_empty() {
        for fee in &own {
            tx.db.delete_fee(fee).await?;
        }
        tx.audit(Action::Delete, Target::fee(member), logged, ());
    }
    fees(tx, day).await
}

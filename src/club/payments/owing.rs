//! Who has paid for a period, and who has yet to.

use std::collections::HashMap;

use super::{PaymentView, PeriodPaid, view};
use crate::access::Permission;
use crate::club::grouping::{GroupQuery, Selection};
use crate::club::settings::Settings;
use crate::error::Result;
use crate::ledger::{Context, Tx};
use crate::model::{Amount, Feature, Member, MemberId, MemberStatus, Per};

/// Yearly dues can be ticked with no price.
pub fn is_charged(settings: &Settings, per: Per) -> bool {
    settings.prices.has(per) || (per == Per::Year && settings.uses(Feature::Dues))
}

/// One member's, for one period.
pub struct Account {
    pub member: MemberId,
    pub period: PeriodPaid,
    /// Their usual price's name and amount, if they have one.
    pub usual: Option<(String, Amount)>,
    pub payments: Vec<PaymentView>,
}

impl Account {
    pub fn is_paid(&self) -> bool {
        !self.payments.is_empty()
    }
}

/// The payments for one period.
pub struct Owing {
    pub period: PeriodPaid,
    paid: HashMap<MemberId, Vec<PaymentView>>,
}

impl Owing {
    pub async fn read(tx: &mut Tx, period: PeriodPaid) -> Result<Self> {
        tx.require(Permission::ReadDetails)?;
        let mut paid = HashMap::<_, Vec<_>>::new();
        for payment in tx.db.payments_for(period.per(), period.as_stored()).await? {
            paid.entry(tx.club.current(payment.member_id)).or_default().push(view(tx, &payment));
        }
        Ok(Self { period, paid })
    }

    /// For this year, this month and today, as far as the club charges for them. None for whoever may not see them.
    pub async fn of_today(tx: &mut Tx) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for per in Per::PERIODS {
            let is_shown = is_charged(&tx.club.settings, per) && tx.may(Permission::ReadDetails);
            if let Some(period) = PeriodPaid::containing(tx, per, tx.today()).filter(|_| is_shown) {
                all.push(Self::read(tx, period).await?);
            }
        }
        Ok(all)
    }

    pub fn payers(&self) -> impl Iterator<Item = MemberId> {
        self.paid.keys().copied()
    }

    pub fn total(&self) -> Amount {
        self.paid.values().flatten().filter_map(|payment| payment.amount).sum()
    }

    /// `None` for someone who has not paid and is not asked to: a guest for dues, or anyone whose price is nothing.
    pub fn account(&self, context: &Context, id: MemberId) -> Option<Account> {
        let (member, period, settings) = (context.club.member(id), self.period, &context.club.settings);
        let day = period.day_of_its_price(context, context.today());
        let usual =
            settings.prices.usual(period.per(), member, day).map(|price| (price.name.clone(), price.amount_on(day)));
        let has_a_price = match &usual {
            Some((_, amount)) => *amount > Amount::ZERO,
            None => period.per() == Per::Year && !settings.prices.has(Per::Year),
        };
        let is_asked = has_a_price && (period.per() == Per::Visit || was_a_member(context, member, period));
        let payments = self.paid.get(&id).cloned().unwrap_or_default();
        (is_asked || !payments.is_empty()).then_some(Account { member: id, period, usual, payments })
    }
}

/// A guest is none.
fn was_a_member(context: &Context, member: &Member, period: PeriodPaid) -> bool {
    let (first, last) = period.days(context);
    let closing_day = last.min(context.today());
    let is_exempt = member.statuses.had(&MemberStatus::Guest, closing_day) || member.was_erased_by(closing_day);
    !is_exempt && context.club.first_day_of(member) <= last && member.was_active_within(first, last)
}

/// Of the members of a month or a year, and of anyone else who has paid for it.
pub async fn accounts(tx: &mut Tx, period: PeriodPaid, group: &GroupQuery) -> Result<Vec<Account>> {
    let owing = Owing::read(tx, period).await?;
    let selection = Selection::of(tx, group, period.days(tx).1.min(tx.today()))?;
    Ok(tx
        .club
        .listed_members()
        .filter(|member| selection.has(member))
        .filter_map(|member| owing.account(tx, member.id))
        .collect())
}

//! A tick for a year's dues becomes a payment with no amount and no day.

use crate::club::payments::PeriodPaid;
use crate::error::Result;
use crate::ledger::WriteTx;
use crate::model::{Member, Per};
use crate::store::payments::Payment;

/// A merge copied its ticks to the member who stayed. Each is one payment, of whoever was merged.
pub async fn make_payments_of_the_ticks(tx: &mut WriteTx) -> Result<()> {
    let (club, mut payments) = (tx.club.clone(), Vec::new());
    for member in club.not_removed() {
        let has_it = |merged: &Member, year| merged.dues_paid.contains(year);
        for year in
            member.dues_paid.iter().filter(|&year| !club.merged_into(member.id).any(|merged| has_it(merged, year)))
        {
            // One that was taken back after the merge is gone.
            if !club.member(club.current(member.id)).dues_paid.contains(year) {
                continue;
            }
            let period = Some(PeriodPaid::Year(*year as i16).as_stored());
            let id = tx.ids.next_id();
            payments.push(Payment {
                id,
                member_id: member.id,
                price_id: None,
                per: Per::Year,
                period,
                amount: None,
                paid_on: None,
            });
        }
    }
    Ok(tx.db.insert(&payments).await?)
}

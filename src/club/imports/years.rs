//! Taking a year's figures and dues from a roster, and taking them back.

use jiff::ToSpan;
use jiff::civil::Date;

use super::change::Change;
use crate::access::{Permission, Thing};
use crate::club::payments::{self, PeriodPaid};
use crate::error::{Error, Result};
use crate::formats::{DuesPaid, YearRow};
use crate::ledger::WriteTx;
use crate::model::{CarriedYear, Member};
use crate::planner::roster::YearToTake;
use crate::points::calendar::TICK;
use crate::store::payments::Payment;
use crate::text::text;

/// Figures take the place of any that the member has for that year. Dues that are paid already stay as they are.
pub async fn take(tx: &mut WriteTx, years: &[YearToTake]) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    for &YearToTake { member, year, row: YearRow { wins, losses, opening_points, dues }, as_of } in years {
        tx.require_for("year", Permission::ChangePoints, Thing::OfTheClub)?;
        if year > tx.this_year().number() {
            return Err(Error::invalid(
                "year",
                text!("That year has not begun.", "その年度は、まだ始まっていません。"),
            ));
        }
        let period = PeriodPaid::Year(year as i16);
        let ((first_day, last_day), was) = (period.days(tx), tx.club.member(member).clone());
        // Points from the start of the year say nothing of when the figures were counted.
        let counted_at = as_of.map(|as_of| as_of.at).filter(|&at| at > tx.club.calendar.start_of(first_day));
        let until = counted_at.unwrap_or(tx.now).min(tx.club.calendar.end_of(last_day) + TICK);
        let [wins, losses, opening_points] = [wins, losses, opening_points].map(|figure| figure.map(i64::from));
        let mut carried = CarriedYear { first_day, until, wins, losses, opening_points };
        // The same figures, read again on a later day, are still of the games before the first reading.
        let is_the_same = |known: &&CarriedYear| CarriedYear { until, ..**known } == carried;
        carried = was.carried_years.iter().find(is_the_same).filter(|_| as_of.is_none()).copied().unwrap_or(carried);
        if wins.or(losses).or(opening_points).is_some() && !was.carried_years.contains(&carried) {
            let others = was.carried_years.iter().copied().filter(|known| known.first_day != first_day);
            tx.save_member(&Member { carried_years: others.chain([carried]).collect(), ..was.clone() }).await?;
            changes.push(Change::CarriedYears { member, was: was.carried_years });
        }
        if let Some(DuesPaid { amount, paid_on, month_and_day }) = dues {
            let in_the_year =
                |(month, day)| Date::new(first_day.year() + i16::from(month < first_day.month()), month, day).ok();
            // A day still to come is last year's, as of dues that were paid ahead.
            let completed =
                month_and_day.and_then(in_the_year).map(|day| if day > tx.today() { day - 1.year() } else { day });
            let paid_on = paid_on.or(completed);
            if let Some(day) = paid_on.filter(|&day| day > tx.today()) {
                let name = &tx.club.member(member).name;
                let detail = text!(
                    "The dues of {name} are marked as paid on {day}, which is still to come.",
                    "{name}さんの会費の納入日（{day}）が、今日より後になっています。"
                );
                return Err(Error::invalid("year_dues", detail));
            }
            changes.extend(payments::add_the_usual(tx, member, period, paid_on, amount).await?.map(Change::Payment));
        }
    }
    Ok(changes)
}

/// Whether there was anything to take back.
pub async fn take_back(tx: &mut WriteTx, changes: &[Change]) -> Result<bool> {
    let mut has_taken_any = false;
    for change in changes {
        match change {
            Change::Payment(id) if tx.db.get::<Payment>(*id).await?.is_some() => payments::remove(tx, *id).await?,
            Change::CarriedYears { member, was } => {
                let put_back = Member { carried_years: was.clone(), ..tx.club.member(*member).clone() };
                tx.save_member(&put_back).await?;
            }
            _ => continue,
        }
        has_taken_any = true;
    }
    Ok(has_taken_any)
}

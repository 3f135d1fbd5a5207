//! Taking a year's figures and dues from a roster, and taking them back.

use std::collections::BTreeSet;

use jiff::ToSpan;
use jiff::civil::Date;

use super::change::Change;
use crate::access::{Permission, Thing};
use crate::club::payments::{self, PeriodPaid};
use crate::error::{Error, Result};
use crate::formats::{DuesPaid, YearRow};
use crate::ledger::{Context, Tx, WriteTx};
use crate::model::{CarriedYear, Member, MemberId};
use crate::planner::roster::{RosterPlan, YearToTake};
use crate::points::calendar::TICK;
use crate::store::payments::Payment;
use crate::store::period::{Bound, Period};
use crate::text::text;

/// So that a row which brings nothing else is not reported as unchanged.
pub async fn mark_the_news(tx: &mut Tx, plan: &mut RosterPlan) -> Result<()> {
    let club = tx.club.clone();
    for to_take in &plan.years {
        let period = period_of(tx, to_take)?;
        let Some(entry) = club.get(to_take.member) else { continue };
        let has_new_dues =
            to_take.row.dues.is_some() && payments::made_for(tx, to_take.member, period).await?.is_empty();
        plan.rows[to_take.row_index].has_news_of_a_year =
            has_new_dues || new_figures(tx, &entry.member, to_take, period).await?.is_some();
    }
    Ok(())
}

fn period_of(context: &Context, to_take: &YearToTake) -> Result<PeriodPaid> {
    if to_take.year > context.this_year().number() {
        return Err(Error::invalid("year", text!("That year has not begun.", "その年度は、まだ始まっていません。")));
    }
    Ok(PeriodPaid::Year(to_take.year as i16))
}

/// `None` if the row has none, or the member has them already.
async fn new_figures(
    tx: &mut Tx,
    member: &Member,
    to_take: &YearToTake,
    period: PeriodPaid,
) -> Result<Option<CarriedYear>> {
    let YearToTake { row: YearRow { wins, losses, opening_points, .. }, as_of, .. } = *to_take;
    let ((first_day, last_day), calendar) = (period.days(tx), &tx.club.calendar);
    // Points from the start of the year say nothing of when the figures were counted.
    let counted_at = as_of.map(|as_of| as_of.at).filter(|&at| at > calendar.start_of(first_day));
    let until = counted_at.unwrap_or(tx.now).min(calendar.end_of(last_day) + TICK);
    let [wins, losses, opening_points] = [wins, losses, opening_points].map(|figure| figure.map(i64::from));
    let mut carried = CarriedYear { first_day, until, wins, losses, opening_points };
    if let Some(known) = member.carried_years.iter().find(|known| known.first_day == first_day && known.until < until) {
        let is_read_again = as_of.is_none() && CarriedYear { until, ..*known } == carried;
        if is_read_again || !can_have_the_games_since(tx, member, known, &carried).await? {
            carried.until = known.until;
        }
    }
    Ok((wins.or(losses).or(opening_points).is_some() && !member.carried_years.contains(&carried)).then_some(carried))
}

/// Figures that have not grown by as much are a correction of the earlier ones, and are of their day.
async fn can_have_the_games_since(
    tx: &mut Tx,
    member: &Member,
    known: &CarriedYear,
    new: &CarriedYear,
) -> Result<bool> {
    let between = Period { from: Some(Bound::At(known.until)), to: Some(Bound::At(new.until - TICK)) };
    let since = tx.db.tallies(Some(member.id), between).await?.remove(&member.id).unwrap_or_default();
    let has_grown = |was: Option<i64>, is: Option<i64>, by: i64| was.zip(is).is_none_or(|(was, is)| is >= was + by);
    Ok(has_grown(known.wins, new.wins, since.wins) && has_grown(known.losses, new.losses, since.losses))
}

/// Figures take the place of any that the member has for that year. Dues that are paid already stay as they are.
pub async fn take(tx: &mut WriteTx, years: &[YearToTake]) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    for to_take in years {
        tx.require_for("year", Permission::ChangePoints, Thing::OfTheClub)?;
        let (member, period) = (to_take.member, period_of(tx, to_take)?);
        let ((first_day, _), was) = (period.days(tx), tx.club.member(member).clone());
        if let Some(carried) = new_figures(tx, &was, to_take, period).await? {
            let others = was.carried_years.iter().copied().filter(|known| known.first_day != first_day);
            tx.save_member(&Member { carried_years: others.chain([carried]).collect(), ..was.clone() }).await?;
            changes.push(Change::CarriedYears { member, was: was.carried_years });
        }
        if let Some(DuesPaid { amount, paid_on, month_and_day }) = to_take.row.dues {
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

/// Gives the members who had anything to take back.
pub async fn take_back(tx: &mut WriteTx, changes: &[Change]) -> Result<BTreeSet<MemberId>> {
    let mut members = BTreeSet::new();
    for change in changes {
        match change {
            Change::Payment(id) => {
                let Some(payment) = tx.db.get::<Payment>(*id).await? else { continue };
                payments::remove(tx, *id).await?;
                members.insert(payment.member_id);
            }
            Change::CarriedYears { member, was } => {
                let put_back = Member { carried_years: was.clone(), ..tx.club.member(*member).clone() };
                tx.save_member(&put_back).await?;
                members.insert(*member);
            }
            _ => {}
        }
    }
    Ok(members)
}

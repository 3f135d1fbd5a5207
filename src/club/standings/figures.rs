//! Each member's figures for a period. They come from that member's card alone, so a new game changes only two.

use crate::store::adjustments::Adjusted;
use std::collections::HashMap;
use std::sync::Arc;

use crate::error::Result;
use crate::ledger::Tx;
use crate::model::{MemberId, MemberWithCard, Tally};
use crate::points::balance::Balance;
use crate::points::calendar::{TICK, days_after};
use crate::store::period::{Bound, Period};

/// Up to this many members are read one by one. For more, reading the whole period is quicker.
const FEW_MEMBERS: usize = 100;

#[derive(Clone)]
pub struct Figures {
    /// The snapshot makes a new one of these whenever the member or their card changes.
    pub of: Arc<MemberWithCard>,
    pub record: Tally,
    pub total_at_start: i64,
    pub at_end: Balance,
    pub adjusted: Adjusted,
    /// Whether the card has an entry up to the period's end.
    pub has_begun: bool,
}

/// Of every listed member. Those of `earlier` that still hold are taken over.
pub async fn of_everyone(
    tx: &mut Tx,
    period: Period,
    earlier: Option<&HashMap<MemberId, Figures>>,
) -> Result<HashMap<MemberId, Figures>> {
    let club = tx.club.clone();
    let (mut figures, mut changed) = (HashMap::new(), Vec::new());
    for entry in club.listed() {
        match earlier.and_then(|earlier| earlier.get(&entry.member.id)) {
            Some(known) if Arc::ptr_eq(&known.of, entry) => _ = figures.insert(entry.member.id, known.clone()),
            _ => changed.push(entry),
        }
    }
    let is_few = changed.len() <= FEW_MEMBERS && !figures.is_empty();
    let of_all = if is_few { None } else { Some(Readings::take(tx, None, period).await?) };
    for entry in changed {
        let member_figures = match &of_all {
            Some(readings) => readings.figures_of(entry, period),
            None => Readings::take(tx, Some(entry.member.id), period).await?.figures_of(entry, period),
        };
        figures.insert(entry.member.id, member_figures);
    }
    Ok(figures)
}

/// What the database says of a period, by member.
struct Readings {
    records: HashMap<MemberId, Tally>,
    adjusted: HashMap<MemberId, Adjusted>,
    at_start: HashMap<MemberId, Balance>,
    at_end: HashMap<MemberId, Balance>,
}

impl Readings {
    /// Of one member, or else of all.
    async fn take(tx: &mut Tx, member: Option<MemberId>, period: Period) -> Result<Self> {
        let eve = period.from.map(|from| match from {
            Bound::Day(day) => Bound::Day(days_after(day, -1)),
            Bound::At(at) => Bound::At(at - TICK),
        });
        Ok(Self {
            records: if period == Period::default() { HashMap::new() } else { tx.db.tallies(member, period).await? },
            adjusted: tx.db.adjusted(member, period).await?,
            at_start: balances(tx, member, eve).await?,
            at_end: balances(tx, member, period.to).await?,
        })
    }

    fn figures_of(&self, entry: &Arc<MemberWithCard>, period: Period) -> Figures {
        let MemberWithCard { member, card } = &**entry;
        let opening = member.opening().balance();
        let record = if period == Period::default() {
            Tally { games: card.wins + card.losses + card.jigo, wins: card.wins, losses: card.losses, jigo: card.jigo }
        } else {
            self.records.get(&member.id).copied().unwrap_or_default()
        };
        let at_end = if period.to.is_some() { self.at_end.get(&member.id).unwrap_or(&opening) } else { &card.balance };
        Figures {
            of: entry.clone(),
            record,
            total_at_start: self.at_start.get(&member.id).unwrap_or(&opening).total,
            at_end: at_end.clone(),
            adjusted: self.adjusted.get(&member.id).copied().unwrap_or_default(),
            has_begun: self.at_end.contains_key(&member.id),
        }
    }
}

/// The balance up to a bound, of each who has an entry by then.
async fn balances(tx: &mut Tx, member: Option<MemberId>, bound: Option<Bound>) -> Result<HashMap<MemberId, Balance>> {
    let Some(bound) = bound else { return Ok(HashMap::new()) };
    Ok(tx.db.last_lines(member, bound).await?.iter().map(|line| (line.member_id, line.balance())).collect())
}

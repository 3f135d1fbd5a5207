//! Each member's figures for a period. They come from that member's card alone, so a new game changes only two.

use crate::store::adjustments::Adjusted;
use std::collections::HashMap;
use std::sync::Arc;

use crate::club::period;
use crate::error::Result;
use crate::ledger::Tx;
use crate::model::{CarriedYear, MemberId, MemberWithCard, Tally};
use crate::points::balance::Balance;
use crate::points::calendar::{TICK, days_after};
use crate::points::result::Outcome;
use crate::store::period::{Bound, Period};
use jiff::Timestamp;

/// Up to this many members are read one by one. For more, reading the whole period is quicker.
const FEW_MEMBERS: usize = 100;

#[derive(Clone)]
pub struct Figures {
    /// The snapshot makes a new one of these whenever the member or their card changes.
    pub of: Arc<MemberWithCard>,
    pub record: Tally,
    pub total_at_start: i64,
    /// Whether nothing had moved the card by then.
    is_at_its_opening_at_the_start: bool,
    pub at_end: Balance,
    /// What games and a sheet's figures from before the card's opening add to the period's change.
    pub gained_before_the_opening: i64,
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
        let mut member_figures = match &of_all {
            Some(readings) => readings.figures_of(entry, period),
            None => Readings::take(tx, Some(entry.member.id), period).await?.figures_of(entry, period),
        };
        add_carried_years(tx, &mut member_figures, period).await?;
        figures.insert(entry.member.id, member_figures);
    }
    Ok(figures)
}

/// A sheet's figures count in a period that has the whole of their span. All time is the card's own.
async fn add_carried_years(tx: &mut Tx, figures: &mut Figures, period: Period) -> Result<()> {
    let (club, member) = (tx.club.clone(), figures.of.member.clone());
    let Some(start) = period.from.map(|from| period::first_instant(&club.calendar, from)) else { return Ok(()) };
    let end = period.to.map_or(Timestamp::MAX, |to| period::last_instant(&club.calendar, to) + TICK);
    let everyone = std::iter::once(&member).chain(member.merged_members.iter().map(|&id| club.member(id)));
    let mut years: Vec<CarriedYear> = everyone.flat_map(|member| member.carried_years.clone()).collect();
    years.retain(|year| start <= club.calendar.start_of(year.first_day) && year.until <= end);
    years.sort_by_key(|year| year.first_day);
    years.dedup_by_key(|year| year.first_day);
    for year in &years {
        let span = Period { from: Some(Bound::Day(year.first_day)), to: Some(Bound::At(year.until - TICK)) };
        let more = year.beyond(tx.db.tallies(Some(member.id), span).await?.remove(&member.id).unwrap_or_default());
        figures.record.add(Outcome::Win, true, more.wins);
        figures.record.add(Outcome::Win, false, more.losses);
        figures.has_begun = true;
    }
    // A card that was open by then knows better.
    let opened_later = |year: &&CarriedYear| member.points_as_of.is_none_or(|as_of| as_of.day > year.first_day);
    let first = years.first().filter(opened_later).filter(|_| figures.is_at_its_opening_at_the_start);
    if let Some(points) = first.and_then(|year| year.opening_points) {
        figures.gained_before_the_opening = figures.total_at_start - points;
    }
    Ok(())
}

/// What the database says of a period, by member.
struct Readings {
    records: HashMap<MemberId, Tally>,
    adjusted: HashMap<MemberId, Adjusted>,
    at_start: HashMap<MemberId, Balance>,
    at_end: HashMap<MemberId, Balance>,
    before_the_opening: HashMap<MemberId, i64>,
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
            before_the_opening: gains_before_the_openings(tx, member, period).await?,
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
            is_at_its_opening_at_the_start: self
                .at_start
                .get(&member.id)
                .is_none_or(|balance| balance.total == opening.total),
            gained_before_the_opening: self.before_the_opening.get(&member.id).copied().unwrap_or(0),
            at_end: at_end.clone(),
            adjusted: self.adjusted.get(&member.id).copied().unwrap_or_default(),
            has_begun: self.at_end.contains_key(&member.id),
        }
    }
}

/// What the period's games were worth that are already in their players' opening points: the usual step for each.
async fn gains_before_the_openings(
    tx: &mut Tx,
    member: Option<MemberId>,
    period: Period,
) -> Result<HashMap<MemberId, i64>> {
    let (club, mut gains) = (tx.club.clone(), HashMap::new());
    let openings =
        club.listed_members().filter(|own| member.is_none_or(|id| id == own.id)).filter_map(|own| own.points_as_of);
    let Some(latest) = openings.map(|as_of| club.calendar.end_of(as_of.day)).max() else { return Ok(gains) };
    let end = period.to.map_or(latest, |to| latest.min(period::last_instant(&club.calendar, to)));
    let add = |player, at, has_won| {
        *gains.entry(player).or_default() += club.rules.at(at).step * if has_won { 1 } else { -1 }
    };
    tx.db.each_game_before_an_opening(member, Period { to: Some(Bound::At(end)), ..period }, add).await?;
    Ok(gains)
}

/// The balance up to a bound, of each who has an entry by then.
async fn balances(tx: &mut Tx, member: Option<MemberId>, bound: Option<Bound>) -> Result<HashMap<MemberId, Balance>> {
    let Some(bound) = bound else { return Ok(HashMap::new()) };
    Ok(tx.db.last_lines(member, bound).await?.iter().map(|line| (line.member_id, line.balance())).collect())
}

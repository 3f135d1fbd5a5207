//! Each member's figures for a period. They come from that member's card alone, so a new game changes only two.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use jiff::Timestamp;

use super::former;
use super::prehistory::{Gain, Prehistory};

use crate::club::period;
use crate::error::Result;
use crate::ledger::{Snapshot, Tx};
use crate::model::{CarriedYear, Member, MemberId, MemberWithCard, Tally};
use crate::points::balance::Balance;
use crate::points::calendar::{TICK, days_after};
use crate::points::result::Outcome;
use crate::store::adjustments::Adjusted;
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
    let mut of_all = if is_few { None } else { Some(readings(tx, None, period).await?) };
    let closing_day = period::closing_day(tx, period);
    for entry in changed {
        let (id, holder) = (entry.member.id, club.entry_on(&entry.member, closing_day));
        let mut reading = match &mut of_all {
            Some(readings) => readings.remove(&id),
            None => readings(tx, Some(id), period).await?.remove(&id),
        }
        .unwrap_or_default();
        if holder.id != id {
            reading = Reading { record: reading.record, ..former::read(tx, holder, span_of(&club, period)).await? };
        }
        let mut member_figures = reading.into_figures(&club, entry, holder, period);
        add_carried_years(tx, &mut member_figures, period).await?;
        figures.insert(entry.member.id, member_figures);
    }
    Ok(figures)
}

fn span_of(club: &Snapshot, period: Period) -> Range<Timestamp> {
    let start = period.from.map_or(Timestamp::MIN, |from| period::first_instant(&club.calendar, from));
    start..period.to.map_or(Timestamp::MAX, |to| period::last_instant(&club.calendar, to) + TICK)
}

/// A sheet's wins and losses count in a period that has the whole of their span.
async fn add_carried_years(tx: &mut Tx, figures: &mut Figures, period: Period) -> Result<()> {
    let (club, entry) = (tx.club.clone(), figures.of.clone());
    let (member, Range { start, end }) = (&entry.member, span_of(&club, period));
    let is_within = |year: &CarriedYear| start <= club.calendar.start_of(year.first_day) && year.until <= end;
    for year in club.carried_years_of(member).into_iter().filter(is_within) {
        let span = Period { from: Some(Bound::Day(year.first_day)), to: Some(Bound::At(year.until - TICK)) };
        let more = year.beyond(tx.db.tallies(Some(member.id), span).await?.remove(&member.id).unwrap_or_default());
        figures.record.add(Outcome::Win, true, more.wins);
        figures.record.add(Outcome::Win, false, more.losses);
        figures.has_begun = true;
    }
    Ok(())
}

/// What one card says of a period.
#[derive(Default)]
pub struct Reading {
    pub record: Tally,
    pub adjusted: Adjusted,
    /// With `at_end`: `None` if the card has no entry by then.
    pub at_start: Option<Balance>,
    pub at_end: Option<Balance>,
    pub before_the_opening: Vec<Gain>,
}

/// Of one member, or else of all.
async fn readings(tx: &mut Tx, member: Option<MemberId>, period: Period) -> Result<HashMap<MemberId, Reading>> {
    let (club, mut readings) = (tx.club.clone(), HashMap::<MemberId, Reading>::new());
    if period != Period::default() {
        for (id, record) in tx.db.tallies(member, period).await? {
            readings.entry(id).or_default().record = record;
        }
    }
    for (id, adjusted) in tx.db.adjusted(member, period).await? {
        readings.entry(id).or_default().adjusted = adjusted;
    }
    let eve = period.from.map(|from| match from {
        Bound::Day(day) => Bound::Day(days_after(day, -1)),
        Bound::At(at) => Bound::At(at - TICK),
    });
    for (id, balance) in balances(tx, member, eve).await? {
        readings.entry(id).or_default().at_start = Some(balance);
    }
    for (id, balance) in balances(tx, member, period.to).await? {
        readings.entry(id).or_default().at_end = Some(balance);
    }
    let openings =
        club.listed_members().filter(|own| member.is_none_or(|id| id == own.id)).filter_map(|own| own.points_as_of);
    if let Some(latest) = openings.map(|as_of| club.calendar.end_of(as_of.day)).max() {
        let note = |id, at, has_won| readings.entry(id).or_default().note_a_game_before_the_opening(&club, at, has_won);
        tx.db.each_game_before_an_opening(member, Period { to: Some(Bound::At(latest)), ..period }, note).await?;
    }
    Ok(readings)
}

impl Reading {
    /// It is in the opening points already, and is taken to have been worth the usual step.
    pub fn note_a_game_before_the_opening(&mut self, club: &Snapshot, at: Timestamp, has_won: bool) {
        self.before_the_opening.push((at, club.rules.at(at).step * if has_won { 1 } else { -1 }));
    }

    /// `holder` is the entry whose card was read.
    fn into_figures(self, club: &Snapshot, entry: &Arc<MemberWithCard>, holder: &Member, period: Period) -> Figures {
        let (card, opening) = (&entry.card, holder.opening().balance());
        let record = if period == Period::default() {
            Tally { games: card.wins + card.losses + card.jigo, wins: card.wins, losses: card.losses, jigo: card.jigo }
        } else {
            self.record
        };
        let has_begun = self.at_end.is_some();
        let mut total_at_start = self.at_start.map_or(opening.total, |balance| balance.total);
        let mut at_end =
            if period.to.is_some() { self.at_end.unwrap_or(opening.clone()) } else { card.balance.clone() };
        // Where the card has moved, it knows better.
        if total_at_start == opening.total {
            let span = span_of(club, period);
            let prehistory = Prehistory::of(club, holder, &club.carried_years_of(holder), &self.before_the_opening);
            total_at_start = prehistory.points_at(span.start).unwrap_or(opening.total);
            if at_end.total == opening.total {
                at_end.total = prehistory.points_at_the_end_of(span).unwrap_or(opening.total);
            }
        }
        Figures { of: entry.clone(), record, total_at_start, at_end, adjusted: self.adjusted, has_begun }
    }
}

/// The balance up to a bound, of each who has an entry by then.
async fn balances(tx: &mut Tx, member: Option<MemberId>, bound: Option<Bound>) -> Result<HashMap<MemberId, Balance>> {
    let Some(bound) = bound else { return Ok(HashMap::new()) };
    Ok(tx.db.last_lines(member, bound).await?.iter().map(|line| (line.member_id, line.balance())).collect())
}

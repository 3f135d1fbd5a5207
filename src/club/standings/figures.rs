//! Each member's figures for a period. They come from that member's card alone, so a new game changes only two.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use jiff::Timestamp;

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
    let of_all = if is_few { None } else { Some(Readings::take(tx, None, period).await?) };
    for entry in changed {
        let mut member_figures = match &of_all {
            Some(readings) => readings.figures_of(&club, entry, period),
            None => Readings::take(tx, Some(entry.member.id), period).await?.figures_of(&club, entry, period),
        };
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

/// What the database says of a period, by member.
struct Readings {
    records: HashMap<MemberId, Tally>,
    adjusted: HashMap<MemberId, Adjusted>,
    at_start: HashMap<MemberId, Balance>,
    at_end: HashMap<MemberId, Balance>,
    before_the_opening: HashMap<MemberId, Vec<Gain>>,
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

    fn figures_of(&self, club: &Snapshot, entry: &Arc<MemberWithCard>, period: Period) -> Figures {
        let MemberWithCard { member, card } = &**entry;
        let opening = member.opening().balance();
        let record = if period == Period::default() {
            Tally { games: card.wins + card.losses + card.jigo, wins: card.wins, losses: card.losses, jigo: card.jigo }
        } else {
            self.records.get(&member.id).copied().unwrap_or_default()
        };
        let at_end = if period.to.is_some() { self.at_end.get(&member.id).unwrap_or(&opening) } else { &card.balance };
        let mut figures = Figures {
            of: entry.clone(),
            record,
            total_at_start: self.at_start.get(&member.id).unwrap_or(&opening).total,
            at_end: at_end.clone(),
            adjusted: self.adjusted.get(&member.id).copied().unwrap_or_default(),
            has_begun: self.at_end.contains_key(&member.id),
        };
        self.look_before_the_opening(club, member, &mut figures, span_of(club, period));
        figures
    }

    /// Where the card has moved, it knows better.
    fn look_before_the_opening(&self, club: &Snapshot, member: &Member, figures: &mut Figures, span: Range<Timestamp>) {
        let opening = member.opening().balance().total;
        if figures.total_at_start != opening {
            return;
        }
        let gains = self.before_the_opening.get(&member.id).map_or(&[][..], Vec::as_slice);
        let prehistory = Prehistory::of(club, member, &club.carried_years_of(member), gains);
        figures.total_at_start = prehistory.points_at(span.start).unwrap_or(opening);
        if figures.at_end.total == opening {
            figures.at_end.total = prehistory.points_at_the_end_of(span).unwrap_or(opening);
        }
    }
}

/// What the games from the period's start on were worth that are already in their players' opening points: the usual
/// step for each.
async fn gains_before_the_openings(
    tx: &mut Tx,
    member: Option<MemberId>,
    period: Period,
) -> Result<HashMap<MemberId, Vec<Gain>>> {
    let (club, mut gains) = (tx.club.clone(), HashMap::<_, Vec<Gain>>::new());
    let openings =
        club.listed_members().filter(|own| member.is_none_or(|id| id == own.id)).filter_map(|own| own.points_as_of);
    let Some(latest) = openings.map(|as_of| club.calendar.end_of(as_of.day)).max() else { return Ok(gains) };
    let add = |player, at, has_won| {
        gains.entry(player).or_default().push((at, club.rules.at(at).step * if has_won { 1 } else { -1 }));
    };
    tx.db.each_game_before_an_opening(member, Period { to: Some(Bound::At(latest)), ..period }, add).await?;
    Ok(gains)
}

/// The balance up to a bound, of each who has an entry by then.
async fn balances(tx: &mut Tx, member: Option<MemberId>, bound: Option<Bound>) -> Result<HashMap<MemberId, Balance>> {
    let Some(bound) = bound else { return Ok(HashMap::new()) };
    Ok(tx.db.last_lines(member, bound).await?.iter().map(|line| (line.member_id, line.balance())).collect())
}

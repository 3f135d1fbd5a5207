//! How far apart two members are, and where they stand in the cycle of terms that this gives.

use jiff::Timestamp;

use super::Contender;
use crate::club::chart::Chart;
use crate::club::ratings::RatingView;
use crate::club::{period, rank_timeline, teaching};
use crate::error::Result;
use crate::handicap::{Komi, Name, Terms};
use crate::ledger::{Context, Tx};
use crate::model::PRESENT;
use crate::model::{Member, MemberId, MemberWithCard};
use crate::points::ranks::ClubRank;
use crate::points::ranks::Strength;
use crate::points::result::Outcome;
use crate::points::rules::Rules;
use crate::store::games::GameFilter;
use crate::store::period::{Bound, Period};

/// The time that a question is about.
#[derive(Clone, Copy)]
pub struct AsOf {
    pub at: Timestamp,
    /// `None` for now, when the card's own total serves.
    pub bound: Option<Bound>,
}

impl AsOf {
    pub fn new(context: &Context, bound: Option<Bound>) -> Self {
        Self { at: bound.map_or(context.now, |bound| period::last_instant(&context.club.calendar, bound)), bound }
    }

    pub fn games_between(self, pair: [MemberId; 2]) -> GameFilter {
        GameFilter { period: Period { from: None, to: self.bound }, ..GameFilter::between(pair) }
    }
}

pub struct Matchup {
    /// Between equals, the first named.
    pub weaker: Contender,
    pub stronger: Contender,
    pub difference: u32,
    pub cycle: Vec<Terms>,
}

impl Matchup {
    pub fn now(context: &Context, pair: [MemberId; 2], chart: &Chart, rated: Option<&[RatingView; 2]>) -> Self {
        Self::new(context, pair.map(|id| contender_now(context, id)), chart, rated)
    }

    pub async fn as_of(
        tx: &mut Tx,
        [a, b]: [MemberId; 2],
        chart: &Chart,
        as_of: AsOf,
        rated: Option<&[RatingView; 2]>,
    ) -> Result<Self> {
        let contenders = [contender_as_of(tx, a, as_of).await?, contender_as_of(tx, b, as_of).await?];
        Ok(Self::new(tx, contenders, chart, rated))
    }

    pub fn new(context: &Context, mut pair: [Contender; 2], chart: &Chart, rated: Option<&[RatingView; 2]>) -> Self {
        let lead = if let Some((system, [a, b])) = chart.ratings.zip(rated) {
            for (contender, rated) in pair.iter_mut().zip([a, b]) {
                contender.rank = rated.rank.into();
                contender.rating = context.private(|| rated.rating);
            }
            i64::from(system.gap(a.rating, b.rating)) * if a.rating > b.rating { 1 } else { -1 }
        } else {
            chart.handicaps.lead(pair.each_ref().map(|&Contender { points, rank, .. }| Strength { points, rank }))
        };
        if lead > 0 {
            pair.reverse();
        }
        let [weaker, stronger] = pair;
        let difference = u32::try_from(lead.abs()).unwrap_or(u32::MAX);
        let mut cycle = chart.cycle(difference);
        if teaching::has_a_teacher(context, [weaker.id, stronger.id], PRESENT)
            && cycle.iter().any(|terms| terms.stones > teaching::MOST_STONES)
        {
            cycle = vec![Terms::taking(teaching::MOST_STONES, Komi::ZERO)];
        }
        Self { weaker, stronger, difference, cycle }
    }

    /// For the place in a cycle, or for the colours of an even game.
    pub fn depends_on_earlier_games(&self) -> bool {
        self.cycle.len() > 1 || self.cycle[0].name == Name::EVEN
    }

    /// How many games the pair has played since their cycle began. With no cycle, 0.
    pub async fn games_into_the_cycle(&self, tx: &mut Tx, as_of: AsOf) -> Result<usize> {
        if self.cycle.len() == 1 {
            return Ok(0);
        }
        self.games_at_this_gap(tx, as_of).await
    }

    /// The pair's games since the gap between their ranks last became what it is.
    async fn games_at_this_gap(&self, tx: &mut Tx, as_of: AsOf) -> Result<usize> {
        let mut games = tx.db.games(&as_of.games_between([self.weaker.id, self.stronger.id])).await?;
        games.retain(|game| game.outcome != Outcome::NoResult);
        let Some(first) = games.first() else { return Ok(0) };
        let weaker = rank_timeline::of(tx, self.weaker.id).await?;
        let stronger = rank_timeline::of(tx, self.stronger.id).await?;

        let is_in_reach = |at: &Timestamp| *at >= first.at && (as_of.bound.is_none() || *at <= as_of.at);
        let mut changes: Vec<Timestamp> = weaker.changes().chain(stronger.changes()).filter(is_in_reach).collect();
        changes.sort_unstable();
        let ranks = tx.club.rules.at(as_of.at).ranks();
        let gap_before = |at: Timestamp| i64::from(ranks.steps_above(stronger.before(at), weaker.before(at)));
        let since = changes.into_iter().rfind(|&at| gap_before(at) != i64::from(self.difference));
        Ok(games.iter().filter(|game| Some(game.at) >= since).count())
    }
}

fn contender_now(context: &Context, id: MemberId) -> Contender {
    let MemberWithCard { member, card } = &**context.club.with_card(id);
    contender(member, card.balance.points(context.today()), member.rank(), context.rules())
}

pub async fn contender_as_of(tx: &mut Tx, id: MemberId, AsOf { at, bound }: AsOf) -> Result<Contender> {
    let Some(bound) = bound else { return Ok(contender_now(tx, id)) };
    let last_line = tx.db.last_lines(Some(id), bound).await?.pop();
    let member = tx.club.member(id);
    let points =
        last_line.map_or(member.opening().balance(), |line| line.balance()).points(tx.club.calendar.day_of(at));
    Ok(contender(member, points, member.rank_at(at), tx.club.rules.at(at)))
}

fn contender(member: &Member, points: i64, declared: Option<ClubRank>, rules: &Rules) -> Contender {
    let Strength { points, rank } = rules.ranks().strength(declared, points);
    Contender { id: member.id, name: member.name.clone(), points, rank, rating: None }
}

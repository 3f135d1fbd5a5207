//! What handicap for A against B.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::chart::{Chart, TermsView, Variation, games_before};
use super::members::MemberRef;
use super::ratings::{RatingView, Scoresheet};
use super::{Caller, Club, Error, Faults, Result, Session};
use crate::handicap::{Board, Color, Name, Rank, Terms};
use crate::points::balance::Balance;
use crate::points::result::Outcome;
use crate::store::games::GameFilter;
use crate::store::members::{Holder, Member};
use crate::store::period::{Bound, Period};

#[derive(Debug, Clone, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct HandicapQuery {
    /// An id, `number:` and a card number, a name, a reading or an alias.
    #[param(value_type = String)]
    pub a: MemberRef,
    /// The other member. The order does not matter, except in proposing colours for a first even game.
    #[param(value_type = String)]
    pub b: MemberRef,
    /// By default, the club's own. `egf` and `ogs` go by those ratings.
    pub system: Option<String>,
    /// Which game of the cycle, from 1. By default, the pair's next.
    pub game: Option<i64>,
    /// The terms as they stood at this time, or at the end of this date.
    pub at: Option<String>,
}

impl HandicapQuery {
    pub fn between(a: MemberRef, b: MemberRef) -> Self {
        Self { a, b, system: None, game: None, at: None }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = Handicap)]
pub struct HandicapView {
    pub system: String,
    /// Under nigiri the colours are a proposal: whoever had White in the pair's last game takes Black.
    pub black: Contender,
    pub white: Contender,
    /// In points, or under a rank system in ranks.
    pub difference: u32,
    /// Which game of the cycle this is, from 1.
    pub game: u32,
    pub cycle_length: u32,
    #[serde(flatten)]
    pub terms: TermsView,
    pub text: String,
}

/// A member's strength at one time.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Contender {
    pub id: i64,
    pub name: String,
    pub points: i64,
    /// The member's own rank, or else that of the points. Under `egf` and `ogs`, that of the rating.
    #[schema(value_type = String)]
    pub rank: Rank,
    /// Only under `egf` and `ogs`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub rating: Option<f64>,
}

/// The time that a question is about.
#[derive(Clone, Copy)]
struct AsOf {
    at: Timestamp,
    day: Date,
    /// `None` for now, when the card's own total serves.
    bound: Option<Bound>,
}

/// The cycle that a pair is in, and where in it they are.
struct Matchup {
    /// The weaker first, or the first named between equals.
    pair: [Contender; 2],
    difference: u32,
    cycle: Vec<Terms>,
    position: usize,
}

impl Club {
    pub async fn handicap(&self, caller: &Caller, query: HandicapQuery, variation: Variation) -> Result<HandicapView> {
        let Some(system) = query.system.as_deref().and_then(|name| name.parse().ok()) else {
            return self
                .read_from_memory(caller, async move |session| session.handicap(query, variation, None).await)
                .await;
        };
        // Before the session opens, so that no connection is held through the wait.
        let (ids, to) = self.read(caller).await?.rated_pair(&query).await?;
        let rate = move |sheet: &Scoresheet| ids.map(|id| sheet.index_of(id).map(|index| sheet.rating(system, index)));
        let [a, b] = self.with_scoresheet(to, rate).await?;
        let ratings = a.zip(b).ok_or_else(Error::busy)?.into();
        self.read(caller).await?.handicap(query, variation, Some(ratings)).await
    }
}

impl Session {
    async fn rated_pair(&mut self, query: &HandicapQuery) -> Result<([i64; 2], Option<Bound>)> {
        let to = query
            .at
            .as_deref()
            .map(|at| self.club.bound(at))
            .transpose()
            .map_err(|cause| Error::invalid("at", cause))?;
        Ok((self.find_pair(&query.a, &query.b).await?.map(|holder| holder.member.id), to))
    }

    pub(super) async fn handicap(
        &mut self,
        query: HandicapQuery,
        variation: Variation,
        ratings: Option<[RatingView; 2]>,
    ) -> Result<HandicapView> {
        let mut faults = Faults::default();
        let game = faults.check("game", query.game, games_before);
        let as_of = self.as_of(faults.check("at", query.at, |at| self.club.bound(&at)));
        faults.finish()?;
        let chart = Chart::new(self.club.rules.at(as_of.at), query.system.as_deref(), variation)?;
        let [a, b] = self.find_pair(&query.a, &query.b).await?;

        let Matchup { pair, difference, cycle, position } =
            self.matchup([&a, &b], &chart, game, as_of, ratings).await?;
        let mut terms = cycle[position];
        let mut black = pair[usize::from(terms.weaker_plays == Color::White)].id;
        if terms.name == Name::EVEN {
            terms.nigiri = true;
            black = if position == 0 { a.member.id } else { b.member.id };
            if game.is_none() || cycle.len() == 1 {
                let filter = GameFilter { with_colors: true, ..games_so_far([&a.member, &b.member], as_of) };
                black = self.db.latest_games(&filter, 1).await?.pop().map_or(a.member.id, |last| last.second_id);
            }
        }
        let [one, other] = pair;
        let (black, white) = if one.id == black { (one, other) } else { (other, one) };
        Ok(HandicapView {
            system: chart.name,
            text: terms.sentence(&black.name, self.language()),
            black,
            white,
            difference,
            game: position as u32 + 1,
            cycle_length: cycle.len() as u32,
            terms: TermsView::new(&terms, chart.board, self.language()),
        })
    }

    /// The terms that the club's rules give now, and who takes Black unless it is nigiri.
    pub(super) async fn club_terms(&mut self, pair: [&Holder; 2], board: Board) -> Result<(Option<i64>, Terms)> {
        let matchup = self.matchup(pair, &Chart::own(self.rules(), board), None, self.as_of(None), None).await?;
        let terms = matchup.cycle[matchup.position];
        let black = matchup.pair[usize::from(terms.weaker_plays == Color::White)].id;
        Ok(((terms.name != Name::EVEN).then_some(black), terms))
    }

    fn as_of(&self, bound: Option<Bound>) -> AsOf {
        let at = bound.map_or(self.now, |bound| self.club.last_instant(bound));
        AsOf { at, day: self.club.calendar.day_of(at), bound }
    }

    async fn matchup(
        &mut self,
        [a, b]: [&Holder; 2],
        chart: &Chart,
        game: Option<usize>,
        as_of: AsOf,
        ratings: Option<[RatingView; 2]>,
    ) -> Result<Matchup> {
        let mut pair = [self.contender(a, as_of).await?, self.contender(b, as_of).await?];
        let lead = if let Some((system, [a, b])) = chart.ratings.zip(ratings) {
            for (contender, rated) in pair.iter_mut().zip([&a, &b]) {
                (contender.rank, contender.rating) = (rated.rank, Some(rated.rating));
            }
            i64::from(system.gap(a.rating, b.rating)) * if a.rating > b.rating { 1 } else { -1 }
        } else if chart.system.uses_ranks() {
            pair[0].rank.steps_above(pair[1].rank).into()
        } else {
            pair[0].points - pair[1].points
        };
        let difference = u32::try_from(lead.abs()).unwrap_or(u32::MAX);
        let cycle = chart.cycle(difference);
        let played = match game {
            None if cycle.len() > 1 => self.games_at_gap([&a.member, &b.member], lead, as_of).await?,
            given => given.unwrap_or(0),
        };
        if lead > 0 {
            pair.reverse();
        }
        Ok(Matchup { pair, difference, position: played % cycle.len(), cycle })
    }

    async fn contender(&mut self, Holder { member, card }: &Holder, as_of: AsOf) -> Result<Contender> {
        let (points, declared) = match as_of.bound {
            None => (card.balance.points(as_of.day), member.rank()),
            Some(bound) => (self.balance_at(member, bound).await?.points(as_of.day), member.rank_at(as_of.at)),
        };
        let rank = declared.unwrap_or_else(|| self.club.rules.at(as_of.at).bands().rank(points));
        Ok(Contender { id: member.id, name: member.name.clone(), points, rank, rating: None })
    }

    async fn balance_at(&mut self, member: &Member, bound: Bound) -> Result<Balance> {
        let last = self.db.last_lines(Some(member.id), bound).await?.pop();
        Ok(last.map_or(Balance::settled_at(member.opening_points), |line| line.balance()))
    }

    /// The pair's games since the gap between their ranks last became `gap`.
    async fn games_at_gap(&mut self, [a, b]: [&Member; 2], gap: i64, as_of: AsOf) -> Result<usize> {
        let mut games = self.db.games(&games_so_far([a, b], as_of)).await?;
        games.retain(|game| game.outcome != Outcome::NoResult);
        let Some(first) = games.first() else { return Ok(0) };
        let [a_ranks, b_ranks] = [self.rank_timeline(a).await?, self.rank_timeline(b).await?];

        let is_in_reach = |at: &Timestamp| *at >= first.at && (as_of.bound.is_none() || *at <= as_of.at);
        let mut changes: Vec<Timestamp> = a_ranks.changes().chain(b_ranks.changes()).filter(is_in_reach).collect();
        changes.sort_unstable();
        let gap_before = |at: Timestamp| i64::from(a_ranks.before(at).steps_above(b_ranks.before(at)));
        let since = changes.into_iter().rfind(|&at| gap_before(at) != gap);
        Ok(games.iter().filter(|game| Some(game.at) >= since).count())
    }
}

fn games_so_far(pair: [&Member; 2], as_of: AsOf) -> GameFilter {
    GameFilter { period: Period { from: None, to: as_of.bound }, ..GameFilter::between(pair.map(|member| member.id)) }
}

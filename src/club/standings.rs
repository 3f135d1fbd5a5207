//! Places, points, records and changes over a period.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::members::MemberName;
use super::{Caller, Club, Result, Session};
use crate::handicap::Rank;
use crate::points::balance::Balance;
use crate::points::calendar::{TICK, days_after};
use crate::points::result::Outcome;
use crate::store::members::Holder;
use crate::store::period::{Bound, Period};

#[derive(Debug, Default, Clone, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PeriodQuery {
    /// A date or a time, inclusive. By default, the beginning.
    pub from: Option<String>,
    /// A date or a time, inclusive. By default, now.
    pub to: Option<String>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Standing {
    /// Members with equal points share a place.
    pub place: usize,
    pub member: MemberName,
    pub guest: bool,
    /// At the end of the period.
    pub points: i64,
    pub pending: i64,
    #[schema(value_type = String)]
    pub points_rank: Rank,
    #[serde(flatten)]
    pub record: Tally,
    /// How far the points moved over the period, with what is pending.
    pub change: i64,
    /// The part of `change` that came from adjustments.
    pub adjusted: i64,
}

/// Games that were played out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Tally {
    pub games: i64,
    pub wins: i64,
    pub losses: i64,
    pub jigo: i64,
}

impl Tally {
    pub fn add(&mut self, outcome: Outcome, won: bool, games: i64) {
        match outcome {
            Outcome::Win if won => self.wins += games,
            Outcome::Win => self.losses += games,
            Outcome::Jigo => self.jigo += games,
            Outcome::Forfeit | Outcome::NoResult => return,
        }
        self.games += games;
    }
}

impl Club {
    /// The active members, and for a set period the retired who played in it, by points.
    pub async fn standings(&self, caller: &Caller, query: PeriodQuery) -> Result<Vec<Standing>> {
        let mut session = self.read(caller).await?;
        let period = session.club.period(query.from, query.to)?;
        session.standings(period).await
    }
}

impl Session {
    pub(super) async fn standings(&mut self, period: Period) -> Result<Vec<Standing>> {
        let all_time = period.from.is_none() && period.to.is_none();
        let mut records: HashMap<i64, Tally> = HashMap::new();
        if !all_time {
            for (member, outcome, won, games) in self.db.tallies(period).await? {
                records.entry(member).or_default().add(outcome, won, games);
            }
        }
        let adjusted = self.db.adjusted(period).await?;
        let eve = period.from.map(|from| match from {
            Bound::Day(day) => Bound::Day(days_after(day, -1)),
            Bound::At(at) => Bound::At(at - TICK),
        });
        let (at_start, at_end) = (self.balances(eve).await?, self.balances(period.to).await?);
        // Just past the end, so that a finished month shows as settled.
        let end = period.to.map_or(self.now, |to| self.now.min(self.club.last_instant(to) + TICK));
        let holders = self.db.every_listed_holder().await?;
        let (day, bands) = (self.club.calendar.day_of(end), self.club.rules.at(end).bands());

        let standing = |Holder { member, card }: Holder| {
            let on_card = Tally {
                games: card.wins + card.losses + card.jigo,
                wins: card.wins,
                losses: card.losses,
                jigo: card.jigo,
            };
            let record = if all_time { on_card } else { records.get(&member.id).copied().unwrap_or_default() };
            let opening = Balance::settled_at(member.opening_points);
            let balance = if period.to.is_some() { at_end.get(&member.id).unwrap_or(&opening) } else { &card.balance };
            (member.active || (!all_time && record.games > 0)).then(|| Standing {
                place: 0,
                member: (&member).into(),
                guest: member.guest,
                points: balance.points(day),
                pending: balance.pending(day),
                points_rank: bands.rank(balance.points(day)),
                record,
                change: balance.total - at_start.get(&member.id).unwrap_or(&opening).total,
                adjusted: adjusted.get(&member.id).copied().unwrap_or(0),
            })
        };
        let mut standings: Vec<Standing> = holders.into_iter().filter_map(standing).collect();
        standings.sort_by_key(|standing| Reverse(standing.points));
        let mut place = 1;
        for tied in standings.chunk_by_mut(|one, other| one.points == other.points) {
            tied.iter_mut().for_each(|standing| standing.place = place);
            place += tied.len();
        }
        Ok(standings)
    }

    /// The balance up to a bound, of each member who has an entry by then.
    async fn balances(&mut self, bound: Option<Bound>) -> Result<HashMap<i64, Balance>> {
        let Some(bound) = bound else { return Ok(HashMap::new()) };
        Ok(self.db.last_lines(None, bound).await?.iter().map(|line| (line.member_id, line.balance())).collect())
    }
}

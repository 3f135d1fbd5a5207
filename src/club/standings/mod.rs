//! Places, points, records and changes over a period.

mod figures;
mod roll;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use self::figures::Figures;
use self::roll::Roll;
use super::period;
use super::views::MemberName;
use crate::access::Permission;
use crate::error::Result;
use crate::handicap::{Rank, RankBands};
use crate::ledger::{Context, Tx};
use crate::model::{MemberId, Revision, Tally};
use crate::points::calendar::TICK;
use crate::store::period::Period;

/// Enough for the wall, this month, last month and all time.
const PERIODS_KEPT: usize = 4;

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

/// The periods that were last asked for, the latest at the end.
#[derive(Default)]
pub struct StandingsCache(Mutex<Vec<Arc<Ranking>>>);

struct Ranking {
    period: Period,
    basis: Basis,
    figures: HashMap<MemberId, Figures>,
    standings: Arc<[Standing]>,
}

/// All that a period's standings depend on.
#[derive(Clone, Copy, PartialEq)]
struct Basis {
    results: Revision,
    /// The day on which the points are read.
    day: Date,
    bands: RankBands,
    has_ended: bool,
}

impl StandingsCache {
    fn get(&self, period: Period) -> Option<Arc<Ranking>> {
        self.kept().iter().find(|ranking| ranking.period == period).cloned()
    }

    fn put(&self, ranking: Ranking) {
        let mut kept = self.kept();
        kept.retain(|earlier| earlier.period != ranking.period);
        if kept.len() == PERIODS_KEPT {
            kept.remove(0);
        }
        kept.push(Arc::new(ranking));
    }

    fn kept(&self) -> MutexGuard<'_, Vec<Arc<Ranking>>> {
        self.0.lock().expect("nothing panics under this lock")
    }
}

/// By points: the members of the period's end, and any who played in it.
pub async fn list(tx: &mut Tx, cache: &StandingsCache, query: PeriodQuery) -> Result<Arc<[Standing]>> {
    tx.require(Permission::ReadPublic)?;
    let period = period::read(&tx.club.calendar, query.from, query.to)?;
    let basis = basis(tx, period);
    let earlier = cache.get(period);
    if let Some(ranking) = earlier.as_ref().filter(|ranking| ranking.basis == basis) {
        return Ok(ranking.standings.clone());
    }
    let figures = figures::of_everyone(tx, period, earlier.as_ref().map(|ranking| &ranking.figures)).await?;
    let roll = Roll::at_the_end_of(tx, period).await?;
    let shown = figures
        .values()
        .filter(|figures| roll.has(figures) || (period != Period::default() && figures.record.games > 0));
    let standings: Arc<[Standing]> = ranked(shown, basis).into();
    cache.put(Ranking { period, basis, figures, standings: standings.clone() });
    Ok(standings)
}

fn basis(context: &Context, period: Period) -> Basis {
    let club = &context.club;
    // Just past the end, so that a finished month shows as settled.
    let end = period.to.map_or(context.now, |to| context.now.min(period::last_instant(&club.calendar, to) + TICK));
    Basis {
        results: club.results_revision,
        day: club.calendar.day_of(end),
        bands: club.rules.at(end).bands(),
        has_ended: end < context.now,
    }
}

fn ranked<'a>(figures: impl Iterator<Item = &'a Figures>, Basis { day, bands, .. }: Basis) -> Vec<Standing> {
    let standing = |figures: &Figures| Standing {
        place: 0,
        member: (&figures.of.member).into(),
        guest: figures.of.member.guest,
        points: figures.at_end.points(day),
        pending: figures.at_end.pending(day),
        points_rank: bands.rank(figures.at_end.points(day)),
        record: figures.record,
        change: figures.at_end.total - figures.total_at_start,
        adjusted: figures.adjusted,
    };
    let mut standings: Vec<Standing> = figures.map(standing).collect();
    standings.sort_unstable_by_key(|standing| (Reverse(standing.points), standing.member.id));
    let mut place = 1;
    for tied in standings.chunk_by_mut(|one, other| one.points == other.points) {
        for standing in tied.iter_mut() {
            standing.place = place;
        }
        place += tied.len();
    }
    standings
}

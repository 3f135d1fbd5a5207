//! Places, points, records and changes over a period.

mod figures;
mod roll;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use jiff::Timestamp;
use jiff::civil::Date;
use serde::Serialize;
use utoipa::ToSchema;

use self::figures::Figures;
use self::roll::Roll;
use super::grouping::{GroupQuery, Selection, shown_rank};
use super::period;
use super::views::MemberName;
use crate::access::Permission;
use crate::club::period::PeriodQuery;
use crate::error::Result;
use crate::handicap::{Rank, RankBands};
use crate::ledger::{Context, Snapshot, Tx};
use crate::model::{MemberId, Revision, Tally, shared_places};
use crate::points::calendar::TICK;
use crate::store::period::Period;

/// Enough for the wall, this month, last month and all time.
const PERIODS_KEPT: usize = 4;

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
    /// For a member of a group that is shown by rank: their own at the period's end, or else that of the points.
    #[schema(value_type = Option<String>)]
    pub shown_rank: Option<Rank>,
    #[serde(flatten)]
    pub record: Tally,
    /// How far the points moved over the period, with what is pending.
    pub change: i64,
    /// The part of `change` that came from adjustments.
    pub adjusted: i64,
}

impl Standing {
    /// By games alone: an adjustment is no achievement.
    pub fn gain(&self) -> i64 {
        self.change - self.adjusted
    }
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
    /// `None` until the period has ended.
    ended_at: Option<Timestamp>,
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

/// By points: the members of the period's end, and any who played in it. A teacher is not among them.
pub async fn list(
    tx: &mut Tx,
    cache: &StandingsCache,
    query: PeriodQuery,
    group: &GroupQuery,
) -> Result<Arc<[Standing]>> {
    tx.require(Permission::ReadPublic)?;
    let period = query.read(&tx.club.calendar)?;
    let selection = Selection::of(tx, group)?;
    let standings = of_everyone(tx, cache, period).await?;
    if selection.0.is_none() {
        return Ok(standings);
    }
    let of_the_group = standings.iter().filter(|standing| selection.has(tx.club.member(standing.member.id)));
    Ok(with_places(of_the_group.cloned().collect()).into())
}

async fn of_everyone(tx: &mut Tx, cache: &StandingsCache, period: Period) -> Result<Arc<[Standing]>> {
    let basis = basis(tx, period);
    let earlier = cache.get(period);
    if let Some(ranking) = earlier.as_ref().filter(|ranking| ranking.basis == basis) {
        return Ok(ranking.standings.clone());
    }
    let figures = figures::of_everyone(tx, period, earlier.as_ref().map(|ranking| &ranking.figures)).await?;
    let roll = Roll::at_the_end_of(tx, period).await?;
    let shown = figures
        .values()
        .filter(|figures| !figures.of.member.teacher)
        .filter(|figures| roll.has(figures) || (period != Period::default() && figures.record.games > 0));
    let standings: Arc<[Standing]> =
        with_places(shown.map(|figures| standing(&tx.club, figures, basis)).collect()).into();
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
        ended_at: (end < context.now).then(|| end - TICK),
    }
}

fn standing(club: &Snapshot, figures: &Figures, Basis { day, bands, ended_at, .. }: Basis) -> Standing {
    let (member, points) = (&figures.of.member, figures.at_end.points(day));
    let own_rank = ended_at.map_or(member.rank(), |end| member.rank_at(end));
    Standing {
        place: 0,
        member: member.into(),
        guest: member.guest,
        points,
        pending: figures.at_end.pending(day),
        points_rank: bands.rank(points),
        shown_rank: shown_rank(club, member, own_rank, bands.rank(points)),
        record: figures.record,
        change: figures.at_end.total - figures.total_at_start,
        adjusted: figures.adjusted,
    }
}

fn with_places(mut standings: Vec<Standing>) -> Vec<Standing> {
    standings.sort_unstable_by_key(|standing| (Reverse(standing.points), standing.member.id));
    for (place, equals) in shared_places(&mut standings, |standing| standing.points) {
        equals.iter_mut().for_each(|standing| standing.place = place);
    }
    standings
}

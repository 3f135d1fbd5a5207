//! Places, points, records and changes over a period.

mod figures;
mod former;
mod order;
mod prehistory;
mod workbook;

pub use self::order::{SortQuery, sorted};
pub use self::workbook::workbook;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use jiff::Timestamp;
use jiff::civil::Date;
use serde::Serialize;
use utoipa::ToSchema;

use self::figures::Figures;
use super::grouping::{GroupQuery, Selection, is_shown_by_rank};
use super::period;
use super::views::MemberName;
use crate::access::Permission;
use crate::club::period::PeriodQuery;
use crate::error::Result;
use crate::ledger::{Context, Snapshot, Tx};
use crate::model::MemberStatus;
use crate::model::{MemberId, Revision, Tally, shared_places};
use crate::points::calendar::TICK;
use crate::points::ranks::ClubRank;
use crate::points::ranks::Ranks;
use crate::store::period::Period;

/// Enough for the wall, this month, last month and all time.
const PERIODS_KEPT: usize = 4;

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Standing {
    /// By the points, or by what it is sorted by. Equals share a place. Where no game moves points, those of one rank do.
    pub place: usize,
    pub member: MemberName,
    /// With `points`: at the end of the period.
    pub guest: bool,
    pub points: i64,
    pub pending: i64,
    #[schema(value_type = String)]
    pub points_rank: ClubRank,
    /// In a club or a group that is shown by rank: the member's own at the period's end, or else that of the points.
    #[schema(value_type = Option<String>)]
    pub shown_rank: Option<ClubRank>,
    #[serde(flatten)]
    pub record: Tally,
    /// From 0 to 1, in which jigo is half a win. Null with no games.
    pub win_rate: Option<f64>,
    /// With what was pending. Where a card opens later, they are worked back from its earlier games.
    pub points_at_start: i64,
    /// How far the points moved over the period, with what is pending. Games from before a member's `points_as_of`
    /// count here. A move onto new ranks is left out.
    pub change: i64,
    /// The part of `change` that came from adjustments.
    pub adjusted: i64,
    /// The one in force.
    #[serde(skip)]
    pub rank: ClubRank,
    #[serde(skip)]
    pub is_in_a_club_of_ranks: bool,
    /// What the places go by.
    #[serde(skip)]
    height: i64,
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
#[derive(Clone, PartialEq)]
struct Basis {
    results: Revision,
    /// The day on which the points are read.
    day: Date,
    ranks: Ranks,
    closing_day: Date,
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

/// By points: the members of the period's last day, and any who played in it.
pub async fn list(
    tx: &mut Tx,
    cache: &StandingsCache,
    query: PeriodQuery,
    group: &GroupQuery,
) -> Result<Arc<[Standing]>> {
    tx.require(Permission::ReadPublic)?;
    let period = query.read(&tx.club.calendar)?;
    let selection = Selection::of(tx, group, period::closing_day(tx, period))?;
    let standings = of_everyone(tx, cache, period).await?;
    if selection.group.is_none() {
        return Ok(standings);
    }
    let of_the_group = standings.iter().filter(|standing| selection.has(tx.club.member(standing.member.id)));
    Ok(with_places(of_the_group.cloned().collect()).into())
}

/// The period's games that are in someone's record, of the whole club or with a player of the group.
pub async fn games_played(tx: &mut Tx, query: &PeriodQuery, group: &GroupQuery) -> Result<usize> {
    tx.require(Permission::ReadPublic)?;
    let (period, club, mut count) = (query.read(&tx.club.calendar)?, tx.club.clone(), 0);
    let selection = Selection::of(tx, group, period::closing_day(tx, period))?;
    let take =
        |players: [MemberId; 2], _| count += usize::from(players.iter().any(|&id| selection.has(club.member(id))));
    tx.db.each_result(period, take).await?;
    Ok(count)
}

async fn of_everyone(tx: &mut Tx, cache: &StandingsCache, period: Period) -> Result<Arc<[Standing]>> {
    let basis = basis(tx, period);
    let earlier = cache.get(period);
    if let Some(ranking) = earlier.as_ref().filter(|ranking| ranking.basis == basis) {
        return Ok(ranking.standings.clone());
    }
    let figures = figures::of_everyone(tx, period, earlier.as_ref().map(|ranking| &ranking.figures)).await?;
    let shown = figures.values().filter(|figures| is_listed(&tx.club, figures, period, basis.closing_day));
    let standings: Arc<[Standing]> =
        with_places(shown.map(|figures| standing(&tx.club, figures, &basis, period)).collect()).into();
    cache.put(Ranking { period, basis, figures, standings: standings.clone() });
    Ok(standings)
}

/// A guest is listed only where they played, and a teacher only for games from before they taught.
fn is_listed(club: &Snapshot, figures: &Figures, period: Period, closing_day: Date) -> bool {
    let member = &figures.of.member;
    let (has_played, is_all_time) = (figures.record.games > 0, period == Period::default());
    if member.statuses.had(&MemberStatus::Teacher, closing_day) {
        let first_day = period::days(&club.calendar, period).first;
        return has_played && first_day.is_some_and(|day| !member.statuses.had(&MemberStatus::Teacher, day));
    }
    if member.statuses.had(&MemberStatus::Guest, closing_day) && !has_played {
        return false;
    }
    // Where the day of joining is unknown, an earlier game shows that they were there.
    let had_joined = club.first_day_of(member) <= closing_day || (member.joined_on.is_none() && figures.has_begun);
    (has_played && !is_all_time) || (had_joined && member.was_active_within(closing_day, closing_day))
}

fn basis(context: &Context, period: Period) -> Basis {
    let club = &context.club;
    // Just past the end, so that a finished month shows as settled.
    let end = period.to.map_or(context.now, |to| context.now.min(period::last_instant(&club.calendar, to) + TICK));
    let ended_at = (end < context.now).then(|| end - TICK);
    Basis {
        results: club.results_revision,
        day: club.calendar.day_of(end),
        ranks: club.rules.at(ended_at.unwrap_or(end)).ranks(),
        closing_day: period::closing_day(context, period),
        ended_at,
    }
}

fn standing(club: &Snapshot, figures: &Figures, basis: &Basis, period: Period) -> Standing {
    let Basis { day, ref ranks, closing_day, ended_at, .. } = *basis;
    let (member, points) = (&figures.of.member, figures.at_end.points(day));
    let holder = club.entry_on(member, closing_day);
    let rank = ranks.in_force(ended_at.map_or(holder.rank(), |end| holder.rank_at(end)), points);
    let points_at_start = figures.total_at_start;
    let mut change = figures.at_end.total - points_at_start - figures.adjusted.by_rescaling;
    // A point is now a rank, and those that were won before the ranks changed were not.
    if ranks.stand_for_the_points() && figures.adjusted.by_rescaling != 0 {
        let start = period.from.map_or(Timestamp::MIN, |from| period::first_instant(&club.calendar, from));
        change = ranks
            .steps_above(rank, club.rules.at(start).ranks().in_force(holder.rank_at(start), points_at_start))
            .into();
    }
    Standing {
        place: 0,
        member: member.into(),
        guest: member.statuses.had(&MemberStatus::Guest, closing_day),
        points,
        pending: figures.at_end.pending(day),
        points_rank: ranks.of_points(points),
        shown_rank: (ranks.stand_for_the_points() || is_shown_by_rank(club, member, closing_day)).then_some(rank),
        rank,
        is_in_a_club_of_ranks: ranks.stand_for_the_points(),
        height: if ranks.stand_for_the_points() { ranks.place(rank).into() } else { points },
        record: figures.record,
        win_rate: (figures.record.games > 0).then(|| figures.record.win_rate()),
        points_at_start,
        change,
        adjusted: figures.adjusted.by_advice + figures.adjusted.otherwise,
    }
}

fn with_places(mut standings: Vec<Standing>) -> Vec<Standing> {
    standings.sort_unstable_by_key(|standing| (Reverse((standing.height, standing.points)), standing.member.id));
    for (place, equals) in shared_places(&mut standings, |standing| standing.height) {
        equals.iter_mut().for_each(|standing| standing.place = place);
    }
    standings
}

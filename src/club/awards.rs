//! Who did best over a period. Teaching games do not count.

use std::collections::HashMap;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::grouping::{GroupQuery, Selection};
use super::period::PeriodQuery;
use super::standings::{self, Standing, StandingsCache};
use super::views::{MemberName, member_name};
use super::{period, visits};
use crate::access::Permission;
use crate::error::{Error, Result};
use crate::ledger::{Context, Tx};
use crate::limits;
use crate::model::MemberStatus;
use crate::model::{Member, MemberId};
use crate::points::ranks::ClubRank;
use crate::store::period::Period;

/// On paper, so that the best rate does not go to someone who played once and won.
pub const USUAL_MIN_GAMES: i64 = 10;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum AwardKind {
    WinRate,
    MostWins,
    MostGames,
    MostImproved,
    LongestStreak,
    Attendance,
    Promoted,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Award {
    pub award: AwardKind,
    /// By id. Ties share, and `promoted` has everyone who was promoted. Empty if nobody has earned it.
    pub members: Vec<MemberName>,
    /// A rate from 0 to 1 in which jigo is half a win; or wins, games, points gained by games, wins in a row, days,
    /// or how many were promoted. Null if nobody has earned it.
    #[schema(value_type = Option<f64>)]
    pub value: Option<serde_json::Number>,
    /// For `promoted`, in the order of `members`. Otherwise empty.
    pub promotions: Vec<RankRise>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct RankRise {
    #[schema(value_type = String)]
    pub from: ClubRank,
    #[schema(value_type = String)]
    pub to: ClubRank,
}

#[derive(Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct AwardsQuery {
    /// How many games it takes to be considered for `win_rate`. By default, one.
    pub min_games: Option<i64>,
}

pub async fn list(
    tx: &mut Tx,
    cache: &StandingsCache,
    when: PeriodQuery,
    group: &GroupQuery,
    query: AwardsQuery,
) -> Result<Vec<Award>> {
    tx.require(Permission::ReadPrivate)?;
    let min_games = limits::within(0..=1_000_000)(query.min_games.unwrap_or(1))
        .map_err(|message| Error::invalid("min_games", message))?;
    let period = when.read(&tx.club.calendar)?;
    let standings = standings::list(tx, cache, when.clone(), group).await?;
    let attendance = visits::report(tx, when, group).await?.members;
    let streaks = longest_streaks(tx, period).await?;

    let closing_day = period::closing_day(tx, period);
    let judge = Judge { context: tx, selection: Selection::of(tx, group, closing_day)?, closing_day };
    let by_standing = |award, figure: fn(&Standing) -> i64| {
        judge.highest(award, standings.iter().map(|standing| (standing.member.id, figure(standing))))
    };
    let qualified = standings.iter().filter(|standing| standing.record.games >= min_games.max(1));
    Ok(vec![
        judge.highest(AwardKind::WinRate, qualified.map(|standing| (standing.member.id, standing.record.win_rate()))),
        by_standing(AwardKind::MostWins, |standing| standing.record.wins),
        by_standing(AwardKind::MostGames, |standing| standing.record.games),
        by_standing(AwardKind::MostImproved, Standing::gain),
        judge.highest(AwardKind::LongestStreak, streaks.into_iter().filter(|&(_, wins)| wins > 1)),
        judge.highest(AwardKind::Attendance, attendance.iter().map(|own| (own.member.id, own.days.len() as i64))),
        judge.promoted(period),
    ])
}

struct Judge<'a> {
    context: &'a Context,
    selection: Selection,
    closing_day: Date,
}

impl Judge<'_> {
    /// Not whoever was a guest or erased as the period closed.
    fn may_be_named(&self, member: &Member) -> bool {
        let was_a_guest = member.statuses.had(&MemberStatus::Guest, self.closing_day);
        member.is_listed() && !was_a_guest && !member.was_erased_by(self.closing_day) && self.selection.has(member)
    }

    /// A teacher does not compete.
    fn may_win(&self, member: &Member) -> bool {
        self.may_be_named(member) && !member.statuses.had(&MemberStatus::Teacher, self.closing_day)
    }

    /// To all who have the highest figure, if that is above zero.
    fn highest<T>(&self, award: AwardKind, figures: impl IntoIterator<Item = (MemberId, T)>) -> Award
    where
        T: Copy + Default + PartialOrd + Into<serde_json::Value>,
    {
        let (mut best, mut winners) = (T::default(), Vec::new());
        for (member, figure) in figures.into_iter().filter(|(id, _)| self.may_win(self.context.club.member(*id))) {
            if figure > best {
                best = figure;
                winners = vec![member];
            } else if figure == best && !winners.is_empty() {
                winners.push(member);
            }
        }
        winners.sort();
        Award {
            award,
            value: best.into().as_number().cloned().filter(|_| !winners.is_empty()),
            members: winners.into_iter().map(|id| member_name(self.context, id)).collect(),
            promotions: Vec::new(),
        }
    }

    fn promoted(&self, period: Period) -> Award {
        let candidates = self.context.club.everyone().filter(|member| self.may_be_named(member));
        let risen =
            candidates.filter_map(|member| Some((MemberName::from(member), rise(self.context, member, period)?)));
        let (members, promotions): (Vec<_>, Vec<_>) = risen.unzip();
        Award {
            award: AwardKind::Promoted,
            value: (!members.is_empty()).then(|| members.len().into()),
            members,
            promotions,
        }
    }
}

fn rise(context: &Context, member: &Member, period: Period) -> Option<RankRise> {
    let calendar = &context.club.calendar;
    let start = period.from.map(|from| period::first_instant(calendar, from));
    let end = period.to.map_or(context.now, |to| period::last_instant(calendar, to));
    let holder = context.club.entry_on(member, period::closing_day(context, period));
    holder.rise_within(start, end, &context.club.rules.at(end).ranks()).map(|(from, to)| RankRise { from, to })
}

/// A loss or a jigo ends a run. A game that was not played out leaves it as it is.
async fn longest_streaks(tx: &mut Tx, period: Period) -> Result<HashMap<MemberId, i64>> {
    let (mut running, mut longest) = (HashMap::<MemberId, i64>::new(), HashMap::<MemberId, i64>::new());
    let count = |players: [MemberId; 2], winner| {
        for player in players {
            let (run, record) = (running.entry(player).or_default(), longest.entry(player).or_default());
            *run = if winner == Some(player) { *run + 1 } else { 0 };
            *record = (*record).max(*run);
        }
    };
    tx.db.each_result(period, count).await?;
    Ok(longest)
}

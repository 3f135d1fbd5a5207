//! The rank that a member held at each time: their own, or else that of their settled points.

use jiff::Timestamp;
use jiff::civil::Date;

use crate::error::Result;
use crate::handicap::Rank;
use crate::ledger::{Context, Tx};
use crate::model::{MemberId, MemberWithCard};
use crate::points::calendar::TICK;

pub struct RankTimeline {
    first: Rank,
    /// Each rank with the first instant at which it held, oldest first.
    changes: Vec<(Timestamp, Rank)>,
}

impl RankTimeline {
    /// The rank with which a game at this instant was played.
    pub fn at(&self, at: Timestamp) -> Rank {
        let past = self.changes.partition_point(|(since, _)| *since <= at);
        self.changes[..past].last().map_or(self.first, |(_, rank)| *rank)
    }

    pub fn before(&self, at: Timestamp) -> Rank {
        self.at(at - TICK)
    }

    pub fn last_change(&self) -> Option<Timestamp> {
        self.changes().filter(|&at| self.at(at) != self.before(at)).last()
    }

    pub fn changes(&self) -> impl Iterator<Item = Timestamp> {
        self.changes.iter().map(|(since, _)| *since)
    }
}

/// The rank held now.
pub fn rank_now(context: &Context, id: MemberId) -> Rank {
    let MemberWithCard { member, card } = &**context.club.with_card(id);
    member.rank().unwrap_or_else(|| context.rules().bands().rank(card.balance.points(context.today())))
}

pub async fn of(tx: &mut Tx, id: MemberId) -> Result<RankTimeline> {
    let club = tx.club.clone();
    let (member, calendar, rules) = (club.member(id), &club.calendar, &club.rules);
    let always_declared =
        member.rank_at(Timestamp::MIN).is_some() && member.ranks.iter().all(|change| change.rank.is_some());
    let lines = if always_declared { Vec::new() } else { tx.db.lines_of(id, None, i64::MAX).await? };
    let rank_at = |at: Timestamp| {
        member.rank_at(at).unwrap_or_else(|| {
            let earlier = &lines[..lines.partition_point(|line| line.at < at)];
            let balance = earlier.last().map_or(member.opening().balance(), |line| line.balance());
            // The beginning of time is on no day of the calendar.
            let day = if at == Timestamp::MIN { Date::MIN } else { calendar.day_of(at) };
            rules.at(at).bands().rank(balance.points(day))
        })
    };

    // A rank can change when it is declared, after an entry, when a period settles, or with the rules.
    let mut moments: Vec<Timestamp> = member.ranks.iter().filter_map(|change| change.starts_at()).collect();
    moments.extend(lines.iter().map(|line| line.at + TICK));
    let carried = member.opening().carried.pending;
    let settlements =
        lines.iter().flat_map(|line| &line.unsettled).chain(&carried).map(|period| calendar.start_of(period.due));
    let new_rules = rules.versions().iter().filter_map(|version| version.effective_at);
    moments.extend(settlements.chain(new_rules).filter(|&at| at <= tx.now));
    moments.sort_unstable();
    moments.dedup();

    let mut changes: Vec<_> = moments.into_iter().map(|at| (at, rank_at(at))).collect();
    changes.dedup_by_key(|(_, rank)| *rank);
    Ok(RankTimeline { first: rank_at(Timestamp::MIN), changes })
}

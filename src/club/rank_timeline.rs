//! The rank that a member held at each time: their own, or else that of their settled points.

use jiff::Timestamp;
use jiff::civil::Date;

use crate::error::Result;
use crate::ledger::Tx;
use crate::model::MemberId;
use crate::points::calendar::TICK;
use crate::points::ranks::ClubRank;
use crate::points::rules::Rules;

pub struct RankTimeline {
    first: ClubRank,
    /// Each rank with the first instant at which it held, oldest first.
    changes: Vec<(Timestamp, ClubRank)>,
}

impl RankTimeline {
    /// The rank with which a game at this instant was played.
    pub fn at(&self, at: Timestamp) -> ClubRank {
        let past = self.changes.partition_point(|(since, _)| *since <= at);
        self.changes[..past].last().map_or(self.first, |(_, rank)| *rank)
    }

    pub fn before(&self, at: Timestamp) -> ClubRank {
        self.at(at - TICK)
    }

    pub fn last_change(&self) -> Option<Timestamp> {
        self.changes().filter(|&at| self.at(at) != self.before(at)).last()
    }

    pub fn changes(&self) -> impl Iterator<Item = Timestamp> {
        self.changes.iter().map(|(since, _)| *since)
    }
}

pub async fn of(tx: &mut Tx, id: MemberId) -> Result<RankTimeline> {
    let club = tx.club.clone();
    let (member, calendar, rules) = (club.member(id), &club.calendar, &club.rules);
    let holds_under = |rules: &Rules| member.ranks.iter().all(|step| rules.ranks().own_that_holds(step.rank).is_some());
    let always_declared = member.rank_at(Timestamp::MIN).is_some()
        && holds_under(rules.at(Timestamp::MIN))
        && rules.versions().iter().all(|version| holds_under(&version.rules));
    let lines = if always_declared { Vec::new() } else { tx.db.lines_of(id, None, i64::MAX).await? };
    let rank_at = |at: Timestamp| {
        let ranks = rules.at(at).ranks();
        ranks.own_that_holds(member.rank_at(at)).unwrap_or_else(|| {
            let earlier = &lines[..lines.partition_point(|line| line.at < at)];
            let balance = earlier.last().map_or(member.opening().balance(), |line| line.balance());
            // The beginning of time is on no day of the calendar.
            let day = if at == Timestamp::MIN { Date::MIN } else { calendar.day_of(at) };
            ranks.of_points(balance.points(day))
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

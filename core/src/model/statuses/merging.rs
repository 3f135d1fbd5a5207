//! Writing a status's whole past anew, as a merge does, and putting it back.

use std::collections::BTreeSet;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{BEGINNING, MemberStatus, PRESENT, StatusChange, Statuses};
use crate::points::calendar::days_after;

/// What one status was before it was written anew, and just after.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rewriting {
    before: History,
    after: History,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct History {
    holds_now: bool,
    /// Each by its id and its day.
    changes: Vec<(i64, Date)>,
}

impl History {
    fn held_on(&self, day: Date) -> bool {
        self.holds_now == self.days().filter(|&since| since > day).count().is_multiple_of(2)
    }

    fn days(&self) -> impl Iterator<Item = Date> {
        self.changes.iter().map(|&(_, since)| since)
    }
}

impl Statuses {
    /// `holds_on` may change its answer only on the days in `turns`. Gives `None` if all is as it was.
    pub fn rewrite(
        &mut self,
        status: &MemberStatus,
        turns: &BTreeSet<Date>,
        holds_on: impl Fn(Date) -> bool,
    ) -> Option<Rewriting> {
        let before = self.history(status);
        self.write_history(status, turns, holds_on, &before);
        let after = self.history(status);
        (after != before).then_some(Rewriting { before, after })
    }

    /// Undoes [`Self::rewrite`], but for the days that have been changed since.
    pub fn put_back(&mut self, status: &MemberStatus, Rewriting { before, after }: &Rewriting) {
        let now = self.history(status);
        let turns = [before, after, &now].into_iter().flat_map(History::days).collect();
        let holds_on =
            |day| if now.held_on(day) == after.held_on(day) { before.held_on(day) } else { now.held_on(day) };
        self.write_history(status, &turns, holds_on, before);
    }

    fn history(&self, status: &MemberStatus) -> History {
        let changes = self.changes_of(status).map(|change| (change.id, change.since)).collect();
        History { holds_now: self.has(status), changes }
    }

    /// A change keeps the id that it has, or that it had in `earlier`.
    fn write_history(
        &mut self,
        status: &MemberStatus,
        turns: &BTreeSet<Date>,
        holds_on: impl Fn(Date) -> bool,
        earlier: &History,
    ) {
        let is_a_change = |&day: &Date| day != BEGINNING && holds_on(day) != holds_on(days_after(day, -1));
        let mut days: BTreeSet<Date> = turns.iter().copied().filter(is_a_change).collect();
        self.changes.retain(|change| change.status != *status || days.remove(&change.since));
        for &(id, since) in &earlier.changes {
            if self.changes.iter().all(|change| change.id != id) && days.remove(&since) {
                let place = self.changes.partition_point(|change| (change.since, change.id) < (since, id));
                self.changes.insert(place, StatusChange { id, status: status.clone(), since });
            }
        }
        for since in days {
            self.note_change(status.clone(), since);
        }
        self.put(status, holds_on(PRESENT));
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{DAYS, day};
    use super::*;

    #[test]
    fn a_rewritten_status_is_as_asked_and_is_put_back_but_for_later_changes() {
        let (mut dice, status) = (fastrand::Rng::with_seed(19), MemberStatus::Active);
        let days = || (0..DAYS).map(day);
        for _ in 0..2000 {
            let [own, wanted] = [(); 2].map(|()| {
                let mut statuses = Statuses::default();
                statuses.set(status.clone(), dice.bool(), BEGINNING);
                for since in days().filter(|_| dice.u8(..4) == 0) {
                    statuses.set(status.clone(), !statuses.has(&status), since);
                }
                statuses
            });
            let mut statuses = own.clone();
            let rewriting = statuses.rewrite(&status, &days().collect(), |day| wanted.had(&status, day));
            assert!(days().all(|day| statuses.had(&status, day) == wanted.had(&status, day)));
            let Some(rewriting) = rewriting else { continue };

            let mut changed = statuses.clone();
            statuses.put_back(&status, &rewriting);
            assert_eq!(statuses, own);
            changed.set(status.clone(), !wanted.has(&status), day(DAYS));
            changed.put_back(&status, &rewriting);
            assert!(days().all(|day| changed.had(&status, day) == own.had(&status, day)));
            assert_eq!(changed.has(&status), !wanted.has(&status));
        }
    }
}

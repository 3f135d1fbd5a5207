//! What a merge does to the statuses of the member who stays. Each step can be undone.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{BEGINNING, MemberStatus, Statuses};
use crate::points::calendar::days_after;

/// A change that a merge has added, or has brought forward.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FilledGap {
    id: i64,
    since: Date,
    was_since: Option<Date>,
}

impl Statuses {
    /// Takes over the whole past of a status that only a duplicate has ever had. Says whether there was any to take.
    pub fn adopt(&mut self, status: &MemberStatus, duplicate: &Self) -> bool {
        if self.ever_held().contains(status) || !duplicate.ever_held().contains(status) {
            return false;
        }
        self.put(status, duplicate.has(status));
        for change in duplicate.changes_of(status) {
            self.note_change(status.clone(), change.since);
        }
        true
    }

    /// Undoes [`Self::adopt`].
    pub fn give_back(&mut self, status: &MemberStatus, duplicate: &Self) {
        let days = |statuses: &Self| Vec::from_iter(statuses.changes_of(status).map(|change| change.since));
        if self.has(status) == duplicate.has(status) && days(self) == days(duplicate) {
            self.set(status.clone(), false, BEGINNING);
        } else if self.has(status) {
            self.take_back_the_last(status);
        }
    }

    /// Where this member had given a status up, it holds for the spells that a duplicate began meanwhile, and for the
    /// one that the duplicate alone is still in. None of them begins before `earliest`.
    pub fn fill_gaps(&mut self, status: &MemberStatus, duplicate: &Self, earliest: Date) -> Vec<FilledGap> {
        let mut filled = Vec::new();
        let is_given_up = |(start, end): &(Date, Option<Date>)| *start != BEGINNING || end.is_none();
        for (given_up, resumed) in self.spells(status, false).into_iter().filter(is_given_up) {
            for (start, end) in duplicate.spells(status, true) {
                let counts = start.max(earliest) >= given_up || end.or(resumed).is_none();
                // A day on, so that the member's own change stays and undoing this brings it back.
                let since = start.max(earliest).max(days_after(given_up, 1));
                if !counts || end.into_iter().chain(resumed).any(|day| day <= since) {
                    continue;
                }
                let end = end.filter(|&end| resumed.is_none_or(|resumed| end < resumed));
                let was_since = resumed.filter(|_| end.is_none());
                let resumption = self.changes_of(status).find(|change| Some(change.since) == was_since);
                let id = match resumption.map(|change| change.id) {
                    Some(id) => self.move_change(id, since),
                    None => self.note_change(status.clone(), since),
                };
                match end {
                    Some(end) => _ = self.note_change(status.clone(), end),
                    None if resumed.is_none() => self.put(status, true),
                    None => {}
                }
                filled.push(FilledGap { id, since, was_since });
            }
        }
        filled
    }

    /// Undoes [`Self::fill_gaps`], but for what has been changed since.
    pub fn open_gaps_again(&mut self, filled: &[FilledGap]) {
        for &FilledGap { id, since, was_since } in filled.iter().rev() {
            let Some(change) = self.changes.iter().find(|change| (change.id, change.since) == (id, since)) else {
                continue;
            };
            let next = self.changes_of(&change.status).map(|later| later.since).find(|&day| day > since);
            match was_since.filter(|&day| next.is_none_or(|next| day < next)) {
                Some(day) => _ = self.move_change(id, day),
                None => _ = self.take_back(id),
            }
        }
    }

    /// The first day of each spell with or without a status, and the day after its last if it has ended.
    fn spells(&self, status: &MemberStatus, holds: bool) -> Vec<(Date, Option<Date>)> {
        let from_the_beginning = (self.had(status, BEGINNING) == holds).then_some(BEGINNING);
        let turns =
            Vec::from_iter(from_the_beginning.into_iter().chain(self.changes_of(status).map(|change| change.since)));
        turns.chunks(2).map(|spell| (spell[0], spell.get(1).copied())).collect()
    }

    /// The same, but whatever has always held, besides being active, holds only from this day.
    pub fn beginning_on(&self, day: Date) -> Self {
        let mut dated = self.clone();
        for status in self.ever_held().into_iter().filter(|status| *status != MemberStatus::Active) {
            if self.had(&status, day) && self.changes_of(&status).all(|change| change.since > day) {
                dated.note_change(status, day);
            }
        }
        dated
    }

    /// Before this day the status becomes as `older` had it, unless it has a past of its own. Gives the changes that
    /// this adds, each by its id and its day.
    pub fn take_past(&mut self, status: &MemberStatus, older: &Self, day: Date) -> Vec<(i64, Date)> {
        if self.changes_of(status).any(|change| change.since <= day) {
            return Vec::new();
        }
        let mut days = Vec::from_iter(older.changes_of(status).map(|change| change.since).filter(|&since| since < day));
        if older.had(status, days_after(day, -1)) != self.had(status, day) {
            days.push(day);
        }
        days.into_iter().map(|since| (self.note_change(status.clone(), since), since)).collect()
    }

    /// Undoes [`Self::take_past`].
    pub fn give_past_back(&mut self, added: &[(i64, Date)]) {
        self.changes.retain(|change| !added.contains(&(change.id, change.since)));
    }

    /// Gives its id.
    fn move_change(&mut self, id: i64, since: Date) -> i64 {
        self.changes.iter_mut().filter(|change| change.id == id).for_each(|change| change.since = since);
        self.changes.sort_by_key(|change| change.since);
        id
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{DAYS, day};
    use super::*;

    #[test]
    fn filling_gaps_adds_only_the_duplicates_days_and_can_be_undone() {
        let (mut dice, status) = (fastrand::Rng::with_seed(19), MemberStatus::Active);
        for _ in 0..2000 {
            let [own, duplicate] = [(); 2].map(|()| {
                let mut statuses = Statuses::default();
                statuses.set(status.clone(), dice.bool(), BEGINNING);
                for index in (1..DAYS).filter(|_| dice.u8(..4) == 0) {
                    statuses.set(status.clone(), !statuses.has(&status), day(index));
                }
                statuses
            });
            let mut merged = own.clone();
            let filled = merged.fill_gaps(&status, &duplicate, day(0));
            for day in (0..=DAYS).map(day) {
                let [had, duplicate_had, has] = [&own, &duplicate, &merged].map(|statuses| statuses.had(&status, day));
                assert!(has == had || has && duplicate_had, "{own:?}\n{duplicate:?}\n{merged:?}");
            }
            assert_eq!(merged.has(&status), own.has(&status) || duplicate.has(&status));
            merged.open_gaps_again(&filled);
            assert_eq!(merged, own, "{duplicate:?}");
        }
    }
}

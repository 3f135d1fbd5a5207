//! What a member is to the club on each day: on the roster, a guest, a teacher, in a group.

mod merging;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

pub use self::merging::Rewriting;
use crate::points::calendar::days_after;

/// A status that is set from this day has always held.
pub const BEGINNING: Date = Date::MIN;
/// On this day each status is as it is now, even if a wrong clock has dated a change ahead.
pub const PRESENT: Date = Date::MAX;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MemberStatus {
    Active,
    Guest,
    Teacher,
    /// As the club's list of groups spells it.
    Group(String),
}

/// From this day, a status was the opposite of what it had been.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StatusChange {
    pub id: i64,
    pub status: MemberStatus,
    pub since: Date,
}

/// Its fields are private, so that no status can change without a day. It is stored as JSON.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Statuses {
    active: bool,
    guest: bool,
    teacher: bool,
    group_names: Vec<String>,
    /// Oldest first. A status has at most one on a day.
    changes: Vec<StatusChange>,
}

impl Default for Statuses {
    fn default() -> Self {
        Self { active: true, guest: false, teacher: false, group_names: Vec::new(), changes: Vec::new() }
    }
}

impl Statuses {
    pub fn has(&self, status: &MemberStatus) -> bool {
        match status {
            MemberStatus::Active => self.active,
            MemberStatus::Guest => self.guest,
            MemberStatus::Teacher => self.teacher,
            MemberStatus::Group(name) => self.group_names.contains(name),
        }
    }

    pub fn had(&self, status: &MemberStatus, day: Date) -> bool {
        let changes_since = self.changes_of(status).filter(|change| change.since > day).count();
        self.has(status) == changes_since.is_multiple_of(2)
    }

    /// On any day from the first to the last.
    pub fn had_within(&self, status: &MemberStatus, first: Date, last: Date) -> bool {
        self.had(status, first) || self.changes_of(status).any(|change| first < change.since && change.since <= last)
    }

    pub fn groups(&self) -> &[String] {
        &self.group_names
    }

    pub fn changes(&self) -> &[StatusChange] {
        &self.changes
    }

    fn changes_of(&self, status: &MemberStatus) -> impl DoubleEndedIterator<Item = &StatusChange> {
        self.changes.iter().filter(move |change| change.status == *status)
    }

    /// Each that the member has, or has ever had.
    pub fn ever_held(&self) -> Vec<MemberStatus> {
        let mut held = vec![MemberStatus::Active, MemberStatus::Guest, MemberStatus::Teacher];
        held.retain(|status| self.has(status));
        held.extend(self.group_names.iter().cloned().map(MemberStatus::Group));
        for change in &self.changes {
            if !held.contains(&change.status) {
                held.push(change.status.clone());
            }
        }
        held
    }

    /// Those that just one of the two has now.
    pub fn differences_from(&self, other: &Self) -> Vec<MemberStatus> {
        let only_in = |one: &Self, other: &Self| {
            Vec::from_iter(one.ever_held().into_iter().filter(|status| one.has(status) && !other.has(status)))
        };
        [only_in(self, other), only_in(other, self)].concat()
    }

    /// `None` for an active member, and for one who left on an unknown day.
    pub fn left_on(&self) -> Option<Date> {
        self.changes_of(&MemberStatus::Active).next_back().filter(|_| !self.active).map(|change| change.since)
    }

    /// It holds from that day on, in place of any later changes.
    pub fn set(&mut self, status: MemberStatus, holds: bool, since: Date) {
        if self.has(&status) == holds && self.changes_of(&status).all(|change| change.since <= since) {
            return;
        }
        let is_a_change = since != BEGINNING && self.had(&status, days_after(since, -1)) != holds;
        self.changes.retain(|change| change.status != status || change.since < since);
        self.put(&status, holds);
        if is_a_change {
            self.note_change(status, since);
        }
    }

    /// The member joins or leaves just the groups in which this list differs.
    pub fn set_groups(&mut self, names: Vec<String>, since: Date) {
        let wanted = Self { group_names: names, ..self.clone() };
        for status in self.differences_from(&wanted) {
            self.set(status.clone(), wanted.has(&status), since);
        }
        self.group_names = wanted.group_names;
    }

    /// For someone who has left already, this mends the day.
    pub fn leave_on(&mut self, day: Date) {
        if self.left_on() != Some(day) {
            if !self.active {
                self.take_back_the_last(&MemberStatus::Active);
            }
            self.set(MemberStatus::Active, false, day);
        }
    }

    /// As if it had never been. The status's next change only undid it, and so goes too.
    pub fn take_back(&mut self, id: i64) -> Option<StatusChange> {
        let place = self.changes.iter().position(|change| change.id == id)?;
        let change = self.changes.remove(place);
        match self.changes[place..].iter().position(|later| later.status == change.status) {
            Some(offset) => _ = self.changes.remove(place + offset),
            None => self.put(&change.status, !self.has(&change.status)),
        }
        Some(change)
    }

    /// A status that never changed has then always been the opposite.
    pub fn take_back_the_last(&mut self, status: &MemberStatus) {
        let last = self.changes_of(status).next_back().map(|change| change.id);
        self.changes.retain(|change| Some(change.id) != last);
        self.put(status, !self.has(status));
    }

    /// In the past too.
    pub fn rename_groups(&mut self, mut rename: impl FnMut(&mut String)) {
        self.group_names.iter_mut().for_each(&mut rename);
        for change in &mut self.changes {
            if let MemberStatus::Group(name) = &mut change.status {
                rename(name);
            }
        }
    }

    fn put(&mut self, status: &MemberStatus, holds: bool) {
        match status {
            MemberStatus::Active => self.active = holds,
            MemberStatus::Guest => self.guest = holds,
            MemberStatus::Teacher => self.teacher = holds,
            MemberStatus::Group(name) if !holds => self.group_names.retain(|own| own != name),
            MemberStatus::Group(name) if !self.group_names.contains(name) => self.group_names.push(name.clone()),
            MemberStatus::Group(_) => {}
        }
    }

    /// Gives its id.
    fn note_change(&mut self, status: MemberStatus, since: Date) -> i64 {
        let id = self.changes.iter().map(|change| change.id).max().unwrap_or(0) + 1;
        let place = self.changes.partition_point(|change| change.since <= since);
        self.changes.insert(place, StatusChange { id, status, since });
        id
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    pub const DAYS: usize = 12;

    pub fn day(index: usize) -> Date {
        days_after(date(2026, 4, 1), index as i64)
    }

    #[test]
    fn it_agrees_with_a_flag_for_each_day() {
        let mut dice = fastrand::Rng::with_seed(361);
        let kinds = [MemberStatus::Teacher, MemberStatus::Group("A".to_owned())];
        let (mut statuses, mut flags) = (Statuses::default(), [[false; DAYS]; 2]);
        for _ in 0..2000 {
            let (kind, first, holds) = (dice.usize(..2), dice.usize(..DAYS), dice.bool());
            match dice.choice(statuses.changes().to_vec()).filter(|_| dice.u8(..4) == 0) {
                Some(change) => {
                    let own = &mut flags[usize::from(change.status == kinds[1])];
                    let first = (0..DAYS).find(|&index| day(index) == change.since).unwrap();
                    let before = own[first - 1];
                    own[first..].iter_mut().take_while(|flag| **flag != before).for_each(|flag| *flag = before);
                    statuses.take_back(change.id);
                }
                None => {
                    flags[kind][first..].fill(holds);
                    statuses.set(kinds[kind].clone(), holds, if first == 0 { BEGINNING } else { day(first) });
                }
            }
            assert_eq!(kinds.each_ref().map(|kind| std::array::from_fn(|index| statuses.had(kind, day(index)))), flags);
        }
    }
}

//! Joining two entries' days as a member, a guest, a teacher and in groups, and parting them again.
//!
//! On each day the person was whatever either entry was, and a guest only if neither was a member.

use std::collections::BTreeSet;

use jiff::civil::Date;

use crate::ledger::Snapshot;
use crate::model::{BEGINNING, Member, MemberStatus, Statuses};
use crate::store::members::{Kept, StatusKey};

/// One of the two, and the days of which it says anything.
struct Entry {
    statuses: Statuses,
    from: Date,
    /// From this day it no longer says who is on the roster.
    overruled_from: Option<Date>,
}

/// Someone who has left is active again only if `may_return`.
pub fn join(club: &Snapshot, may_return: bool, leaving: &Member, staying: &mut Member, kept: &mut Kept) {
    let known_on = |member: &Member| club.first_known_on(member).min(club.first_day_of(member));
    // Whichever was entered later says nothing of the days before that.
    let entry = |member: &Member, other: &Member| Entry {
        statuses: member.statuses.clone(),
        from: if known_on(member) > known_on(other) { known_on(member) } else { BEGINNING },
        overruled_from: None,
    };
    let (own, mut duplicate) = (entry(staying, leaving), entry(leaving, staying));
    if !may_return && leaving.is_active() && !staying.is_active() {
        duplicate.overruled_from = Some(own.statuses.left_on().unwrap_or(BEGINNING).max(own.from));
    }
    let entries = [own, duplicate];
    let turns: BTreeSet<Date> = entries.iter().flat_map(Entry::turns).collect();
    for (key, status) in every_status(club) {
        let rewriting = staying.statuses.rewrite(&status, &turns, |day| held_on(&entries, &status, day));
        kept.statuses.extend(rewriting.map(|rewriting| (key, rewriting)));
    }
}

pub fn part(club: &Snapshot, kept: &Kept, stayed: &mut Member) {
    for (key, status) in every_status(club).into_iter().rev() {
        if let Some((_, rewriting)) = kept.statuses.iter().find(|(own, _)| *own == key) {
            stayed.statuses.put_back(&status, rewriting);
        }
        if was_taken_with_no_day(kept, key) && stayed.statuses.has(&status) {
            stayed.statuses.take_back_the_last(&status);
        }
    }
}

/// As release 0.2.0 stored it.
fn was_taken_with_no_day(kept: &Kept, key: StatusKey) -> bool {
    match key {
        StatusKey::Active => kept.active,
        StatusKey::Guest => false,
        StatusKey::Teacher => kept.teacher,
        StatusKey::Group(id) => kept.groups.contains(&id),
    }
}

fn every_status(club: &Snapshot) -> Vec<(StatusKey, MemberStatus)> {
    let mut all = vec![
        (StatusKey::Active, MemberStatus::Active),
        (StatusKey::Guest, MemberStatus::Guest),
        (StatusKey::Teacher, MemberStatus::Teacher),
    ];
    let groups = club.settings.member_groups.iter();
    all.extend(groups.map(|group| (StatusKey::Group(group.id), MemberStatus::Group(group.name.clone()))));
    all
}

fn held_on(entries: &[Entry], status: &MemberStatus, day: Date) -> bool {
    let known = entries.iter().filter(|entry| entry.from <= day);
    let heeded = known.clone().filter(|entry| entry.overruled_from.is_none_or(|from| day < from));
    let active = heeded.clone().filter(|entry| entry.statuses.had(&MemberStatus::Active, day));
    let has_it = |entry: &Entry| entry.statuses.had(status, day);
    match status {
        MemberStatus::Active => active.count() > 0,
        MemberStatus::Guest if active.clone().count() > 0 => active.into_iter().all(has_it),
        MemberStatus::Guest => heeded.into_iter().all(has_it),
        MemberStatus::Teacher | MemberStatus::Group(_) => known.into_iter().any(has_it),
    }
}

impl Entry {
    fn turns(&self) -> impl Iterator<Item = Date> {
        self.statuses.changes().iter().map(|change| change.since).chain([self.from]).chain(self.overruled_from)
    }
}

//! The person's entries that the club has dropped: deleted, undone with an import, or lost in a restore.
//! No page shows them and nothing links them to the person, so they are known by name.

use std::path::Path;

use tokio::task::block_in_place;

use crate::club::backup::{self, BEFORE_RESTORE};
use crate::error::Result;
use crate::ledger::{Snapshot, WriteTx};
use crate::model::Member;
use crate::names;
use crate::store;
use crate::store::backup::{StoredMember, unerased_members_in};
use crate::store::members::Erasure;

/// Those that are still in the database, off the list.
pub fn removed_entries(club: &Snapshot, selves: &[Member]) -> Vec<Member> {
    let removed = club.everyone().filter(|entry| entry.removed && !entry.erased);
    let others = removed.filter(|entry| selves.iter().all(|own| own.id != entry.id));
    others.filter(|entry| is_the_person(club, selves, &entry.name, entry.opening_points)).cloned().collect()
}

/// The members of a state of the club that a restore has replaced.
pub type ReplacedState = Vec<StoredMember>;

pub fn replaced_states(backups: &Path) -> Result<Vec<ReplacedState>> {
    let mut states = Vec::new();
    for saved in backup::saved_in(backups).iter().filter(|saved| saved.name.starts_with(BEFORE_RESTORE)) {
        match block_in_place(|| unerased_members_in(&saved.path)) {
            Err(store::Error::DamagedBackup(_)) => {}
            members => states.push(members?),
        }
    }
    Ok(states)
}

/// The club no longer has them, so only their erasure is stored, which then reaches each backup that has.
pub async fn note_the_replaced(tx: &mut WriteTx, selves: &[Member], states: &[ReplacedState]) -> Result<()> {
    let theirs = states.iter().flat_map(|state| entries_in(state, &tx.club, selves));
    let erased_on = tx.today();
    let erasures = theirs.map(|entry| Erasure { member: entry.id, created_at: entry.created_at, erased_on }).collect();
    super::restoring::add(tx, erasures).await?;
    Ok(())
}

/// Two who were on the list together are two people.
fn entries_in<'a>(state: &'a ReplacedState, club: &Snapshot, selves: &[Member]) -> Vec<&'a StoredMember> {
    let is = |entry: &StoredMember, member: &Member| (entry.id, entry.created_at) == (member.id, member.created_at);
    if state.iter().any(|entry| selves.iter().any(|own| is(entry, own))) {
        return Vec::new();
    }
    let dropped = state.iter().filter(|entry| club.get(entry.id).is_none_or(|here| !is(entry, &here.member)));
    let mut entries: Vec<_> =
        dropped.filter(|entry| is_the_person(club, selves, &entry.name, entry.opening_points)).collect();
    if entries.iter().filter(|entry| !entry.removed && entry.merged_into.is_none()).count() > 1 {
        entries.retain(|entry| selves.iter().any(|own| own.opening_points == entry.opening_points));
    }
    entries
}

/// Between namesakes, the opening points tell whose an entry was.
fn is_the_person(club: &Snapshot, selves: &[Member], name: &str, opening_points: i64) -> bool {
    let key = names::loose_key(name);
    let has_the_name = |member: &Member| !member.erased && member.every_name().any(|own| names::loose_key(own) == key);
    let has_both = |member: &Member| member.opening_points == opening_points && has_the_name(member);
    selves.iter().any(has_the_name) && (selves.iter().any(has_both) || !club.listed_members().any(has_both))
}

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

/// Everyone in the states of the club that restores have replaced.
pub fn replaced_entries(backups: &Path) -> Result<Vec<StoredMember>> {
    let mut entries = Vec::new();
    for saved in backup::saved_in(backups).iter().filter(|saved| saved.name.starts_with(BEFORE_RESTORE)) {
        match block_in_place(|| unerased_members_in(&saved.path)) {
            Err(store::Error::DamagedBackup(_)) => {}
            members => entries.extend(members?),
        }
    }
    Ok(entries)
}

/// The club no longer has them, so only their erasure is stored, which then reaches each backup that has.
pub async fn note_the_replaced(tx: &mut WriteTx, selves: &[Member], replaced: &[StoredMember]) -> Result<()> {
    let is_still_here =
        |entry: &StoredMember| tx.club.get(entry.id).is_some_and(|own| own.member.created_at == entry.created_at);
    let theirs = replaced
        .iter()
        .filter(|entry| !is_still_here(entry) && is_the_person(&tx.club, selves, &entry.name, entry.opening_points));
    let erased_on = tx.today();
    let erasures = theirs.map(|entry| Erasure { member: entry.id, created_at: entry.created_at, erased_on }).collect();
    super::restoring::add(tx, erasures).await?;
    Ok(())
}

/// Between namesakes, the opening points tell whose an entry was.
fn is_the_person(club: &Snapshot, selves: &[Member], name: &str, opening_points: i64) -> bool {
    let key = names::loose_key(name);
    let has_the_name = |member: &Member| !member.erased && member.every_name().any(|own| names::loose_key(own) == key);
    let has_both = |member: &Member| member.opening_points == opening_points && has_the_name(member);
    selves.iter().any(has_the_name) && (selves.iter().any(has_both) || !club.listed_members().any(has_both))
}

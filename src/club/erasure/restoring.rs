//! An erasure holds through a restore, as a revoked token does.

use crate::club::merges;
use crate::error::Result;
use crate::ledger::{Snapshot, Tx, WriteTx};
use crate::model::{Member, MemberId};
use crate::store::members::Erasure;

/// Those of the club as it stands, and of each state of it that a restore has replaced.
pub async fn made_so_far(tx: &mut Tx) -> Result<Vec<Erasure>> {
    let mut erasures: Vec<Erasure> = match tx.db.every().await {
        Err(error) if error.is_damage() => Vec::new(),
        carried_over => carried_over?,
    };
    for member in tx.club.everyone().filter(|member| member.erased) {
        if !erasures.iter().any(|erasure| is_of(erasure, member)) {
            let erased_on = member.erased_on.unwrap_or(tx.today());
            erasures.push(Erasure { member: member.id, created_at: member.created_at, erased_on });
        }
    }
    Ok(erasures)
}

/// In a club that has just been restored.
pub async fn make_again(tx: &mut WriteTx, erasures: Vec<Erasure>) -> Result<()> {
    let all = add(tx, erasures).await?;
    for erasure in &all {
        if tx.club.get(erasure.member).is_some_and(|entry| is_of(erasure, &entry.member) && !entry.member.erased) {
            // The backup may have them merged with someone who was never erased.
            while let Some((merged, into)) = merge_to_undo(&tx.club, erasure.member, &all) {
                merges::undo(tx, merged, into).await?;
            }
            let person = tx.club.current(erasure.member);
            super::erase_everywhere(tx, person, erasure.erased_on).await?;
        }
    }
    Ok(())
}

/// Gives all that are now stored.
pub(super) async fn add(tx: &mut WriteTx, erasures: Vec<Erasure>) -> Result<Vec<Erasure>> {
    let mut all: Vec<Erasure> = tx.db.every().await?;
    let known = all.len();
    for erasure in erasures {
        if all.iter().all(|other| (other.member, other.created_at) != (erasure.member, erasure.created_at)) {
            all.push(erasure);
        }
    }
    tx.db.insert(&all[known..]).await?;
    Ok(all)
}

fn is_of(erasure: &Erasure, member: &Member) -> bool {
    (erasure.member, erasure.created_at) == (member.id, member.created_at)
}

/// The latest merge into the member whom this one has become, unless all in that one are to be erased.
fn merge_to_undo(club: &Snapshot, member: MemberId, erasures: &[Erasure]) -> Option<(MemberId, MemberId)> {
    let into = club.member(club.current(member));
    let is_spared = |id: &MemberId| !erasures.iter().any(|erasure| is_of(erasure, club.member(*id)));
    let latest = *into.merged_members.last()?;
    into.merged_members.iter().chain([&into.id]).any(is_spared).then_some((latest, into.id))
}

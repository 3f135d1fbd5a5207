//! Erasing a person: the games stay, and whatever says who played them goes.
//!
//! What is the person's own is found by their id. Only free text and dropped entries are searched for their names.

mod copies;
mod dropped;
mod eraser;
mod imports;
mod mentions;
mod records;
mod remnants;
mod restoring;

use std::path::Path;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

pub use self::copies::TEXT_FIELDS;
use self::dropped::ReplacedState;
use self::eraser::Eraser;
pub(super) use self::restoring::{made_so_far, make_again};
use crate::access::{Caller, Permission};
use crate::club::views::{MemberView, member_view};
use crate::club::{members, references};
use crate::error::Result;
use crate::ledger::{Ledger, Snapshot, WriteTx};
use crate::model::{Action, Member, MemberId, MemberRef, MemberStatus};

const ROWS_IN_HAND: i64 = 1000;

#[derive(Debug, Serialize, Deserialize)]
pub struct ErasureReport {
    #[serde(flatten)]
    pub member: MemberView,
    /// Where part of the name, such as the surname, still stands. It may be someone else's.
    #[serde(default)]
    pub notes_to_check: remnants::NotesToCheck,
}

/// `backups` is the club's own folder of them.
pub async fn erase(ledger: &Ledger, caller: &Caller, member: &MemberRef, backups: &Path) -> Result<ErasureReport> {
    ledger.context(caller).await?.require(Permission::MergeAndErase)?;
    let replaced = dropped::replaced_states(backups)?;
    let erased = ledger.write_alone(caller, async |tx| erase_and_report(tx, member, &replaced).await).await?;
    wipe_the_disk(ledger).await?;
    Ok(erased)
}

/// Until then, what an erasure deleted may still be in the database's file.
pub(super) async fn wipe_the_disk(ledger: &Ledger) -> Result<()> {
    let has_erased_any = ledger.snapshot().await?.everyone().any(|member| member.erased);
    if has_erased_any { ledger.wipe_deleted().await } else { Ok(()) }
}

async fn erase_and_report(tx: &mut WriteTx, member: &MemberRef, replaced: &[ReplacedState]) -> Result<ErasureReport> {
    tx.require(Permission::MergeAndErase)?;
    let id = match member {
        // A removed member is still in the audit log, so their id must work here.
        MemberRef::Id(id) if tx.club.get(*id).is_some_and(|entry| entry.member.removed) => *id,
        _ => members::to_change(tx, member)?.id,
    };
    let (today, selves) = (tx.today(), selves_of(&tx.club, id));
    dropped::note_the_replaced(tx, &selves, replaced).await?;
    let eraser = erase_everywhere(tx, id, today).await?;
    Ok(ErasureReport { notes_to_check: remnants::find(tx, &eraser).await?, member: member_view(tx, id) })
}

/// The member, and all who are merged into them.
fn selves_of(club: &Snapshot, id: MemberId) -> Vec<Member> {
    club.everyone().filter(|other| club.current(other.id) == id).cloned().collect()
}

async fn erase_everywhere(tx: &mut WriteTx, id: MemberId, day: Date) -> Result<Eraser> {
    let mut selves = selves_of(&tx.club, id);
    selves.extend(dropped::removed_entries(&tx.club, &selves));
    let mut eraser = Eraser::new(tx.club.clone(), id, &selves);
    eraser.choose_new_labels(records::labels(tx).await?);

    for member in &mut selves {
        member.erased = true;
        member.erased_on.get_or_insert(day);
        if member.is_active() {
            member.statuses.set(MemberStatus::Active, false, day);
        }
        references::erase(tx, member.id).await?;
    }
    tx.save_members(&selves).await?;
    tx.audit(Action::Erase, id, (), ());
    records::scrub(tx, &eraser).await?;
    imports::scrub(tx, &eraser).await?;
    copies::scrub(tx, &eraser).await?;
    Ok(eraser)
}

/// Earlier releases left what a merge had lent to another member, if it was undone before the erasure.
pub(super) async fn complete_earlier_ones(tx: &mut WriteTx) -> Result<()> {
    let eraser = Eraser::of_the_erased(tx.club.clone());
    imports::scrub(tx, &eraser).await?;
    copies::scrub(tx, &eraser).await
}

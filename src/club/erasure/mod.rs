//! Erasing a person: the games stay, and whatever says who played them goes.
//!
//! What is the person's own is found by their id. Only free text is searched for their names.

mod copies;
mod eraser;
mod imports;
mod mentions;
mod records;
mod remnants;
mod restoring;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

pub use self::copies::TEXT_FIELDS;
use self::eraser::Eraser;
pub(super) use self::restoring::{made_so_far, make_again};
use crate::access::{Caller, Permission};
use crate::club::views::{MemberView, member_view};
use crate::club::{members, references};
use crate::error::Result;
use crate::ledger::{Ledger, WriteTx};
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

pub async fn erase(ledger: &Ledger, caller: &Caller, member: &MemberRef) -> Result<ErasureReport> {
    let erased = ledger.write_alone(caller, async |tx| erase_and_report(tx, member).await).await?;
    wipe_the_disk(ledger).await?;
    Ok(erased)
}

/// Until then, what an erasure deleted may still be in the database's file.
pub(super) async fn wipe_the_disk(ledger: &Ledger) -> Result<()> {
    let has_erased_any = ledger.snapshot().await?.everyone().any(|member| member.erased);
    if has_erased_any { ledger.wipe_deleted().await } else { Ok(()) }
}

async fn erase_and_report(tx: &mut WriteTx, member: &MemberRef) -> Result<ErasureReport> {
    tx.require(Permission::MergeAndErase)?;
    let id = match member {
        // A removed member is still in the audit log, so their id must work here.
        MemberRef::Id(id) if tx.club.get(*id).is_some_and(|entry| entry.member.removed) => *id,
        _ => members::to_change(tx, member)?.id,
    };
    let today = tx.today();
    let eraser = erase_everywhere(tx, id, today).await?;
    Ok(ErasureReport { notes_to_check: remnants::find(tx, &eraser).await?, member: member_view(tx, id) })
}

/// With all who are merged into the member.
async fn erase_everywhere(tx: &mut WriteTx, id: MemberId, day: Date) -> Result<Eraser> {
    let selves = tx.club.everyone().filter(|other| tx.club.current(other.id) == id);
    let mut selves: Vec<Member> = selves.cloned().collect();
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

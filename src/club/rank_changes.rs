//! Changing a member's rank by hand, with the points that go with it where ranks follow those.

use super::members::{self, MemberPatch};
use super::{adjustments, lookup};
use crate::access::Permission;
use crate::club::views::MemberView;
use crate::club::views::member_view;
use crate::error::Result;
use crate::ledger::WriteTx;
use crate::model::{MemberRef, RankChange};
use crate::store::adjustments::Adjustment;

/// [`members::change`], whose patch may have a rank.
pub async fn change_member(tx: &mut WriteTx, member: &MemberRef, patch: MemberPatch) -> Result<MemberView> {
    tx.require(Permission::KeepMembers)?;
    let id = lookup::id(tx, "member", member)?;
    let steps = tx.club.member(id).ranks.clone();
    members::change(tx, member, patch).await?;
    let changed = tx.club.member(id).clone();
    // A rank of an earlier day only goes into the history.
    let is_new_today =
        |step: &RankChange| step.since.is_some_and(|since| since.day >= tx.today()) && !steps.contains(step);
    if changed.ranks.last().is_some_and(is_new_today) {
        let mut moved = changed;
        adjustments::move_to_the_new_rank(tx, &mut moved).await?;
        tx.save_member(&moved).await?;
    }
    Ok(member_view(tx, id))
}

/// [`members::delete_rank`], which also takes back the points that the step gave.
pub async fn delete_rank(tx: &mut WriteTx, member: &MemberRef, step: i64) -> Result<MemberView> {
    tx.require(Permission::KeepMembers)?;
    let id = lookup::id(tx, "member", member)?;
    let adjustment =
        tx.club.member(id).ranks.iter().find(|change| change.id == step).and_then(|change| change.adjustment);
    members::delete_rank(tx, member, step).await?;
    if let Some(adjustment) = adjustment
        && tx.db.get::<Adjustment>(adjustment).await?.is_some_and(|made| made.rescaling.is_none())
    {
        adjustments::void(tx, adjustment).await?;
    }
    Ok(member_view(tx, id))
}

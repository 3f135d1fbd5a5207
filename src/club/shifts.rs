//! Moving every member's points by the same amount.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::adjustments;
use crate::access::Permission;
use crate::error::{Code, Error, Faults, Result};
use crate::ledger::{Context, WriteTx};
use crate::limits;
use crate::model::{Action, MemberId, ShiftId};
use crate::points::club_time::DayOrTime;
use crate::store::adjustments::Adjustment;
use crate::text::text;

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewShift {
    /// Added to the points of every member, the retired too.
    pub delta: i64,
    pub reason: String,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Shift)]
pub struct ShiftView {
    pub id: ShiftId,
    pub at: DayOrTime,
    pub delta: i64,
    pub reason: String,
    pub members_shifted: usize,
    pub voided: bool,
}

/// For a pool that has drifted. No handicap changes.
pub async fn add(tx: &mut WriteTx, new: NewShift) -> Result<ShiftView> {
    tx.require(Permission::ChangePoints)?;
    let mut faults = Faults::default();
    let delta = faults.check("delta", Some(new.delta), limits::delta);
    let reason = faults.check("reason", Some(new.reason), limits::reason);
    let reason = faults.finish_with(reason)?;

    let id = tx.ids.next_id();
    let when = tx.this_moment();
    // A merged member is shifted too, or an unmerge would bring them back on the old scale.
    let members: Vec<MemberId> = tx.club.not_removed().map(|member| member.id).collect();
    let mut made = Vec::new();
    for member in members {
        made.push(Adjustment { delta, shift_id: Some(id), ..adjustments::blank(tx, member, when, reason.clone()) });
    }
    let Some(view) = view(tx, id, &made) else {
        let detail = text!("The club has no members to shift.", "会員がいないため、一斉調整はできません。");
        return Err(Error::new(Code::NoMembers, detail));
    };
    adjustments::save(tx, &made).await?;
    tx.audit(Action::Create, id, (), &view);
    Ok(view)
}

pub async fn void(tx: &mut WriteTx, id: ShiftId) -> Result<ShiftView> {
    tx.require(Permission::ChangePoints)?;
    let mut made = tx.db.adjustments_of_shift(id).await?;
    let Some(was) = view(tx, id, &made) else {
        return Err(Error::new(Code::ShiftNotFound, text!("There is no shift {id}.", "一斉調整 {id} はありません。")));
    };
    if was.voided {
        return Ok(was);
    }
    for adjustment in &mut made {
        adjustments::refuse_if_a_rescaling(adjustment)?;
        adjustment.voided = true;
    }
    adjustments::save(tx, &made).await?;
    let voided = ShiftView { voided: true, reason: was.reason.clone(), ..was };
    tx.audit(Action::Void, id, was, &voided);
    Ok(voided)
}

fn view(context: &Context, id: ShiftId, made: &[Adjustment]) -> Option<ShiftView> {
    let first = made.first()?;
    Some(ShiftView {
        id,
        at: context.club.calendar.show_moment(first.when()),
        delta: first.delta.unwrap_or(0),
        reason: first.reason.clone(),
        members_shifted: made.len(),
        voided: made.iter().all(|made| made.voided),
    })
}

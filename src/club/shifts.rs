//! Moving every member's points by the same amount.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Caller, Club, Error, Faults, Result, Session, limits};
use crate::store::adjustments::Adjustment;
use crate::store::audit::{Action, Subject};
use crate::store::counters::Counter;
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
    pub id: i64,
    pub at: String,
    pub delta: i64,
    pub reason: String,
    pub members_shifted: usize,
    pub voided: bool,
}

impl Club {
    /// Moves everyone by the same amount, for a pool that has drifted. No handicap changes.
    pub async fn shift(&self, caller: &Caller, new: NewShift) -> Result<ShiftView> {
        self.write(caller, async |session| {
            let mut faults = Faults::default();
            let delta = faults.check("delta", Some(new.delta), limits::delta);
            let reason = faults.check("reason", Some(new.reason), limits::reason);
            let reason = faults.finish_with(reason)?;

            let (id, when) = (session.ids.next(Counter::Shift), session.this_moment());
            // A merged member is shifted too, or an unmerge would bring them back on the old scale.
            let members = session.db.every_member().await?.into_iter().filter(|member| !member.removed);
            let shifted =
                |member| Adjustment { delta, shift_id: Some(id), ..session.adjustment(member, when, reason.clone()) };
            let made: Vec<_> = members.map(|member| member.id).map(shifted).collect();
            session.save_adjustments(&made).await?;
            let view = session.shift_view(id, &made).ok_or_else(|| {
                Error::conflict(
                    "no_members",
                    text!("The club has no members to shift.", "会員がいないため、一斉調整はできません。"),
                )
            })?;
            session.audit(Action::Create, (Subject::Shift, id), (), &view);
            Ok(view)
        })
        .await
    }

    pub async fn void_shift(&self, caller: &Caller, id: i64) -> Result<ShiftView> {
        self.write(caller, async |session| {
            let mut made = session.db.adjustments_of_shift(id).await?;
            let missing = || {
                Error::not_found("shift_not_found", text!("There is no shift {id}.", "一斉調整 {id} はありません。"))
            };
            let was = session.shift_view(id, &made).ok_or_else(missing)?;
            made.iter_mut().for_each(|made| made.voided = true);
            session.save_adjustments(&made).await?;
            let view = session.shift_view(id, &made).ok_or_else(missing)?;
            if !was.voided {
                session.audit(Action::Void, (Subject::Shift, id), was, &view);
            }
            Ok(view)
        })
        .await
    }
}

impl Session {
    fn shift_view(&self, id: i64, made: &[Adjustment]) -> Option<ShiftView> {
        let first = made.first()?;
        Some(ShiftView {
            id,
            at: self.club.calendar.show(first.at),
            delta: first.delta?,
            reason: first.reason.clone(),
            members_shifted: made.len(),
            voided: made.iter().all(|made| made.voided),
        })
    }
}

//! Changing one member's points by hand.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::members::MemberRef;
use super::{Caller, Club, Error, Faults, Result, Session, limits};
use crate::points::calendar::Moment;
use crate::points::card::NotCounted;
use crate::store::adjustments::Adjustment;
use crate::store::audit::{Action, Subject};
use crate::store::counters::Counter;
use crate::text::text;

/// Give `delta` or `points`. Either applies at once, under any settlement.
#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewAdjustment {
    pub delta: Option<i64>,
    /// Sets the points and clears what is pending. Correcting an earlier game does not change a set value.
    pub points: Option<i64>,
    pub reason: String,
    /// A time or a date. By default, now.
    pub at: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Adjustment)]
pub struct AdjustmentView {
    pub id: i64,
    pub member: i64,
    pub at: String,
    pub delta: Option<i64>,
    pub points: Option<i64>,
    pub reason: String,
    pub voided: bool,
    /// Null once it is voided.
    pub points_before: Option<i64>,
    pub points_after: Option<i64>,
    pub not_counted: Option<NotCounted>,
}

impl Club {
    pub async fn adjust(&self, caller: &Caller, member: &MemberRef, new: NewAdjustment) -> Result<AdjustmentView> {
        self.write(caller, async |session| {
            let member = session.member_to_change(member).await?.member;
            let mut faults = Faults::default();
            if new.delta.is_some() == new.points.is_some() {
                faults.add(
                    "delta",
                    text!(
                        "Give either delta or points.",
                        "delta（増減）か points（新しい持ち点）のどちらか一方を指定してください。"
                    ),
                );
            }
            let (delta, points) =
                (faults.check("delta", new.delta, limits::delta), faults.check("points", new.points, limits::points));
            let when = faults.check("at", new.at, |at| session.place(at.parse()?, session.now));
            let reason = faults.check("reason", Some(new.reason), limits::reason);
            let reason = faults.finish_with(reason)?;

            let made = Adjustment {
                delta,
                points,
                ..session.adjustment(member.id, when.unwrap_or(session.this_moment()), reason)
            };
            session.save_adjustments(std::slice::from_ref(&made)).await?;
            let view = session.adjustment_view(made).await?;
            session.audit(Action::Create, (Subject::Adjustment, view.id), (), &view);
            Ok(view)
        })
        .await
    }

    pub async fn void_adjustment(&self, caller: &Caller, id: i64) -> Result<AdjustmentView> {
        self.write(caller, async |session| {
            let missing = || {
                Error::not_found(
                    "adjustment_not_found",
                    text!("There is no adjustment {id}.", "点数調整 {id} はありません。"),
                )
            };
            let made: Adjustment = session.db.get(id).await?.ok_or_else(missing)?;
            let was = session.adjustment_view(made.clone()).await?;
            if made.voided {
                return Ok(was);
            }
            let voided = Adjustment { voided: true, ..made };
            session.save_adjustments(std::slice::from_ref(&voided)).await?;
            let view = session.adjustment_view(voided).await?;
            session.audit(Action::Void, (Subject::Adjustment, id), was, &view);
            Ok(view)
        })
        .await
    }
}

impl Session {
    pub(super) fn adjustment(
        &mut self,
        member_id: i64,
        Moment { at, day, timed }: Moment,
        reason: String,
    ) -> Adjustment {
        let (id, seq) = (self.ids.next(Counter::Adjustment), self.ids.next(Counter::Entry));
        Adjustment {
            id,
            seq,
            member_id,
            at,
            day,
            timed,
            delta: None,
            points: None,
            reason,
            voided: false,
            shift_id: None,
        }
    }

    pub(super) async fn save_adjustments(&mut self, adjustments: &[Adjustment]) -> Result<()> {
        self.db.save(adjustments).await?;
        self.replay(adjustments.iter().map(|made| made.member_id).collect()).await
    }

    async fn adjustment_view(&mut self, made: Adjustment) -> Result<AdjustmentView> {
        let line = self
            .db
            .lines_of(made.member_id, Some((made.at, made.seq - 1)), 1)
            .await?
            .pop()
            .filter(|line| line.seq == made.seq);
        Ok(AdjustmentView {
            id: made.id,
            member: made.member_id,
            at: self.club.calendar.show_moment(made.when()),
            delta: made.delta,
            points: made.points,
            reason: made.reason,
            voided: made.voided,
            points_before: line.as_ref().map(|line| line.points_before),
            points_after: line.as_ref().map(|line| line.points_after),
            not_counted: line.map_or(Some(NotCounted::Voided), |line| line.not_counted),
        })
    }
}

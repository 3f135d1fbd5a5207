//! Changing one member's points by hand.

use crate::access::Thing;
use crate::club::finished;
use crate::model::Member;
use crate::model::RankChange;
use crate::points::ranks::ClubRank;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{cards, members};
use crate::access::Permission;
use crate::error::{Code, Error, Faults, Result};
use crate::ledger::{Tx, WriteTx};
use crate::limits;
use crate::model::{Action, AdjustmentId, Counter, MemberId, MemberRef};
use crate::points::calendar::Moment;
use crate::points::card::NotCounted;
use crate::points::club_time::DayOrTime;
use crate::store::adjustments::Adjustment;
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
    /// True when it takes the advice of `/advice`, which then does not count the same games again.
    #[serde(default)]
    pub advised: bool,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Adjustment)]
pub struct AdjustmentView {
    pub id: AdjustmentId,
    pub member: MemberId,
    pub at: DayOrTime,
    pub delta: Option<i64>,
    pub points: Option<i64>,
    pub reason: String,
    pub voided: bool,
    /// Null once it is voided.
    pub points_before: Option<i64>,
    pub points_after: Option<i64>,
    pub not_counted: Option<NotCounted>,
}

pub async fn add(tx: &mut WriteTx, member: &MemberRef, new: NewAdjustment) -> Result<AdjustmentView> {
    tx.require(Permission::ChangePoints)?;
    let member = members::to_change(tx, member)?;
    let mut faults = Faults::default();
    if new.delta.is_some() == new.points.is_some() {
        let message = text!(
            "Give either delta or points.",
            "delta（増減）か points（新しい持ち点）のどちらか一方を指定してください。"
        );
        faults.add("delta", message);
    }
    let delta = faults.check("delta", new.delta, limits::delta);
    let points = faults.check("points", new.points, limits::points);
    let when = faults.check("at", new.at, |at| tx.place(at.parse()?)).unwrap_or(tx.this_moment());
    let reason = faults.check("reason", Some(new.reason), limits::reason);
    let reason = faults.finish_with(reason)?;

    let made = Adjustment { delta, points, advised: new.advised, ..blank(tx, member.id, when, reason) };
    make(tx, made).await
}

/// Where ranks follow the points, this makes good the latest step of a member who is about to be stored.
pub async fn move_to_the_new_rank(tx: &mut WriteTx, member: &mut Member) -> Result<()> {
    let (id, held, when) = (member.id, tx.strength_of(member.id).rank, tx.this_moment());
    let Some(step) = member.ranks.last_mut() else { return Ok(()) };
    move_with_a_step(tx, id, step, held, when).await
}

/// Likewise for a step at any time, up to which the rank `held` held.
pub async fn move_with_a_step(
    tx: &mut WriteTx,
    id: MemberId,
    step: &mut RankChange,
    held: ClubRank,
    when: Moment,
) -> Result<()> {
    let rules = tx.club.rules.at(when.at).clone();
    let Some(rank) = step.rank.filter(|&rank| rank != held && rules.rank_follows_points) else { return Ok(()) };
    tx.require_for("rank", Permission::ChangePoints, Thing::OfTheClub)?;
    let language = tx.club.settings.language;
    let reason = text!("Moved to {}", "{}に変更", rank.label(language)).say(language);
    let made = Adjustment { points: Some(rules.ranks().starting_points(rank)), ..blank(tx, id, when, reason) };
    (step.points_rank, step.adjustment) = (Some(held), Some(made.id));
    make(tx, made).await.map(drop)
}

async fn make(tx: &mut WriteTx, made: Adjustment) -> Result<AdjustmentView> {
    save(tx, std::slice::from_ref(&made)).await?;
    let view = view(tx, made).await?;
    tx.audit(Action::Create, view.id, (), &view);
    Ok(view)
}

pub async fn void(tx: &mut WriteTx, id: AdjustmentId) -> Result<AdjustmentView> {
    tx.require(Permission::ChangePoints)?;
    let Some(made) = tx.db.get::<Adjustment>(id).await? else {
        let detail = text!("There is no adjustment {id}.", "点数調整 {id} はありません。");
        return Err(Error::new(Code::AdjustmentNotFound, detail));
    };
    let was = view(tx, made.clone()).await?;
    if made.voided {
        return Ok(was);
    }
    finished::refuse_if_a_prize(tx, id).await?;
    refuse_if_a_rescaling(&made)?;
    let voided = Adjustment { voided: true, ..made };
    save_voided(tx, std::slice::from_ref(&voided)).await?;
    let view = view(tx, voided).await?;
    tx.audit(Action::Void, id, was, &view);
    Ok(view)
}

pub(super) fn refuse_if_a_rescaling(made: &Adjustment) -> Result<()> {
    if made.rescaling.is_none() {
        return Ok(());
    }
    let message = text!(
        "This carried the points over to other ranks. To take it back, delete the rules that brought those ranks.",
        "これは、段級位の規定の変更による置き換えです。元に戻すには、「規定の履歴」でその規定を削除してください。"
    );
    Err(Error::invalid("id", message))
}

/// A step in a history of ranks goes with its adjustment.
pub(super) async fn save_voided(tx: &mut WriteTx, voided: &[Adjustment]) -> Result<()> {
    for made in voided {
        let before = tx.club.member(made.member_id).clone();
        let mut after = before.clone();
        after.ranks.retain(|step| step.adjustment != Some(made.id));
        members::update(tx, &before, &after).await?;
    }
    save(tx, voided).await
}

/// A numbered adjustment that changes nothing yet.
pub(super) fn blank(tx: &mut WriteTx, member_id: MemberId, when: Moment, reason: String) -> Adjustment {
    Adjustment {
        id: tx.ids.next_id(),
        seq: tx.ids.next_number(Counter::Entry),
        member_id,
        at: when.at,
        day: when.day,
        timed: when.timed,
        delta: None,
        points: None,
        reason,
        voided: false,
        shift_id: None,
        advised: false,
        rescaling: None,
    }
}

pub(super) async fn save(tx: &mut WriteTx, adjustments: &[Adjustment]) -> Result<()> {
    tx.db.save(adjustments).await?;
    cards::replay(tx, adjustments.iter().map(|made| made.member_id).collect()).await
}

async fn view(tx: &mut Tx, made: Adjustment) -> Result<AdjustmentView> {
    let next_line = tx.db.lines_of(made.member_id, Some((made.at, made.seq - 1)), 1).await?.pop();
    let line = next_line.filter(|line| line.seq == made.seq);
    Ok(AdjustmentView {
        id: made.id,
        member: made.member_id,
        at: tx.club.calendar.show_moment(made.when()),
        delta: made.delta,
        points: made.points,
        reason: made.reason,
        voided: made.voided,
        points_before: line.as_ref().map(|line| line.points_before),
        points_after: line.as_ref().map(|line| line.points_after),
        not_counted: line.map_or(Some(NotCounted::Voided), |line| line.not_counted),
    })
}

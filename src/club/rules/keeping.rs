//! Keeping everyone's rank when the club's ranks change: their points move onto the new ones.

use serde_json::json;

use super::RulesView;
use crate::club::{adjustments, members};
use crate::error::Result;
use crate::ledger::{Context, WriteTx};
use crate::model::{Action, Member, MemberId, MemberWithCard, RankChange, ShiftId};
use crate::points::ranks::ClubRank;
use crate::points::rules::Rules;
use crate::store::adjustments::Adjustment;
use crate::store::settings::RulesRow;
use crate::text::text;

/// What keeps one member's rank.
pub struct Move {
    pub member: MemberId,
    /// With `otherwise`: a rank as it is, and as it would be if nothing were done.
    pub held: ClubRank,
    pub otherwise: ClubRank,
    pub delta: i64,
    /// In place of an own rank that the table lacks, or that went stale while ranks followed the points.
    pub new_rank: Option<ClubRank>,
}

/// A club that only moves its line of 1 dan means the ranks to change.
pub fn is_offered(was: &Rules, rules: &Rules) -> bool {
    (&was.rank_table, was.rank_follows_points) != (&rules.rank_table, rules.rank_follows_points)
}

/// `None` if the member is the same under both rules, or nothing says where their rank is among the new ones.
pub fn of_member(context: &Context, member: MemberId, was: &Rules, rules: &Rules) -> Option<Move> {
    let MemberWithCard { member: facts, card } = &**context.club.with_card(member);
    let (before, after, own) = (was.ranks(), rules.ranks(), facts.rank());
    let points = card.balance.points(context.today());
    let held = before.strength(own, points);
    let has_own = after.own_that_holds(own).is_some();
    // Beside a rank of one's own, the points have theirs.
    let of_the_points = if has_own { before.of_points(held.points) } else { held.rank };
    if !after.can_place(of_the_points) {
        return None;
    }
    let delta = after.carried_over(points, &before, of_the_points) - points;
    let new_rank = Some(after.in_its_place(held.rank)).filter(|&rank| has_own && own != Some(rank));
    let (held, otherwise) = if new_rank.is_some() {
        (held.rank, after.in_force(own, points))
    } else {
        (of_the_points, after.of_points(points))
    };
    (delta != 0 || new_rank.is_some()).then_some(Move { member, held, otherwise, delta, new_rank })
}

/// A merged member moves too, or an unmerge would bring them back on the old scale.
pub fn of_everyone(context: &Context, was: &Rules, rules: &Rules) -> Vec<Move> {
    let members = context.club.everyone().filter(|member| !member.removed);
    members.filter_map(|member| of_member(context, member.id, was, rules)).collect()
}

/// The moves are one shift, which goes if the rules are deleted.
pub(super) async fn keep_ranks(tx: &mut WriteTx, was: &Rules, begun: &RulesView) -> Result<()> {
    let (shift, when): (ShiftId, _) = (tx.ids.next_id(), tx.this_moment());
    let reason = text!("The club's ranks changed", "段級位の規定の変更").say(tx.club.settings.language);
    let mut made = Vec::new();
    for Move { member, delta, new_rank, .. } in of_everyone(tx, was, tx.rules()) {
        if new_rank.is_some() {
            let before = tx.club.member(member).clone();
            let mut after = Member::clone(&before);
            after.add_rank(RankChange { rank: new_rank, since: Some(when), correction: true, ..RankChange::default() });
            members::update(tx, &before, &after).await?;
        }
        if delta != 0 {
            let blank = adjustments::blank(tx, member, when, reason.clone());
            made.push(Adjustment { delta: Some(delta), shift_id: Some(shift), ..blank });
        }
    }
    let Some(version) = begun.id.filter(|_| !made.is_empty()) else { return Ok(()) };
    adjustments::save(tx, &made).await?;
    tx.audit(Action::Create, shift, (), json!({"id": shift, "reason": reason, "members_shifted": made.len()}));
    match tx.db.get::<RulesRow>(version).await? {
        Some(row) => tx.save_rules(&RulesRow { shift_id: Some(shift), ..row }).await,
        None => Ok(()),
    }
}

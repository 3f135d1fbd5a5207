//! Keeping everyone's rank when the club's ranks change: their points move onto the new ones.

use jiff::Timestamp;
use serde_json::json;
use std::collections::HashSet;

use super::RulesView;
use crate::club::{adjustments, members};
use crate::error::Error;
use crate::error::Result;
use crate::ledger::Tx;
use crate::ledger::{Context, WriteTx};
use crate::model::{Action, Member, MemberId, MemberWithCard, RankChange, ShiftId};
use crate::points::ranks::ClubRank;
use crate::points::rules::Rules;
use crate::store::adjustments::Adjustment;
use crate::store::settings::RulesRow;
use crate::text::Language;
use crate::text::text;

/// What keeps one member's rank.
pub struct Move {
    pub member: MemberId,
    /// With `otherwise`: a rank as it is, and as it would be if nothing were done.
    pub held: ClubRank,
    pub otherwise: ClubRank,
    pub delta: i64,
    /// What the points become, if some were pending. Those are on the old scale, and so settle now.
    settled_at: Option<i64>,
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
    let points = card.balance.total;
    let held = before.strength(own, points);
    let has_own = after.own_that_holds(own).is_some();
    // Beside a rank of one's own, the points have theirs.
    let of_the_points = if has_own { before.of_points(held.points) } else { held.rank };
    if !after.can_place(of_the_points) {
        return None;
    }
    let goes_by_points = !has_own || rules.games_move_points();
    let delta = if goes_by_points { after.carried_over(points, &before, of_the_points) - points } else { 0 };
    let new_rank = Some(after.in_its_place(held.rank)).filter(|&rank| has_own && own != Some(rank));
    let (held, otherwise) = if new_rank.is_some() {
        (held.rank, after.in_force(own, points))
    } else {
        (of_the_points, after.of_points(points))
    };
    let is_rescaled = delta != 0 || before.table() != after.table();
    let settled_at = (is_rescaled && card.balance.pending(context.today()) != 0).then_some(points + delta);
    (delta != 0 || settled_at.is_some() || new_rank.is_some()).then_some(Move {
        member,
        held,
        otherwise,
        delta,
        settled_at,
        new_rank,
    })
}

/// Of the listed members, the one who would end furthest from their rank.
pub fn worst_off<'a>(context: &Context, moves: &'a [Move], rules: &Rules) -> Option<&'a Move> {
    let (ranks, listed) = (rules.ranks(), moves.iter().filter(|moved| context.club.member(moved.member).is_listed()));
    listed
        .rev()
        .max_by_key(|moved| (moved.held != moved.otherwise, ranks.steps_above(moved.held, moved.otherwise).abs()))
}

/// Nobody loses a rank because a caller did not think of it.
pub(super) fn refuse_if_a_rank_is_at_stake(context: &Context, was: &Rules, rules: &Rules) -> Result<()> {
    let moves = if is_offered(was, rules) { of_everyone(context, was, rules) } else { Vec::new() };
    let Some(Move { member, held, otherwise, .. }) =
        worst_off(context, &moves, rules).filter(|moved| moved.held != moved.otherwise)
    else {
        return Ok(());
    };
    let (name, [held_ja, otherwise_ja]) =
        (&context.club.member(*member).name, [held, otherwise].map(|rank| rank.label(Language::Japanese)));
    let message = text!(
        "These rules would take {name} from {held} to {otherwise}. Send true to keep everyone's rank, or false to leave the points as they are.",
        "この規定では、{name}さんが {held_ja} から {otherwise_ja} になります。全員の段級位を引き継ぐなら true、持ち点をそのままにするなら false を指定してください。"
    );
    Err(Error::invalid("keep_ranks", message))
}

/// For rules that are being deleted: the members whose points were given on their scale, and so cannot go back with
/// the `shift` that began them.
pub(super) async fn placed_under(
    tx: &mut Tx,
    deleted: &Rules,
    rules: &Rules,
    shift: Option<ShiftId>,
) -> Result<Vec<MemberId>> {
    let shifted = match shift {
        Some(shift) => tx.db.adjustments_of_shift(shift).await?,
        None => Vec::new(),
    };
    let were_shifted: HashSet<MemberId> = shifted.iter().map(|made| made.member_id).collect();
    let (club, scales, mut placed) = (tx.club.clone(), [deleted.ranks(), rules.ranks()], Vec::new());
    for member in club.everyone().filter(|member| !member.removed) {
        let is_placed = match shifted.last() {
            Some(last) => {
                let sets_them = |made: &Adjustment| made.points.is_some() && !made.voided && made.seq > last.seq;
                let joined_since = member.created_at >= last.at && !were_shifted.contains(&member.id);
                joined_since || tx.db.adjustments_of(member.id).await?.iter().any(sets_them)
            }
            None => member.rank_at(Timestamp::MIN).is_some_and(|rank| {
                let [then, now] = scales.each_ref().map(|ranks| ranks.starting_points(rank));
                member.opening_points == then && then != now
            }),
        };
        placed.extend(is_placed.then_some(member.id));
    }
    Ok(placed)
}

/// A merged member moves too, or an unmerge would bring them back on the old scale.
pub fn of_everyone(context: &Context, was: &Rules, rules: &Rules) -> Vec<Move> {
    let members = context.club.everyone().filter(|member| !member.removed);
    members.filter_map(|member| of_member(context, member.id, was, rules)).collect()
}

pub(super) async fn keep_ranks(tx: &mut WriteTx, was: &Rules, begun: &RulesView) -> Result<()> {
    let moves = of_everyone(tx, was, tx.rules());
    let Some((version, shift)) = begun.id.zip(make(tx, moves).await?) else { return Ok(()) };
    match tx.db.get::<RulesRow>(version).await? {
        Some(row) => tx.save_rules(&RulesRow { shift_id: Some(shift), ..row }).await,
        None => Ok(()),
    }
}

/// Gives the shift, if any points moved.
pub(super) async fn make(tx: &mut WriteTx, moves: Vec<Move>) -> Result<Option<ShiftId>> {
    let (shift, when): (ShiftId, _) = (tx.ids.next_id(), tx.this_moment());
    let reason = text!("The club's ranks changed", "段級位の規定の変更").say(tx.club.settings.language);
    let mut made = Vec::new();
    for Move { member, delta, settled_at, new_rank, .. } in moves {
        if new_rank.is_some() {
            let before = tx.club.member(member).clone();
            let mut after = Member::clone(&before);
            after.add_rank(RankChange { rank: new_rank, since: Some(when), correction: true, ..RankChange::default() });
            members::update(tx, &before, &after).await?;
        }
        if delta != 0 || settled_at.is_some() {
            let (delta, blank) =
                (settled_at.is_none().then_some(delta), adjustments::blank(tx, member, when, reason.clone()));
            made.push(Adjustment { delta, points: settled_at, shift_id: Some(shift), rescales: true, ..blank });
        }
    }
    if made.is_empty() {
        return Ok(None);
    }
    adjustments::save(tx, &made).await?;
    tx.audit(Action::Create, shift, (), json!({"id": shift, "reason": reason, "members_shifted": made.len()}));
    Ok(Some(shift))
}

//! Keeping everyone's rank when the club's ranks change: their points move onto the new ones.

use jiff::Timestamp;
use serde_json::json;

use crate::club::{adjustments, members};
use crate::error::Error;
use crate::error::Result;
use crate::ledger::{Context, WriteTx};
use crate::model::AdjustmentId;
use crate::model::{Action, Member, MemberId, MemberWithCard, RankChange, ShiftId};
use crate::points::calendar::When;
use crate::points::ranks::ClubRank;
use crate::points::ranks::Ranks;
use crate::points::ranks::Rescaling;
use crate::points::rules::Rules;
use crate::store::adjustments::Adjustment;
use crate::text::Language;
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
    // Ranks that were set by hand have left the points behind.
    let takes_up_points = !was.games_move_points() && rules.games_move_points();
    takes_up_points || (&was.rank_table, was.rank_follows_points) != (&rules.rank_table, rules.rank_follows_points)
}

/// `None` if the member is the same under both rules, or nothing says where their rank is among the new ones.
pub fn of_member(context: &Context, member: MemberId, was: &Rules, rules: &Rules) -> Option<Move> {
    let MemberWithCard { member: facts, card } = &**context.club.with_card(member);
    let (before, after, own) = (was.ranks(), rules.ranks(), facts.rank());
    let points = card.balance.total;
    let mut held = before.strength(own, points);
    // A rank that was past the table's end comes back, for whoever is still at that end.
    let cut_off = own.filter(|&own| before.is_cut_off(own) && before.of_points(before.lowest_points(own)) == held.rank);
    let cut_off = cut_off
        .filter(|&own| before.own_that_holds(Some(own)).is_none() && !after.is_cut_off(own) && after.can_place(own));
    held.rank = cut_off.unwrap_or(held.rank);
    let has_own = after.own_that_holds(own).is_some();
    // Beside a rank of one's own, the points have theirs.
    let of_the_points = if has_own && cut_off.is_none() { before.of_points(held.points) } else { held.rank };
    if !after.can_take_over(of_the_points, &before) {
        return None;
    }
    let delta = after.carried_over(points, &before, of_the_points) - points;
    let new_rank = Some(after.in_its_place(held.rank)).filter(|&rank| has_own && own != Some(rank));
    let (held, otherwise) = if new_rank.is_some() || (has_own && !rules.games_move_points()) {
        (held.rank, after.in_force(own, points))
    } else {
        (of_the_points, after.of_points(points))
    };
    (delta != 0 || new_rank.is_some()).then_some(Move { member, held, otherwise, delta, new_rank })
}

/// Of the listed members, the one who would end furthest from their rank.
pub fn worst_off<'a>(context: &Context, moves: &'a [Move], rules: &Rules) -> Option<&'a Move> {
    let (ranks, listed) = (rules.ranks(), moves.iter().filter(|moved| context.club.member(moved.member).is_listed()));
    listed
        .rev()
        .max_by_key(|moved| (moved.held != moved.otherwise, ranks.steps_above(moved.held, moved.otherwise).abs()))
}

/// A listed member of whose rank the new ones say nothing.
pub fn with_no_counterpart<'a>(context: &'a Context, was: &Rules, rules: &Rules) -> Option<&'a Member> {
    let (before, after) = (was.ranks(), rules.ranks());
    let is_lost = |member: &&Member| {
        after.own_that_holds(member.rank()).is_none()
            && !after.can_take_over(context.strength_of(member.id).rank, &before)
    };
    context.club.listed_members().find(is_lost).filter(|_| is_offered(was, rules))
}

/// The listed members whose rank is past an end of the new table, each with the rank that they would have.
pub fn cut_off(context: &Context, rules: &Rules) -> Vec<(MemberId, ClubRank)> {
    let ranks = rules.ranks();
    let at_the_end = |member: &Member| {
        let held = context.strength_of(member.id).rank;
        let is_cut_off = ranks.own_that_holds(member.rank()).is_none() && ranks.is_cut_off(held);
        is_cut_off.then(|| (member.id, ranks.of_points(ranks.lowest_points(held))))
    };
    context.club.listed_members().filter_map(at_the_end).collect()
}

/// Unless the caller has said that the points are to stay.
pub(super) fn refuse_if_ranks_cannot_be_kept(context: &Context, was: &Rules, rules: &Rules) -> Result<()> {
    let Some(Member { id, name, .. }) = with_no_counterpart(context, was, rules) else { return Ok(()) };
    let held = context.strength_of(*id).rank;
    let held_ja = held.label(Language::Japanese);
    let message = text!(
        "Nothing says where {name}'s {held} is among the new ranks. Give the table with the club's own names a usual rank (counts_as), or send false and give each member a rank afterwards.",
        "{name}さんの{held_ja}が、新しい段級位のどれに当たるか分かりません。独自の段級位の表に一般の段級（counts_as）を入れるか、false を指定して、後で会員ごとに段級位を選び直してください。"
    );
    Err(Error::invalid("keep_ranks", message))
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

/// A merged member moves too, or an unmerge would bring them back on the old scale.
pub fn of_everyone(context: &Context, was: &Rules, rules: &Rules) -> Vec<Move> {
    let members = context.club.not_removed();
    members.filter_map(|member| of_member(context, member.id, was, rules)).collect()
}

/// Whether the ranks can be kept by giving the members other opening points, as if these rules had always held.
fn everyone_stands_as_entered(context: &Context, was: &Rules) -> bool {
    let ranks = was.ranks();
    let mut members = context.club.not_removed();
    members.all(|member| {
        member.ranks.len() == 1
            && context.club.with_card(member.id).card.last_entry_at.is_none()
            && rank_of_the_opening(member, &ranks).is_some()
    })
}

/// Points that are carried over were earned under the rules before, so those keep the past, even in a club with no games.
pub(super) fn beginning(context: &Context, was: &Rules, rules: &Rules) -> Option<When> {
    let is_carried_over = !everyone_stands_as_entered(context, was) && !of_everyone(context, was, rules).is_empty();
    is_carried_over.then_some(When::Instant(context.now))
}

/// The rank that the member was entered by, if that gave their opening points.
pub(super) fn rank_of_the_opening(member: &Member, ranks: &Ranks) -> Option<ClubRank> {
    member.rank_at(Timestamp::MIN).filter(|&rank| ranks.starting_points(rank) == member.opening_points)
}

/// Whether the member was entered by a rank under `was`, and now has its points under `rules`.
pub(super) async fn open_anew(tx: &mut WriteTx, id: MemberId, was: &Rules, rules: &Rules) -> Result<bool> {
    let (before, ranks) = (tx.club.member(id).clone(), rules.ranks());
    let Some(rank) = rank_of_the_opening(&before, &was.ranks()).filter(|&rank| ranks.can_place(rank)) else {
        return Ok(false);
    };
    let after = Member { opening_points: ranks.starting_points(rank), ..before.clone() };
    members::update(tx, &before, &after).await.map(|()| true)
}

/// For rules that have just begun.
pub(super) async fn keep_ranks(tx: &mut WriteTx, was: &Rules) -> Result<()> {
    let (rules, moves) = (tx.rules().clone(), of_everyone(tx, was, tx.rules()));
    if beginning(tx, was, &rules).is_some() {
        // Also those whose points stay for now, since a late game may yet take them to a rank that has moved.
        let everyone = tx.club.not_removed().map(|member| member.id).collect();
        return rescale(tx, everyone, was, &rules).await;
    }
    for Move { member, new_rank, .. } in moves {
        open_anew(tx, member, was, &rules).await?;
        rename_the_rank(tx, member, new_rank, None).await?;
    }
    Ok(())
}

/// As one shift.
pub(super) async fn rescale(tx: &mut WriteTx, members: Vec<MemberId>, was: &Rules, rules: &Rules) -> Result<()> {
    if members.is_empty() {
        return Ok(());
    }
    let (shift, when): (ShiftId, _) = (tx.ids.next_id(), tx.this_moment());
    let reason = text!("The club's ranks changed", "段級位の規定の変更").say(tx.club.settings.language);
    let (rescaling, mut made) = (Rescaling { from: was.ranks().scale(), to: rules.ranks().scale() }, Vec::new());
    for member in members {
        let (delta, new_rank) =
            of_member(tx, member, was, rules).map_or((0, None), |moved| (moved.delta, moved.new_rank));
        let (total, blank) =
            (tx.club.with_card(member).card.balance.total, adjustments::blank(tx, member, when, reason.clone()));
        // Points that come from a rank of the member's own are set, since no earlier game bears on them.
        let points = Some(total + delta).filter(|&points| points != rescaling.apply(total));
        rename_the_rank(tx, member, new_rank, Some(blank.id)).await?;
        made.push(Adjustment {
            delta: points.is_none().then_some(delta),
            points,
            shift_id: Some(shift),
            rescaling: Some(rescaling.clone()),
            ..blank
        });
    }
    adjustments::save(tx, &made).await?;
    tx.audit(Action::Create, shift, (), json!({"id": shift, "reason": reason, "members_shifted": made.len()}));
    Ok(())
}

async fn rename_the_rank(
    tx: &mut WriteTx,
    id: MemberId,
    rank: Option<ClubRank>,
    adjustment: Option<AdjustmentId>,
) -> Result<()> {
    if rank.is_none() {
        return Ok(());
    }
    let before = tx.club.member(id).clone();
    let (mut after, since) = (before.clone(), Some(tx.this_moment()));
    after.add_rank(RankChange {
        rank,
        since,
        correction: true,
        points_rank: before.rank(),
        adjustment,
        ..RankChange::default()
    });
    members::update(tx, &before, &after).await
}

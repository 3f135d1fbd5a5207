//! Making one member of someone who was entered twice, and undoing that.

mod details;
mod opening;
mod statuses;

use crate::club::finished::Holdings;
use crate::ledger::Tx;
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use crate::error::Code;

pub use self::details::Detail;
use super::views::{MemberName, MemberView, member_view};
use super::{cards, lookup, members, payments, references, tournaments};
use crate::access::Permission;
use crate::error::{Error, Result};
use crate::ledger::{Context, WriteTx};
use crate::model::{Action, Member, MemberId, MemberRef};
use crate::names;
use crate::store::members::Merge;
use crate::text::text;

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MergeRequest {
    /// The member who stays.
    pub into: MemberRef,
    /// What they take over from the other, besides the games. By default only `active`, for someone who has come back.
    pub keep: Option<Vec<Detail>>,
    /// Show the outcome and change nothing.
    #[serde(default)]
    pub dry_run: bool,
}

/// The member who stays, as the merge leaves them.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct MergeReport {
    #[serde(flatten)]
    pub into: MemberView,
    pub merged: MemberName,
    pub games_moved: usize,
    pub series_moved: usize,
    /// With `left_behind`: what the merged member had and the other had not.
    #[serde(default)]
    #[schema(required = true)]
    pub kept: Vec<Detail>,
    #[serde(default)]
    #[schema(required = true)]
    pub left_behind: Vec<Detail>,
    pub dry_run: bool,
}

pub async fn merge(tx: &mut WriteTx, member: &MemberRef, request: MergeRequest) -> Result<MergeReport> {
    tx.require(Permission::MergeAndErase)?;
    if request.dry_run {
        tx.make_it_a_dry_run();
    }
    let mut member = members::to_change(tx, member)?;
    let mut into = lookup::member(tx, "into", &request.into)?.member.clone();
    if member.id == into.id {
        return Err(lookup::same_member().at("into").into());
    }
    if member.erased || into.erased {
        let detail = text!("An erased member cannot be merged.", "個人情報を消去した会員は統合できません。");
        return Err(Error::new(Code::MemberErased, detail));
    }
    references::refuse_if_they_meet(tx, member.id, into.id).await?;

    let at_stake = details::at_stake(tx, &member, &into).await?;
    let by_default = || Vec::from_iter(has_come_back(tx, member.id, into.id).then_some(Detail::Active));
    let keep = request.keep.unwrap_or_else(by_default);
    let (kept, left_behind): (Vec<_>, Vec<_>) = at_stake.into_iter().partition(|detail| keep.contains(detail));
    member.former_names = member.every_name().cloned().collect();
    let mut taken_over = details::take_over(tx, &kept, &mut member, &mut into).await?;
    opening::date_it(tx, &member, &mut into, &mut taken_over).await?;
    let mut moved = Merge { member_id: member.id, kept: taken_over, ..Merge::default() };
    let before = Holdings::of_members(tx, [member.id, into.id]).await?;
    if moved.kept.dated_opening.is_some() {
        tx.save_member(&into).await?;
    }
    references::hand_over(tx, &mut moved, into.id).await?;
    let after = Holdings::of_members(tx, [member.id, into.id]).await?;
    before.refuse_unless_like(tx, &after).await?;
    for spelling in [&member.name].into_iter().chain(&member.aliases) {
        if into.spellings().all(|known| names::key(known) != names::key(spelling)) {
            into.aliases.push(spelling.clone());
            moved.aliases.push(spelling.clone());
        }
    }
    member.merged_into = Some(into.id);
    into.merged_members.extend(member.merged_members.iter().chain([&member.id]));
    tx.save_members(&[member.clone(), into.clone()]).await?;
    tx.db.save_one(&moved).await?;
    payments::note_years_paid(tx, into.id).await?;
    tx.audit(Action::Merge, member.id, (), json!({"merged_into": into.id, "games": moved.games}));
    Ok(MergeReport {
        into: member_view(tx, into.id),
        merged: (&member).into(),
        games_moved: moved.games.len(),
        series_moved: moved.series.len(),
        kept,
        left_behind,
        dry_run: request.dry_run,
    })
}

/// Whether a duplicate of someone who has left stands for their return. It does not if all its games are from before.
pub fn has_come_back(context: &Context, duplicate: MemberId, retired: MemberId) -> bool {
    let club = &context.club;
    let last_entry_at = club.get(duplicate).and_then(|entry| entry.card.last_entry_at);
    last_entry_at.is_none_or(|at| Some(club.calendar.day_of(at)) >= club.member(retired).statuses.left_on())
}

/// Takes the merged member's old id or name, or else the member who stayed if there was just one merge.
pub async fn unmerge(tx: &mut WriteTx, member: &MemberRef) -> Result<MemberView> {
    tx.require(Permission::MergeAndErase)?;
    let into = members::to_change(tx, member)?;
    let member = merged_member(tx, member, &into)?;
    refuse_if_a_later_merge_builds_on_it(tx, member.id, &into).await?;
    let before = Holdings::of_members(tx, [member.id, into.id]).await?;
    undo(tx, member.id, into.id).await?;
    let after = Holdings::of_members(tx, [member.id, into.id]).await?;
    before.refuse_unless_like(tx, &after).await?;
    Ok(member_view(tx, member.id))
}

/// What the earlier one brought may then stand with the later one.
async fn refuse_if_a_later_merge_builds_on_it(tx: &mut Tx, member: MemberId, into: &Member) -> Result<()> {
    let own: Option<Merge> = tx.db.get(member).await?;
    let has_changed_the_past = own.is_some_and(|own| details::has_changed_the_past(&own.kept));
    let builds_on_it = |Merge { kept, .. }: Merge| {
        has_changed_the_past || details::has_changed_the_past(&kept) || details::has_exchanged_any(&kept)
    };
    for &later in into.merged_members.iter().rev().take_while(|&&id| id != member) {
        let merge: Option<Merge> = tx.db.get(later).await?;
        let Member { name, merged_into, .. } = tx.club.member(later);
        if *merged_into == Some(into.id) && merge.is_some_and(builds_on_it) {
            let detail = text!(
                "{name} was merged in later, and details were taken over. Undo that merge first.",
                "この後に{name}さんを統合して、登録内容を引き継いでいます。先にその統合を元に戻してください。"
            );
            return Err(Error::new(Code::NotMerged, detail));
        }
    }
    Ok(())
}

pub(super) async fn undo(tx: &mut WriteTx, member: MemberId, into: MemberId) -> Result<()> {
    let (mut member, mut into) = (tx.club.member(member).clone(), tx.club.member(into).clone());
    let moved: Merge = tx.db.get(member.id).await?.ok_or_else(not_merged)?;
    into.aliases.retain(|alias| !moved.aliases.contains(alias));
    details::give_back(tx, &moved.kept, &mut member, &mut into).await?;
    opening::take_the_date_back(&mut into, &moved.kept);
    into.former_names.retain(|name| member.every_name().all(|theirs| theirs != name));
    into.merged_members.retain(|id| *id != member.id && !member.merged_members.contains(id));
    member.merged_into = None;
    tx.save_members(&[into.clone(), member.clone()]).await?;
    references::hand_back(tx, &moved, into.id).await?;
    // Its opening may have changed, though no game went back.
    cards::replay(tx, [into.id].into()).await?;
    tournaments::hand_ranks_back(tx, into.id, member.id).await?;
    for id in [into.id, member.id] {
        payments::note_years_paid(tx, id).await?;
    }
    tx.audit(Action::Unmerge, member.id, json!({"merged_into": into.id}), json!({"games": moved.games}));
    Ok(())
}

pub fn merged_into(context: &Context, id: MemberId) -> Result<Vec<MemberName>> {
    context.require(Permission::ReadPrivate)?;
    Ok(context.club.merged_into(id).map(MemberName::from).collect())
}

/// Of those merged into `into`, the one that the reference names.
fn merged_member(context: &Context, reference: &MemberRef, into: &Member) -> Result<Member> {
    let mut merged: Vec<&Member> = context.club.merged_into(into.id).collect();
    let is_named = |member: &&Member| match reference {
        MemberRef::Id(id) => member.id == *id,
        MemberRef::Number(number) | MemberRef::NumberOrName(number) => {
            member.number_key == Some(names::number_key(number))
        }
        MemberRef::Name(name) => member.spellings().any(|known| names::loose_key(known) == names::loose_key(name)),
    };
    if merged.iter().any(is_named) || !is_named(&into) {
        merged.retain(is_named);
    }
    match merged[..] {
        [member] if !member.erased => Ok(member.clone()),
        [] | [_] => Err(not_merged()),
        _ => Err(lookup::ambiguous(&into.name, merged.into_iter()).at("member").into()),
    }
}

fn not_merged() -> Error {
    let detail = text!(
        "There is no such merge to undo. Merges are undone latest first, and not after an erasure.",
        "取り消せる統合がありません。統合は新しいものから順に取り消してください。個人情報の消去後は取り消せません。"
    );
    Error::new(Code::NotMerged, detail)
}

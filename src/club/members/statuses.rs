//! Changing what a member is to the club, from a day, and taking such a change back.

use jiff::civil::Date;

use super::{MemberPatch, to_change, update};
use crate::access::Permission;
use crate::club::views::{MemberView, member_view};
use crate::club::{cards, game_changes, grouping, period, teaching};
use crate::error::{Code, Error, Faults, Result};
use crate::ledger::{Context, WriteTx};
use crate::limits::{self, nullable};
use crate::model::{Action, BEGINNING, Game, Member, MemberRef, MemberStatus};
use crate::points::calendar::parse_day;
use crate::store::games::GameFilter;
use crate::text::{Text, text};
use crate::tournament::Tournament;

pub(super) fn apply(patch: &MemberPatch, context: &Context, member: &mut Member, faults: &mut Faults) {
    let flags = [
        (MemberStatus::Active, patch.active),
        (MemberStatus::Guest, patch.guest),
        (MemberStatus::Teacher, patch.teacher),
    ];
    if patch.since.is_some() && patch.groups.is_none() && flags.iter().all(|(_, holds)| holds.is_none()) {
        let message = text!(
            "since goes with active, guest, teacher or groups.",
            "since は active、guest、teacher、groups のいずれかと一緒に指定してください。"
        );
        faults.add("since", message);
    }
    let given =
        faults.check("since", patch.since.as_ref().map(Option::as_deref), nullable(|day| past_day(context, day)));
    let since = given.map_or(context.today(), |day| day.unwrap_or(BEGINNING));
    for (status, holds) in flags {
        if let Some(holds) = holds.filter(|&holds| given.is_some() || holds != member.statuses.has(&status)) {
            member.statuses.set(status, holds, since);
        }
    }
    if let Some(groups) = faults.check("groups", patch.groups.clone(), limits::groups) {
        let groups: Vec<String> = groups.into_iter().map(|name| grouping::spelling(&context.club, name)).collect();
        // With the list as it is, the day can only be meant for the groups that are in it.
        if given.is_some() && groups == member.statuses.groups() {
            groups.iter().for_each(|name| member.statuses.set(MemberStatus::Group(name.clone()), true, since));
        }
        member.statuses.set_groups(groups, since);
    }
    apply_joining_and_leaving(patch, context, member, faults);
}

fn apply_joining_and_leaving(patch: &MemberPatch, context: &Context, member: &mut Member, faults: &mut Faults) {
    faults.set(
        "joined_on",
        &mut member.joined_on,
        patch.joined_on.as_ref().map(Option::as_deref),
        nullable(|day| past_day(context, day)),
    );
    match faults.check("left_on", patch.left_on.as_ref().map(Option::as_deref), nullable(|day| past_day(context, day)))
    {
        Some(Some(_)) if patch.active == Some(true) => {
            faults
                .add("left_on", text!("An active member has not left.", "在籍している会員に退会日は指定できません。"));
        }
        Some(Some(day)) => member.statuses.leave_on(day),
        Some(None) if patch.active.is_none() && member.statuses.left_on().is_some() => {
            member.statuses.take_back_the_last(&MemberStatus::Active);
        }
        _ => {}
    }
    let is_given = patch.joined_on.is_some() || patch.left_on.is_some();
    if is_given && member.statuses.left_on().is_some_and(|left_on| Some(left_on) < member.joined_on) {
        let field = if patch.left_on.is_some() { "left_on" } else { "joined_on" };
        faults.add(field, text!("They would have left before they joined.", "退会日が入会日より前になっています。"));
    }
}

fn past_day(context: &Context, typed: &str) -> Result<Date, Text> {
    period::not_ahead(context, parse_day(typed)?)
}

pub async fn take_status_change_back(tx: &mut WriteTx, member: &MemberRef, id: i64) -> Result<MemberView> {
    tx.require(Permission::KeepMembers)?;
    let was = to_change(tx, member)?;
    let mut member = was.clone();
    if member.statuses.take_back(id).is_none() {
        let detail =
            text!("The member has no change of status {id}.", "この会員の在籍などの履歴に {id} 番はありません。");
        return Err(Error::new(Code::StatusChangeNotFound, detail));
    }
    update(tx, &was, &member).await?;
    mark_lessons_again(tx, &was).await?;
    Ok(member_view(tx, member.id))
}

/// On the days for which it has been corrected whether the member taught. A finished tournament keeps its games.
pub(super) async fn mark_lessons_again(tx: &mut WriteTx, was: &Member) -> Result<()> {
    let statuses = tx.club.member(was.id).statuses.clone();
    let is_corrected = |day| statuses.had(&MemberStatus::Teacher, day) != was.statuses.had(&MemberStatus::Teacher, day);
    let mut changes = Vec::new();
    for before in tx.db.games(&GameFilter::of(was.id)).await? {
        let teaching = teaching::has_a_teacher(tx, before.players(), before.day);
        if !is_corrected(before.day) || teaching == before.teaching {
            continue;
        }
        let tournament: Option<Tournament> = tx.db.get_if_any(before.tournament_id).await?;
        let also_friendly = if teaching { !before.rated } else { before.also_friendly };
        let rated = !teaching && !also_friendly && tournament.is_none_or(|tournament| tournament.settings.rated);
        let mut game = Game { teaching, also_friendly, rated, ..before.clone() };
        if !game_changes::would_be_refused(tx, &before, &game).await? {
            game_changes::admit(tx, Action::Update, &before, &mut game).await?;
            changes.push((before, game));
        }
    }
    cards::rewrite_games(tx, changes).await
}

//! The forms that add a member, change their details, or take them away.

use super::form::rank_in_the_form;
use crate::club::rank_changes;
use crate::club::views::MemberView;
use crate::club::views::StatusName;
use crate::http::web::problem::ask_which;
use crate::input::field;
use askama::Template;
use serde::Deserialize;

use super::form::MemberForm;
use super::{ask_about_odd_points, new_member};
use crate::club::games;
use crate::club::members::{self, MemberPatch};
use crate::club::room::{self, NewApart};
use crate::club::views::{GameView, MemberName, member_name};
use crate::error::Result;
use crate::http::web::prelude::*;
use crate::http::web::problem::ask_first;
use crate::http::web::request::{Ids, PageRequest, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::input::{Day, TypedMember};
use crate::model::{KeptApartId, MemberId, MemberRef};
use crate::text::{Text, text};

in_the_requests_language!(Erased);

pub fn add_to(pages: &mut Pages) {
    pages
        .post(Permission::KeepMembers, path::MEMBERS, add)
        .post(Permission::KeepMembers, path::MEMBER, change)
        .post(Permission::KeepMembers, path::SET_ACTIVE, set_active)
        .post(Permission::KeepMembers, path::DELETE_MEMBER, remove)
        .post(Permission::KeepMembers, path::DELETE_RANK, delete_rank)
        .post(Permission::KeepMembers, path::DELETE_STATUS_CHANGE, take_status_change_back)
        .post(Permission::KeepRoom, path::KEEP_APART, keep_apart)
        .post(Permission::KeepRoom, path::STOP_KEEPING_APART, stop_keeping_apart)
        .post(Permission::MergeAndErase, path::ERASE_MEMBER, erase);
}

pub fn saved(id: MemberId) -> Reply {
    go_to(path::MEMBER.of(id).saved())
}

pub fn saved_in_place(id: MemberId) -> Reply {
    go_to(path::EDIT_MEMBER.of(id).saved())
}

async fn add(request: PageRequest) -> Reply {
    let new = new_member(&request)?;
    if let Some(question) = ask_about_odd_points(&request, &new) {
        return question;
    }
    saved(request.write(async |tx| members::add(tx, new).await).await?.facts.id)
}

async fn change(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    let form: MemberForm = request.form()?;
    if let Some(question) = doubt_about_the_rank(&request, id, &form)?
        && !request.answers().sure
    {
        return ask_first(&request, question, text!("Add it to the history", "履歴に加える"));
    }
    let member = members::get(request.context(), &id.into())?;
    if let Some(question) = ask_what_the_new_rank_is(&request, &member, &form) {
        return question;
    }
    let patch = form.into_patch(&request, &member.facts)?;
    if patch.teacher.is_some() && patch.since.is_some() && !request.answers().sure {
        return ask_first(&request, warning_of_lessons(), text!("Change them", "直す"));
    }
    request.write(async |tx| rank_changes::change_member(tx, &id.into(), patch).await).await?;
    saved(id)
}

/// A first rank that is no higher than that of the points is neither.
fn ask_what_the_new_rank_is(request: &PageRequest, member: &MemberView, form: &MemberForm) -> Option<Reply> {
    let (rank, held) = (form.rank?, request.context().strength_of(member.facts.id).rank);
    let is_higher = request.context().ranks().is_above(rank, held);
    if form.earned
        || form.correction
        || rank == held
        || (!is_higher && rank_in_the_form(request.context(), &member.facts).is_none())
    {
        return None;
    }
    let [from, to] = [held, rank].map(|rank| rank.label(request.language));
    let (kind, earned) = if is_higher {
        (text!("a promotion", "昇段・昇級"), text!("It is a promotion", "昇段・昇級です"))
    } else {
        (text!("a demotion", "降段・降級"), text!("It is a demotion", "降段・降級です"))
    };
    let kind = kind.say(request.language);
    let question = text!(
        "From {from} to {to}: is this {kind}, or a correction of the record?",
        "{from}から{to}への変更は、{kind}ですか？それとも、登録内容の訂正ですか？"
    );
    let correction = text!("It is a correction", "訂正です");
    Some(ask_which(
        request,
        question,
        vec![(field!(MemberForm.earned), earned), (field!(MemberForm.correction), correction)],
    ))
}

fn warning_of_lessons() -> Text {
    text!(
        "This changes which of the member's games of that time were teaching games. The points are then worked out again.",
        "その期間のこの方の対局が、指導碁かどうかも変わります。持ち点は計算し直します。"
    )
}

/// A rank that is dated before the latest step does not become the member's rank.
fn doubt_about_the_rank(request: &PageRequest, id: MemberId, form: &MemberForm) -> Result<Option<Text>> {
    let member = request.club().member(members::get(request.context(), &id.into())?.facts.id);
    let latest = member.ranks.last().and_then(|step| step.since).map(|since| since.day);
    let Some((Day(given), latest)) = form.rank_since.zip(latest) else { return Ok(None) };
    let day = words::short_date(request.language, &latest);
    Ok((given < latest && form.rank != member.rank()).then(|| {
        text!(
            "The rank changed again on {day}, so this one goes only into the history. To change the present rank, leave the date blank.",
            "{day}に段級位が変わっているため、履歴に加わるだけで、現在の段級位は変わりません。現在の段級位を変えるには、日付を空欄にしてください。"
        )
    }))
}

#[derive(Deserialize)]
struct Membership {
    active: bool,
    left_on: Option<Day>,
}

async fn set_active(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    let Membership { active, left_on } = request.form()?;
    let left_on = left_on.filter(|_| !active).map(|Day(day)| Some(day.to_string()));
    let patch = MemberPatch { active: Some(active), left_on, ..MemberPatch::default() };
    request.write(async |tx| members::change(tx, &id.into(), patch).await).await?;
    saved(id)
}

async fn remove(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    if !request.answers().sure {
        let question =
            text!("Delete this member? That cannot be undone.", "この会員を削除しますか？元には戻せません。");
        return ask_first(&request, question, text!("Delete the member", "会員を削除する"));
    }
    request.write(async |tx| members::remove(tx, &id.into()).await).await?;
    go_to(path::MEMBERS.saved())
}

async fn delete_rank(request: PageRequest, Ids((id, step)): Ids<(MemberId, i64)>) -> Reply {
    if !request.answers().sure {
        let question = text!(
            "Take this rank out of the history? If it is the latest, the one before it holds again.",
            "この段級位を履歴から削除しますか？最新のものを削除すると、その前の段級位に戻ります。"
        );
        return ask_first(&request, question, text!("Take it out", "履歴から削除する"));
    }
    request.write(async |tx| rank_changes::delete_rank(tx, &id.into(), step).await).await?;
    saved_in_place(id)
}

async fn take_status_change_back(request: PageRequest, Ids((id, change)): Ids<(MemberId, i64)>) -> Reply {
    if !request.answers().sure {
        let mut question = text!(
            "Take this change back, as if it had never been made? The standings of that time are counted again.",
            "この変更を取り消して、なかったことにしますか？その期間の成績も集計し直します。"
        );
        let changes = members::get(request.context(), &id.into())?.private.unwrap_or_default().status_changes;
        if changes.iter().any(|own| own.id == change && own.status == StatusName::Teacher) {
            question = question.then(&warning_of_lessons());
        }
        return ask_first(&request, question, text!("Take it back", "変更を取り消す"));
    }
    request.write(async |tx| members::take_status_change_back(tx, &id.into(), change).await).await?;
    saved_in_place(id)
}

#[derive(Deserialize)]
struct KeptApartFrom {
    b: TypedMember,
}

async fn keep_apart(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    let new = NewApart { a: MemberRef::Id(id), b: request.form::<KeptApartFrom>()?.b.into() };
    request.write(async |tx| room::keep_apart(tx, new).await).await?;
    saved_in_place(id)
}

async fn stop_keeping_apart(request: PageRequest, Ids((id, mark)): Ids<(MemberId, KeptApartId)>) -> Reply {
    request.write(async |tx| room::stop_keeping_apart(tx, mark).await).await?;
    saved_in_place(id)
}

/// Those whose notes still have part of the name.
#[derive(Template)]
#[template(path = "members/erased.html")]
struct Erased {
    request: PageRequest,
    members: Vec<MemberName>,
    games: Vec<GameView>,
}

async fn erase(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    if !request.answers().sure {
        let question = text!(
            "Erase this member's name and all their personal details? The games stay, and held rows of imports that name them are dropped. That cannot be undone.",
            "この会員の氏名などの個人情報を消去しますか？対局は残りますが、取り込みで保留中のこの方の行は消えます。元には戻せません。"
        );
        return ask_first(&request, question, text!("Erase them for good", "完全に消去する"));
    }
    let notes = request.app.backups.erase(&request.app.ledger, request.caller(), &id.into()).await?.notes_to_check;
    if notes.members.is_empty() && notes.games.is_empty() {
        return saved(id);
    }
    let (mut tx, mut games) = (request.read().await?, Vec::new());
    for game in notes.games {
        games.push(games::get(&mut tx, game).await?);
    }
    show(&Erased { members: notes.members.into_iter().map(|id| member_name(&tx, id)).collect(), games, request })
}

//! The forms that add a member, change their details, or take them away.

use askama::Template;
use serde::Deserialize;

use super::form::MemberForm;
use super::{ask_about_odd_points, new_member};
use crate::club::members::{self, MemberPatch};
use crate::club::room::{self, NewApart};
use crate::club::views::{GameView, MemberName, member_name};
use crate::club::{erasure, games};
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
        .post(Permission::KeepRoom, path::KEEP_APART, keep_apart)
        .post(Permission::KeepRoom, path::STOP_KEEPING_APART, stop_keeping_apart)
        .post(Permission::MergeAndErase, path::ERASE_MEMBER, erase);
}

pub fn saved(id: MemberId) -> Reply {
    go_to(path::MEMBER.of(id).saved())
}

fn saved_in_place(id: MemberId) -> Reply {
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
    let patch = form.into_patch(&request)?;
    request.write(async |tx| members::change(tx, &id.into(), patch).await).await?;
    saved(id)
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
}

async fn set_active(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    let patch = MemberPatch { active: Some(request.form::<Membership>()?.active), ..MemberPatch::default() };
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
    request.write(async |tx| members::delete_rank(tx, &id.into(), step).await).await?;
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
    let notes = erasure::erase(&request.app.ledger, request.caller(), &id.into()).await?.notes_to_check;
    if notes.members.is_empty() && notes.games.is_empty() {
        return saved(id);
    }
    let (mut tx, mut games) = (request.read().await?, Vec::new());
    for game in notes.games {
        games.push(games::get(&mut tx, game).await?);
    }
    show(&Erased { members: notes.members.into_iter().map(|id| member_name(&tx, id)).collect(), games, request })
}

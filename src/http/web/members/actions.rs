//! The forms that add a member, change their details, or take them away.

use askama::Template;

use super::details::typed_details;
use super::{ask_about_odd_points, new_member};
use crate::access::Permission;
use crate::club::members::{FederationNumber, MemberPatch};
use crate::club::room::NewApart;
use crate::club::views::{GameView, MemberName, member_name};
use crate::club::{erasure, games, members, room};
use crate::error::Result;
use crate::formats::cells;
use crate::http::web::fields::required;
use crate::http::web::problem::ask_first;
use crate::http::web::visit::{Ids, Visit, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::model::{KeptApartId, MemberId, MemberRef};
use crate::text::{Text, text};

pub fn add_to(pages: &mut Pages) {
    pages
        .post(Permission::KeepMembers, "/members", add)
        .post(Permission::KeepMembers, "/members/{id}", change)
        .post(Permission::KeepMembers, "/members/{id}/active", set_active)
        .post(Permission::KeepMembers, "/members/{id}/delete", remove)
        .post(Permission::KeepMembers, "/members/{id}/ranks/{step}/delete", delete_rank)
        .post(Permission::KeepRoom, "/members/{id}/apart", keep_apart)
        .post(Permission::KeepRoom, "/members/{id}/apart/{mark}/delete", stop_keeping_apart)
        .post(Permission::MergeAndErase, "/members/{id}/erase", erase);
}

pub fn saved(id: MemberId) -> Reply {
    go_to(format!("/members/{id}?saved=1"))
}

fn saved_in_place(id: MemberId) -> Reply {
    go_to(format!("/members/{id}/edit?saved=1"))
}

async fn add(visit: Visit) -> Reply {
    let new = new_member(&visit)?;
    if let Some(question) = ask_about_odd_points(&visit, &new) {
        return question;
    }
    saved(visit.write(async |tx| members::add(tx, new).await).await?.facts.id)
}

async fn change(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    if let Some(question) = doubt_about_the_rank(&visit, id)?
        && !visit.is_sure()
    {
        return ask_first(&visit, question, text!("Add it to the history", "履歴に加える"));
    }
    let fields = &visit.fields;
    let aliases = fields.get("aliases").lines().filter(|line| !line.trim().is_empty());
    // A club that holds no tournaments is not asked for these.
    let if_asked = |name| fields.all(name).next().map(|_| fields.text(name));
    let digits = |name| if_asked(name).map(|typed| typed.map(|typed| FederationNumber::Text(cells::compact(&typed))));
    let patch = MemberPatch {
        name: Some(fields.get("name").to_owned()),
        latin_name: if_asked("latin_name"),
        country: if_asked("country"),
        egd_pin: digits("egd_pin"),
        aga_id: digits("aga_id"),
        number: Some(fields.text("number")),
        reading: Some(fields.text("reading")),
        aliases: Some(aliases.map(str::to_owned).collect()),
        note: Some(fields.text("note")),
        rank: Some(fields.text("rank")),
        rank_since: fields.text("rank_since"),
        diploma: Some(fields.has("diploma")),
        guest: Some(fields.has("guest")),
        newcomer: Some(fields.has("newcomer")),
        groups: fields.has("shows_groups").then(|| visit.ticked_groups()).transpose()?,
        details: typed_details(fields)?,
        teacher: fields.has("shows_teacher").then(|| fields.has("teacher")),
        allow_same_name: Some(fields.has("confirmed")),
        ..MemberPatch::default()
    };
    visit.write(async |tx| members::change(tx, &id.into(), patch).await).await?;
    saved(id)
}

/// A rank that is dated before the latest step does not become the member's rank.
fn doubt_about_the_rank(visit: &Visit, id: MemberId) -> Result<Option<Text>> {
    let member = visit.club().member(members::get(&visit.context(), &id.into())?.facts.id);
    let latest = member.ranks.last().and_then(|step| step.since).map(|since| since.day);
    let Some((given, latest)) = visit.fields.date("rank_since")?.zip(latest) else { return Ok(None) };
    let day = visit.short_date(&latest);
    Ok((given < latest && visit.fields.choice("rank")? != member.rank()).then(|| {
        text!(
            "The rank changed again on {day}, so this one goes only into the history. To change the present rank, leave the date blank.",
            "{day}に段級位が変わっているため、履歴に加わるだけで、現在の段級位は変わりません。現在の段級位を変えるには、日付を空欄にしてください。"
        )
    }))
}

async fn set_active(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    let patch = MemberPatch { active: Some(visit.fields.has("active")), ..MemberPatch::default() };
    visit.write(async |tx| members::change(tx, &id.into(), patch).await).await?;
    saved(id)
}

async fn remove(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    if !visit.is_sure() {
        let question =
            text!("Delete this member? That cannot be undone.", "この会員を削除しますか？元には戻せません。");
        return ask_first(&visit, question, text!("Delete the member", "会員を削除する"));
    }
    visit.write(async |tx| members::remove(tx, &id.into()).await).await?;
    go_to("/members?saved=1")
}

async fn delete_rank(visit: Visit, Ids((id, step)): Ids<(MemberId, i64)>) -> Reply {
    if !visit.is_sure() {
        let question = text!(
            "Take this rank out of the history? If it is the latest, the one before it holds again.",
            "この段級位を履歴から削除しますか？最新のものを削除すると、その前の段級位に戻ります。"
        );
        return ask_first(&visit, question, text!("Take it out", "履歴から削除する"));
    }
    visit.write(async |tx| members::delete_rank(tx, &id.into(), step).await).await?;
    saved_in_place(id)
}

async fn keep_apart(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    let new = NewApart { a: MemberRef::Id(id), b: required("b", visit.fields.member("b"))? };
    visit.write(async |tx| room::keep_apart(tx, new).await).await?;
    saved_in_place(id)
}

async fn stop_keeping_apart(visit: Visit, Ids((id, mark)): Ids<(MemberId, KeptApartId)>) -> Reply {
    visit.write(async |tx| room::stop_keeping_apart(tx, mark).await).await?;
    saved_in_place(id)
}

/// Those whose notes still have part of the name.
#[derive(Template)]
#[template(path = "members/erased.html")]
struct Erased {
    visit: Visit,
    members: Vec<MemberName>,
    games: Vec<GameView>,
}

async fn erase(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    if !visit.is_sure() {
        let question = text!(
            "Erase this member's name and all their personal details? The games stay, and held rows of imports that name them are dropped. That cannot be undone.",
            "この会員の氏名などの個人情報を消去しますか？対局は残りますが、取り込みで保留中のこの方の行は消えます。元には戻せません。"
        );
        return ask_first(&visit, question, text!("Erase them for good", "完全に消去する"));
    }
    let notes = erasure::erase(&visit.app.ledger, &visit.caller, &id.into()).await?.notes_to_check;
    if notes.members.is_empty() && notes.games.is_empty() {
        return saved(id);
    }
    let (mut tx, mut games) = (visit.read().await?, Vec::new());
    for game in notes.games {
        games.push(games::get(&mut tx, game).await?);
    }
    show(&Erased { members: notes.members.into_iter().map(|id| member_name(&tx, id)).collect(), games, visit })
}

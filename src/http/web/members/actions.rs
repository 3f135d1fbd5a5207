//! The forms that change a member.

use askama::Template;
use axum::routing::post;

use crate::club::adjustments::NewAdjustment;
use crate::club::members::{MemberPatch, MemberRef, MemberView, MergeReport, MergeRequest, NewMember};
use crate::club::promotion::MethodChoice;
use crate::club::room::NewApart;
use crate::club::{Caller, Result};
use crate::http::Access;
use crate::http::web::fields::{Fields, required};
use crate::http::web::visit::{Ids, go_to, show};
use crate::http::web::{Pages, Reply, Visit};

pub fn add_to(pages: &mut Pages) {
    pages
        .add(Access::Desk, "/members", post(add))
        .add(Access::Desk, "/members/{id}", post(change))
        .add(Access::Desk, "/members/{id}/active", post(set_active))
        .add(Access::Desk, "/members/{id}/delete", post(remove))
        .add(Access::Desk, "/members/{id}/ranks/{step}/delete", post(delete_rank))
        .add(Access::Desk, "/members/{id}/apart", post(keep_apart))
        .add(Access::Desk, "/members/{id}/apart/{mark}/delete", post(stop_keeping_apart))
        .add(Access::Admin, "/members/{id}/opening", post(correct_opening))
        .add(Access::Admin, "/members/{id}/adjustments", post(adjust))
        .add(Access::Admin, "/members/{id}/adjustments/{adjustment}/void", post(void_adjustment))
        .add(Access::Admin, "/members/{id}/promotion", post(promote))
        .add(Access::Admin, "/members/{id}/merge", post(merge))
        .add(Access::Admin, "/members/{id}/unmerge", post(unmerge))
        .add(Access::Admin, "/members/{id}/erase", post(erase));
}

fn show_saved(id: i64) -> Reply {
    go_to(format!("/members/{id}?saved=1"))
}

fn saved<T>(id: i64) -> impl FnOnce(T) -> Reply {
    move |_| show_saved(id)
}

fn saved_in_place<T>(id: i64) -> impl FnOnce(T) -> Reply {
    move |_| go_to(format!("/members/{id}/edit?saved=1"))
}

pub fn new_member(fields: &Fields) -> Result<NewMember> {
    Ok(NewMember {
        name: fields.get("name").to_owned(),
        reading: fields.text("reading"),
        number: fields.text("number"),
        rank: fields.text("rank"),
        points: fields.whole("points")?,
        guest: Some(fields.has("guest")),
        allow_same_name: Some(fields.has("confirmed")),
        ..NewMember::default()
    })
}

async fn add(v: Visit) -> Reply {
    show_saved(v.club.add_member(&v.caller, new_member(&v.fields)?).await?.facts.id)
}

async fn change(v: Visit, Ids(id): Ids) -> Reply {
    let fields = &v.fields;
    // Only the details are compared, because a game that ends meanwhile is no conflict.
    let details = v.club.member(&v.caller, &MemberRef::Id(id)).await?.facts;
    Caller { if_match: fields.text("seen"), ..Caller::default() }.expects(&details)?;
    let patch = MemberPatch {
        name: Some(fields.get("name").to_owned()),
        number: Some(fields.text("number")),
        reading: Some(fields.text("reading")),
        aliases: Some(
            fields.get("aliases").lines().filter(|line| !line.trim().is_empty()).map(str::to_owned).collect(),
        ),
        note: Some(fields.text("note")),
        rank: Some(fields.text("rank")),
        rank_since: fields.text("rank_since"),
        diploma: Some(fields.has("diploma")),
        guest: Some(fields.has("guest")),
        newcomer: Some(fields.has("newcomer")),
        allow_same_name: Some(fields.has("confirmed")),
        ..MemberPatch::default()
    };
    v.club.change_member(&v.caller, &MemberRef::Id(id), patch).await.and_then(saved(id))
}

async fn set_active(v: Visit, Ids(id): Ids) -> Reply {
    let patch = MemberPatch { active: Some(v.fields.has("active")), ..MemberPatch::default() };
    v.club.change_member(&v.caller, &MemberRef::Id(id), patch).await.and_then(saved(id))
}

async fn correct_opening(v: Visit, Ids(id): Ids) -> Reply {
    let (opening_points, points_as_of) = (v.fields.whole("opening_points")?, Some(v.fields.text("points_as_of")));
    let patch = MemberPatch { opening_points, points_as_of, ..MemberPatch::default() };
    v.club.change_member(&v.caller, &MemberRef::Id(id), patch).await.and_then(saved(id))
}

async fn remove(v: Visit, Ids(id): Ids) -> Reply {
    v.club.remove_member(&v.caller, &MemberRef::Id(id)).await.and_then(|()| go_to("/members?saved=1"))
}

async fn delete_rank(v: Visit, Ids((id, step)): Ids<(i64, i64)>) -> Reply {
    v.club.delete_rank(&v.caller, &MemberRef::Id(id), step).await.and_then(saved_in_place(id))
}

async fn keep_apart(v: Visit, Ids(id): Ids) -> Reply {
    let new = NewApart { a: MemberRef::Id(id), b: required("b", v.fields.member("b"))? };
    v.club.keep_apart(&v.caller, new).await.and_then(saved_in_place(id))
}

async fn stop_keeping_apart(v: Visit, Ids((id, mark)): Ids<(i64, i64)>) -> Reply {
    v.club.stop_keeping_apart(&v.caller, mark).await.and_then(saved_in_place(id))
}

async fn adjust(v: Visit, Ids(id): Ids) -> Reply {
    let amount = required("amount", v.fields.whole("amount")?)?;
    let (delta, points) = match v.fields.get("how") {
        "set" => (None, Some(amount)),
        "lower" => (Some(-amount.abs()), None),
        _ => (Some(amount), None),
    };
    let new = NewAdjustment { delta, points, reason: v.fields.get("reason").to_owned(), at: v.fields.text("at") };
    v.club.adjust(&v.caller, &MemberRef::Id(id), new).await.and_then(saved(id))
}

async fn void_adjustment(v: Visit, Ids((id, adjustment)): Ids<(i64, i64)>) -> Reply {
    v.club.void_adjustment(&v.caller, adjustment).await.and_then(saved(id))
}

async fn promote(v: Visit, Ids(id): Ids) -> Reply {
    let choice = MethodChoice { method: v.fields.choice("method")? };
    v.club.confirm_promotion(&v.caller, &MemberRef::Id(id), choice).await.and_then(saved(id))
}

#[derive(Template)]
#[template(path = "members/merge.html")]
struct Merge {
    v: Visit,
    leaving: MemberView,
    report: MergeReport,
}

/// Shows the outcome first.
async fn merge(v: Visit, Ids(id): Ids) -> Reply {
    let request =
        MergeRequest { into: required("into", v.fields.member("into"))?, dry_run: !v.fields.has("confirmed") };
    let report = v.club.merge_member(&v.caller, &MemberRef::Id(id), request).await?;
    if report.dry_run {
        show(&Merge { leaving: v.club.member(&v.caller, &MemberRef::Id(id)).await?, v, report })
    } else {
        show_saved(report.into.facts.id)
    }
}

async fn unmerge(v: Visit, Ids(id): Ids) -> Reply {
    v.club.unmerge_member(&v.caller, &MemberRef::Id(id)).await.and_then(saved(id))
}

async fn erase(v: Visit, Ids(id): Ids) -> Reply {
    required("sure", v.fields.text("sure"))?;
    v.club.erase_member(&v.caller, &MemberRef::Id(id)).await.and_then(saved(id))
}

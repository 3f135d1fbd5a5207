//! The forms that change a member.

use askama::Template;

use crate::access::{Caller, Permission};
use crate::club::adjustments::NewAdjustment;
use crate::club::members::{MemberPatch, NewMember};
use crate::club::merges::{MergeReport, MergeRequest};
use crate::club::promotion::MethodChoice;
use crate::club::room::NewApart;
use crate::club::views::MemberView;
use crate::club::{adjustments, erasure, members, merges, promotion, room};
use crate::error::Result;
use crate::http::web::fields::{Fields, required};
use crate::http::web::visit::{Ids, Visit, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::ledger::WriteTx;
use crate::model::{AdjustmentId, KeptApartId, MemberId, MemberRef};

pub fn add_to(pages: &mut Pages) {
    pages
        .post(Permission::KeepMembers, "/members", add)
        .post(Permission::KeepMembers, "/members/{id}", change)
        .post(Permission::KeepMembers, "/members/{id}/active", set_active)
        .post(Permission::KeepMembers, "/members/{id}/delete", remove)
        .post(Permission::KeepMembers, "/members/{id}/ranks/{step}/delete", delete_rank)
        .post(Permission::KeepRoom, "/members/{id}/apart", keep_apart)
        .post(Permission::KeepRoom, "/members/{id}/apart/{mark}/delete", stop_keeping_apart)
        .post(Permission::ChangePoints, "/members/{id}/opening", correct_opening)
        .post(Permission::ChangePoints, "/members/{id}/adjustments", adjust)
        .post(Permission::ChangePoints, "/members/{id}/adjustments/{adjustment}/void", void_adjustment)
        .post(Permission::ChangePoints, "/members/{id}/promotion", promote)
        .post(Permission::MergeAndErase, "/members/{id}/merge", merge)
        .post(Permission::MergeAndErase, "/members/{id}/unmerge", unmerge)
        .post(Permission::MergeAndErase, "/members/{id}/erase", erase);
}

fn saved(id: MemberId) -> Reply {
    go_to(format!("/members/{id}?saved=1"))
}

fn saved_in_place(id: MemberId) -> Reply {
    go_to(format!("/members/{id}/edit?saved=1"))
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

async fn add(visit: Visit) -> Reply {
    let new = new_member(&visit.fields)?;
    saved(visit.write(async |tx| members::add(tx, new).await).await?.facts.id)
}

async fn change(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    let fields = &visit.fields;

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
    let change = async |tx: &mut WriteTx| {
        // Only the details are compared, because a game that ends meanwhile is no conflict.
        let as_the_form_saw = Caller { if_match: fields.text("seen"), ..Caller::default() };
        as_the_form_saw.expects(&members::get(tx, &id.into())?.details())?;
        members::change(tx, &id.into(), patch).await
    };
    visit.write(change).await?;
    saved(id)
}

async fn set_active(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    let patch = MemberPatch { active: Some(visit.fields.has("active")), ..MemberPatch::default() };
    visit.write(async |tx| members::change(tx, &id.into(), patch).await).await?;
    saved(id)
}

async fn correct_opening(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    let (opening_points, points_as_of) =
        (visit.fields.whole("opening_points")?, Some(visit.fields.text("points_as_of")));
    let patch = MemberPatch { opening_points, points_as_of, ..MemberPatch::default() };
    visit.write(async |tx| members::change(tx, &id.into(), patch).await).await?;
    saved(id)
}

async fn remove(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    visit.write(async |tx| members::remove(tx, &id.into()).await).await?;
    go_to("/members?saved=1")
}

async fn delete_rank(visit: Visit, Ids((id, step)): Ids<(MemberId, i64)>) -> Reply {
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

async fn adjust(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    let amount = required("amount", visit.fields.whole("amount")?)?;
    let (delta, points) = match visit.fields.get("how") {
        "set" => (None, Some(amount)),
        "lower" => (Some(-amount.abs()), None),
        _ => (Some(amount), None),
    };
    let new =
        NewAdjustment { delta, points, reason: visit.fields.get("reason").to_owned(), at: visit.fields.text("at") };
    visit.write(async |tx| adjustments::add(tx, &id.into(), new).await).await?;
    saved(id)
}

async fn void_adjustment(visit: Visit, Ids((id, adjustment)): Ids<(MemberId, AdjustmentId)>) -> Reply {
    visit.write(async |tx| adjustments::void(tx, adjustment).await).await?;
    saved(id)
}

async fn promote(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    let choice = MethodChoice { method: visit.fields.choice("method")? };
    visit.write(async |tx| promotion::confirm(tx, &id.into(), choice).await).await?;
    saved(id)
}

#[derive(Template)]
#[template(path = "members/merge.html")]
struct Merge {
    visit: Visit,
    leaving: MemberView,
    report: MergeReport,
}

/// Shows the outcome first.
async fn merge(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    let request =
        MergeRequest { into: required("into", visit.fields.member("into"))?, dry_run: !visit.fields.has("confirmed") };
    let report = visit.write(async |tx| merges::merge(tx, &id.into(), request).await).await?;
    if report.dry_run {
        show(&Merge { leaving: members::get(&visit.context(), &id.into())?, visit, report })
    } else {
        saved(report.into.facts.id)
    }
}

async fn unmerge(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    visit.write(async |tx| merges::unmerge(tx, &id.into()).await).await?;
    saved(id)
}

async fn erase(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    required("sure", visit.fields.text("sure"))?;
    erasure::erase(&visit.app.ledger, &visit.caller, &id.into()).await?;
    saved(id)
}

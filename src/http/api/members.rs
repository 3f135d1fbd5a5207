//! Members and their cards.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;

use super::description::IfMatch;
use super::extract::{Body, Id, Member, Params};
use super::reply::{Tagged, created};
use super::routes::{Routes, described};
use crate::access::{Caller, Permission};
use crate::club::history::HistoryLine;
use crate::club::members::{MemberPatch, MemberQuery, NewMember};
use crate::club::merges::{MergeReport, MergeRequest};
use crate::club::opponents::HeadToHead;
use crate::club::page::{Page, Paging};
use crate::club::rank_changes;
use crate::club::views::MemberView;
use crate::club::{history, members, merges, opponents};
use crate::error::Result;
use crate::http::App;
use crate::ledger::{Context, Ledger, Tx};

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Permission::ReadPublic, described!(list_members))
        .add(Permission::KeepMembers, described!(add_member))
        .add(Permission::ReadPublic, described!(get_member))
        .add(Permission::KeepMembers, described!(change_member))
        .add(Permission::KeepMembers, described!(remove_member))
        .add(Permission::ReadPublic, described!(list_member_history))
        .add_for_the_desk(Permission::ReadPublic, described!(list_opponents))
        .add(Permission::KeepMembers, described!(delete_rank_change))
        .add(Permission::KeepMembers, described!(delete_status_change))
        .add(Permission::MergeAndErase, described!(merge_member))
        .add(Permission::MergeAndErase, described!(unmerge_member))
        .add(Permission::MergeAndErase, described!(erase_member));
}

/// List or search the members, by id
#[utoipa::path(
    get, path = "/api/v1/members", tag = "members",
    params(MemberQuery, Paging),
    responses((status = 200, body = Page<MemberView>)),
)]
async fn list_members(
    context: Context,
    Params(query): Params<MemberQuery>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<MemberView>>> {
    members::list(&context, query, paging).map(Json)
}

/// Add a member
///
/// Give `name`, and `points` or `rank`.
#[utoipa::path(
    post, path = "/api/v1/members", tag = "members",
    request_body = NewMember,
    responses((status = 201, body = MemberView)),
)]
async fn add_member(State(ledger): State<Ledger>, caller: Caller, Body(new): Body<NewMember>) -> Result<Response> {
    let member = ledger.write(&caller, async |tx| members::add(tx, new).await).await?;
    Ok(created("members", member.facts.id, member))
}

/// Read a member
#[utoipa::path(
    get, path = "/api/v1/members/{member}", tag = "members",
    params(Member),
    responses((status = 200, body = MemberView)),
)]
async fn get_member(context: Context, Member(member): Member) -> Result<Tagged<MemberView>> {
    members::get(&context, &member).map(Tagged)
}

/// Change or retire a member
#[utoipa::path(
    patch, path = "/api/v1/members/{member}", tag = "members",
    params(Member, IfMatch),
    request_body = MemberPatch,
    responses((status = 200, body = MemberView)),
)]
async fn change_member(
    State(ledger): State<Ledger>,
    caller: Caller,
    Member(member): Member,
    Body(patch): Body<MemberPatch>,
) -> Result<Tagged<MemberView>> {
    ledger.write(&caller, async |tx| rank_changes::change_member(tx, &member, patch).await).await.map(Tagged)
}

/// Remove a member who has no games
#[utoipa::path(
    delete, path = "/api/v1/members/{member}", tag = "members",
    params(Member, IfMatch),
    responses((status = 204)),
)]
async fn remove_member(State(ledger): State<Ledger>, caller: Caller, Member(member): Member) -> Result<StatusCode> {
    ledger.write(&caller, async |tx| members::remove(tx, &member).await).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Read a member's card, oldest line first
#[utoipa::path(
    get, path = "/api/v1/members/{member}/history", tag = "members",
    params(Member, Paging),
    responses((status = 200, body = Page<HistoryLine>)),
)]
async fn list_member_history(
    mut tx: Tx,
    Member(member): Member,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<HistoryLine>>> {
    history::list(&mut tx, &member, paging).await.map(Json)
}

/// Take a mistaken step out of a member's history of ranks
#[utoipa::path(
    delete, path = "/api/v1/members/{member}/ranks/{id}", tag = "members",
    params(Member, Id, IfMatch),
    responses((status = 200, body = MemberView)),
)]
async fn delete_rank_change(
    State(ledger): State<Ledger>,
    caller: Caller,
    Member(member): Member,
    Id(id): Id,
) -> Result<Tagged<MemberView>> {
    ledger.write(&caller, async |tx| rank_changes::delete_rank(tx, &member, id).await).await.map(Tagged)
}

/// Take a mistaken change of status back
///
/// It is then as if it had never been made. Games that it made teaching games count again.
#[utoipa::path(
    delete, path = "/api/v1/members/{member}/status-changes/{id}", tag = "members", params(Member, Id, IfMatch),
    responses((status = 200, body = MemberView)),
)]
async fn delete_status_change(
    State(ledger): State<Ledger>,
    caller: Caller,
    Member(member): Member,
    Id(id): Id,
) -> Result<Tagged<MemberView>> {
    ledger.write(&caller, async |tx| members::take_status_change_back(tx, &member, id).await).await.map(Tagged)
}

/// Merge a member who was entered twice into the other
///
/// Games and series move, and the name becomes an alias. The target's opening points and adjustments stand.
#[utoipa::path(
    post, path = "/api/v1/members/{member}/merge", tag = "members",
    params(Member, IfMatch),
    request_body = MergeRequest,
    responses((status = 200, body = MergeReport)),
)]
async fn merge_member(
    State(ledger): State<Ledger>,
    caller: Caller,
    Member(member): Member,
    Body(request): Body<MergeRequest>,
) -> Result<Json<MergeReport>> {
    ledger.write(&caller, async |tx| merges::merge(tx, &member, request).await).await.map(Json)
}

/// Undo a merge
///
/// Takes the merged member's old id or name.
#[utoipa::path(
    post, path = "/api/v1/members/{member}/unmerge", tag = "members",
    params(Member, IfMatch),
    responses((status = 200, body = MemberView)),
)]
async fn unmerge_member(
    State(ledger): State<Ledger>,
    caller: Caller,
    Member(member): Member,
) -> Result<Tagged<MemberView>> {
    ledger.write(&caller, async |tx| merges::unmerge(tx, &member).await).await.map(Tagged)
}

/// Erase a member's personal details everywhere
///
/// The games stay. This cannot be undone.
#[utoipa::path(
    post, path = "/api/v1/members/{member}/erase", tag = "members",
    params(Member, IfMatch),
    responses((status = 200, body = MemberView)),
)]
async fn erase_member(State(app): State<App>, caller: Caller, Member(member): Member) -> Result<Tagged<MemberView>> {
    Ok(Tagged(app.backups.erase(&app.ledger, &caller, &member).await?.member))
}

/// Read a member's record against each opponent
#[utoipa::path(
    get, path = "/api/v1/members/{member}/opponents", tag = "members",
    params(Member, Paging),
    responses((status = 200, body = Page<HeadToHead>)),
)]
async fn list_opponents(
    mut tx: Tx,
    Member(member): Member,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<HeadToHead>>> {
    paging.slice(opponents::list(&mut tx, &member).await?).map(Json)
}

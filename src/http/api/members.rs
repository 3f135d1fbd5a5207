//! Members and their cards.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use utoipa_axum::routes;

use super::description::IfMatch;
use super::extract::{Body, Id, Member, Params};
use super::reply::{Tagged, created};
use super::routes::Routes;
use crate::club::history::HistoryLine;
use crate::club::members::{MemberPatch, MemberQuery, MemberView, MergeReport, MergeRequest, NewMember};
use crate::club::opponents::HeadToHead;
use crate::club::{Caller, Club, Page, Paging, Result};
use crate::http::Access;

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Access::Public, routes!(list_members))
        .add(Access::Desk, routes!(add_member))
        .add(Access::Public, routes!(get_member))
        .add(Access::Desk, routes!(change_member))
        .add(Access::Desk, routes!(remove_member))
        .add(Access::Public, routes!(list_member_history))
        .add(Access::Public, routes!(list_opponents))
        .add(Access::Desk, routes!(delete_rank_change))
        .add(Access::Admin, routes!(merge_member))
        .add(Access::Admin, routes!(unmerge_member))
        .add(Access::Admin, routes!(erase_member));
}

/// List or search the members, by id
#[utoipa::path(
    get, path = "/api/v1/members", tag = "members",
    params(MemberQuery, Paging),
    responses((status = 200, body = Page<MemberView>)),
)]
async fn list_members(
    State(club): State<Club>,
    caller: Caller,
    Params(query): Params<MemberQuery>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<MemberView>>> {
    club.members(&caller, query, paging).await.map(Json)
}

/// Add a member
///
/// Give `name`, and `points` or `rank`.
#[utoipa::path(
    post, path = "/api/v1/members", tag = "members",
    request_body = NewMember,
    responses((status = 201, body = MemberView)),
)]
async fn add_member(State(club): State<Club>, caller: Caller, Body(new): Body<NewMember>) -> Result<Response> {
    club.add_member(&caller, new).await.map(|member| created("members", member.facts.id, member))
}

/// Read a member
#[utoipa::path(
    get, path = "/api/v1/members/{member}", tag = "members",
    params(Member),
    responses((status = 200, body = MemberView)),
)]
async fn get_member(State(club): State<Club>, caller: Caller, Member(member): Member) -> Result<Tagged<MemberView>> {
    club.member(&caller, &member).await.map(Tagged)
}

/// Change or retire a member
#[utoipa::path(
    patch, path = "/api/v1/members/{member}", tag = "members",
    params(Member, IfMatch),
    request_body = MemberPatch,
    responses((status = 200, body = MemberView)),
)]
async fn change_member(
    State(club): State<Club>,
    caller: Caller,
    Member(member): Member,
    Body(patch): Body<MemberPatch>,
) -> Result<Tagged<MemberView>> {
    club.change_member(&caller, &member, patch).await.map(Tagged)
}

/// Remove a member who has no games
#[utoipa::path(
    delete, path = "/api/v1/members/{member}", tag = "members",
    params(Member, IfMatch),
    responses((status = 204)),
)]
async fn remove_member(State(club): State<Club>, caller: Caller, Member(member): Member) -> Result<StatusCode> {
    club.remove_member(&caller, &member).await.map(|()| StatusCode::NO_CONTENT)
}

/// Read a member's card, oldest line first
#[utoipa::path(
    get, path = "/api/v1/members/{member}/history", tag = "members",
    params(Member, Paging),
    responses((status = 200, body = Page<HistoryLine>)),
)]
async fn list_member_history(
    State(club): State<Club>,
    caller: Caller,
    Member(member): Member,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<HistoryLine>>> {
    club.history(&caller, &member, paging).await.map(Json)
}

/// Take a mistaken step out of a member's history of ranks
#[utoipa::path(
    delete, path = "/api/v1/members/{member}/ranks/{id}", tag = "members",
    params(Member, Id, IfMatch),
    responses((status = 200, body = MemberView)),
)]
async fn delete_rank_change(
    State(club): State<Club>,
    caller: Caller,
    Member(member): Member,
    Id(id): Id,
) -> Result<Tagged<MemberView>> {
    club.delete_rank(&caller, &member, id).await.map(Tagged)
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
    State(club): State<Club>,
    caller: Caller,
    Member(member): Member,
    Body(request): Body<MergeRequest>,
) -> Result<Json<MergeReport>> {
    club.merge_member(&caller, &member, request).await.map(Json)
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
    State(club): State<Club>,
    caller: Caller,
    Member(member): Member,
) -> Result<Tagged<MemberView>> {
    club.unmerge_member(&caller, &member).await.map(Tagged)
}

/// Erase a member's personal details everywhere
///
/// The games stay. This cannot be undone.
#[utoipa::path(
    post, path = "/api/v1/members/{member}/erase", tag = "members",
    params(Member, IfMatch),
    responses((status = 200, body = MemberView)),
)]
async fn erase_member(State(club): State<Club>, caller: Caller, Member(member): Member) -> Result<Tagged<MemberView>> {
    club.erase_member(&caller, &member).await.map(Tagged)
}

/// Read a member's record against each opponent
#[utoipa::path(
    get, path = "/api/v1/members/{member}/opponents", tag = "members",
    params(Member, Paging),
    responses((status = 200, body = Page<HeadToHead>)),
)]
async fn list_opponents(
    State(club): State<Club>,
    caller: Caller,
    Member(member): Member,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<HeadToHead>>> {
    paging.slice(club.head_to_head(&caller, &member).await?).map(Json)
}

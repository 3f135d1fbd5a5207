//! The club's groups. A member is put in one by their own `groups`.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;

use super::extract::{Body, Params, path_segment};
use super::routes::{Routes, described};
use crate::access::{Caller, Permission};
use crate::club::groups;
use crate::club::groups::{GroupPatch, GroupView};
use crate::club::page::{Page, Paging};
use crate::error::Result;
use crate::ledger::{Context, Ledger};

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Permission::ReadPublic, described!(list_groups))
        .add(Permission::SetUpClub, described!(set_group))
        .add(Permission::SetUpClub, described!(delete_group));
}

path_segment! {
    /// Its name.
    Group(String as String) = "group", Ok
}

/// List the groups
#[utoipa::path(
    get, path = "/api/v1/groups", tag = "members", params(Paging),
    responses((status = 200, body = Page<GroupView>)),
)]
async fn list_groups(context: Context, Params(paging): Params<Paging>) -> Result<Json<Page<GroupView>>> {
    paging.slice(groups::list(&context)?).map(Json)
}

/// Make a group, or change it
#[utoipa::path(
    put, path = "/api/v1/groups/{group}", tag = "members", params(Group), request_body = GroupPatch,
    responses((status = 200, body = GroupView)),
)]
async fn set_group(
    State(ledger): State<Ledger>,
    caller: Caller,
    Group(name): Group,
    Body(patch): Body<GroupPatch>,
) -> Result<Json<GroupView>> {
    ledger.write(&caller, async |tx| groups::set(tx, &name, patch).await).await.map(Json)
}

/// Delete a group
///
/// Its members stay in the club.
#[utoipa::path(delete, path = "/api/v1/groups/{group}", tag = "members", params(Group), responses((status = 204)))]
async fn delete_group(State(ledger): State<Ledger>, caller: Caller, Group(name): Group) -> Result<StatusCode> {
    ledger.write(&caller, async |tx| groups::delete(tx, &name).await).await?;
    Ok(StatusCode::NO_CONTENT)
}

//! The club's rules.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use utoipa_axum::routes;

use super::description::IfMatch;
use super::extract::{Body, Id, Params};
use super::reply::Tagged;
use super::routes::Routes;
use crate::club::chart::{TableQuery, TermsAtDifference};
use crate::club::rules::{RulesDraft, RulesView};
use crate::club::{Caller, Club, Page, Paging, Result};
use crate::http::Access;

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Access::Read, routes!(get_rules))
        .add(Access::Admin, routes!(set_rules))
        .add(Access::Admin, routes!(preview_rules))
        .add(Access::Read, routes!(list_rules_versions))
        .add(Access::Admin, routes!(delete_rules_version));
}

/// Read the rules in force
#[utoipa::path(get, path = "/api/v1/rules", tag = "rules", responses((status = 200, body = RulesView)))]
async fn get_rules(State(club): State<Club>, caller: Caller) -> Result<Tagged<RulesView>> {
    club.rules(&caller).await.map(Tagged)
}

/// Set the rules
///
/// Games played before `effective_at` stay under the earlier rules.
#[utoipa::path(
    put, path = "/api/v1/rules", tag = "rules",
    params(IfMatch),
    request_body = RulesDraft,
    responses((status = 200, body = RulesView)),
)]
async fn set_rules(
    State(club): State<Club>,
    caller: Caller,
    Body(draft): Body<RulesDraft>,
) -> Result<Tagged<RulesView>> {
    club.set_rules(&caller, draft).await.map(Tagged)
}

/// See the table that some rules would give, without setting them
#[utoipa::path(
    post, path = "/api/v1/rules/preview", tag = "rules",
    params(TableQuery),
    request_body = RulesDraft,
    responses((status = 200, body = Page<TermsAtDifference>)),
)]
async fn preview_rules(
    State(club): State<Club>,
    caller: Caller,
    Params(query): Params<TableQuery>,
    Body(draft): Body<RulesDraft>,
) -> Result<Json<Page<TermsAtDifference>>> {
    Ok(Json(Page { items: club.preview_rules(&caller, draft, &query).await?, next: None }))
}

/// List the versions of the rules, oldest first
#[utoipa::path(
    get, path = "/api/v1/rules/history", tag = "rules",
    params(Paging),
    responses((status = 200, body = Page<RulesView>)),
)]
async fn list_rules_versions(
    State(club): State<Club>,
    caller: Caller,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<RulesView>>> {
    club.rules_history(&caller, paging).await.map(Json)
}

/// Delete a mistaken version of the rules
#[utoipa::path(
    delete, path = "/api/v1/rules/history/{id}", tag = "rules",
    params(Id, IfMatch),
    responses((status = 204)),
)]
async fn delete_rules_version(State(club): State<Club>, caller: Caller, Id(id): Id) -> Result<StatusCode> {
    club.delete_rules(&caller, id).await.map(|()| StatusCode::NO_CONTENT)
}

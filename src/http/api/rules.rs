//! The club's rules.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;

use super::description::IfMatch;
use super::extract::{Body, Id, Params};
use super::reply::Tagged;
use super::routes::{Routes, described};
use crate::access::{Caller, Permission};
use crate::club::chart::{TableQuery, TermsAtDifference};
use crate::club::page::{Page, Paging};
use crate::club::rules;
use crate::club::rules::{RulesDraft, RulesView};
use crate::error::Result;
use crate::ledger::{Context, Ledger};
use crate::model::RulesId;

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Permission::ReadPrivate, described!(get_rules))
        .add(Permission::SetUpClub, described!(set_rules))
        .add(Permission::SetUpClub, described!(preview_rules))
        .add(Permission::ReadPrivate, described!(list_rules_versions))
        .add(Permission::SetUpClub, described!(delete_rules_version));
}

/// Read the rules in force
#[utoipa::path(get, path = "/api/v1/rules", tag = "rules", responses((status = 200, body = RulesView)))]
async fn get_rules(context: Context) -> Result<Tagged<RulesView>> {
    rules::get(&context).map(Tagged)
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
    State(ledger): State<Ledger>,
    caller: Caller,
    Body(draft): Body<RulesDraft>,
) -> Result<Tagged<RulesView>> {
    ledger.write(&caller, async |tx| rules::set(tx, draft).await).await.map(Tagged)
}

/// See the table that some rules would give, without setting them
#[utoipa::path(
    post, path = "/api/v1/rules/preview", tag = "rules",
    params(TableQuery),
    request_body = RulesDraft,
    responses((status = 200, body = Page<TermsAtDifference>)),
)]
async fn preview_rules(
    context: Context,
    Params(query): Params<TableQuery>,
    Body(draft): Body<RulesDraft>,
) -> Result<Json<Page<TermsAtDifference>>> {
    Ok(Json(Page { items: rules::preview(&context, draft, &query)?, next: None }))
}

/// List the versions of the rules, oldest first
#[utoipa::path(
    get, path = "/api/v1/rules/history", tag = "rules",
    params(Paging),
    responses((status = 200, body = Page<RulesView>)),
)]
async fn list_rules_versions(context: Context, Params(paging): Params<Paging>) -> Result<Json<Page<RulesView>>> {
    paging.slice(rules::history(&context)?).map(Json)
}

/// Delete a mistaken version of the rules
#[utoipa::path(
    delete, path = "/api/v1/rules/history/{id}", tag = "rules",
    params(Id, IfMatch),
    responses((status = 204)),
)]
async fn delete_rules_version(State(ledger): State<Ledger>, caller: Caller, Id(id): Id<RulesId>) -> Result<StatusCode> {
    ledger.write(&caller, async |tx| rules::delete(tx, id).await).await?;
    Ok(StatusCode::NO_CONTENT)
}

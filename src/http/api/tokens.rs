//! Access tokens.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;

use super::extract::{Body, Id, Params};
use super::routes::{Routes, described};
use crate::access::{Caller, Permission};
use crate::club::page::{Page, Paging};
use crate::club::sign_in::{LinkView, NewSignInLink};
use crate::club::tokens::{IssuedToken, NewToken, TokenView};
use crate::club::{sign_in, tokens};
use crate::error::Result;
use crate::ledger::{Ledger, Tx};
use crate::model::{LinkId, TokenId};

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Permission::ManageAccess, described!(create_token))
        .add(Permission::ManageAccess, described!(list_tokens))
        .add(Permission::ManageAccess, described!(revoke_token))
        .add(Permission::ManageAccess, described!(create_sign_in_link))
        .add(Permission::ManageAccess, described!(list_sign_in_links))
        .add(Permission::ManageAccess, described!(withdraw_sign_in_link));
}

/// Make a token
#[utoipa::path(
    post, path = "/api/v1/tokens", tag = "tokens",
    request_body = NewToken,
    responses((status = 201, body = IssuedToken)),
)]
async fn create_token(
    State(ledger): State<Ledger>,
    caller: Caller,
    Body(new): Body<NewToken>,
) -> Result<(StatusCode, Json<IssuedToken>)> {
    let made = ledger.write(&caller, async |tx| tokens::create(tx, new).await).await?;
    Ok((StatusCode::CREATED, Json(made)))
}

/// List the tokens, without their secrets
#[utoipa::path(
    get, path = "/api/v1/tokens", tag = "tokens",
    params(Paging),
    responses((status = 200, body = Page<TokenView>)),
)]
async fn list_tokens(mut tx: Tx, Params(paging): Params<Paging>) -> Result<Json<Page<TokenView>>> {
    tokens::list(&mut tx, paging).await.map(Json)
}

/// Revoke a token
///
/// Its event streams end, and so do the sign-in links that it made.
#[utoipa::path(
    delete, path = "/api/v1/tokens/{id}", tag = "tokens",
    params(Id),
    responses((status = 200, body = TokenView)),
)]
async fn revoke_token(State(ledger): State<Ledger>, caller: Caller, Id(id): Id<TokenId>) -> Result<Json<TokenView>> {
    ledger.write(&caller, async |tx| tokens::revoke(tx, id).await).await.map(Json)
}

/// Make a link that signs one device in to the pages
#[utoipa::path(
    post, path = "/api/v1/sign-in-links", tag = "tokens",
    request_body = NewSignInLink,
    responses((status = 201, body = LinkView)),
)]
async fn create_sign_in_link(
    State(ledger): State<Ledger>,
    caller: Caller,
    Body(new): Body<NewSignInLink>,
) -> Result<(StatusCode, Json<LinkView>)> {
    let made = ledger.write(&caller, async |tx| sign_in::create_link(tx, new).await).await?;
    Ok((StatusCode::CREATED, Json(made)))
}

/// List the sign-in links that can still be used, without their secrets
#[utoipa::path(
    get, path = "/api/v1/sign-in-links", tag = "tokens",
    params(Paging),
    responses((status = 200, body = Page<LinkView>)),
)]
async fn list_sign_in_links(mut tx: Tx, Params(paging): Params<Paging>) -> Result<Json<Page<LinkView>>> {
    paging.slice(sign_in::list_links(&mut tx).await?).map(Json)
}

/// Withdraw a sign-in link that has not been used
#[utoipa::path(delete, path = "/api/v1/sign-in-links/{id}", tag = "tokens", params(Id), responses((status = 204)))]
async fn withdraw_sign_in_link(State(ledger): State<Ledger>, caller: Caller, Id(id): Id<LinkId>) -> Result<StatusCode> {
    ledger.write(&caller, async |tx| sign_in::withdraw_link(tx, id).await).await?;
    Ok(StatusCode::NO_CONTENT)
}

//! Access tokens.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use utoipa_axum::routes;

use super::extract::{Body, Id, Params};
use super::routes::Routes;
use crate::club::sign_in::{LinkView, NewSignInLink};
use crate::club::tokens::{IssuedToken, NewToken, TokenView};
use crate::club::{Caller, Club, Page, Paging, Result};
use crate::http::Access;

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Access::Admin, routes!(create_token))
        .add(Access::Admin, routes!(list_tokens))
        .add(Access::Admin, routes!(revoke_token))
        .add(Access::Admin, routes!(create_sign_in_link));
}

/// Make a token
#[utoipa::path(
    post, path = "/api/v1/tokens", tag = "tokens",
    request_body = NewToken,
    responses((status = 201, body = IssuedToken)),
)]
async fn create_token(
    State(club): State<Club>,
    caller: Caller,
    Body(new): Body<NewToken>,
) -> Result<(StatusCode, Json<IssuedToken>)> {
    Ok((StatusCode::CREATED, Json(club.create_token(&caller, new).await?)))
}

/// List the tokens, without their secrets
#[utoipa::path(
    get, path = "/api/v1/tokens", tag = "tokens",
    params(Paging),
    responses((status = 200, body = Page<TokenView>)),
)]
async fn list_tokens(State(club): State<Club>, Params(paging): Params<Paging>) -> Result<Json<Page<TokenView>>> {
    club.tokens(paging).await.map(Json)
}

/// Revoke a token
#[utoipa::path(
    delete, path = "/api/v1/tokens/{id}", tag = "tokens",
    params(Id),
    responses((status = 200, body = TokenView)),
)]
async fn revoke_token(State(club): State<Club>, caller: Caller, Id(id): Id) -> Result<Json<TokenView>> {
    club.revoke_token(&caller, id).await.map(Json)
}

/// Make a link that signs one device in to the pages
#[utoipa::path(
    post, path = "/api/v1/sign-in-links", tag = "tokens",
    request_body = NewSignInLink,
    responses((status = 201, body = LinkView)),
)]
async fn create_sign_in_link(
    State(club): State<Club>,
    caller: Caller,
    Body(new): Body<NewSignInLink>,
) -> Result<(StatusCode, Json<LinkView>)> {
    Ok((StatusCode::CREATED, Json(club.create_sign_in_link(&caller, new).await?)))
}

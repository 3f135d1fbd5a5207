//! Signing a device in and out.

use askama::Template;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::{get, post};

use super::gate::TOKEN_COOKIE;
use super::visit::{Ids, go_to, show};
use super::{Pages, Reply, Visit};
use crate::club::sign_in::LinkView;
use crate::http::Access;

pub fn add_to(pages: &mut Pages) {
    pages.add(Access::Open, "/sign-in/{secret}", get(ask).post(sign_in)).add(Access::Open, "/sign-out", post(sign_out));
}

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignIn {
    v: Visit,
    link: LinkView,
}

async fn ask(v: Visit, Ids(secret): Ids<String>) -> Reply {
    show(&SignIn { link: v.club.sign_in_link(&secret).await?, v })
}

async fn sign_in(v: Visit, Ids(secret): Ids<String>) -> Reply {
    let token = v.club.sign_in(&secret).await?;
    Ok(([(header::SET_COOKIE, v.cookie(TOKEN_COOKIE, &token))], go_to("/")).into_response())
}

async fn sign_out(v: Visit) -> Reply {
    if let Some(id) = v.caller.actor.token_id {
        v.club.revoke_token(&v.caller, id).await?;
    }
    Ok(([(header::SET_COOKIE, v.cookie(TOKEN_COOKIE, ""))], go_to("/")).into_response())
}

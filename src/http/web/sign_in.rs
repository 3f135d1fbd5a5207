//! Signing a device in and out.

use askama::Template;
use serde::Deserialize;

use super::cookies::{self, TokenCookie};
use super::problem::ask_first;
use super::request::{Ids, PageRequest, go_to, show};
use super::{Pages, Reply};
use crate::club::sign_in::{self, LinkView};
use crate::club::tokens;
use crate::error::Result;
use crate::formats::cells;
use crate::http::web::prelude::*;
use crate::input::Filled;
use crate::model::Role;
use crate::text::{Text, text};

in_the_requests_language!(SignIn, Join);

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::Anyone, path::SIGN_IN, ask)
        .post(Permission::Anyone, path::SIGN_IN, use_link)
        .get(Permission::Anyone, path::JOIN, async |request: PageRequest| show(&Join { request }))
        .post(Permission::Anyone, path::JOIN, use_code)
        // A device whose token is gone must still be able to drop its cookie.
        .post(Permission::Anyone, path::SIGN_OUT, sign_out);
}

#[derive(Template)]
#[template(path = "sign_in/link.html")]
struct SignIn {
    request: PageRequest,
    link: LinkView,
}

#[derive(Template)]
#[template(path = "sign_in/join.html")]
struct Join {
    request: PageRequest,
}

async fn ask(request: PageRequest, Ids(secret): Ids<String>) -> Reply {
    match offer(&request, &secret).await? {
        Some(link) => show(&SignIn { link, request }),
        None => go_to(path::DESK),
    }
}

async fn use_link(request: PageRequest, Ids(secret): Ids<String>) -> Reply {
    let Some(link) = offer(&request, &secret).await? else { return go_to(path::DESK) };
    if !request.answers().sure
        && let Some((question, yes)) = what_would_be_lost(&request, &link)
    {
        return ask_first(&request, question, yes);
    }
    let token = sign_in::use_link(&request.app.ledger, &secret).await?;
    go_home_with(&request, Some(TokenCookie::new(token)))
}

/// As a question, with the answer that goes ahead.
fn what_would_be_lost(request: &PageRequest, link: &LinkView) -> Option<(Text, Text)> {
    let actor = &request.caller().actor;
    if let (Some(held), Some(offered)) = (actor.member(), link.member)
        && held != offered
    {
        let (held, offered) = (&request.club().member(held).name, words::holder_of(request.context(), link));
        let question = text!(
            "This phone is signed in as {held}. It holds one member at a time, and would become that of {offered}.",
            "このスマホは{held}さんでサインインしています。1台で使えるのは1人だけなので、続けると{offered}さんに切り替わります。"
        );
        return Some((question, text!("Change to {offered}", "{offered}さんに切り替える")));
    }
    let held = actor.role.filter(|&held| held != link.role && link.role != Role::Admin)?;
    let (held, offered) = (held.label().say(request.language), link.role.label().say(request.language));
    let question = text!(
        "This browser has the role \"{held}\". It would lose that, and have only \"{offered}\". If the link is for another device, open it there.",
        "このブラウザーは「{held}」の権限でサインインしています。続けるとその権限はなくなり、「{offered}」になります。ほかの端末のためのリンクなら、その端末で開いてください。"
    );
    Some((question, text!("Change this browser's role", "このブラウザーの権限を変える")))
}

/// `None` if the link has nothing for this browser, which is signed in already.
async fn offer(request: &PageRequest, secret: &str) -> Result<Option<LinkView>> {
    let link = sign_in::look_at_link(&mut request.read().await?, secret).await;
    // People scan their own printed code again to get to their page.
    if request.is_a_member() {
        return Ok(link.ok());
    }
    if !request.may(Permission::ManageAccess) {
        return link.map(Some);
    }
    let link = link.ok().filter(|link| link.role != Role::Admin);
    if link.is_none() {
        // A used link, or a full disk, must not keep them from the desk.
        let _ = request.write(async |tx| sign_in::pass_up_link(tx, secret).await).await;
    }
    Ok(link)
}

#[derive(Deserialize)]
struct CodeForm {
    code: Filled,
}

async fn use_code(request: PageRequest) -> Reply {
    let code = cells::compact(&request.form::<CodeForm>()?.code.0).replace(['-', 'ー', '−'], "");
    if request.may(Permission::ManageAccess) && !request.answers().sure {
        let question = text!(
            "This browser is an administrator's, and would lose that. If the code is for another device, type it there.",
            "このブラウザーは管理者としてサインインしています。続けるとその権限はなくなります。ほかの端末のための番号なら、その端末で入力してください。"
        );
        return ask_first(&request, question, text!("Change this browser's role", "このブラウザーの権限を変える"));
    }
    let token = sign_in::use_code(&request.app.ledger, &code).await?;
    go_home_with(&request, Some(TokenCookie::new(token)))
}

async fn sign_out(request: PageRequest) -> Reply {
    if request.caller().actor.token_id.is_some() {
        request.write(async |tx| tokens::sign_out(tx).await).await?;
    }
    go_home_with(&request, None)
}

fn go_home_with(request: &PageRequest, new: Option<TokenCookie>) -> Reply {
    let mut response = go_to(path::DESK)?;
    if let Some(new) = new {
        cookies::set(response.headers_mut(), &request.origin, &new.name, &new.secret);
    }
    for old in &request.cookies {
        cookies::set(response.headers_mut(), &request.origin, &old.name, "");
    }
    Ok(response)
}

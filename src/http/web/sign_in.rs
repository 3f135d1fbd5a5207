//! Signing a device in and out.

use askama::Template;
use axum::response::Response;
use serde::Deserialize;

use super::cookies::{self, TokenCookie};
use super::problem::{Answers, ask_first, ask_which};
use super::request::{Ids, PageRequest, go_to, show};
use super::{Pages, Reply};
use crate::club::sign_in::{self, LinkView};
use crate::club::tokens;
use crate::error::Result;
use crate::formats::cells;
use crate::http::web::prelude::*;
use crate::input::{Filled, field};
use crate::ledger::WriteTx;
use crate::model::{Role, TokenId};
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
        let (held, offered) = (words::told_apart(request.context(), &held), words::holder_of(request.context(), link));
        let question = text!(
            "This phone is signed in as {held}. It holds one member at a time, and would become that of {offered}.",
            "このスマホは{held}さんでサインインしています。1台で使えるのは1人だけなので、続けると{offered}さんに切り替わります。"
        );
        return Some((question, text!("Change to {offered}", "{offered}さんに切り替える")));
    }
    let held = actor.role.filter(|&held| held != link.role && link.role != Role::Admin)?;
    let (held, offered) = (held.label().say(request.language), link.role.label().say(request.language));
    let question = text!(
        "This browser has the role \"{held}\". It would lose that, and have only \"{offered}\". If this is meant for another device, use it there.",
        "このブラウザーは「{held}」の権限でサインインしています。続けるとその権限はなくなり、「{offered}」になります。ほかの端末のための QR コードや番号なら、その端末で使ってください。"
    );
    Some((question, text!("Change this browser's role", "この端末を切り替える")))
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
    if request.caller().actor.role.is_some()
        && !request.answers().sure
        && let Some((question, yes)) =
            what_would_be_lost(&request, &sign_in::look_at_code(&request.app.ledger, &code).await?)
    {
        return ask_first(&request, question, yes);
    }
    let token = sign_in::use_code(&request.app.ledger, &code).await?;
    go_home_with(&request, Some(TokenCookie::new(token)))
}

async fn sign_out(request: PageRequest) -> Reply {
    if let Some(own) = request.caller().actor.token_id {
        let question = text!("Sign this device out?", "この端末をサインアウトしますか？");
        if let Some(question) = ask_about_its_codes(&request, own, question).await? {
            return Ok(question);
        }
        let sign_out = async |tx: &mut WriteTx| {
            keep_codes_if_asked(&request, tx, own).await?;
            tokens::sign_out(tx).await
        };
        request.write(sign_out).await?;
    }
    go_home_with(&request, None)
}

#[derive(Deserialize)]
pub struct SigningOut {
    /// Yes, and the codes that the device made for members go on working.
    pub keep_codes: bool,
}

/// `None` if that has been answered, or no member has an unused code from this device.
pub async fn ask_about_its_codes(request: &PageRequest, device: TokenId, question: Text) -> Result<Option<Response>> {
    let links = tokens::links_made_by(&mut request.read().await?, device).await?;
    let codes = links.iter().filter(|&&role| role == Role::Member).count();
    if codes == 0 || request.answers().sure || request.form::<SigningOut>()?.keep_codes {
        return Ok(None);
    }
    let mut question = question.then(&text!(
        "{} QR code that it made for a member is not used yet, and stops working unless you keep it.|{} QR codes that it made for members are not used yet, and stop working unless you keep them.",
        "まだ使われていない会員用の QR コードが{}枚あり、残さなければ、一緒に使えなくなります。",
        codes
    ));
    if links.len() > codes {
        question = question.then(&text!(
            "Those that it made for other devices stop working either way.",
            "タブレットなどのために出した QR コードは、どちらの場合も使えなくなります。"
        ));
    }
    let answers = vec![
        (
            field!(SigningOut.keep_codes),
            text!("Sign out, and keep the members' codes", "会員用の QR コードを残してサインアウト"),
        ),
        (field!(Answers.sure), text!("Sign out, and end the codes too", "QR コードも無効にしてサインアウト")),
    ];
    ask_which(request, question, answers).map(Some)
}

pub async fn keep_codes_if_asked(request: &PageRequest, tx: &mut WriteTx, device: TokenId) -> Result<()> {
    if request.form::<SigningOut>()?.keep_codes { tokens::let_members_codes_outlast(tx, device).await } else { Ok(()) }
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

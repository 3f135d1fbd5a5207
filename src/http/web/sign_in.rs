//! Signing a device in and out.

use askama::Template;

use super::cookies::TokenCookie;
use super::fields::required;
use super::problem::ask_first;
use super::visit::{Ids, Visit, go_to, show};
use super::{Pages, Reply, cookies};
use crate::access::Permission;
use crate::club::sign_in::LinkView;
use crate::club::{sign_in, tokens};
use crate::error::Result;
use crate::formats::cells;
use crate::model::Role;
use crate::text::{Text, text};

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::Anyone, "/sign-in/{secret}", ask)
        .post(Permission::Anyone, "/sign-in/{secret}", use_link)
        .get(Permission::Anyone, "/join", async |visit: Visit| show(&Join { visit }))
        .post(Permission::Anyone, "/join", use_code)
        // A device whose token is gone must still be able to drop its cookie.
        .post(Permission::Anyone, "/sign-out", sign_out);
}

#[derive(Template)]
#[template(path = "sign_in/link.html")]
struct SignIn {
    visit: Visit,
    link: LinkView,
}

#[derive(Template)]
#[template(path = "sign_in/join.html")]
struct Join {
    visit: Visit,
}

async fn ask(visit: Visit, Ids(secret): Ids<String>) -> Reply {
    match offer(&visit, &secret).await? {
        Some(link) => show(&SignIn { link, visit }),
        None => go_to("/"),
    }
}

async fn use_link(visit: Visit, Ids(secret): Ids<String>) -> Reply {
    let Some(link) = offer(&visit, &secret).await? else { return go_to("/") };
    if !visit.is_sure()
        && let Some((question, yes)) = what_would_be_lost(&visit, &link)
    {
        return ask_first(&visit, question, yes);
    }
    let token = sign_in::use_link(&visit.app.ledger, &secret).await?;
    go_home_with(&visit, Some(TokenCookie::new(token)))
}

/// As a question, with the answer that goes ahead.
fn what_would_be_lost(visit: &Visit, link: &LinkView) -> Option<(Text, Text)> {
    let actor = &visit.caller.actor;
    if let (Some(held), Some(offered)) = (actor.member(), link.member)
        && held != offered
    {
        let (held, offered) = (&visit.club().member(held).name, visit.holder_of(link));
        let question = text!(
            "This phone is signed in as {held}. It holds one member at a time, and would become that of {offered}.",
            "このスマホは{held}さんでサインインしています。1台で使えるのは1人だけなので、続けると{offered}さんに切り替わります。"
        );
        return Some((question, text!("Change to {offered}", "{offered}さんに切り替える")));
    }
    let held = actor.role.filter(|&held| held != link.role && link.role != Role::Admin)?;
    let (held, offered) = (visit.role(&held), visit.role(&link.role));
    let question = text!(
        "This browser has the role \"{held}\". It would lose that, and have only \"{offered}\". If the link is for another device, open it there.",
        "このブラウザーは「{held}」の権限でサインインしています。続けるとその権限はなくなり、「{offered}」になります。ほかの端末のためのリンクなら、その端末で開いてください。"
    );
    Some((question, text!("Change this browser's role", "このブラウザーの権限を変える")))
}

/// `None` if the link has nothing for this browser, which is signed in already.
async fn offer(visit: &Visit, secret: &str) -> Result<Option<LinkView>> {
    let link = sign_in::look_at_link(&mut visit.read().await?, secret).await;
    // People scan their own printed code again to get to their page.
    if visit.is_a_member() {
        return Ok(link.ok());
    }
    if !visit.may(Permission::ManageAccess) {
        return link.map(Some);
    }
    let link = link.ok().filter(|link| link.role != Role::Admin);
    if link.is_none() {
        // A used link, or a full disk, must not keep them from the desk.
        let _ = visit.write(async |tx| sign_in::pass_up_link(tx, secret).await).await;
    }
    Ok(link)
}

async fn use_code(visit: Visit) -> Reply {
    let code = cells::compact(&required("code", visit.fields.text("code"))?).replace(['-', 'ー', '−'], "");
    if visit.may(Permission::ManageAccess) && !visit.is_sure() {
        let question = text!(
            "This browser is an administrator's, and would lose that. If the code is for another device, type it there.",
            "このブラウザーは管理者としてサインインしています。続けるとその権限はなくなります。ほかの端末のための番号なら、その端末で入力してください。"
        );
        return ask_first(&visit, question, text!("Change this browser's role", "このブラウザーの権限を変える"));
    }
    let token = sign_in::use_code(&visit.app.ledger, &code).await?;
    go_home_with(&visit, Some(TokenCookie::new(token)))
}

async fn sign_out(visit: Visit) -> Reply {
    if visit.caller.actor.token_id.is_some() {
        visit.write(async |tx| tokens::sign_out(tx).await).await?;
    }
    go_home_with(&visit, None)
}

fn go_home_with(visit: &Visit, new: Option<TokenCookie>) -> Reply {
    let mut response = go_to("/")?;
    if let Some(new) = new {
        cookies::set(response.headers_mut(), &visit.origin, &new.name, &new.secret);
    }
    for old in &visit.cookies {
        cookies::set(response.headers_mut(), &visit.origin, &old.name, "");
    }
    Ok(response)
}

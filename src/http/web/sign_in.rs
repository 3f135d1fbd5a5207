//! Signing a device in and out.

use askama::Template;

use super::problem::ask_first;
use super::visit::{Ids, Visit, go_to, show};
use super::{Pages, Reply, cookies};
use crate::access::Permission;
use crate::club::sign_in::LinkView;
use crate::club::{sign_in, tokens};
use crate::model::Role;
use crate::text::text;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::Anyone, "/sign-in/{secret}", ask)
        .post(Permission::Anyone, "/sign-in/{secret}", use_link)
        // A device whose token is gone must still be able to drop its cookie.
        .post(Permission::Anyone, "/sign-out", sign_out);
}

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignIn {
    visit: Visit,
    link: LinkView,
}

async fn ask(visit: Visit, Ids(secret): Ids<String>) -> Reply {
    let link = sign_in::look_at_link(&mut visit.read().await?, &secret).await?;
    show(&SignIn { link, visit })
}

async fn use_link(visit: Visit, Ids(secret): Ids<String>) -> Reply {
    let link = sign_in::look_at_link(&mut visit.read().await?, &secret).await?;
    let held = visit.caller.actor.role.filter(|&held| held != link.role && link.role != Role::Admin);
    if let Some(held) = held
        && !visit.is_sure()
    {
        let (held, offered) = (visit.role(&held), visit.role(&link.role));
        let question = text!(
            "This browser has the role \"{held}\". It would lose that, and have only \"{offered}\". If the link is for another device, open it there.",
            "このブラウザーは「{held}」の権限でサインインしています。続けるとその権限はなくなり、「{offered}」になります。ほかの端末のためのリンクなら、その端末で開いてください。"
        );
        return ask_first(&visit, question, text!("Change this browser's role", "このブラウザーの権限を変える"));
    }
    let token = sign_in::use_link(&visit.app.ledger, &secret).await?;
    go_home_with_token(&visit, &token)
}

async fn sign_out(visit: Visit) -> Reply {
    if visit.caller.actor.token_id.is_some() {
        visit.write(async |tx| tokens::sign_out(tx).await).await?;
    }
    go_home_with_token(&visit, "")
}

fn go_home_with_token(visit: &Visit, token: &str) -> Reply {
    let mut response = go_to("/")?;
    cookies::set(response.headers_mut(), &visit.origin, cookies::TOKEN, token);
    Ok(response)
}

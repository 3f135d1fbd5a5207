//! Signing members' own phones in and out, at the desk or with a printed QR code.

use crate::desktop::Desktop;
use crate::input::field;
use askama::Template;
use serde::Deserialize;

use crate::club::members::{self, MemberQuery};
use crate::club::phones::{self, Phones};
use crate::club::sign_in::{self, Fate};
use crate::club::views::MemberView;
use crate::error::Result;
use crate::http::web::invitation::{Invitation, fate_of_the_link, remember_the_address};
use crate::http::web::prelude::*;
use crate::http::web::problem::{Answers, ask_first, ask_which};
use crate::http::web::request::{Ids, PageRequest, go_to, show};
use crate::http::web::{Pages, Reply, sorting};
use crate::ledger::{Context, Tx, WriteTx};
use crate::model::MemberId;
use crate::text::text;

in_the_requests_language!(List, Codes);

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::KeepPhones, path::PHONES, async |request| list(request, None).await)
        .post(Permission::KeepPhones, path::PHONES, print)
        .post(Permission::KeepPhones, path::INVITE_PHONE, invite)
        .post(Permission::KeepPhones, path::SIGN_PHONE_OUT, sign_out);
}

#[derive(Template)]
#[template(path = "members/phones.html")]
struct List {
    request: PageRequest,
    members: Vec<MemberView>,
    phones: Phones,
    /// What this very request has made.
    invitation: Option<Invitation>,
    fate: Fate,
}

#[derive(Template)]
#[template(path = "members/phone_codes.html")]
struct Codes {
    request: PageRequest,
    invitations: Vec<Invitation>,
}

fn active_members(request: &PageRequest) -> Result<Vec<MemberView>> {
    let mut members = members::all(request.context(), &MemberQuery::of_the_active())?;
    members.sort_by_cached_key(|member| sorting::by_name(request.club(), member.facts.id));
    Ok(members)
}

async fn list(mut request: PageRequest, invitation: Option<Invitation>) -> Reply {
    let mut tx = request.read().await?;
    // The page may show a link that this very request has made.
    request.context = Some(Context::clone(&tx));
    request.path = path::PHONES.to_string();
    let (phones, fate) = (phones_now(&request, &mut tx).await?, fate_of_the_link(&request, &mut tx).await?);
    show(&List { members: active_members(&request)?, phones, invitation, fate, request })
}

/// Once this computer's address has changed, no phone finds it.
async fn phones_now(request: &PageRequest, tx: &mut Tx) -> Result<Phones> {
    let mut phones = phones::list(tx).await?;
    if request.app.desktop.as_ref().is_some_and(Desktop::has_moved) {
        phones.stranded.extend(std::mem::take(&mut phones.signed_in).into_keys());
    }
    Ok(phones)
}

#[derive(Deserialize)]
struct NewPhone {
    /// The member's other phones are signed out.
    replace: bool,
}

async fn invite(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    let NewPhone { replace } = request.form()?;
    if !replace
        && !request.answers().sure
        && phones_now(&request, &mut request.read().await?).await?.signed_in.contains_key(&id)
    {
        let name = words::told_apart(request.context(), &id);
        let question = text!(
            "{name} has a phone that is signed in. Is the new one to take its place?",
            "{name}さんには、使用中のスマホがあります。前のスマホは使えないようにしますか？"
        );
        let answers = vec![
            (field!(NewPhone.replace), text!("Yes, sign the old one out", "前のスマホを無効にする")),
            (field!(Answers.sure), text!("No, use both", "両方とも使う")),
        ];
        return ask_which(&request, question, answers);
    }
    remember_the_address(&request).await?;
    let create = async |tx: &mut WriteTx| {
        if replace {
            phones::sign_out(tx, id).await?;
        }
        sign_in::create_link_and_code(tx, phones::link_for(id)).await
    };
    let (link, code) = request.app.ledger.write_unkeyed(request.caller(), create).await?;

    let invitation = Invitation::new(&request, link, code);
    list(request, Some(invitation)).await
}

/// For every member but the guests whose phone is not signed in.
async fn print(request: PageRequest) -> Reply {
    remember_the_address(&request).await?;
    let signed_in = phones::list(&mut request.read().await?).await?.signed_in;
    let mut members = active_members(&request)?;
    members.retain(|member| !member.facts.guest && !signed_in.contains_key(&member.facts.id));
    let members: Vec<MemberId> = members.iter().map(|member| member.facts.id).collect();
    let links =
        request.app.ledger.write_unkeyed(request.caller(), async |tx| phones::invite(tx, &members).await).await?;

    let invitations = links.into_iter().map(|link| Invitation::new(&request, link, None)).collect();
    show(&Codes { invitations, request })
}

async fn sign_out(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    if !request.answers().sure {
        let name = members::get(request.context(), &id.into())?.facts.name;
        let question = text!(
            "Sign {name}'s phones out? Their QR codes that are not used yet stop working too.",
            "{name}さんのスマホをサインアウトさせますか？まだ使っていない QR コードも無効になります。"
        );
        return ask_first(&request, question, text!("Sign them out", "サインアウトさせる"));
    }
    request.write(async |tx| phones::sign_out(tx, id).await).await?;
    go_to(path::PHONES.saved())
}

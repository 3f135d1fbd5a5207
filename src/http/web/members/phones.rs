//! Signing members' own phones in and out, at the desk or with a printed QR code.

use askama::Template;

use crate::club::members::{self, MemberQuery};
use crate::club::phones::{self, Phones};
use crate::club::sign_in;
use crate::club::views::MemberView;
use crate::error::Result;
use crate::http::web::invitation::{Invitation, remember_the_address};
use crate::http::web::prelude::*;
use crate::http::web::problem::ask_first;
use crate::http::web::request::{Ids, PageRequest, go_to, show};
use crate::http::web::{Pages, Reply, sorting};
use crate::ledger::{Context, WriteTx};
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
    show(&List { members: active_members(&request)?, phones: phones::list(&mut tx).await?, invitation, request })
}

async fn invite(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    let create = async |tx: &mut WriteTx| sign_in::create_link_and_code(tx, phones::link_for(id)).await;
    let (link, code) = request.app.ledger.write_unkeyed(request.caller(), create).await?;
    remember_the_address(&request)?;
    let invitation = Invitation::new(&request, link, code);
    list(request, Some(invitation)).await
}

/// For every member but the guests whose phone is not signed in.
async fn print(request: PageRequest) -> Reply {
    let signed_in = phones::list(&mut request.read().await?).await?.signed_in;
    let mut members = active_members(&request)?;
    members.retain(|member| !member.facts.guest && !signed_in.contains(&member.facts.id));
    let members: Vec<MemberId> = members.iter().map(|member| member.facts.id).collect();
    let links =
        request.app.ledger.write_unkeyed(request.caller(), async |tx| phones::invite(tx, &members).await).await?;
    remember_the_address(&request)?;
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

//! Signing members' own phones in and out, at the desk or with a printed QR code.

use askama::Template;

use crate::access::Permission;
use crate::club::members::MemberQuery;
use crate::club::phones::Phones;
use crate::club::views::MemberView;
use crate::club::{members, phones, sign_in};
use crate::error::Result;
use crate::http::web::invitation::{Invitation, remember_the_address};
use crate::http::web::problem::ask_first;
use crate::http::web::visit::{Ids, Visit, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::ledger::WriteTx;
use crate::model::MemberId;
use crate::text::text;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::KeepPhones, "/members/phones", async |visit| list(visit, None).await)
        .post(Permission::KeepPhones, "/members/phones", print)
        .post(Permission::KeepPhones, "/members/{id}/phone", invite)
        .post(Permission::KeepPhones, "/members/{id}/phone/sign-out", sign_out);
}

#[derive(Template)]
#[template(path = "members/phones.html")]
struct List {
    visit: Visit,
    members: Vec<MemberView>,
    phones: Phones,
    /// What this very visit has made.
    invitation: Option<Invitation>,
}

#[derive(Template)]
#[template(path = "members/phone_codes.html")]
struct Codes {
    visit: Visit,
    invitations: Vec<Invitation>,
}

fn active_members(visit: &Visit) -> Result<Vec<MemberView>> {
    let mut members = members::all(&visit.context(), &MemberQuery::of_the_active())?;
    members.sort_by_cached_key(|member| visit.by_name(member.facts.id));
    Ok(members)
}

async fn list(mut visit: Visit, invitation: Option<Invitation>) -> Reply {
    let mut tx = visit.read().await?;
    // The page may show a link that this very visit has made.
    visit.club = Some(tx.club.clone());
    visit.path = "/members/phones".to_owned();
    show(&List { members: active_members(&visit)?, phones: phones::list(&mut tx).await?, invitation, visit })
}

async fn invite(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    let create = async |tx: &mut WriteTx| sign_in::create_link_and_code(tx, phones::link_for(id)).await;
    let (link, code) = visit.app.ledger.write_unkeyed(&visit.caller, create).await?;
    remember_the_address(&visit)?;
    let invitation = Invitation::new(&visit, link, code);
    list(visit, Some(invitation)).await
}

/// For every member but the guests whose phone is not signed in.
async fn print(visit: Visit) -> Reply {
    let signed_in = phones::list(&mut visit.read().await?).await?.signed_in;
    let mut members = active_members(&visit)?;
    members.retain(|member| !member.facts.guest && !signed_in.contains(&member.facts.id));
    let members: Vec<MemberId> = members.iter().map(|member| member.facts.id).collect();
    let links = visit.app.ledger.write_unkeyed(&visit.caller, async |tx| phones::invite(tx, &members).await).await?;
    remember_the_address(&visit)?;
    let invitations = links.into_iter().map(|link| Invitation::new(&visit, link, None)).collect();
    show(&Codes { invitations, visit })
}

async fn sign_out(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    if !visit.is_sure() {
        let name = members::get(&visit.context(), &id.into())?.facts.name;
        let question = text!(
            "Sign {name}'s phones out? Their QR codes that are not used yet stop working too.",
            "{name}さんのスマホをサインアウトさせますか？まだ使っていない QR コードも無効になります。"
        );
        return ask_first(&visit, question, text!("Sign them out", "サインアウトさせる"));
    }
    visit.write(async |tx| phones::sign_out(tx, id).await).await?;
    go_to("/members/phones?saved=1")
}

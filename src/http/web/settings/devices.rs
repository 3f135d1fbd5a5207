//! The devices that are signed in, and links for more.

use askama::Template;
use qrcode::QrCode;
use qrcode::render::svg;

use crate::access::Permission;
use crate::club::page::Page;
use crate::club::sign_in::{LinkView, NewSignInLink};
use crate::club::tokens::TokenView;
use crate::club::{sign_in, tokens};
use crate::http::web::fields::required;
use crate::http::web::problem::ask_first;
use crate::http::web::visit::{Ids, Visit, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::model::{LinkId, TokenId};
use crate::text::text;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ManageAccess, "/settings/devices", async |visit| devices(visit, None).await)
        .post(Permission::ManageAccess, "/settings/devices", create_link)
        .post(Permission::ManageAccess, "/settings/devices/{id}/revoke", revoke)
        .post(Permission::ManageAccess, "/settings/links/{id}/withdraw", withdraw_link);
}

#[derive(Template)]
#[template(path = "settings/devices.html")]
struct Devices {
    visit: Visit,
    page: Page<TokenView>,
    /// Those that have not been used yet.
    links: Vec<LinkView>,
    invitation: Option<Invitation>,
}

struct Invitation {
    link: LinkView,
    url: String,
    qr_code: String,
    /// Whether the address means "this computer", which on another device is the wrong one.
    is_local: bool,
}

async fn devices(mut visit: Visit, invitation: Option<Invitation>) -> Reply {
    let mut tx = visit.read().await?;
    // The page may show a link that this very visit has made.
    visit.club = Some(tx.club.clone());
    let mut page = tokens::list(&mut tx, visit.fields.paging(200)).await?;
    page.items.retain(|token| token.revoked_at.is_none());
    let links = sign_in::list_links(&mut tx).await?;
    show(&Devices { visit, page, links, invitation })
}

async fn create_link(visit: Visit) -> Reply {
    let new = NewSignInLink { name: visit.fields.text("name"), role: required("role", visit.fields.choice("role")?)? };
    let link = visit.write(async |tx| sign_in::create_link(tx, new).await).await?;
    let url = format!(
        "{}{}",
        visit.app.options.public_url.as_ref().unwrap_or(&visit.origin),
        link.path.as_deref().unwrap_or_default()
    );
    let drawing = QrCode::new(&url).map(|code| code.render::<svg::Color<'_>>().build()).unwrap_or_default();
    let qr_code = drawing.find("<svg").map(|start| drawing[start..].to_owned()).unwrap_or_default();
    let is_local = ["//localhost", "//127.", "//[::1]"].iter().any(|host| url.contains(host));
    devices(visit, Some(Invitation { link, url, qr_code, is_local })).await
}

async fn withdraw_link(visit: Visit, Ids(id): Ids<LinkId>) -> Reply {
    let links = sign_in::list_links(&mut visit.read().await?).await?;
    if let Some(LinkView { name, .. }) = links.iter().find(|link| link.id == id)
        && !visit.is_sure()
    {
        let question = text!("Withdraw the link for {name}?", "「{name}」のリンクを無効にしますか？");
        return ask_first(&visit, question, text!("Yes, withdraw it", "リンクを無効にする"));
    }
    visit.write(async |tx| sign_in::withdraw_link(tx, id).await).await?;
    go_to("/settings/devices?saved=1")
}

async fn revoke(visit: Visit, Ids(id): Ids<TokenId>) -> Reply {
    if !visit.is_sure() {
        let name = visit.fields.get("name");
        let question = text!(
            "Sign {name} out? It will need a new link to sign in again.",
            "「{name}」をサインアウトさせますか？もう一度使うには、新しいリンクが必要になります。"
        );
        return ask_first(&visit, question, text!("Sign it out", "サインアウトさせる"));
    }
    visit.write(async |tx| tokens::revoke(tx, id).await).await?;
    go_to("/settings/devices?saved=1")
}

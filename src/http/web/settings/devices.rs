//! The devices that are signed in, and links for more.

use askama::Template;
use axum::routing::{get, post};
use qrcode::QrCode;
use qrcode::render::svg;

use crate::club::Page;
use crate::club::sign_in::{LinkView, NewSignInLink};
use crate::club::tokens::TokenView;
use crate::http::Access;
use crate::http::web::fields::required;
use crate::http::web::visit::{Ids, go_to, show};
use crate::http::web::{Pages, Reply, Visit};

pub fn add_to(pages: &mut Pages) {
    pages.add(Access::Admin, "/settings/devices", get(async |v| devices(v, None).await).post(create_link)).add(
        Access::Admin,
        "/settings/devices/{id}/revoke",
        post(revoke),
    );
}

#[derive(Template)]
#[template(path = "settings/devices.html")]
struct Devices {
    v: Visit,
    page: Page<TokenView>,
    invitation: Option<Invitation>,
}

struct Invitation {
    link: LinkView,
    url: String,
    qr_code: String,
    /// Whether the address means "this computer", which on another device is the wrong one.
    is_local: bool,
}

async fn devices(v: Visit, invitation: Option<Invitation>) -> Reply {
    let mut page = v.club.tokens(v.fields.paging(200)).await?;
    page.items.retain(|token| token.revoked_at.is_none());
    show(&Devices { v, page, invitation })
}

async fn create_link(v: Visit) -> Reply {
    let new = NewSignInLink { name: v.fields.text("name"), role: required("role", v.fields.choice("role")?)? };
    let link = v.club.create_sign_in_link(&v.caller, new).await?;
    let url = format!(
        "{}{}",
        v.app.options.public_url.as_ref().unwrap_or(&v.origin),
        link.path.as_deref().unwrap_or_default()
    );
    let drawing = QrCode::new(&url).map(|code| code.render::<svg::Color<'_>>().build()).unwrap_or_default();
    let qr_code = drawing.find("<svg").map(|start| drawing[start..].to_owned()).unwrap_or_default();
    let is_local = ["//localhost", "//127.", "//[::1]"].iter().any(|host| url.contains(host));
    devices(v, Some(Invitation { link, url, qr_code, is_local })).await
}

async fn revoke(v: Visit, Ids(id): Ids) -> Reply {
    v.club.revoke_token(&v.caller, id).await.and_then(|_| go_to("/settings/devices?saved=1"))
}

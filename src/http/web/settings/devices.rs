//! The devices and programs that are signed in, links and tokens for more, and the switch that lets tablets in.

use std::net::SocketAddr;

use askama::Template;

use crate::access::Permission;
use crate::club::page::Page;
use crate::club::sign_in::{self, LinkView, NewSignInLink};
use crate::club::tokens::{self, IssuedToken, NewToken, TokenView};
use crate::desktop::Desktop;
use crate::error::{Code, Error, Result};
use crate::http::network;
use crate::http::web::fields::required;
use crate::http::web::invitation::{Invitation, remember_the_address};
use crate::http::web::problem::ask_first;
use crate::http::web::visit::{Ids, Visit, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::model::{LinkId, TokenId};
use crate::text::text;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ManageAccess, "/settings/devices", async |visit| devices(visit, Made::Nothing).await)
        .post(Permission::ManageAccess, "/settings/devices/tokens", create_token)
        .post(Permission::ManageAccess, "/settings/devices", create_link)
        .post(Permission::ManageAccess, "/settings/devices/{id}/revoke", revoke)
        .post(Permission::ManageAccess, "/settings/links/{id}/withdraw", withdraw_link);
    if pages.app.desktop.is_some() {
        pages.post(Permission::ManageAccess, "/settings/devices/network", switch_the_network);
    }
}

#[derive(Template)]
#[template(path = "settings/devices.html")]
struct Devices {
    visit: Visit,
    page: Page<TokenView>,
    /// Those that have not been used yet.
    links: Vec<LinkView>,
    made: Made,
    /// Only under `teai open`.
    network: Option<Network>,
}

/// What this very visit has made. Its secret is shown only now.
enum Made {
    Nothing,
    Link(Invitation),
    Token(IssuedToken),
}

enum Network {
    /// The operator's `listen` has settled it.
    Fixed,
    Off,
    /// The switch is on, but this computer has no private address.
    Unplugged,
    /// Another program has the port there.
    Blocked,
    On(SocketAddr),
}

impl Network {
    fn of(visit: &Visit, desktop: &Desktop) -> Self {
        match desktop.addresses_for_tablets().first() {
            _ if !desktop.has_network_switch => Self::Fixed,
            _ if !desktop.is_switched_on() => Self::Off,
            None => Self::Unplugged,
            Some(&address) if visit.app.network.is_listening_on(address) => Self::On(address),
            Some(_) => Self::Blocked,
        }
    }

    fn is_switched_on(&self) -> bool {
        !matches!(self, Self::Fixed | Self::Off)
    }
}

impl Devices {
    fn has_moved(&self) -> bool {
        self.visit.app.desktop.as_ref().is_some_and(Desktop::has_moved)
    }
}

async fn devices(mut visit: Visit, made: Made) -> Reply {
    let mut tx = visit.read().await?;
    // The page may show a link that this very visit has made.
    visit.club = Some(tx.club.clone());
    let mut page = tokens::list(&mut tx, visit.fields.paging(200)).await?;
    // Members' phones have a page of their own.
    page.items.retain(|token| token.revoked_at.is_none() && token.member.is_none());
    let mut links = sign_in::list_links(&mut tx).await?;
    links.retain(|link| link.member.is_none());
    let network = visit.app.desktop.as_ref().map(|desktop| Network::of(&visit, desktop));
    show(&Devices { visit, page, links, made, network })
}

async fn create_link(visit: Visit) -> Reply {
    let new = NewSignInLink {
        name: visit.fields.text("name"),
        role: required("role", visit.fields.choice("role")?)?,
        member: None,
    };
    let create = async |tx: &mut _| sign_in::create_link_and_code(tx, new).await;
    let (link, code) = visit.app.ledger.write_unkeyed(&visit.caller, create).await?;
    remember_the_address(&visit)?;
    let invitation = Invitation::new(&visit, link, code);
    devices(visit, Made::Link(invitation)).await
}

async fn create_token(visit: Visit) -> Reply {
    let new = NewToken {
        name: visit.fields.text("name"),
        role: required("role", visit.fields.choice("role")?)?,
        sources: Vec::from_iter(visit.fields.text("sources")),
        member: None,
    };
    let issued = visit.write(async |tx| tokens::create(tx, new).await).await?;
    devices(visit, Made::Token(issued)).await
}

/// The form names the state that it wants, so a second tap does not switch back.
async fn switch_the_network(visit: Visit) -> Reply {
    let is_wanted = visit.fields.is("network", "on");
    let desktop = switchable(&visit)?;
    if !is_wanted && desktop.is_switched_on() && !visit.is_sure() {
        let question = text!(
            "Cut every tablet and wall screen off? They stay signed in, and work again once this is turned back on.",
            "タブレットや掲示用の画面との接続を、すべて止めますか？もう一度つなげば、そのまま使えます。"
        );
        return ask_first(&visit, question, text!("Yes, cut them off", "接続を止める"));
    }
    desktop.choose(|choices| choices.is_on_the_network = is_wanted)?;
    network::follow_the_switch(&visit.app);
    go_to("/settings/devices")
}

fn switchable(visit: &Visit) -> Result<&Desktop> {
    Some(visit.desktop()?).filter(|desktop| desktop.has_network_switch).ok_or_else(|| {
        let detail = text!(
            "Whoever set this computer up has fixed who can reach teai.",
            "teai につなげる範囲は、このパソコンを設定した方が決めています。"
        );
        Error::new(Code::NetworkFixed, detail)
    })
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

//! The devices and programs that are signed in, links and tokens for more, and the switch that lets tablets in.

use std::net::SocketAddr;

use askama::Template;
use serde::Deserialize;

use crate::club::sign_in::{self, Fate, LinkView, NewSignInLink};
use crate::club::tokens::{self, IssuedToken, NewToken, TokenView};
use crate::desktop::Desktop;
use crate::error::{Code, Error, Result};
use crate::http::network;
use crate::http::web::invitation::{Invitation, fate_of_the_link, remember_the_address};
use crate::http::web::prelude::*;
use crate::http::web::problem::ask_first;
use crate::http::web::request::{Ids, PageRequest, go_to, show};
use crate::http::web::sign_in::{SigningOut, ask_about_its_codes, keep_codes_if_asked};
use crate::http::web::{Pages, Reply};
use crate::ledger::{Context, WriteTx};
use crate::model::{LinkId, Role, TokenId};
use crate::text::text;

in_the_requests_language!(Devices);

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ManageAccess, path::DEVICES, async |request| devices(request, Made::Nothing).await)
        .post(Permission::ManageAccess, path::CREATE_TOKEN, create_token)
        .post(Permission::ManageAccess, path::DEVICES, create_link)
        .post(Permission::ManageAccess, path::REVOKE_DEVICE, revoke)
        .post(Permission::ManageAccess, path::WITHDRAW_LINK, withdraw_link);
    if pages.app.desktop.is_some() {
        pages.post(Permission::ManageAccess, path::NETWORK_SWITCH, switch_the_network);
    }
}

#[derive(Template)]
#[template(path = "settings/devices.html")]
struct Devices {
    request: PageRequest,
    tokens: Vec<TokenView>,
    /// Those that have not been used yet.
    links: Vec<LinkView>,
    made: Made,
    fate: Fate,
    /// Only under `teai open`.
    network: Option<Network>,
}

/// What this very request has made. Its secret is shown only now.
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
    fn of(request: &PageRequest, desktop: &Desktop) -> Self {
        match desktop.addresses_for_tablets().first() {
            _ if !desktop.has_network_switch => Self::Fixed,
            _ if !desktop.is_switched_on() => Self::Off,
            None => Self::Unplugged,
            Some(&address) if request.app.network.is_listening_on(address) => Self::On(address),
            Some(_) => Self::Blocked,
        }
    }

    fn is_switched_on(&self) -> bool {
        !matches!(self, Self::Fixed | Self::Off)
    }
}

impl Devices {
    fn has_moved(&self) -> bool {
        self.request.app.desktop.as_ref().is_some_and(Desktop::has_moved)
    }
}

async fn devices(mut request: PageRequest, made: Made) -> Reply {
    let mut tx = request.read().await?;
    // The page may show a link that this very request has made.
    request.context = Some(Context::clone(&tx));
    let tokens = tokens::devices(&tx)?;
    let mut links = sign_in::list_links(&mut tx).await?;
    links.retain(|link| link.member.is_none());
    let network = request.app.desktop.as_ref().map(|desktop| Network::of(&request, desktop));
    show(&Devices { fate: fate_of_the_link(&request, &mut tx).await?, request, tokens, links, made, network })
}

#[derive(Deserialize)]
struct DeviceForm {
    name: Option<String>,
    role: Role,
    /// Of a program's token for imports.
    sources: Option<String>,
}

async fn create_link(request: PageRequest) -> Reply {
    let DeviceForm { name, role, .. } = request.form()?;
    let new = NewSignInLink { name, role, member: None };
    let create = async |tx: &mut _| sign_in::create_link_and_code(tx, new).await;
    let (link, code) = request.app.ledger.write_unkeyed(request.caller(), create).await?;
    remember_the_address(&request).await?;
    let invitation = Invitation::new(&request, link, code);
    devices(request, Made::Link(invitation)).await
}

async fn create_token(request: PageRequest) -> Reply {
    let DeviceForm { name, role, sources } = request.form()?;
    let new = NewToken { name, role, sources: Vec::from_iter(sources), member: None };
    let issued = request.write(async |tx| tokens::create(tx, new).await).await?;
    devices(request, Made::Token(issued)).await
}

/// It names the state that it wants, so a second tap does not switch back.
#[derive(Deserialize)]
struct NetworkSwitch {
    network: Position,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Position {
    On,
    Off,
}
async fn switch_the_network(request: PageRequest) -> Reply {
    let is_wanted = request.form::<NetworkSwitch>()?.network == Position::On;
    let desktop = switchable(&request)?;
    if !is_wanted && desktop.is_switched_on() && !request.answers().sure {
        let question = text!(
            "Cut every tablet and wall screen off? They stay signed in, and work again once this is turned back on.",
            "タブレットや掲示用の画面との接続を、すべて止めますか？もう一度つなげば、そのまま使えます。"
        );
        return ask_first(&request, question, text!("Yes, cut them off", "接続を止める"));
    }
    desktop.choose(|choices| choices.is_on_the_network = is_wanted)?;
    network::follow_the_switch(&request.app);
    go_to(path::DEVICES)
}

fn switchable(request: &PageRequest) -> Result<&Desktop> {
    Some(request.desktop()?).filter(|desktop| desktop.has_network_switch).ok_or_else(|| {
        let detail = text!(
            "Whoever set this computer up has fixed who can reach teai.",
            "teai につなげる範囲は、このパソコンを設定した方が決めています。"
        );
        Error::new(Code::NetworkFixed, detail)
    })
}

async fn withdraw_link(request: PageRequest, Ids(id): Ids<LinkId>) -> Reply {
    let links = sign_in::list_links(&mut request.read().await?).await?;
    if let Some(LinkView { name, .. }) = links.iter().find(|link| link.id == id)
        && !request.answers().sure
    {
        let question = text!("Withdraw the link for {name}?", "「{name}」のリンクを無効にしますか？");
        return ask_first(&request, question, text!("Yes, withdraw it", "リンクを無効にする"));
    }
    request.write(async |tx| sign_in::withdraw_link(tx, id).await).await?;
    go_to(path::DEVICES.saved())
}

#[derive(Deserialize)]
struct Revocation {
    /// As the list showed it.
    name: String,
}

async fn revoke(request: PageRequest, Ids(id): Ids<TokenId>) -> Reply {
    if !request.answers().sure && !request.form::<SigningOut>()?.keep_codes {
        let Revocation { name } = request.form()?;
        let question = text!(
            "Sign {name} out? It will need a new link to sign in again.",
            "「{name}」をサインアウトさせますか？もう一度使うには、新しいリンクが必要になります。"
        );
        return match ask_about_its_codes(&request, id, question.clone()).await? {
            Some(question) => Ok(question),
            None => ask_first(&request, question, text!("Sign it out", "サインアウトさせる")),
        };
    }
    let revoke = async |tx: &mut WriteTx| {
        keep_codes_if_asked(&request, tx, id).await?;
        tokens::revoke(tx, id).await
    };
    request.write(revoke).await?;
    go_to(path::DEVICES.saved())
}

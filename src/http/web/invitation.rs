//! A new link as the other device gets it: a QR code, or an address and a short code to type.

use crate::http::web::address::Address;
use crate::input::Fields;
use crate::ledger::Tx;
use crate::model::LinkId;
use qrcode::QrCode;
use qrcode::render::svg;
use serde::{Deserialize, Serialize};

use crate::club::phones;
use crate::club::sign_in::{self, Fate, LinkView};
use crate::error::Result;
use crate::http::web::request::PageRequest;

pub struct Invitation {
    pub link: LinkView,
    /// In two groups of three.
    pub code: Option<String>,
    /// At least one, the likeliest first.
    pub ways: Vec<Way>,
}

/// One address of this computer.
pub struct Way {
    pub origin: String,
    pub url: String,
    pub qr_code: String,
}

/// Of a page that has shown a link, and goes on to show what becomes of it.
#[derive(Serialize, Deserialize)]
struct Watching {
    link: Option<LinkId>,
}

pub async fn fate_of_the_link(request: &PageRequest, tx: &mut Tx) -> Result<Fate> {
    match request.form::<Watching>()?.link {
        Some(link) => sign_in::fate_of(tx, link).await,
        None => Ok(Fate::Waiting),
    }
}

/// So that the desk can be told if this computer's address changes, and the devices no longer find it.
pub async fn remember_the_address(request: &PageRequest) -> Result<()> {
    let Some(desktop) = &request.app.desktop else { return Ok(()) };
    if desktop.has_moved() {
        request.app.ledger.write_unkeyed(request.caller(), phones::strand_all).await?;
    }
    let address = desktop.addresses_for_tablets().first().copied();
    desktop.choose(|choices| choices.address_given_to_tablets = address.or(choices.address_given_to_tablets))
}

impl Invitation {
    pub fn new(request: &PageRequest, link: LinkView, code: Option<String>) -> Self {
        let way = |origin: String| {
            // LINE would otherwise use the link up in a browser of its own.
            let url = format!("{origin}{}?openExternalBrowser=1", link.path.as_deref().unwrap_or_default());
            Way { qr_code: qr_code(&url), url, origin }
        };
        let ways = origins(request).into_iter().map(way).collect();
        Self { code: code.map(|code| format!("{} {}", &code[..3], &code[3..])), ways, link }
    }

    pub fn address_to_watch(&self, request: &PageRequest) -> Address {
        Address { path: request.path.clone(), query: Fields::default() }.showing(&Watching { link: Some(self.link.id) })
    }

    /// Whether its address means "this computer", which on another device is the wrong one.
    pub fn is_local(&self) -> bool {
        is_local(&self.ways[0].origin)
    }
}

fn origins(request: &PageRequest) -> Vec<String> {
    if let Some(public_url) = &request.app.options.public_url {
        return vec![public_url.clone()];
    }
    let on_the_network =
        request.app.desktop.as_ref().map(|desktop| desktop.addresses_for_tablets()).unwrap_or_default();
    if on_the_network.is_empty() || !is_local(&request.origin) {
        return vec![request.origin.clone()];
    }
    on_the_network.iter().map(|address| format!("http://{address}")).collect()
}

pub fn is_local(origin: &str) -> bool {
    ["//localhost", "//127.", "//[::1]"].iter().any(|host| origin.contains(host))
}

/// As an element of a page, without the XML declaration.
fn qr_code(url: &str) -> String {
    let drawing = QrCode::new(url).map(|code| code.render::<svg::Color<'_>>().build()).unwrap_or_default();
    drawing.find("<svg").map(|start| drawing[start..].to_owned()).unwrap_or_default()
}

//! One printed sheet for whoever looks after teai next. It holds no secret.

use std::net::SocketAddr;
use std::path::PathBuf;

use askama::Template;

use crate::access::Permission;
use crate::club::backup::Summary;
use crate::club::page::Paging;
use crate::club::systems::describe;
use crate::club::tokens::TokenView;
use crate::club::{backup, tokens};
use crate::http::web::visit::{Visit, show};
use crate::http::web::{Pages, Reply};

/// So that it stays one sheet.
const MOST_DEVICES: usize = 12;

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::KeepData, "/settings/handover", page);
}

#[derive(Template)]
#[template(path = "settings/handover.html")]
struct Handover {
    visit: Visit,
    club: Summary,
    devices: Vec<TokenView>,
    second_folder: Option<PathBuf>,
    address_for_tablets: Option<SocketAddr>,
}

async fn page(visit: Visit) -> Reply {
    let mut tx = visit.read().await?;
    let club = backup::summary(&mut tx).await?;
    let mut devices = tokens::list(&mut tx, Paging::first(1000)).await?.items;
    devices.retain(|token| token.revoked_at.is_none());
    let desktop = visit.app.desktop.as_ref();
    let second_folder = desktop.and_then(|desktop| desktop.choices().second_folder);
    let address_for_tablets = desktop.and_then(|desktop| desktop.addresses_for_tablets().into_iter().next());
    show(&Handover { visit, club, devices, second_folder, address_for_tablets })
}

//! One printed sheet for whoever looks after teai next. It holds no secret.

use std::net::SocketAddr;
use std::path::PathBuf;

use askama::Template;

use super::backups::contents_of_backup;
use crate::club::backup::{self, Summary};
use crate::club::page::Paging;
use crate::club::systems::describe;
use crate::club::tokens::{self, TokenView};
use crate::http::web::prelude::*;
use crate::http::web::request::{PageRequest, show};
use crate::http::web::{Pages, Reply};

in_the_requests_language!(Handover);

/// So that it stays one sheet.
const MOST_DEVICES: usize = 12;

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::KeepData, path::HANDOVER, page);
}

#[derive(Template)]
#[template(path = "settings/handover.html")]
struct Handover {
    request: PageRequest,
    club: Summary,
    devices: Vec<TokenView>,
    second_folder: Option<PathBuf>,
    address_for_tablets: Option<SocketAddr>,
}

async fn page(request: PageRequest) -> Reply {
    let mut tx = request.read().await?;
    let club = backup::summary(&mut tx).await?;
    let mut devices = tokens::list(&mut tx, Paging::first(1000)).await?.items;
    devices.retain(|token| token.revoked_at.is_none());
    let desktop = request.app.desktop.as_ref();
    let second_folder = desktop.and_then(|desktop| desktop.choices().second_folder);
    let address_for_tablets = desktop.and_then(|desktop| desktop.addresses_for_tablets().into_iter().next());
    show(&Handover { request, club, devices, second_folder, address_for_tablets })
}

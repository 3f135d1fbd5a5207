//! The roster and the games as files for a spreadsheet.

use askama::Template;

use super::request::{Ids, PageRequest, no_page, show};
use super::{Pages, Reply};
use crate::club::period::PeriodQuery;
use crate::http::web::prelude::*;
use crate::http::{sheet_download, sheet_named};

in_the_requests_language!(Exports);

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::ReadPrivate, path::EXPORTS, async |request: PageRequest| show(&Exports { request }));
    pages.get_heavy(Permission::ReadPrivate, path::EXPORT, download);
}

#[derive(Template)]
#[template(path = "exports.html")]
struct Exports {
    request: PageRequest,
}

async fn download(request: PageRequest, Ids(name): Ids<String>) -> Reply {
    let period: PeriodQuery = request.form()?;
    sheet_download(request.read().await?, sheet_named(&name).ok_or_else(no_page)?, period).await
}

//! The roster and the games as files for a spreadsheet.

use askama::Template;

use super::visit::{Ids, Visit, no_page, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::club::period::PeriodQuery;
use crate::http::{sheet_download, sheet_named};

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::ReadPrivate, "/exports", async |visit: Visit| show(&Exports { visit }));
    pages.get(Permission::ReadPrivate, "/exports/{file}", download);
}

#[derive(Template)]
#[template(path = "exports.html")]
struct Exports {
    visit: Visit,
}

async fn download(visit: Visit, Ids(name): Ids<String>) -> Reply {
    let period = PeriodQuery { from: visit.fields.text("from"), to: visit.fields.text("to") };
    sheet_download(visit.read().await?, sheet_named(&name).ok_or_else(no_page)?, period).await
}

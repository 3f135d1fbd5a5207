//! The roster and the games as sheets, and the club's site.

use axum::response::Response;
use utoipa::PartialSchema;
use utoipa::openapi::{ObjectBuilder, RefOr, Schema, Type};

use super::extract::path_segment;
use super::problem::no_route;
use super::routes::{Routes, described};
use crate::access::Permission;
use crate::club::exports::{Sheet, SheetFormat};
use crate::club::period::PeriodQuery;
use crate::error::Result;
use crate::http::api::extract::Params;
use crate::http::download::site_download;
use crate::http::site::SiteQuery;
use crate::http::{sheet_download, sheet_named};
use crate::ledger::Tx;

pub fn add_to(routes: &mut Routes) {
    routes
        .add_heavy(Permission::ReadPrivate, described!(export_sheet))
        .add_heavy(Permission::ReadPrivate, described!(get_site));
}

struct FileName;

impl PartialSchema for FileName {
    fn schema() -> RefOr<Schema> {
        let names = ["members.csv", "members.xlsx", "games.csv", "games.xlsx"];
        ObjectBuilder::new().schema_type(Type::String).enum_values(Some(names)).into()
    }
}

path_segment! {
    File((Sheet, SheetFormat) as FileName) = "file", |name: String| {
        sheet_named(&name).ok_or_else(no_route)
    }
}

/// Download the roster or the games
///
/// The headings follow `lang`. Importing the roster and then the games gives a new club the same points and games.
#[utoipa::path(
    get, path = "/api/v1/exports/{file}", tag = "imports",
    params(File, PeriodQuery),
    responses((status = 200, content(("text/csv"), ("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")))),
)]
async fn export_sheet(tx: Tx, File(file): File, Params(period): Params<PeriodQuery>) -> Result<Response> {
    sheet_download(tx, file, period).await
}

/// Download the club's site, as plain files for any host
///
/// It has the standings, each member's card, the events, the table and the rules. Members and groups that are marked
/// `not_on_site`, and those who have left, have no page and no name.
#[utoipa::path(
    get, path = "/api/v1/site.zip", tag = "imports", params(SiteQuery),
    responses((status = 200, content_type = "application/zip")),
)]
async fn get_site(tx: Tx, Params(query): Params<SiteQuery>) -> Result<Response> {
    site_download(tx, query).await
}

//! Exports.

use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use utoipa_axum::routes;

use super::extract::path_segment;
use super::problem::no_route;
use super::routes::{Access, Routes};
use crate::club::exports::{Sheet, SheetFormat};
use crate::club::{Caller, Club, Result};

const XLSX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

pub fn add_to(routes: &mut Routes) {
    routes.add(Access::Read, routes!(export_sheet));
}

path_segment! {
    /// `members.csv`, `members.xlsx`, `games.csv` or `games.xlsx`.
    File((Sheet, SheetFormat) as String) = "file", |name: String| {
        name.split_once('.').and_then(|(sheet, format)| sheet.parse().ok().zip(format.parse().ok())).ok_or_else(no_route)
    }
}

/// Download the roster or the games
///
/// The headings follow `lang`. Importing the roster and then the games gives a new club the same points and games.
#[utoipa::path(
    get, path = "/api/v1/exports/{file}", tag = "imports",
    params(File),
    responses((status = 200, content(("text/csv"), ("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")))),
)]
async fn export_sheet(State(club): State<Club>, caller: Caller, File((sheet, format)): File) -> Result<Response> {
    let content_type = if format == SheetFormat::Csv { "text/csv; charset=utf-8" } else { XLSX };
    let disposition = format!("attachment; filename=\"{sheet}.{format}\"");
    let headers = [(header::CONTENT_TYPE, content_type), (header::CONTENT_DISPOSITION, &disposition)];
    Ok((headers, club.export(&caller, sheet, format).await?).into_response())
}

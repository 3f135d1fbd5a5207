//! Files to save.

use axum::http::header;
use axum::response::{IntoResponse, Response};
use strum::{Display, EnumString};

use super::display::site::{self, SiteQuery};
use super::display::{Bulletin, YearReport, tournament};
use crate::club::exports::{Sheet, SheetFormat};
use crate::club::grouping::GroupQuery;
use crate::club::payments::{self, PaymentQuery};
use crate::club::period::PeriodQuery;
use crate::club::standings::{self, Standing};
use crate::club::tournaments::reports;
use crate::club::{backup, exports, visits};
use crate::error::Result;
use crate::formats::federations;
use crate::ledger::{Context, Tx};
use crate::model::TournamentId;

const HTML: &str = "text/html; charset=utf-8";
const XLSX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

/// Reads a name such as `games.csv`.
pub fn sheet_named(name: &str) -> Option<(Sheet, SheetFormat)> {
    name.split_once('.').and_then(|(sheet, format)| sheet.parse().ok().zip(format.parse().ok()))
}

pub async fn sheet_download(tx: Tx, (sheet, format): (Sheet, SheetFormat), period: PeriodQuery) -> Result<Response> {
    let content_type = if format == SheetFormat::Csv { "text/csv; charset=utf-8" } else { XLSX };
    Ok(attachment(&format!("{sheet}.{format}"), content_type, exports::export(tx, sheet, format, period).await?))
}

pub async fn attendance_download(tx: Tx, period: PeriodQuery, group: &GroupQuery) -> Result<Response> {
    Ok(attachment("attendance.xlsx", XLSX, visits::workbook(tx, period, group).await?))
}

pub async fn payments_download(mut tx: Tx, period: &PeriodQuery, query: &PaymentQuery) -> Result<Response> {
    Ok(attachment("payments.xlsx", XLSX, payments::workbook(&mut tx, period, query).await?))
}

pub fn standings_download(context: &Context, standings: &[Standing]) -> Result<Response> {
    Ok(attachment("standings.xlsx", XLSX, standings::workbook(context, standings)?))
}

pub fn year_as_a_page(report: &YearReport) -> Response {
    attachment("year.html", HTML, report.as_a_page())
}

pub fn year_as_a_workbook(report: &YearReport) -> Result<Response> {
    Ok(attachment("year.xlsx", XLSX, report.as_a_workbook()?))
}

pub fn results_download(bulletin: &Bulletin) -> Response {
    attachment("results.html", HTML, bulletin.as_a_page())
}

pub async fn site_download(tx: Tx, query: SiteQuery) -> Result<Response> {
    Ok(attachment("site.zip", "application/zip", site::as_a_zip(tx, query).await?))
}

pub async fn backup_download(mut tx: Tx) -> Result<Response> {
    Ok(attachment(&backup::file_name(&tx), "application/octet-stream", backup::take(&mut tx).await?))
}

#[derive(Debug, Clone, Copy, Display, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum TournamentFile {
    Html,
    Xlsx,
    H9,
    Aga,
}

pub async fn tournament_download(mut tx: Tx, id: TournamentId, kind: TournamentFile) -> Result<Response> {
    let (name, tx) = (format!("tournament-{id}.{kind}"), &mut tx);
    Ok(match kind {
        TournamentFile::Html => attachment(&name, HTML, tournament::as_one_page(tx, id).await?),
        TournamentFile::Xlsx => attachment(&name, XLSX, crate::club::tournaments::workbook(tx, id).await?),
        TournamentFile::H9 => {
            attachment(&name, "text/plain", reports::for_a_federation(tx, id, federations::egd).await?)
        }
        TournamentFile::Aga => {
            attachment(&name, "text/plain", reports::for_a_federation(tx, id, federations::aga).await?)
        }
    })
}

fn attachment(name: &str, content_type: &str, body: impl IntoResponse) -> Response {
    let disposition = format!("attachment; filename=\"{name}\"");
    ([(header::CONTENT_TYPE, content_type), (header::CONTENT_DISPOSITION, &disposition)], body).into_response()
}

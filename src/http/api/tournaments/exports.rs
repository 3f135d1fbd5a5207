//! A tournament as a file.

use axum::Json;
use axum::response::Response;

use crate::access::Permission;
use crate::club::tournaments::reports;
use crate::club::tournaments::reports::ExportCheck;
use crate::error::Result;
use crate::http::api::extract::Id;
use crate::http::api::routes::{Routes, described};
use crate::http::download::{TournamentFile, tournament_download};
use crate::ledger::Tx;
use crate::model::TournamentId;

pub fn add_to(routes: &mut Routes) {
    routes
        .add_heavy(Permission::ReadPublic, described!(export_tournament_page))
        .add_heavy(Permission::ReadPublic, described!(export_tournament_workbook))
        .add_heavy(Permission::ReadPrivate, described!(check_tournament_export))
        .add_heavy(Permission::ReadPrivate, described!(export_tournament_egd))
        .add_heavy(Permission::ReadPrivate, described!(export_tournament_aga));
}

/// Download a tournament as one web page
///
/// It has everything inside it, and only what the public may see.
#[utoipa::path(
    get, path = "/api/v1/tournaments/{id}/export.html", tag = "tournaments",
    params(Id),
    responses((status = 200, body = String, content_type = "text/html")),
)]
async fn export_tournament_page(tx: Tx, Id(id): Id<TournamentId>) -> Result<Response> {
    tournament_download(tx, id, TournamentFile::Html).await
}

/// Download a tournament's standings and games as a workbook
#[utoipa::path(
    get, path = "/api/v1/tournaments/{id}/export.xlsx", tag = "tournaments",
    params(Id),
    responses((status = 200, content_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")),
)]
async fn export_tournament_workbook(tx: Tx, Id(id): Id<TournamentId>) -> Result<Response> {
    tournament_download(tx, id, TournamentFile::Xlsx).await
}

/// See who lacks what for the EGD and AGA files
#[utoipa::path(
    get, path = "/api/v1/tournaments/{id}/export-check", tag = "tournaments",
    params(Id),
    responses((status = 200, body = ExportCheck)),
)]
async fn check_tournament_export(mut tx: Tx, Id(id): Id<TournamentId>) -> Result<Json<ExportCheck>> {
    reports::check(&mut tx, id).await.map(Json)
}

/// Download the table for the European Go Database
#[utoipa::path(
    get, path = "/api/v1/tournaments/{id}/export.h9", tag = "tournaments",
    params(Id),
    responses((status = 200, body = String, content_type = "text/plain")),
)]
async fn export_tournament_egd(tx: Tx, Id(id): Id<TournamentId>) -> Result<Response> {
    tournament_download(tx, id, TournamentFile::H9).await
}

/// Download the report for the American Go Association
#[utoipa::path(
    get, path = "/api/v1/tournaments/{id}/export.aga", tag = "tournaments",
    params(Id),
    responses((status = 200, body = String, content_type = "text/plain")),
)]
async fn export_tournament_aga(tx: Tx, Id(id): Id<TournamentId>) -> Result<Response> {
    tournament_download(tx, id, TournamentFile::Aga).await
}

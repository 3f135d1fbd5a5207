//! Imports.

use crate::planner::PastGames;
use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa::ToSchema;

use super::extract;
use super::extract::{Body, Id, Params, path_segment};
use super::routes::{Routes, described};
use crate::access::{Caller, Permission};
use crate::club::imports;
use crate::club::imports::{
    ImportParams, ImportQuery, ImportReport, ImportSummary, RowQuery, RowView, Ruling, UndoReport, Upload,
};
use crate::club::page::{Page, Paging};
use crate::error::Result;
use crate::http::App;
use crate::ledger::{Ledger, Tx};
use crate::model::{ImportId, ImportRowId};

pub fn add_to(routes: &mut Routes) {
    routes
        .add(Permission::Import, described!(import_file))
        .add(Permission::ReadImports, described!(list_imports))
        .add(Permission::ReadImports, described!(get_import))
        .add(Permission::ReadImports, described!(list_import_rows))
        .add(Permission::Import, described!(settle_import_row))
        .add(Permission::ChangePoints, described!(take_import_points))
        .add(Permission::OverruleImports, described!(undo_import));
}

path_segment! {
    /// The `id` of a row of the report.
    Row(ImportRowId as i64) = "row", extract::id
}

#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
#[expect(dead_code, reason = "it only describes the body")]
pub(super) struct File(Vec<u8>);

#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes the form")]
pub(super) struct FileForm {
    #[schema(inline)]
    file: File,
}

/// Import a roster or games
///
/// The format, encoding and kind are found from the content. The good rows go in together, and the report has the rest.
#[utoipa::path(
    post, path = "/api/v1/imports", tag = "imports",
    params(ImportParams),
    // The form comes first, or OpenAPI Generator writes code that does not compile.
    request_body(content((inline(FileForm) = "multipart/form-data"), (inline(File) = "application/octet-stream"))),
    responses((status = 200, body = ImportReport)),
)]
async fn import_file(
    State(app): State<App>,
    caller: Caller,
    Params(params): Params<ImportParams>,
    upload: Upload,
) -> Result<Json<ImportReport>> {
    app.importer.import(&caller, upload, &params).await.map(Json)
}

/// List imports, newest first
#[utoipa::path(
    get, path = "/api/v1/imports", tag = "imports",
    params(ImportQuery, Paging),
    responses((status = 200, body = Page<ImportSummary>)),
)]
async fn list_imports(
    mut tx: Tx,
    Params(query): Params<ImportQuery>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<ImportSummary>>> {
    imports::list(&mut tx, query, paging).await.map(Json)
}

/// Read an import's report, as it now stands
#[utoipa::path(
    get, path = "/api/v1/imports/{id}", tag = "imports",
    params(Id),
    responses((status = 200, body = ImportReport)),
)]
async fn get_import(mut tx: Tx, Id(id): Id<ImportId>) -> Result<Json<ImportReport>> {
    imports::report(&mut tx, id).await.map(Json)
}

/// Page through the rows of an import's report
#[utoipa::path(
    get, path = "/api/v1/imports/{id}/rows", tag = "imports",
    params(Id, RowQuery, Paging),
    responses((status = 200, body = Page<RowView>)),
)]
async fn list_import_rows(
    mut tx: Tx,
    Id(id): Id<ImportId>,
    Params(query): Params<RowQuery>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<RowView>>> {
    imports::rows(&mut tx, id, query, paging).await.map(Json)
}

/// Settle a held row
///
/// The answer is the row as it now stands: it stays held if it has another question.
#[utoipa::path(
    post, path = "/api/v1/imports/{id}/rows/{row}/settle", tag = "imports",
    params(Id, Row),
    request_body = Ruling,
    responses((status = 200, body = RowView)),
)]
async fn settle_import_row(
    State(ledger): State<Ledger>,
    caller: Caller,
    Id(id): Id<ImportId>,
    Row(row): Row,
    Body(ruling): Body<Ruling>,
) -> Result<Json<RowView>> {
    imports::settle(&ledger, &caller, id, row, ruling).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct PointsQuery {
    /// As for an import, if the points have no date and a member has earlier games.
    #[param(inline)]
    past_games: Option<PastGames>,
}

/// Take the points that a roster gave members who were already in
///
/// The answer is an import of its own, which can be undone. Points with `points_as_of` are set as of then, and others
/// become the members' opening points.
#[utoipa::path(
    post, path = "/api/v1/imports/{id}/points", tag = "imports",
    params(Id, PointsQuery),
    responses((status = 200, body = ImportReport)),
)]
async fn take_import_points(
    State(ledger): State<Ledger>,
    caller: Caller,
    Id(id): Id<ImportId>,
    Params(query): Params<PointsQuery>,
) -> Result<Json<ImportReport>> {
    imports::take_points(&ledger, &caller, id, query.past_games).await.map(Json)
}

/// Undo a whole import
///
/// Its games are voided, its members removed, and what it updated or withdrew is put back.
#[utoipa::path(
    post, path = "/api/v1/imports/{id}/undo", tag = "imports",
    params(Id),
    responses((status = 200, body = UndoReport)),
)]
async fn undo_import(State(ledger): State<Ledger>, caller: Caller, Id(id): Id<ImportId>) -> Result<Json<UndoReport>> {
    imports::undo(&ledger, &caller, id).await.map(Json)
}

//! Scheduled sources. They are set only in `teai.toml`, so no caller can make the server read a path or fetch an address.

use crate::club::imports::Answers;
use axum::Json;
use axum::extract::State;

use super::extract::{Params, path_segment};
use super::routes::{Routes, described};
use crate::access::{Caller, Permission};
use crate::club::page::{Page, Paging};
use crate::error::Result;
use crate::http::App;
use crate::jobs::{RunReport, SourceView};

pub fn add_to(routes: &mut Routes) {
    routes.add(Permission::ReadImports, described!(list_sources)).add(Permission::Import, described!(run_source));
}

path_segment!(Name(String as String) = "name", Ok);

/// List the scheduled sources, with each one's last run, error and next run
#[utoipa::path(
    get, path = "/api/v1/sources", tag = "imports",
    params(Paging),
    responses((status = 200, body = Page<SourceView>)),
)]
async fn list_sources(
    State(app): State<App>,
    caller: Caller,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<SourceView>>> {
    paging.slice(app.sources.views(&caller).await?).map(Json)
}

/// Run a source now
#[utoipa::path(
    post, path = "/api/v1/sources/{name}/run", tag = "imports",
    params(Name, Answers),
    responses((status = 200, body = RunReport)),
)]
async fn run_source(
    State(app): State<App>,
    caller: Caller,
    Name(name): Name,
    Params(answers): Params<Answers>,
) -> Result<Json<RunReport>> {
    app.sources.run_now(&caller, &name, answers).await.map(Json)
}

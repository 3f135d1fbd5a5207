//! Importing a file, settling its held rows, and the schedules.

mod choices;
mod notices;
mod questions;
mod report;
mod upload;

use serde::Deserialize;

use super::request::{PageRequest, go_to};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::http::web::path;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadImports, path::IMPORTS, upload::page)
        .upload(Permission::Import, path::IMPORTS, upload::import)
        .get(Permission::ReadImports, path::IMPORT, report::page)
        .post(Permission::Import, path::SETTLE_ROW, report::settle)
        .post(Permission::OverruleImports, path::VOID_IMPORTED_GAME, report::void_game)
        .post(Permission::ChangePoints, path::TAKE_POINTS, report::take_points)
        .post(Permission::OverruleImports, path::UNDO_IMPORT, report::undo)
        .post(Permission::Import, path::RUN_SOURCE, run_source);
}

#[derive(Deserialize)]
struct SourceToRun {
    name: String,
}

async fn run_source(request: PageRequest) -> Reply {
    request.app.sources.run_now(request.caller(), &request.form::<SourceToRun>()?.name, request.form()?).await?;
    go_to(path::IMPORTS)
}

//! Importing a file, settling its held rows, the schedules, and the exports.

mod choices;
mod notices;
mod report;
mod upload;

use super::visit::{Ids, Visit, go_to, no_page};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::http::{sheet_download, sheet_named};

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadImports, "/imports", upload::page)
        .upload(Permission::Import, "/imports", upload::import)
        .get(Permission::ReadImports, "/imports/{id}", report::page)
        .post(Permission::Import, "/imports/{id}/rows/{row}", report::settle)
        .post(Permission::ChangePoints, "/imports/{id}/points", report::take_points)
        .post(Permission::OverruleImports, "/imports/{id}/undo", report::undo)
        .post(Permission::Import, "/imports/run", run_source)
        .get(Permission::ReadPrivate, "/exports/{file}", export);
}

async fn run_source(visit: Visit) -> Reply {
    visit.app.sources.run_now(&visit.caller, visit.fields.get("name")).await?;
    go_to("/imports")
}

async fn export(visit: Visit, Ids(name): Ids<String>) -> Reply {
    sheet_download(visit.read().await?, sheet_named(&name).ok_or_else(no_page)?).await
}

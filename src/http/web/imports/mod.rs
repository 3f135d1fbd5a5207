//! Importing a file, settling its held rows, and the schedules.

mod choices;
mod notices;
mod report;
mod upload;

use super::visit::{Visit, go_to};
use super::{Pages, Reply};
use crate::access::Permission;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadImports, "/imports", upload::page)
        .upload(Permission::Import, "/imports", upload::import)
        .get(Permission::ReadImports, "/imports/{id}", report::page)
        .post(Permission::Import, "/imports/{id}/rows/{row}", report::settle)
        .post(Permission::ChangePoints, "/imports/{id}/points", report::take_points)
        .post(Permission::OverruleImports, "/imports/{id}/undo", report::undo)
        .post(Permission::Import, "/imports/run", run_source);
}

async fn run_source(visit: Visit) -> Reply {
    visit.app.sources.run_now(&visit.caller, visit.fields.get("name")).await?;
    go_to("/imports")
}

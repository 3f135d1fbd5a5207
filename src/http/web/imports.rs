//! Importing a file, settling its held rows, the schedules, and the exports.

use askama::Template;

use super::fields::required;
use super::visit::{Ids, Visit, go_to, no_page, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::club::imports;
use crate::club::imports::{
    ImportParams, ImportQuery, ImportReport, ImportSummary, RowQuery, RowView, Ruling, RulingAction, UndoReport,
};
use crate::club::page::Page;
use crate::error::{Error, Result};
use crate::http::{sheet_download, sheet_named};
use crate::jobs::SourceView;
use crate::model::{ImportId, ImportRowId};
use crate::report::{ImportKind, Status};
use crate::text::text;

const ROWS_ON_A_PAGE: i64 = 100;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadImports, "/imports", list)
        .upload(Permission::Import, "/imports", import)
        .get(Permission::ReadImports, "/imports/{id}", report)
        .post(Permission::Import, "/imports/{id}/rows/{row}", settle)
        .post(Permission::OverruleImports, "/imports/{id}/undo", undo)
        .post(Permission::Import, "/imports/run", run_source)
        .get(Permission::ReadPrivate, "/exports/{file}", export);
}

#[derive(Template)]
#[template(path = "imports/list.html")]
struct List {
    visit: Visit,
    page: Page<ImportSummary>,
    sources: Vec<SourceView>,
    preview: Option<ImportReport>,
}

async fn list(visit: Visit) -> Reply {
    list_with(visit, None).await
}

async fn list_with(visit: Visit, preview: Option<ImportReport>) -> Reply {
    let page = imports::list(&mut visit.read().await?, ImportQuery::default(), visit.fields.paging(20)).await?;
    show(&List { sources: visit.app.sources.views(&visit.caller).await?, page, preview, visit })
}

/// The file comes twice, for the preview and to be applied, so nothing is kept in between.
async fn import(mut visit: Visit) -> Reply {
    let upload = required("file", visit.upload.take())?;
    let mut report = visit.app.importer.import(&visit.caller, upload, &params(&visit)?).await?;
    match report.summary.id {
        Some(id) => go_to(format!("/imports/{id}")),
        None => {
            // A preview shows only its first rows.
            report.rows.sort_by_key(|row| !matches!(row.status, Status::Held | Status::Invalid));
            list_with(visit, Some(report)).await
        }
    }
}

fn params(visit: &Visit) -> Result<ImportParams> {
    let fields = &visit.fields;
    let points_as_of = match fields.get("points_are") {
        "dated" if fields.has("apply") => Some(required("points_as_of", fields.text("points_as_of"))?),
        _ if fields.has("points_as_of") && fields.has("apply") => {
            return Err(Error::invalid(
                "points_as_of",
                text!(
                    "To use this day, choose the third answer.",
                    "この基準日を使うときは、3つ目の答えを選んでください。"
                ),
            ));
        }
        "current" => Some(visit.app.ledger.now().to_string()),
        _ => None,
    };
    Ok(ImportParams {
        dry_run: !fields.has("apply"),
        points_as_of,
        source: fields.text("source"),
        mode: fields.choice("mode")?,
        force: fields.has("force"),
        create_members: fields.has("create_members"),
        default_points: fields.whole("default_points")?,
        date: fields.text("date"),
        duplicates: fields.choice("duplicates")?,
        encoding: fields.text("encoding"),
        date_order: fields.choice("date_order")?,
        komi_sign: fields.choice("komi_sign")?,
        sheet: fields.text("sheet"),
        columns: fields.text("columns"),
        ..ImportParams::default()
    })
}

#[derive(Template)]
#[template(path = "imports/report.html")]
struct Report {
    visit: Visit,
    import: ImportSummary,
    held: Vec<RowView>,
    page: Page<RowView>,
}

async fn report(visit: Visit, Ids(id): Ids<ImportId>) -> Reply {
    let mut tx = visit.read().await?;
    let import = imports::summary(&mut tx, id).await?;
    let held = imports::rows(&mut tx, id, RowQuery { status: Some(Status::Held) }, visit.fields.paging(ROWS_ON_A_PAGE))
        .await?;
    let held = held.items.into_iter().filter(|row| row.settled.is_none() && import.undone_at.is_none()).collect();
    let page = imports::rows(&mut tx, id, RowQuery::default(), visit.fields.paging(ROWS_ON_A_PAGE)).await?;
    show(&Report { visit, import, held, page })
}

impl Report {
    fn asks_who(&self, row: &RowView) -> bool {
        ["member_not_found", "member_ambiguous", "similar_name", "broken_name", "no_points"].contains(&&*row.code)
    }
}

async fn settle(visit: Visit, Ids((id, row)): Ids<(ImportId, ImportRowId)>) -> Reply {
    let fields = &visit.fields;
    // Naming the member lets a game in, and makes a roster's row that member.
    let is_roster = imports::summary(&mut visit.read().await?, id).await?.kind == ImportKind::Roster;
    let unless_said = if is_roster && fields.has("candidate") { RulingAction::Same } else { RulingAction::Add };
    let ruling = Ruling {
        action: fields.choice("action")?.unwrap_or(unless_said),
        member: fields.member_id("candidate")?.or(fields.member("member")),
        create: fields.has("create"),
        points: fields.whole("points")?,
        date: fields.text("date"),
        game: None,
    };
    imports::settle(&visit.app.ledger, &visit.caller, id, row, ruling).await?;
    go_to(format!("/imports/{id}"))
}

#[derive(Template)]
#[template(path = "imports/undone.html")]
struct Undone {
    visit: Visit,
    report: UndoReport,
}

async fn undo(visit: Visit, Ids(id): Ids<ImportId>) -> Reply {
    show(&Undone { report: imports::undo(&visit.app.ledger, &visit.caller, id).await?, visit })
}

async fn run_source(visit: Visit) -> Reply {
    visit.app.sources.run_now(&visit.caller, visit.fields.get("name")).await?;
    go_to("/imports")
}

async fn export(visit: Visit, Ids(name): Ids<String>) -> Reply {
    sheet_download(visit.read().await?, sheet_named(&name).ok_or_else(no_page)?).await
}

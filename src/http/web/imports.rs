//! Importing a file, settling its held rows, the schedules, and the exports.

use askama::Template;
use axum::routing::{get, post};

use super::fields::required;
use super::visit::{Ids, go_to, no_page, show};
use super::{Pages, Reply, Visit};
use crate::club::imports::{
    ImportParams, ImportQuery, ImportReport, ImportSummary, RowQuery, RowView, Ruling, RulingAction, UndoReport,
};
use crate::club::{Error, Page, Result};
use crate::http::{Access, sheet_download, sheet_named};
use crate::jobs::SourceView;
use crate::report::{ImportKind, Status};
use crate::text::text;

const ROWS_ON_A_PAGE: i64 = 100;

pub fn add_to(pages: &mut Pages) {
    pages
        .add(Access::Read, "/imports", get(list))
        .add(Access::Import, "/imports", post(import))
        .add(Access::Read, "/imports/{id}", get(report))
        .add(Access::Admin, "/imports/{id}/rows/{row}", post(settle))
        .add(Access::Admin, "/imports/{id}/undo", post(undo))
        .add(Access::Admin, "/imports/run", post(run_source))
        .add(Access::Read, "/exports/{file}", get(export));
}

#[derive(Template)]
#[template(path = "imports/list.html")]
struct List {
    v: Visit,
    page: Page<ImportSummary>,
    sources: Vec<SourceView>,
    preview: Option<ImportReport>,
}

async fn list(v: Visit) -> Reply {
    list_with(v, None).await
}

async fn list_with(v: Visit, preview: Option<ImportReport>) -> Reply {
    let page = v.club.imports(&v.caller, ImportQuery::default(), v.fields.paging(20)).await?;
    show(&List { sources: v.app.sources.views(&v.club, &v.caller).await?, page, preview, v })
}

/// The file comes twice, for the preview and to be applied, so nothing is kept in between.
async fn import(mut v: Visit) -> Reply {
    let upload = required("file", v.upload.take())?;
    let mut report = v.club.import(&v.caller, upload, &params(&v)?).await?;
    match report.summary.id {
        Some(id) => go_to(format!("/imports/{id}")),
        None => {
            // A preview shows only its first rows.
            report.rows.sort_by_key(|row| !matches!(row.status, Status::Held | Status::Invalid));
            list_with(v, Some(report)).await
        }
    }
}

fn params(v: &Visit) -> Result<ImportParams> {
    let fields = &v.fields;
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
        "current" => Some(v.club.now().to_string()),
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
    v: Visit,
    import: ImportSummary,
    held: Vec<RowView>,
    page: Page<RowView>,
}

async fn report(v: Visit, Ids(id): Ids) -> Reply {
    let (club, caller) = (&v.club, &v.caller);
    let import = club.import_summary(caller, id).await?;
    let held =
        club.import_rows(caller, id, RowQuery { status: Some(Status::Held) }, v.fields.paging(ROWS_ON_A_PAGE)).await?;
    let held = held.items.into_iter().filter(|row| row.settled.is_none() && import.undone_at.is_none()).collect();
    let page = club.import_rows(caller, id, RowQuery::default(), v.fields.paging(ROWS_ON_A_PAGE)).await?;
    show(&Report { v, import, held, page })
}

impl Report {
    fn asks_who(&self, row: &RowView) -> bool {
        ["member_not_found", "member_ambiguous", "similar_name", "broken_name", "no_points"].contains(&&*row.code)
    }
}

async fn settle(v: Visit, Ids((id, row)): Ids<(i64, i64)>) -> Reply {
    let fields = &v.fields;
    // Naming the member lets a game in, and makes a roster's row that member.
    let is_roster = v.club.import_summary(&v.caller, id).await?.kind == ImportKind::Roster;
    let unless_said = if is_roster && fields.has("candidate") { RulingAction::Same } else { RulingAction::Add };
    let ruling = Ruling {
        action: fields.choice("action")?.unwrap_or(unless_said),
        member: fields.id("candidate")?.or(fields.member("member")),
        create: fields.has("create"),
        points: fields.whole("points")?,
        date: fields.text("date"),
        game: None,
    };
    v.club.settle_row(&v.caller, id, row, ruling).await.and_then(|_| go_to(format!("/imports/{id}")))
}

#[derive(Template)]
#[template(path = "imports/undone.html")]
struct Undone {
    v: Visit,
    report: UndoReport,
}

async fn undo(v: Visit, Ids(id): Ids) -> Reply {
    show(&Undone { report: v.club.undo_import(&v.caller, id).await?, v })
}

async fn run_source(v: Visit) -> Reply {
    v.app.sources.run_now(&v.club, &v.caller, v.fields.get("name")).await.and_then(|_| go_to("/imports"))
}

async fn export(v: Visit, Ids(name): Ids<String>) -> Reply {
    sheet_download(&v.club, &v.caller, sheet_named(&name).ok_or_else(no_page)?).await
}

impl Visit {
    pub fn status(&self, status: &Status) -> &'static str {
        status.label(self.language)
    }
}

//! The page that takes a file, and its preview. The file comes again with each change and to be applied, so nothing
//! is kept in between.

use askama::Template;

use super::{choices, notices};
use crate::access::Permission;
use crate::club::imports::{self, ImportParams, ImportQuery, ImportReport, ImportSummary, Upload};
use crate::club::page::Page;
use crate::digest::digest;
use crate::error::{Error, Result};
use crate::formats::{ALL_SHEETS, Outline};
use crate::handicap::Rank;
use crate::http::web::Reply;
use crate::http::web::fields::required;
use crate::http::web::visit::{Visit, go_to, show};
use crate::jobs::SourceView;
use crate::report::{ImportKind, Status};
use crate::text::{Text, text};

#[derive(Template)]
#[template(path = "imports/list.html")]
struct List {
    visit: Visit,
    page: Page<ImportSummary>,
    sources: Vec<SourceView>,
    preview: Option<Preview>,
}

struct Preview {
    /// Of the file, so that what is chosen here is never applied to another.
    digest: String,
    chosen_sheet: Option<String>,
    outline: Outline,
    /// Or why the file cannot be read.
    report: Result<ImportReport, Text>,
}

impl Preview {
    /// A sheet that was chosen, perhaps last time, brings no warning about the others.
    fn only_sheet(&self) -> Option<&str> {
        self.chosen_sheet.as_deref().filter(|&sheet| sheet != ALL_SHEETS && self.outline.sheets.len() > 1)
    }
}

impl List {
    /// Whether the form shows a control: it has a value, or it would settle rows with this code.
    fn asks(&self, control: &str, code: &str) -> bool {
        let report = self.preview.as_ref().and_then(|preview| preview.report.as_ref().ok());
        self.visit.fields.has(control) || report.is_some_and(|report| report.rows.iter().any(|row| row.code == code))
    }

    /// Where each rank starts, with its words.
    fn starting_points(&self) -> Vec<(String, String)> {
        let ranks = (1..=9).rev().filter_map(Rank::dan).chain((1..=30).filter_map(Rank::kyu));
        let choice = |rank: Rank| {
            let points = self.visit.rules().bands().starting_points(rank);
            (points.to_string(), format!("{} · {}", self.visit.points(points), self.visit.rank(&rank)))
        };
        [(String::new(), "—".to_owned())].into_iter().chain(ranks.map(choice)).collect()
    }
}

pub async fn page(visit: Visit) -> Reply {
    page_with(visit, None).await
}

async fn page_with(visit: Visit, preview: Option<Preview>) -> Reply {
    let page = imports::list(&mut visit.read().await?, ImportQuery::default(), visit.fields.paging(20)).await?;
    show(&List { sources: visit.app.sources.views(&visit.caller).await?, page, preview, visit })
}

pub async fn import(mut visit: Visit) -> Reply {
    let upload = required("file", visit.upload.take())?;
    let digest = tokio::task::block_in_place(|| digest(&[&upload.bytes]));
    let mut params = params(&visit)?;
    if visit.fields.is("shown_file", &digest) {
        params.sheet = visit.fields.text("sheet");
        params.columns = choices::chosen_columns(&visit.fields);
    } else {
        // Another file was chosen after the preview, so it gets one of its own.
        params.dry_run |= visit.fields.has("shown_file");
        params.sheet = visit.app.importer.remembered_sheet(&visit.caller, &upload).await?;
    }
    let (outline, report) = read(&visit, upload, &mut params).await?;
    if let Ok(ImportReport { summary: ImportSummary { id: Some(id), .. }, .. }) = report {
        return go_to(format!("/imports/{id}"));
    }
    if !params.dry_run {
        // With script, a refusal leaves the form as it is, and the file in it.
        let cause = report.map_or_else(Some, |report| report.refusal);
        return Err(Error::invalid("file", cause.expect("an import that wrote nothing says why")));
    }
    page_with(visit, Some(Preview { digest, chosen_sheet: params.sheet, outline, report })).await
}

/// A remembered sheet that the workbook no longer has is forgotten. So are one sheet's columns that the others lack.
async fn read(
    visit: &Visit,
    upload: Upload,
    params: &mut ImportParams,
) -> Result<(Outline, Result<ImportReport, Text>)> {
    let importer = &visit.app.importer;
    let (outline, report) = importer.import_or_outline(&visit.caller, upload.clone(), params).await?;
    if report.is_ok() || !params.dry_run {
        return Ok((outline, report));
    }
    if choices::has_turned_to_all_sheets(&visit.fields) && params.columns.is_some() {
        params.columns = None;
    } else if outline.sheet.is_none() && params.sheet.is_some() {
        params.sheet = None;
    } else {
        return Ok((outline, report));
    }
    importer.import_or_outline(&visit.caller, upload, params).await
}

fn params(visit: &Visit) -> Result<ImportParams> {
    let fields = &visit.fields;
    Ok(ImportParams {
        dry_run: !fields.has("apply"),
        points_as_of: points_as_of(visit)?,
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
        ..ImportParams::default()
    })
}

fn points_as_of(visit: &Visit) -> Result<Option<String>> {
    let fields = &visit.fields;
    Ok(match fields.get("points_are") {
        "dated" if fields.has("apply") => Some(required("points_as_of", fields.text("points_as_of"))?),
        _ if fields.has("points_as_of") && fields.has("apply") => {
            let message = text!(
                "To use this day, choose the last answer.",
                "この基準日を使うときは、最後の答えを選んでください。"
            );
            return Err(Error::invalid("points_as_of", message));
        }
        "current" => Some(visit.today().to_string()),
        "after_today" => Some(visit.app.ledger.now().to_string()),
        _ => None,
    })
}

//! The page that takes a file, and its preview. The file comes again with each change and to be applied, so nothing
//! is kept in between.

use super::questions;
use crate::error::Code;
use crate::planner::PastGames;
use crate::points::ranks::ClubRank;
use askama::Template;
use serde::Deserialize;

use super::choices::{self, Chosen};
use super::notices;
use crate::club::imports::{self, ImportParams, ImportQuery, ImportReport, ImportSummary, Upload};
use crate::club::page::Page;
use crate::club::settings;
use crate::digest::digest;
use crate::error::{Error, Result};
use crate::formats::{ALL_SHEETS, Field, Outline};
use crate::http::web::Reply;
use crate::http::web::posted::{FILE, required};
use crate::http::web::prelude::*;
use crate::http::web::request::{PageRequest, go_to, show};
use crate::input::field;
use crate::jobs::SourceView;
use crate::report::{Hold, ImportKind, Status};
use crate::text::{Text, text};

in_the_requests_language!(List);

#[derive(Template)]
#[template(path = "imports/list.html")]
struct List {
    request: PageRequest,
    page: Page<ImportSummary>,
    sources: Vec<SourceView>,
    preview: Option<Preview>,
}

struct Preview {
    /// Of the file, so that what is chosen here is never applied to another.
    digest: String,
    chosen_sheet: Option<String>,
    outline: Outline,
    /// Whether the form's answers were given for this file.
    has_answers: bool,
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
    /// Whether the form shows a control: it has a value, or it would settle rows that are held for this.
    fn asks(&self, control: &str, hold: Hold) -> bool {
        let report = self.preview.as_ref().and_then(|preview| preview.report.as_ref().ok());
        let mut rows = report.iter().flat_map(|report| &report.rows);
        self.request.fields.has(control) || rows.any(|row| row.hold() == Some(hold))
    }

    fn offers_to_skip_strangers(&self) -> bool {
        let report = self.preview.as_ref().and_then(|preview| preview.report.as_ref().ok());
        self.request.fields.has(field!(ImportParams.members_only))
            || report.is_some_and(|report| report.is_mostly_of_strangers)
    }

    fn asks_for_a_year(&self) -> bool {
        let mut columns = self.preview.iter().flat_map(|preview| &preview.outline.columns);
        self.request.fields.has(field!(ImportParams.year))
            || columns.any(|column| column.chosen.is_some_and(Field::is_of_a_year))
    }

    /// This one and the two before.
    fn years(&self) -> Vec<(String, String)> {
        let (context, this_year) = (self.request.context(), self.request.context().this_year().number());
        let years = (this_year - 2..=this_year).rev().map(|year| (year.to_string(), words::year(context, &year)));
        [(String::new(), "—".to_owned())].into_iter().chain(years).collect()
    }

    /// Where each rank starts, with its words.
    fn starting_points(&self) -> Vec<(String, String)> {
        let (context, language) = (self.request.context(), self.lang());
        let ranks = context.ranks();
        let choice = |rank: ClubRank| {
            let (points, label) = (ranks.starting_points(rank), rank.label(language));
            let shown =
                words::club_shows_points(context).then(|| format!("{} · {label}", words::points(language, points)));
            (points.to_string(), shown.unwrap_or(label))
        };
        let of_points = ranks.all().into_iter().filter(|&rank| ranks.of_points(ranks.starting_points(rank)) == rank);
        [(String::new(), "—".to_owned())].into_iter().chain(of_points.map(choice)).collect()
    }
}

pub async fn page(request: PageRequest) -> Reply {
    page_with(request, None).await
}

async fn page_with(request: PageRequest, preview: Option<Preview>) -> Reply {
    let page = imports::list(&mut request.read().await?, ImportQuery::default(), request.paging(20)).await?;
    show(&List { sources: request.app.sources.views(request.caller()).await?, page, preview, request })
}

pub async fn import(mut request: PageRequest) -> Reply {
    let upload = required(FILE, request.upload.take())?;
    let digest = tokio::task::block_in_place(|| digest(&[&upload.bytes]));
    let mut params = params(&request)?;
    let chosen: Chosen = request.form()?;
    let is_the_shown_file = chosen.shown_file.as_ref() == Some(&digest);
    if is_the_shown_file {
        params.columns = chosen.columns();
        params.sheet.clone_from(&chosen.sheet);
    } else {
        // Another file was chosen after the preview, so it gets one of its own.
        if chosen.shown_file.is_some() {
            (params.dry_run, params.past_games, params.new_event) = (true, None, None);
        }
        params.sheet = request.app.importer.remembered_sheet(request.caller(), &upload).await?;
    }
    let (mut outline, mut report) = read(&request, upload.clone(), &mut params, &chosen).await?;
    if params.dry_run
        && !is_the_shown_file
        && let Some(columns) = choices::with_proposed_details(&outline)
    {
        params.columns = Some(columns);
        (outline, report) = read(&request, upload, &mut params, &chosen).await?;
    }
    if let Ok(report) = &mut report {
        // The page asks these itself.
        let is_asked =
            |code: &str| [Code::PointsMayIncludeGames, Code::MayBeANewEvent].map(<&str>::from).contains(&code);
        report.summary.warnings.retain(|warning| !is_asked(&warning.code));
    }
    if let Ok(ImportReport { summary: ImportSummary { id: Some(id), .. }, .. }) = report {
        turn_on_what_was_brought(&request, &outline).await?;
        return go_to(path::IMPORT.of(id));
    }
    if !params.dry_run {
        // With script, a refusal leaves the form as it is, and the file in it.
        let cause = report.map_or_else(Some, |report| report.refusal);
        return Err(Error::invalid(FILE, cause.expect("an import that wrote nothing says why")));
    }
    page_with(
        request,
        Some(Preview { digest, chosen_sheet: params.sheet, outline, has_answers: is_the_shown_file, report }),
    )
    .await
}

/// Whoever imports a column of groups wants to see groups.
async fn turn_on_what_was_brought(request: &PageRequest, outline: &Outline) -> Result<()> {
    for feature in choices::features_unseen(outline, request) {
        request.app.ledger.write_unkeyed(request.caller(), async |tx| settings::turn_on(tx, feature).await).await?;
    }
    Ok(())
}

/// A remembered sheet that the workbook no longer has is forgotten. So are one sheet's columns that the others lack.
async fn read(
    request: &PageRequest,
    upload: Upload,
    params: &mut ImportParams,
    chosen: &Chosen,
) -> Result<(Outline, Result<ImportReport, Text>)> {
    let importer = &request.app.importer;
    let (outline, report) = importer.import_or_outline(request.caller(), upload.clone(), params).await?;
    if report.is_ok() || !params.dry_run {
        return Ok((outline, report));
    }
    if chosen.has_turned_to_all_sheets() && params.columns.is_some() {
        params.columns = None;
    } else if outline.sheet.is_none() && params.sheet.is_some() {
        params.sheet = None;
    } else {
        return Ok((outline, report));
    }
    importer.import_or_outline(request.caller(), upload, params).await
}

/// The boxes that are none of the API's parameters. The others have the parameters' names.
#[derive(Deserialize)]
struct UploadForm {
    apply: bool,
    points_are: Option<PointsAre>,
    points_as_of: Option<String>,
}

/// When the members of a roster had its points.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum PointsAre {
    Current,
    AfterToday,
    Opening,
    Dated,
}

fn params(request: &PageRequest) -> Result<ImportParams> {
    const AS_OF: &str = field!(UploadForm.points_as_of);
    let form: UploadForm = request.form()?;
    let points_as_of = match form.points_are {
        Some(PointsAre::Dated) if form.apply => Some(required(AS_OF, form.points_as_of)?),
        _ if form.points_as_of.is_some() && form.apply => {
            let message = text!(
                "To use this day, choose the last answer.",
                "この基準日を使うときは、最後の答えを選んでください。"
            );
            return Err(Error::invalid(AS_OF, message));
        }
        Some(PointsAre::Current) => Some(request.context().today().to_string()),
        Some(PointsAre::AfterToday) => Some(request.app.ledger.now().to_string()),
        Some(PointsAre::Opening | PointsAre::Dated) | None => None,
    };
    let params = ImportParams {
        dry_run: !form.apply,
        points_as_of,
        sheet: None,
        columns: None,
        is_from_a_page: true,
        ..request.form()?
    };
    let of_the_roster = matches!(form.points_are, Some(PointsAre::Opening)).then_some(PastGames::Count);
    Ok(ImportParams { past_games: params.past_games.or(of_the_roster), ..params })
}

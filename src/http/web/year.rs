//! The report for the annual meeting, and the roster, on paper.

use askama::Template;

use super::request::{PageRequest, show};
use super::{Pages, Reply, periods, sorting};
use crate::club::grouping::GroupQuery;
use crate::club::members::{self, MemberQuery};
use crate::club::views::MemberView;
use crate::error::Result;
use crate::http::display::{Span, YearReport};
use crate::http::download::year_as_a_workbook;
use crate::http::web::prelude::*;

in_the_requests_language!(YearPage, Roster);

pub fn add_to(pages: &mut Pages) {
    pages
        .get_heavy(Permission::ReadDetails, path::PRINT_YEAR, page)
        .get_heavy(Permission::ReadDetails, path::YEAR_WORKBOOK, download)
        .get_heavy(Permission::ReadPrivate, path::PRINT_ROSTER, roster);
}

#[derive(Template)]
#[template(path = "print/year.html")]
struct YearPage {
    request: PageRequest,
    span: Span,
    report: YearReport,
}

async fn read(request: &PageRequest) -> Result<(Span, YearReport)> {
    let (span, mut tx) = (periods::read(request, request.context().this_year().days())?, request.read().await?);
    let report = YearReport::read(&mut tx, &request.app.standings, span.query.clone(), request.form()?).await?;
    Ok((span, report))
}

async fn page(request: PageRequest) -> Reply {
    let (span, report) = read(&request).await?;
    show(&YearPage { request, span, report })
}

async fn download(request: PageRequest) -> Reply {
    year_as_a_workbook(&read(&request).await?.1)
}

#[derive(Template)]
#[template(path = "print/roster.html")]
struct Roster {
    request: PageRequest,
    members: Vec<MemberView>,
    /// Of the private details, where they were asked for.
    labels: Vec<String>,
}

#[derive(serde::Deserialize)]
struct RosterChoice {
    details: bool,
}

async fn roster(request: PageRequest) -> Reply {
    let (GroupQuery { group }, RosterChoice { details }) = (request.form()?, request.form()?);
    let mut members = members::all(request.context(), &MemberQuery { group, ..MemberQuery::of_the_active() })?;
    members.retain(|member| !member.facts.guest);
    members.sort_by_cached_key(|member| sorting::by_number(request.club(), member.facts.id));
    let own = members.iter().filter(|_| details).filter_map(|member| member.for_the_desk.as_ref());
    let labels: std::collections::BTreeSet<String> = own.flat_map(|own| own.details.keys().cloned()).collect();
    show(&Roster { labels: labels.into_iter().collect(), members, request })
}

impl Roster {
    fn detail(member: &MemberView, label: &str) -> String {
        member.for_the_desk.as_ref().and_then(|own| own.details.get(label)).cloned().unwrap_or_default()
    }
}

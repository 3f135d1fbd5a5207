//! Pages for A4 paper.

use askama::Template;
use serde::Deserialize;

use super::members::{CardRow, with_ranks};
use super::request::{PageRequest, show};
use super::standings::PeriodStandings;
use super::table::{Grid, Table};
use super::{Pages, Reply};
use crate::club::chart::{LONGEST_TABLE, TableQuery, Variation};
use crate::club::history::{self, HistoryEntry};
use crate::club::members::{self, MemberQuery};
use crate::club::systems::{self, describe};
use crate::club::views::MemberView;
use crate::handicap::{Komi, Rank};
use crate::http::web::prelude::*;
use crate::http::web::sorting;
use crate::model::{MemberId, MemberRef};
use crate::points::rules::CLUB_SYSTEM;
use crate::text::Text;

in_the_requests_language!(TablePage, Cards, Report);

/// A card has this many lines, of which the first few are the latest games and the rest are for the pen.
const CARD_LINES: usize = 12;
const PRINTED_LINES: usize = 5;

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::ReadPublic, path::PRINT_TABLE, table);
    pages.get(Permission::ReadPublic, path::PRINT_CARDS, cards);
    pages.get(Permission::ReadPublic, path::PRINT_REPORT, report);
}

#[derive(Template)]
#[template(path = "print/table.html")]
struct TablePage {
    request: PageRequest,
    description: Text,
    grid: Option<Grid>,
    /// What the grid has no cell for.
    table: Table,
    /// Each rank with the points at which it starts.
    bands: Vec<(Rank, i64)>,
}

#[derive(Deserialize)]
struct TableChoice {
    system: Option<String>,
    board: Option<i64>,
    max_difference: Option<i64>,
}

async fn table(request: PageRequest) -> Reply {
    let TableChoice { system, board, max_difference } = request.form()?;
    let name = system.unwrap_or_else(|| CLUB_SYSTEM.to_owned());
    let variation = Variation { board, order: None };
    let chart = systems::chart(request.context(), &name, variation)?;
    let uses_ranks = chart.system.uses_ranks();
    let max_difference = max_difference.or((!uses_ranks).then(|| widest_gap(&request)));
    let mut games = chart.table(&TableQuery { max_difference }, request.language)?;
    let grid = if uses_ranks { None } else { Grid::take(&request, &mut games) };
    let ranks = (1..=9).rev().filter_map(Rank::dan).chain((1..=15).filter_map(Rank::kyu));
    let bands = ranks
        .map(|rank| (rank, request.context().rules().bands().lowest_points(rank)))
        .filter(|_| name == CLUB_SYSTEM)
        .collect();
    let description = describe(if name == CLUB_SYSTEM { &request.context().rules().system } else { &name });
    show(&TablePage { table: Table::new(&request, &games, uses_ranks), grid, description, bands, request })
}

/// Between the club's strongest and weakest, with room for both to move.
fn widest_gap(request: &PageRequest) -> i64 {
    let active = request.club().listed().filter(|entry| entry.member.is_active());
    let points: Vec<i64> = active.map(|entry| entry.card.balance.total).collect();
    let gap = points.iter().max().zip(points.iter().min()).map_or(0, |(most, least)| most - least);
    (gap + 10).clamp(100, LONGEST_TABLE)
}

#[derive(Template)]
#[template(path = "print/cards.html")]
struct Cards {
    request: PageRequest,
    cards: Vec<(MemberView, Vec<CardRow>)>,
}

#[derive(Deserialize)]
struct WhoseCards {
    member: Option<MemberId>,
    group: Option<String>,
}

async fn cards(request: PageRequest) -> Reply {
    let mut tx = request.read().await?;
    let WhoseCards { member, group } = request.form()?;
    let mut members = match member {
        Some(member) => vec![members::get(&tx, &member.into())?],
        None => members::all(&tx, &MemberQuery { group, ..MemberQuery::of_the_active() })?,
    };
    members.sort_by_cached_key(|member| sorting::by_number(request.club(), member.facts.id));
    let mut cards = Vec::new();
    for member in members {
        let lines = history::latest(&mut tx, &MemberRef::Id(member.facts.id), PRINTED_LINES).await?;
        let mut rows = with_ranks(&request, &member.facts, lines);
        cards.push((member, rows.split_off(rows.len().saturating_sub(PRINTED_LINES))));
    }
    show(&Cards { request, cards })
}

#[derive(Template)]
#[template(path = "print/report.html")]
struct Report {
    request: PageRequest,
    period: PeriodStandings,
}

async fn report(request: PageRequest) -> Reply {
    show(&Report { period: PeriodStandings::read(&request, &mut request.read().await?).await?, request })
}

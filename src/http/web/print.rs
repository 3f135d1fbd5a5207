//! Pages for A4 paper.

use askama::Template;

use super::members::{CardRow, with_ranks};
use super::standings::PeriodStandings;
use super::table::{Grid, Table};
use super::visit::{Visit, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::club::chart::{CLUB_SYSTEM, LONGEST_TABLE, TableQuery, Variation};
use crate::club::history::HistoryEntry;
use crate::club::members::MemberQuery;
use crate::club::systems::describe;
use crate::club::views::MemberView;
use crate::club::{history, members, systems};
use crate::handicap::{Komi, Rank};
use crate::model::MemberRef;
use crate::text::Text;

/// A card has this many lines, of which the first few are the latest games and the rest are for the pen.
const CARD_LINES: usize = 12;
const PRINTED_LINES: usize = 5;

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::ReadPublic, "/print/table", table);
    pages.get(Permission::ReadPublic, "/print/cards", cards);
    pages.get(Permission::ReadPublic, "/print/report", report);
}

#[derive(Template)]
#[template(path = "print/table.html")]
struct TablePage {
    visit: Visit,
    description: Text,
    grid: Option<Grid>,
    /// What the grid has no cell for.
    table: Table,
    /// Each rank with the points at which it starts.
    bands: Vec<(Rank, i64)>,
}

async fn table(visit: Visit) -> Reply {
    let name = visit.fields.text("system").unwrap_or_else(|| CLUB_SYSTEM.to_owned());
    let variation = Variation { board: visit.fields.whole("board")?, order: None };
    let chart = systems::chart(&visit.context(), &name, variation)?;
    let uses_ranks = chart.system.uses_ranks();
    let max_difference = visit.fields.whole("max_difference")?.or((!uses_ranks).then(|| widest_gap(&visit)));
    let mut games = chart.table(&TableQuery { max_difference }, visit.language)?;
    let grid = if uses_ranks { None } else { Grid::take(&visit, &mut games) };
    let ranks = (1..=9).rev().filter_map(Rank::dan).chain((1..=15).filter_map(Rank::kyu));
    let bands =
        ranks.map(|rank| (rank, visit.rules().bands().lowest_points(rank))).filter(|_| name == CLUB_SYSTEM).collect();
    let description = describe(if name == CLUB_SYSTEM { &visit.rules().system } else { &name });
    show(&TablePage { table: Table::new(&visit, &games, uses_ranks), grid, description, bands, visit })
}

/// Between the club's strongest and weakest, with room for both to move.
fn widest_gap(visit: &Visit) -> i64 {
    let active = visit.club().listed().filter(|entry| entry.member.active);
    let points: Vec<i64> = active.map(|entry| entry.card.balance.total).collect();
    let gap = points.iter().max().zip(points.iter().min()).map_or(0, |(most, least)| most - least);
    (gap + 10).clamp(100, LONGEST_TABLE)
}

#[derive(Template)]
#[template(path = "print/cards.html")]
struct Cards {
    visit: Visit,
    cards: Vec<(MemberView, Vec<CardRow>)>,
}

async fn cards(visit: Visit) -> Reply {
    let mut tx = visit.read().await?;
    let mut members = match visit.fields.member_id("member")? {
        Some(member) => vec![members::get(&tx, &member)?],
        None => members::all(&tx, &MemberQuery { group: visit.fields.text("group"), ..MemberQuery::of_the_active() })?,
    };
    members.sort_by_cached_key(|member| visit.by_number(member.facts.id));
    let mut cards = Vec::new();
    for member in members {
        let lines = history::latest(&mut tx, &MemberRef::Id(member.facts.id), PRINTED_LINES).await?;
        let mut rows = with_ranks(&visit, &member.facts, lines);
        cards.push((member, rows.split_off(rows.len().saturating_sub(PRINTED_LINES))));
    }
    show(&Cards { visit, cards })
}

#[derive(Template)]
#[template(path = "print/report.html")]
struct Report {
    visit: Visit,
    period: PeriodStandings,
}

async fn report(visit: Visit) -> Reply {
    show(&Report { period: PeriodStandings::read(&visit, &mut visit.read().await?).await?, visit })
}

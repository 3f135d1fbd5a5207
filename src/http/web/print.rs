//! Pages for A4 paper.

use askama::Template;
use serde::Deserialize;

use super::request::{PageRequest, show};
use super::standings::PeriodStandings;
use super::{Pages, Reply};
use crate::club::chart::Variation;
use crate::club::history::{self, HistoryEntry};
use crate::club::members::{self, MemberQuery};
use crate::club::standings;
use crate::club::systems::{self, describe};
use crate::club::views::MemberView;
use crate::handicap::Komi;
use crate::http::display::card::{CardRow, with_ranks};
use crate::http::display::handicap_table::Folded;
use crate::http::display::regulations::{Band, Regulations, bands};
use crate::http::web::prelude::*;
use crate::http::web::sorting;
use crate::model::{MemberId, MemberRef};
use crate::points::rules::CLUB_SYSTEM;
use crate::text::Text;

in_the_requests_language!(TablePage, RulesSheet, Cards, Report);

/// A card has this many lines, of which the first few are the latest games and the rest are for the pen.
const CARD_LINES: usize = 12;
const PRINTED_LINES: usize = 5;

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::ReadPublic, path::PRINT_TABLE, table);
    pages.get(Permission::ReadPublic, path::PRINT_RULES, rules_sheet);
    pages.get_heavy(Permission::ReadPublic, path::PRINT_CARDS, cards);
    pages.get_heavy(Permission::ReadPublic, path::PRINT_REPORT, report);
}

#[derive(Template)]
#[template(path = "print/table.html")]
struct TablePage {
    request: PageRequest,
    description: Text,
    table: Folded,
    bands: Vec<Band>,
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
    let table = Folded::new(request.context(), &chart, max_difference)?;
    let bands = if name == CLUB_SYSTEM { bands(request.context().rules()) } else { Vec::new() };
    let description = describe(if name == CLUB_SYSTEM { &request.context().rules().system } else { &name });
    show(&TablePage { table, description, bands, request })
}

#[derive(Template)]
#[template(path = "print/rules.html")]
struct RulesSheet {
    request: PageRequest,
    regulations: Regulations,
}

async fn rules_sheet(request: PageRequest) -> Reply {
    show(&RulesSheet { regulations: Regulations::of(request.context())?, request })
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
        let mut rows = with_ranks(request.context(), &member.facts, lines);
        cards.push((member, rows.split_off(rows.len().saturating_sub(PRINTED_LINES))));
    }
    show(&Cards { request, cards })
}

#[derive(Template)]
#[template(path = "print/report.html")]
struct Report {
    request: PageRequest,
    period: PeriodStandings,
    games: usize,
}

async fn report(request: PageRequest) -> Reply {
    let mut tx = request.read().await?;
    let period = PeriodStandings::read(&request, &mut tx).await?;
    let games = standings::games_played(&mut tx, &period.span.query, &request.form()?).await?;
    show(&Report { period, games, request })
}

//! Pages for A4 paper.

use askama::Template;

use super::standings::Period;
use super::table::Table;
use super::visit::{Visit, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::club::chart::{CLUB_SYSTEM, TableQuery, Variation};
use crate::club::history::{HistoryEntry, HistoryLine};
use crate::club::members::MemberQuery;
use crate::club::page::Page;
use crate::club::systems::describe;
use crate::club::views::MemberView;
use crate::club::{history, members, systems};
use crate::handicap::Rank;
use crate::model::MemberRef;
use crate::text::Text;

/// A card has this many lines, of which the first few are the latest games and the rest are for the pen.
const CARD_LINES: usize = 12;
const PRINTED_LINES: usize = 5;

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::ReadPublic, "/print/table", table).get(Permission::ReadPublic, "/print/cards", cards).get(
        Permission::ReadPublic,
        "/print/report",
        report,
    );
}

#[derive(Template)]
#[template(path = "print/table.html")]
struct TablePage {
    visit: Visit,
    description: Text,
    table: Table,
    /// Each rank with the points at which it starts.
    bands: Vec<(Rank, i64)>,
}

async fn table(visit: Visit) -> Reply {
    let name = visit.fields.text("system").unwrap_or_else(|| CLUB_SYSTEM.to_owned());
    let variation = Variation { board: visit.fields.whole("board")?, order: None };
    let chart = systems::chart(&visit.context(), &name, variation)?;
    let games = chart.table(&TableQuery { max_difference: visit.fields.whole("max_difference")? }, visit.language)?;
    let ranks = (1..=9).rev().filter_map(Rank::dan).chain((1..=15).filter_map(Rank::kyu));
    let bands =
        ranks.map(|rank| (rank, visit.rules().bands().lowest_points(rank))).filter(|_| name == CLUB_SYSTEM).collect();
    let description = describe(if name == CLUB_SYSTEM { &visit.rules().system } else { &name });
    show(&TablePage { table: Table::new(&visit, &games, chart.system.uses_ranks()), description, bands, visit })
}

#[derive(Template)]
#[template(path = "print/cards.html")]
struct Cards {
    visit: Visit,
    page: Page<(MemberView, Vec<HistoryLine>)>,
}

async fn cards(visit: Visit) -> Reply {
    let mut tx = visit.read().await?;
    let members = match visit.fields.member_id("member")? {
        Some(member) => Page { items: vec![members::get(&visit.context(), &member)?], next: None },
        None => members::list(&visit.context(), MemberQuery { q: None, active: Some(true) }, visit.fields.paging(100))?,
    };
    let mut page = Page { items: Vec::new(), next: members.next };
    for member in members.items {
        let mut card = history::card(&mut tx, &MemberRef::Id(member.facts.id)).await?;
        page.items.push((member, card.split_off(card.len().saturating_sub(PRINTED_LINES))));
    }
    show(&Cards { visit, page })
}

#[derive(Template)]
#[template(path = "print/report.html")]
struct Report {
    visit: Visit,
    period: Period,
}

async fn report(visit: Visit) -> Reply {
    show(&Report { period: Period::read(&visit, &mut visit.read().await?).await?, visit })
}

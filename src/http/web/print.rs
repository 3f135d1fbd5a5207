//! Pages for A4 paper.

use askama::Template;
use axum::routing::get;

use super::standings::Period;
use super::table::Table;
use super::visit::show;
use super::{Pages, Reply, Visit};
use crate::club::Page;
use crate::club::chart::{CLUB_SYSTEM, TableQuery, Variation};
use crate::club::history::{HistoryEntry, HistoryLine};
use crate::club::members::{MemberQuery, MemberRef, MemberView};
use crate::club::systems::describe;
use crate::handicap::Rank;
use crate::http::Access;
use crate::text::Text;

/// A card has this many lines, of which the first few are the latest games and the rest are for the pen.
const CARD_LINES: usize = 12;
const PRINTED_LINES: usize = 5;

pub fn add_to(pages: &mut Pages) {
    pages.add(Access::Public, "/print/table", get(table)).add(Access::Public, "/print/cards", get(cards)).add(
        Access::Public,
        "/print/report",
        get(report),
    );
}

#[derive(Template)]
#[template(path = "print/table.html")]
struct TablePage {
    v: Visit,
    description: Text,
    table: Table,
    /// Each rank with the points at which it starts.
    bands: Vec<(Rank, i64)>,
}

async fn table(v: Visit) -> Reply {
    let name = v.fields.text("system").unwrap_or_else(|| CLUB_SYSTEM.to_owned());
    let variation = Variation { board: v.fields.whole("board")?, order: None };
    let (chart, language) = v.club.chart(&v.caller, &name, variation).await?;
    let games = chart.table(&TableQuery { max_difference: v.fields.whole("max_difference")? }, language)?;
    let ranks = (1..=9).rev().filter_map(Rank::dan).chain((1..=15).filter_map(Rank::kyu));
    let bands =
        ranks.map(|rank| (rank, v.rules().bands().lowest_points(rank))).filter(|_| name == CLUB_SYSTEM).collect();
    let description = describe(if name == CLUB_SYSTEM { &v.rules().system } else { &name });
    show(&TablePage { table: Table::new(&v, &games, chart.system.uses_ranks()), description, bands, v })
}

#[derive(Template)]
#[template(path = "print/cards.html")]
struct Cards {
    v: Visit,
    page: Page<(MemberView, Vec<HistoryLine>)>,
}

async fn cards(v: Visit) -> Reply {
    let (club, caller) = (&v.club, &v.caller);
    let members = match v.fields.id("member")? {
        Some(member) => Page { items: vec![club.member(caller, &member).await?], next: None },
        None => club.members(caller, MemberQuery { q: None, active: Some(true) }, v.fields.paging(100)).await?,
    };
    let mut page = Page { items: Vec::new(), next: members.next };
    for member in members.items {
        let mut card = club.card(caller, &MemberRef::Id(member.facts.id)).await?;
        page.items.push((member, card.split_off(card.len().saturating_sub(PRINTED_LINES))));
    }
    show(&Cards { v, page })
}

#[derive(Template)]
#[template(path = "print/report.html")]
struct Report {
    v: Visit,
    period: Period,
}

async fn report(v: Visit) -> Reply {
    show(&Report { period: Period::read(&v).await?, v })
}

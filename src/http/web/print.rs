//! Pages for A4 paper.

use crate::club::chart::Chart;
use crate::club::rules::trial::{self, Player};
use crate::handicap::Board;
use crate::http::display::rules as said;
use crate::http::web::table::{Folded, own_length};
use crate::points::handicaps::Handicaps;
use crate::points::ranks::{ClubRank, RankRow};
use crate::points::rules::Rules;
use crate::text::text;
use askama::Template;
use jiff::civil::Date;
use serde::Deserialize;

use super::members::{CardRow, with_ranks};
use super::request::{PageRequest, show};
use super::standings::PeriodStandings;
use super::{Pages, Reply};
use crate::club::chart::Variation;
use crate::club::history::{self, HistoryEntry};
use crate::club::members::{self, MemberQuery};
use crate::club::standings;
use crate::club::systems::{self, describe};
use crate::club::views::MemberView;
use crate::handicap::{Komi, Rank};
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
    pages.get(Permission::ReadPublic, path::PRINT_CARDS, cards);
    pages.get(Permission::ReadPublic, path::PRINT_REPORT, report);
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
    let table = Folded::new(&request, &chart, max_difference)?;
    let bands = if name == CLUB_SYSTEM { bands(request.context().rules()) } else { Vec::new() };
    let description = describe(if name == CLUB_SYSTEM { &request.context().rules().system } else { &name });
    show(&TablePage { table, description, bands, request })
}

struct Band {
    rank: ClubRank,
    from: i64,
    /// A newcomer's points, where the club's table gives its own.
    start: Option<i64>,
}

/// Strongest first. None where the points are not seen.
fn bands(rules: &Rules) -> Vec<Band> {
    let ranks = rules.ranks();
    if ranks.stand_for_the_points() && Handicaps::own(rules).uses_ranks() {
        return Vec::new();
    }
    if let Some(table) = ranks.table() {
        let band = |row: &RankRow| Band {
            rank: row.name,
            from: row.from,
            start: row.start.filter(|&start| start != row.from),
        };
        return table.rows().iter().rev().map(band).collect();
    }
    let usual = (1..=9).rev().filter_map(Rank::dan).chain((1..=15).filter_map(Rank::kyu));
    usual.map(|rank| Band { rank: rank.into(), from: ranks.lowest_points(rank.into()), start: None }).collect()
}

/// The club's 規定.
#[derive(Template)]
#[template(path = "print/rules.html")]
struct RulesSheet {
    request: PageRequest,
    /// Each under its heading.
    sections: Vec<(Text, Vec<Text>)>,
    table: Folded,
    bands: Vec<Band>,
    example: Vec<String>,
    since: Option<Date>,
}

async fn rules_sheet(request: PageRequest) -> Reply {
    let (context, club) = (request.context(), request.club());
    context.require(Permission::ReadPublic)?;
    let rules = context.rules();
    let chart = Chart::own(rules, Board::default());
    let mut sections = vec![
        (term::HANDICAP_SYSTEM, [said::of_handicaps(rules), vec![said::of_small_boards(rules)]].concat()),
        (term::RANK, said::of_ranks(rules)),
        (text!("What a result does", "勝敗による上がり下がり"), said::of_results(rules)),
        (term::PROMOTION, said::of_promotion(rules, club.settings.promotion)),
    ];
    sections.retain(|(_, sentences)| !sentences.is_empty());
    let since = club.rules.version_at(context.now).and_then(|version| version.effective_at);
    show(&RulesSheet {
        sections,
        table: Folded::new(&request, &chart, own_length(&chart))?,
        bands: bands(rules),
        example: worked_example(&request, rules),
        since: since.map(|at| club.calendar.day_of(at)),
        request,
    })
}

/// The weaker of two who are three ranks apart wins, and by that completes a run if the club has them.
fn worked_example(request: &PageRequest, rules: &Rules) -> Vec<String> {
    let ranks = rules.ranks();
    let stronger =
        ranks.table().map_or(Rank::from_level(0).into(), |table| table.rows()[table.rows().len() * 3 / 4].name);
    let run = rules.run.map_or(0, |run| run.games - 1);
    let pair = [(stronger, 0), (ranks.moved(stronger, -3), run)];
    let pair = pair.map(|(rank, run)| Player::imagined(ranks.starting_points(rank), run));
    let names = ["A", "B"].map(|name| text!("{name}", "{name}さん").say(request.language));
    let mut example =
        said::of_a_trial(rules, &trial::play(request.context(), rules, pair, Some(1)), &names, request.language);
    if run > 0 {
        let so_far =
            text!("B has won the last game.|B has won the last {} games.", "Bさんは、ここまで{}連勝しています。", run);
        example.insert(1, so_far.say(request.language));
    }
    example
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
    games: usize,
}

async fn report(request: PageRequest) -> Reply {
    let mut tx = request.read().await?;
    let period = PeriodStandings::read(&request, &mut tx).await?;
    let games = standings::games_played(&mut tx, &period.span.query, &request.form()?).await?;
    show(&Report { period, games, request })
}

//! A handicap table, folded for reading: as a list, or as a grid of stones by komi.

use crate::club::chart::TermsAtDifference;
use crate::club::chart::{Chart, LONGEST_TABLE, TableQuery};
use crate::error::Result;
use crate::handicap::{Komi, Stones};
use crate::http::display::words;
use crate::ledger::Context;
use crate::limits::MOST_POINTS;
use crate::text::term;
use crate::text::text;

/// More would not fit across a sheet of A4.
const MOST_COLUMNS: usize = 16;
const WIDEST_GAP: u32 = 2 * MOST_POINTS as u32;

/// As much as fits in a grid, and the rest as a list.
pub struct Folded {
    pub grid: Option<Grid>,
    pub list: Table,
}

impl Folded {
    pub fn new(context: &Context, chart: &Chart, max_difference: Option<i64>) -> Result<Self> {
        let (uses_ranks, max_difference) =
            (chart.handicaps.uses_ranks(), max_difference.or(widest_gap(context, chart)));
        let mut games = chart.table(&TableQuery { max_difference }, context.language())?;
        let grid = if uses_ranks { None } else { Grid::take(context, &mut games) };
        let mut list = Table::new(context, &games, uses_ranks);
        let stays_from_there = |game: &TermsAtDifference| chart.cycle(game.difference) == chart.cycle(WIDEST_GAP);
        if let Some(row) = list.rows.last_mut().filter(|_| games.last().is_some_and(stays_from_there)) {
            row.label = text!("{}+", "{}以上", row.from).say(context.language());
        }
        Ok(Self { grid, list })
    }
}

/// Between the club's strongest and weakest, with room for both to move.
fn widest_gap(context: &Context, chart: &Chart) -> Option<i64> {
    let active = context.club.listed().filter(|entry| entry.member.is_active());
    let points: Vec<i64> = active.map(|entry| entry.card.balance.total).collect();
    let gap = points.iter().max().zip(points.iter().min()).map_or(0, |(most, least)| most - least);
    own_length(chart).map(|length| length.max(gap + 10).min(LONGEST_TABLE))
}

/// Down to its last row, if it has one, and to a hundred at least. `None` for a table by ranks.
pub fn own_length(chart: &Chart) -> Option<i64> {
    let last_change = (1..=LONGEST_TABLE as u32).rfind(|&gap| chart.cycle(gap - 1) != chart.cycle(gap)).map(i64::from);
    let ends_at = last_change.filter(|&last| last < LONGEST_TABLE / 2).unwrap_or(0);
    (!chart.handicaps.uses_ranks()).then_some(ends_at.max(100))
}

pub struct Table {
    pub uses_ranks: bool,
    pub has_cycles: bool,
    pub rows: Vec<Row>,
}

pub struct Row {
    /// A difference, or a range of them.
    pub label: String,
    from: u32,
    pub terms: String,
    /// Whether the number of stones differs from the row above.
    pub is_new_stone: bool,
}

impl Table {
    fn new(context: &Context, games: &[TermsAtDifference], uses_ranks: bool) -> Self {
        let cycles = games.chunk_by(|one, other| one.difference == other.difference);
        let cycles: Vec<_> = cycles.map(|cycle| (&cycle[0], describe(context, cycle))).collect();
        let mut stones_above = None;
        let row = |run: &[(&TermsAtDifference, String)]| {
            let ((first, terms), (last, _)) = (&run[0], &run[run.len() - 1]);
            let label = range(context, first.difference, last.difference);
            let is_new_stone = stones_above.replace(first.terms.stones) != Some(first.terms.stones);
            Row { label, from: first.difference, terms: terms.clone(), is_new_stone }
        };
        let has_cycles = games.iter().any(|game| game.cycle_length > 1);
        Self { uses_ranks, has_cycles, rows: cycles.chunk_by(|one, other| one.1 == other.1).map(row).collect() }
    }
}

/// A cycle lists the weaker player's games.
fn describe(context: &Context, cycle: &[TermsAtDifference]) -> String {
    let game = |game: &TermsAtDifference| match (game.terms.stones.count(), game.weaker_plays) {
        (0, color) => words::color(context.language(), &color),
        (stones, _) => text!("{stones} stones", "{stones}子").say(context.language()),
    };
    let terms = &cycle[0].terms;
    if cycle.len() == 1 {
        return terms.summary.clone();
    }
    let games = cycle.iter().map(game).collect::<Vec<_>>().join(text!(", ", "・").get(context.language()));
    let (reading, name) = (&terms.reading, &terms.name);
    text!("{reading}: {games}", "{name}（{games}）").say(context.language())
}

fn range(context: &Context, from: u32, to: u32) -> String {
    if from == to { from.to_string() } else { text!("{from}–{to}", "{from}〜{to}").say(context.language()) }
}

pub struct Grid {
    /// From the most that Black gives to the most that White gives.
    pub komis: Vec<Komi>,
    /// The stones in words, and the differences under each komi.
    pub rows: Vec<(String, Vec<String>)>,
}

impl Grid {
    /// Takes from `games` those that it has a cell for. `None` for a table that has no such shape.
    fn take(context: &Context, games: &mut Vec<TermsAtDifference>) -> Option<Self> {
        let komis = recurring_komis(games);
        if !(2..=MOST_COLUMNS).contains(&komis.len()) || games.iter().any(|game| game.cycle_length > 1) {
            return None;
        }
        let in_grid: Vec<_> = games.extract_if(.., |game| komis.contains(&game.terms.komi)).collect();
        let row = |games: &[TermsAtDifference]| {
            let cell = |komi: &Komi| {
                let differences: Vec<u32> =
                    games.iter().filter(|game| game.terms.komi == *komi).map(|game| game.difference).collect();
                let runs = differences.chunk_by(|one, next| one + 1 == *next);
                runs.map(|run| range(context, run[0], run[run.len() - 1])).collect::<Vec<_>>().join(" ")
            };
            (stones_in_words(context, &games[0]), komis.iter().map(cell).collect())
        };
        let same_row = |one: &TermsAtDifference, next: &TermsAtDifference| {
            (one.terms.stones, one.terms.nigiri) == (next.terms.stones, next.terms.nigiri)
        };
        Some(Self { rows: in_grid.chunk_by(same_row).map(row).collect(), komis })
    }
}

/// Those that go with more than one number of stones. Past the most stones, komi goes on rising alone.
fn recurring_komis(games: &[TermsAtDifference]) -> Vec<Komi> {
    let mut terms: Vec<(Komi, Stones)> = games.iter().map(|game| (game.terms.komi, game.terms.stones)).collect();
    terms.sort_unstable();
    terms.dedup();
    terms
        .chunk_by(|one, other| one.0 == other.0)
        .filter(|alike| alike.len() > 1)
        .map(|alike| alike[0].0)
        .rev()
        .collect()
}

fn stones_in_words(context: &Context, game: &TermsAtDifference) -> String {
    match game.terms.stones {
        _ if game.terms.nigiri => term::EVEN_GAME.say(context.language()),
        Stones::NONE => text!("No stones", "先").say(context.language()),
        stones => stones.in_words().say(context.language()),
    }
}

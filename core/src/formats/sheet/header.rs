//! Finding the header among a sheet's first rows.

use super::grid::{Area, Line};
use super::headings::GameNumber;
use crate::formats::cells::result;

use super::MOST_TITLE_ROWS;
use super::choices::ColumnChoices;
use super::cross_table::CrossTable;
use super::field::Field;
use super::headings::{Meaning, Sureness, is_plain_heading, meaning_of};
use super::layout::Layout;
use crate::formats::cells::{self, date, marks};
use crate::report::ImportKind;
use crate::text::{Text, excerpt, text};

const MOST_ROWS_ABOVE_A_CROSS_TABLE: usize = 10;
const ROWS_THAT_SHOW_A_ROUND: usize = 6;

/// One of the first rows, with its cells trimmed and cut short.
pub struct TopRow {
    pub line: u32,
    pub position: u32,
    pub cells: Vec<String>,
}

impl TopRow {
    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", String::as_str)
    }

    fn width(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

#[derive(Debug, Clone, Default)]
pub struct Header {
    /// A header may have two lines. Where the first row is already data, it has none.
    pub lines: std::ops::Range<u32>,
    pub headings: Vec<String>,
    pub meanings: Vec<Option<Meaning>>,
    pub cross_table: Option<CrossTable>,
}

impl Header {
    /// A choice by position would make a header of any row, so it counts only where the row `is_wide`.
    pub fn new(lines: std::ops::Range<u32>, headings: Vec<String>, choices: &ColumnChoices, is_wide: bool) -> Self {
        let meaning = |(index, heading): (usize, &String)| {
            let by_heading = || choices.by_heading(heading).filter(|_| !heading.is_empty());
            let meaning = meaning_of(heading);
            let Some(field) = choices.by_position(index).filter(|_| is_wide).or_else(by_heading) else {
                return meaning;
            };
            Some(Meaning { field, sureness: Sureness::Chosen, game: meaning.and_then(|meaning| meaning.game) })
        };
        let mut header =
            Self { lines, meanings: headings.iter().enumerate().map(meaning).collect(), headings, cross_table: None };
        header.find_exported_details();
        header.give_each_colour_its_result();
        header.tell_two_players_apart();
        header.forget_tallies();
        header
    }

    /// An exported roster has its record, which is worked out anew, and after the count of rated games its details.
    fn find_exported_details(&mut self) {
        let Some((last, _)) = self.known().find(|(_, meaning)| meaning.field == Field::RatedGames) else { return };
        for (index, (heading, meaning)) in self.headings.iter().zip(&mut self.meanings).enumerate() {
            let field = match meaning {
                _ if index < last && cells::is_among(heading, "wins losses jigo 勝数 負数 持碁数") => {
                    Field::Ignore
                }
                None if index > last && !heading.is_empty() => Field::Detail,
                _ => continue,
            };
            *meaning = Some(Meaning { field, sureness: Sureness::Main, game: None });
        }
    }

    /// As in `対局者, 対局者, 勝者`.
    fn tell_two_players_apart(&mut self) {
        let columns =
            |field| Vec::from_iter(self.known().filter(|(_, meaning)| meaning.field == field).map(|(index, _)| index));
        if let (&[first, second], [_], []) =
            (&columns(Field::Name)[..], &columns(Field::Winner)[..], &columns(Field::Loser)[..])
            && self.headings[first] == self.headings[second]
        {
            for (index, field) in [(first, Field::Player1), (second, Field::Player2)] {
                self.meanings[index].iter_mut().for_each(|meaning| meaning.field = field);
            }
        }
    }

    /// Beside the entrants' names, or a legend's marks, 勝ち and 負け name nobody.
    fn forget_tallies(&mut self) {
        let has = |field| self.known().any(|(_, meaning)| meaning.field == field);
        let are_tallies = self.headings.iter().any(|heading| result::has_a_mark(heading))
            || (has(Field::Name) && !has(Field::Opponent));
        for meaning in self.meanings.iter_mut().filter(|_| are_tallies) {
            meaning.take_if(|meaning| may_be_a_tally(*meaning));
        }
    }

    /// As in `黒番, 勝敗, 白番, 勝敗`.
    fn give_each_colour_its_result(&mut self) {
        let columns = |is_wanted: fn(Field) -> bool| {
            let known = self.known().filter(|(_, meaning)| is_wanted(meaning.field) && meaning.game.is_none());
            known.map(|(index, _)| index).collect::<Vec<_>>()
        };
        let players = columns(|field| matches!(field, Field::Black | Field::White));
        let results = columns(|field| matches!(field, Field::Result | Field::BlackResult | Field::WhiteResult));
        let (&[first, second], &[one, other]) = (&players[..], &results[..]) else { return };
        // Two after both players could as well be two games.
        if self.field_at(first) == self.field_at(second)
            || self.headings[one] != self.headings[other]
            || one > second
            || other < first
        {
            return;
        }
        for (player, result) in [(first, one), (second, other)] {
            let field =
                if self.field_at(player) == Some(Field::Black) { Field::BlackResult } else { Field::WhiteResult };
            if let Some(meaning) = self.meanings[result].as_mut().filter(|meaning| meaning.sureness != Sureness::Chosen)
            {
                meaning.field = field;
            }
        }
    }

    /// The row with the most known headings, and among those that are a whole header if any is. With none that is
    /// known, the first row that is about as wide as the table.
    pub fn find(area: &Area<'_>, choices: &ColumnChoices) -> Self {
        Self::best_of(&top_rows(area, 0), MOST_TITLE_ROWS, choices)
    }

    /// Of an area that may have several tables, one below another.
    pub fn first(area: &Area<'_>, choices: &ColumnChoices) -> Self {
        let top = top_rows(area, 0);
        let mut headers =
            (0..top.len().min(MOST_ROWS_ABOVE_A_CROSS_TABLE)).map(|index| Self::best_of(&top[index..], 1, choices));
        headers.find(|header| header.merit().0).unwrap_or_default()
    }

    pub fn on_row(area: &Area<'_>, index: usize, choices: &ColumnChoices) -> Self {
        Self::best_of(&top_rows(area, index), 1, choices)
    }

    /// It is one of the first `reach` rows.
    fn best_of(top: &[TopRow], reach: usize, choices: &ColumnChoices) -> Self {
        let widest = top.iter().map(TopRow::width).max().unwrap_or(0);
        let is_wide = |row: &TopRow| 3 * row.width() >= 2 * widest;
        let mut candidates = Vec::new();
        for (index, row) in top.iter().enumerate().take(reach) {
            let with_dates = with_dates_of_rounds(top, index);
            let may_be_chosen = with_dates.is_some() || is_wide(row);
            let (row, last) = with_dates.as_ref().map_or((row, index), |(row, last)| (row, *last));
            let header = Self::new(row.line..top[last].line + 1, row.cells.clone(), choices, may_be_chosen);
            candidates.push((header, may_be_chosen));
            if let Some(lower) = top.get(last + 1).filter(|lower| is_lower_half(row, lower)) {
                candidates.push((Self::new(row.line..lower.line + 1, joined(row, lower), choices, true), true));
            }
        }
        let merit = |(header, is_wide): &(Self, bool)| (header.merit(), *is_wide);
        let mut best = candidates.into_iter().rev().max_by_key(merit).map(|(header, _)| header).unwrap_or_default();
        if best.kind() == Some(ImportKind::Games) && !best.known().any(|(_, meaning)| may_be_a_tally(meaning)) {
            return best.unless_it_is_data();
        }
        for (index, row) in top.iter().enumerate().take(reach.min(MOST_ROWS_ABOVE_A_CROSS_TABLE)) {
            let Some(table) = CrossTable::under(row, &top[index + 1..]) else { continue };
            let header = Self::new(row.line..row.line + 1, row.cells.clone(), choices, true);
            if (table.name_column + 1..=table.last_column).any(|column| !header.is_chosen(column)) {
                return Self { cross_table: Some(table), ..header };
            }
        }
        best.find_numbered_rounds(top);
        best.unless_it_is_data()
    }

    /// Columns that are headed just `1, 2, 3` are rounds if they hold cells such as `3+`.
    fn find_numbered_rounds(&mut self, top: &[TopRow]) {
        let rows = top.iter().filter(|row| row.line >= self.lines.end).take(ROWS_THAT_SHOW_A_ROUND);
        let round_of = |index: usize| {
            u16::try_from(cells::entry_number(&self.headings[index])?).ok().filter(|_| self.meanings[index].is_none())
        };
        let rounds: Vec<(usize, u16)> =
            (0..self.headings.len()).filter_map(|index| Some((index, round_of(index)?))).collect();
        let has_games = |&(index, _): &(usize, u16)| {
            rows.clone().filter(|row| result::has_an_opponent(row.cell(index))).nth(1).is_some()
        };
        if rounds.iter().any(has_games) {
            for (index, round) in rounds {
                self.meanings[index] = Some(Meaning {
                    field: Field::Game,
                    sureness: Sureness::Main,
                    game: Some(GameNumber::Round(round)),
                });
            }
        }
    }

    /// Whether each row is one player, by whom the other rows may name them.
    pub fn has_entrants(&self) -> bool {
        let has_them = |layout: Layout| {
            let set = &layout.sets[0];
            layout.kind == ImportKind::Games && set.is_a_name() && (set.round().is_some() || set.has(Field::Entry))
        };
        self.cross_table.is_some() || Layout::of(self).is_some_and(has_them)
    }

    pub fn is_like(&self, other: &Self) -> bool {
        let (mine, theirs) = (self.headings.iter(), other.headings.iter());
        let filled = |(_, heading): &(usize, &String)| !heading.is_empty();
        mine.enumerate().filter(filled).eq(theirs.enumerate().filter(filled))
    }

    /// A file with no header can be read once a person has said what its columns are.
    fn unless_it_is_data(mut self) -> Self {
        let is_data = |(index, meaning): (usize, Meaning)| match meaning.field {
            Field::Date | Field::PlayedAt => {
                matches!(date::read(&self.headings[index]), Some(date::DateCell::Known(_)))
            }
            Field::Points => {
                cells::whole_number(&self.headings[index]).is_some_and(|points| (10..1000).contains(&points))
            }
            _ => false,
        };
        if self.known().any(is_data) {
            self.lines.end = self.lines.start;
        }
        self
    }

    pub fn known(&self) -> impl Iterator<Item = (usize, Meaning)> {
        self.meanings.iter().enumerate().filter_map(|(index, meaning)| Some((index, (*meaning)?)))
    }

    pub fn field_at(&self, index: usize) -> Option<Field> {
        Some((*self.meanings.get(index)?)?.field)
    }

    pub fn is_chosen(&self, index: usize) -> bool {
        matches!(self.meanings.get(index), Some(Some(Meaning { sureness: Sureness::Chosen, .. })))
    }

    pub fn kind(&self) -> Option<ImportKind> {
        if self.cross_table.is_some() { Some(ImportKind::Games) } else { Layout::of(self).map(|layout| layout.kind) }
    }

    /// Orders the rows that might be the header.
    pub fn merit(&self) -> (bool, usize, bool) {
        let is_whole = self.kind().is_some();
        let known = self.known().count() + if self.cross_table.is_some() { 2 } else { 0 };
        // A lone "name" may be part of a title.
        (is_whole && known > 1, known, is_whole)
    }

    /// `None` if no heading is known.
    pub fn what_is_missing(&self) -> Option<Text> {
        let list = |is_known: bool| {
            let headings = self.headings.iter().zip(&self.meanings);
            let headings = headings.filter(|(heading, meaning)| !heading.is_empty() && meaning.is_some() == is_known);
            excerpt(&headings.map(|(heading, _)| heading.as_str()).collect::<Vec<_>>().join(", "))
        };
        self.known().next()?;
        let (line, known, unknown) = (self.lines.start.max(1), list(true), list(false));
        let mut message = text!(
            "The header on line {line} is not complete. Known: {known}.",
            "{line}行目の見出しだけでは読み取れません。分かった見出しは「{known}」です。"
        );
        if !unknown.is_empty() {
            message = message.then(&text!("Not known: {unknown}.", "分からない見出しは「{unknown}」です。"));
        }
        Some(message.then(&text!(
            "Games need two players and a result, and a roster needs a name with points or a rank.",
            "対局には対局者2人と結果、名簿には氏名と、持ち点か段級位が必要です。"
        )))
    }
}

fn may_be_a_tally(meaning: Meaning) -> bool {
    matches!(meaning.field, Field::Winner | Field::Loser) && meaning.sureness == Sureness::Lesser
}

/// A row of headings, in which each round has the date that stands just below or above it. With the last row that it takes.
fn with_dates_of_rounds(top: &[TopRow], index: usize) -> Option<(TopRow, usize)> {
    let row = &top[index];
    let is_a_round = |column: usize| meaning_of(row.cell(column)).is_some_and(|meaning| meaning.game.is_some());
    let has_their_dates = |&other: &usize| {
        let cells = top[other].cells.iter().enumerate();
        let mut of_rounds = cells.clone().filter(|(column, cell)| !cell.is_empty() && is_a_round(*column)).peekable();
        top[other].position.abs_diff(row.position) == 1
            && cells.clone().any(|(_, cell)| marks::dates_in(cell).next().is_some())
            && of_rounds.peek().is_some()
            && of_rounds.all(|(_, cell)| marks::has_only_dates(cell))
    };
    let other =
        [index + 1, index.wrapping_sub(1)].into_iter().filter(|&other| other < top.len()).find(has_their_dates)?;
    let with_its_date = |(column, heading): (usize, &String)| match top[other].cell(column) {
        date if marks::has_only_dates(date) && is_a_round(column) => {
            format!("{heading} {date}")
        }
        _ => heading.clone(),
    };
    let (cells, last) = (row.cells.iter().enumerate().map(with_its_date).collect(), other.max(index));
    Some((TopRow { line: row.line, position: top[last].position, cells }, last))
}

/// Whether a cross-table's first player has this column, whatever else the row has.
pub fn begins_a_cross_table(area: &Area<'_>, index: usize, column: usize) -> bool {
    let top = top_rows(area, index);
    let mut tables = (column.saturating_sub(3)..column).filter_map(|corner| CrossTable::at(&top[0], &top[1..], corner));
    tables.any(|table| table.first_column == column)
}

fn top_rows(area: &Area<'_>, first: usize) -> Vec<TopRow> {
    let top_row = |line: Line<'_>| TopRow {
        line: line.number,
        position: line.position,
        cells: (0..line.cells.len()).map(|index| shortened(line.own_cell(index))).collect(),
    };
    area.lines_from(first).take(MOST_TITLE_ROWS).map(top_row).collect()
}

/// Long enough to be too long for a heading.
pub fn shortened(cell: &str) -> String {
    cell[..cell.floor_char_boundary(300)].trim().to_owned()
}

/// As `相手, 勝敗, 相手, 勝敗` stands under `1回戦, 2回戦`.
fn is_lower_half(upper: &TopRow, lower: &TopRow) -> bool {
    let filled = lower.cells.iter().filter(|cell| !cell.is_empty());
    let is_a_game = |heading: &String| meaning_of(heading).is_some_and(|meaning| meaning.field == Field::Game);
    lower.position.checked_sub(upper.position) == Some(1)
        && !filled.clone().any(|cell| result::has_an_opponent(cell))
        && filled.filter(|cell| is_plain_heading(cell)).count() > 1
        && upper.cells.iter().any(is_a_game)
}

fn joined(upper: &TopRow, lower: &TopRow) -> Vec<String> {
    let (mut headings, mut spanning) = (Vec::new(), "");
    for index in 0..upper.cells.len().max(lower.cells.len()) {
        let (above, below) = (upper.cell(index), lower.cell(index));
        if !above.is_empty() || below.is_empty() {
            spanning = above;
        }
        let whole = format!("{spanning} {below}").trim().to_owned();
        // A cell that is merged down has its text in both rows, and a title may stand over plain headings.
        let is_of_a_game = meaning_of(spanning).is_some_and(|meaning| meaning.field == Field::Game);
        let stands_alone = spanning == below
            || (!below.is_empty() && !is_of_a_game)
            || meaning_of(&whole).is_none() && is_plain_heading(below);
        headings.push(if stands_alone { below.to_owned() } else { whole });
    }
    headings
}

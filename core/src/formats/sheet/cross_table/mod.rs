//! A cross-table (星取表): a row and a column for each player, and in each cell the row's result against the column.

mod numbered;

use std::collections::HashSet;

use self::numbered::position_in;
use super::columns::Columns;
use super::entrants::Entrants;
use super::field::Field;
use super::grid::{Area, Line};
use super::header::{Header, TopRow};
use super::headings::{Meaning, Sureness, is_plain_heading, meaning_of};
use super::layout::Layout;
use crate::formats::Read;
use crate::formats::cells::{self, marks, person, result};
use crate::names;
use crate::report::ImportKind;
use crate::text::{excerpt, text};

/// How far into a row its corner is looked for, unless it is blank or headed as the names.
const MOST_COLUMNS_BEFORE: usize = 6;
pub const MOST_COLUMNS_OF_A_PLAYER: usize = 4;
const MOST_CORNERS: usize = 12;
/// How many of its rows and columns are looked at.
const SAMPLED: usize = 32;

#[derive(Debug, Clone, Copy)]
pub struct CrossTable {
    pub name_column: usize,
    /// With the next: the players' columns, as far as they follow each other.
    pub first_column: usize,
    pub last_column: usize,
    /// Whether the columns are headed `1, 2, 3` or `A, B, C`, and not by name.
    pub is_numbered: bool,
}

impl CrossTable {
    pub fn under(header: &TopRow, below: &[TopRow]) -> Option<Self> {
        let is_a_corner = |&column: &usize| match meaning_of(header.cell(column)) {
            Some(meaning) => meaning.field == Field::Name,
            None => {
                column < MOST_COLUMNS_BEFORE || (header.cell(column).is_empty() && !header.cell(column + 1).is_empty())
            }
        };
        (0..header.cells.len())
            .filter(is_a_corner)
            .take(MOST_CORNERS)
            .find_map(|name_column| Self::at(header, below, name_column))
    }

    pub fn at(header: &TopRow, below: &[TopRow], name_column: usize) -> Option<Self> {
        if is_an_entrants(header) && !is_plain_heading(header.cell(name_column)) {
            return None;
        }
        let is_a_name = |cell: &str| {
            position_in(cell).is_none()
                && cell.chars().any(char::is_alphabetic)
                && !result::has_a_mark(cell)
                && !is_plainly_a_result(cell)
        };
        let rows = below.iter().take_while(|row| !is_a_header(row, header, name_column));
        let rows: Vec<&TopRow> = rows.filter(|row| is_a_name(row.cell(name_column))).take(SAMPLED).collect();
        let table =
            Self::by_names(header, &rows, name_column).or_else(|| numbered::find(header, below, &rows, name_column))?;
        // A column of anything else may stand before the names.
        let is_of_names =
            |column: usize| meaning_of(header.cell(column)).is_some_and(|meaning| meaning.field == Field::Name);
        (is_of_names(name_column) || !(name_column..table.first_column).any(is_of_names)).then_some(table)
    }

    fn by_names(header: &TopRow, rows: &[&TopRow], name_column: usize) -> Option<Self> {
        let keys: Vec<String> = rows.iter().map(|row| names::loose_key(row.cell(name_column))).collect();
        let row_of = |column: usize| {
            let (heading, part) = (header.cell(column), names::bare_key(header.cell(column)));
            let is_theirs =
                |&row: &usize| keys[row].contains(&part) && stands_for(heading, rows[row].cell(name_column));
            let row = (0..rows.len()).filter(|_| !part.is_empty()).find(is_theirs)?;
            meaning_of(heading).is_none().then_some((column, row))
        };
        let (columns, own_rows): (Vec<usize>, Vec<usize>) =
            (name_column + 1..header.cells.len()).take(SAMPLED).filter_map(row_of).unzip();
        let first_column = *columns.first().filter(|_| own_rows.iter().any(|&row| row != own_rows[0]))?;
        let last_column = (first_column..).take_while(|column| columns.contains(column)).last()?;
        let cells = columns.iter().flat_map(|&column| own_rows.iter().map(move |&row| rows[row].cell(column)));
        let (results, others) = results_and_others(cells);
        (results >= others).then_some(Self { name_column, first_column, last_column, is_numbered: false })
    }

    /// Each player may have several columns, for two meetings or for a mark and its date. Only the first has a heading.
    pub fn home_of(self, header: &Header, column: usize) -> Option<usize> {
        let has_a_heading = |column: usize| header.headings.get(column).is_some_and(|heading| !heading.is_empty());
        let width = (1..=MOST_COLUMNS_OF_A_PLAYER).find(|width| has_a_heading(self.first_column + width)).unwrap_or(1);
        let first = column - column.checked_sub(self.first_column)? % width;
        let home = if has_a_heading(column) || !has_a_heading(first) { column } else { first };
        header.field_at(home).is_none().then_some(home)
    }

    fn has_marks(self, line: &Line<'_>) -> bool {
        line.cells.iter().skip(self.first_column).any(|cell| result::has_a_mark(cell) || is_diagonal(cell))
    }

    /// It may have the dates of the marks, or the marks of a second meeting.
    pub fn is_a_second_line(self, line: &Line<'_>) -> bool {
        let is_unlabelled = (0..=self.name_column).all(|column| line.own_cell(column).is_empty());
        let has_scores = line.cells.iter().skip(self.first_column).any(|cell| result::score(cell).is_some());
        line.look(self.name_column).is_inherited || (is_unlabelled && !self.has_marks(line) && !has_scores)
    }

    pub fn is_of_totals(self, line: &Line<'_>) -> bool {
        let is_a_label =
            |cell: &&str| person::is_total(cell) || cells::is_among(cell, "勝 敗 負 勝数 敗数 負数 順位 wins losses");
        line.cells.iter().take(self.name_column + 1).any(is_a_label) && !self.has_marks(line)
    }

    /// What each row says of its own player. The rest are totals, whatever they are headed.
    pub fn shared_columns(self, header: &Header) -> Vec<(usize, Meaning)> {
        let is_of_the_row = |(index, meaning): &(usize, Meaning)| {
            let field = meaning.field;
            *index != self.name_column
                && (field.tells_when() || matches!(field, Field::Rank | Field::Points | Field::Event))
        };
        let name = Meaning { field: Field::Name, sureness: Sureness::Chosen, game: None };
        header.known().filter(is_of_the_row).chain([(self.name_column, name)]).collect()
    }

    /// `area` is the folded table.
    pub fn layout(self, area: &Area<'_>, header: &Header, entrants: &Entrants) -> Read<Layout> {
        let rows: Vec<Line<'_>> = area.lines_from(0).filter(|line| entrants.on_line(line.number).is_some()).collect();
        let opponents = if self.is_numbered {
            numbered::opponents(self, header, &rows)?
        } else {
            self.named_opponents(header, &rows, entrants)?
        };
        let (shared, result) =
            (self.shared_columns(header), Meaning { field: Field::Result, sureness: Sureness::Main, game: None });
        let set = |(column, opponent): (usize, usize)| {
            let mut set = Columns::new(&[(column, result)], &shared);
            set.opponent = Some(opponent);
            set
        };
        let sets = opponents.into_iter().filter(|&(column, _)| header.field_at(column) != Some(Field::Ignore)).map(set);
        Ok(Layout { kind: ImportKind::Games, sets: sets.collect() })
    }

    /// Each player's column, with their place among the rows.
    fn named_opponents(self, header: &Header, rows: &[Line<'_>], entrants: &Entrants) -> Read<Vec<(usize, usize)>> {
        let opponent = |(column, heading): (usize, &String)| {
            let in_order = column
                .checked_sub(self.first_column)
                .filter(|&place| entrants.all().get(place).is_some_and(|entrant| stands_for(heading, &entrant.name)));
            let is_free = header.meanings[column].is_none() && !heading.is_empty();
            Some((column, in_order.or_else(|| entrants.called(heading).filter(|_| is_free))?))
        };
        let opponents: Vec<(usize, usize)> =
            header.headings.iter().enumerate().skip(self.name_column + 1).filter_map(opponent).collect();
        let with_a_column: HashSet<usize> = opponents.iter().map(|&(_, place)| place).collect();
        let is_a_stranger = |(place, row): &(usize, &Line<'_>)| {
            !with_a_column.contains(place) && !row.cell(self.name_column).is_empty() && self.has_marks(row)
        };
        // Half a table may have no column for its first player.
        match rows.iter().enumerate().filter(is_a_stranger).nth(1) {
            None => Ok(opponents),
            Some((_, row)) => {
                let (line, name) = (row.number, excerpt(row.cell(self.name_column)));
                Err(text!(
                    "Several rows have marks and no column of their own, such as {name} on line {line}. Spell each name alike in its row and its column, and give a second table a header of its own.",
                    "{line}行目の「{name}」さんなど、見出しに名前のない行に勝敗の印があります。行と列で氏名の書き方をそろえ、別の組の表には、その組の見出しを付けてください。"
                ))
            }
        }
    }
}

/// Such a row may have the opponents' numbers over a row of marks, and so look like the top of a cross-table.
fn is_an_entrants(row: &TopRow) -> bool {
    let mut filled = row.cells.iter().filter(|cell| !cell.is_empty());
    filled.next().and_then(|cell| cells::entry_number(cell)).is_some_and(|number| number < 1000)
        && filled.next().is_some_and(|cell| cell.starts_with(char::is_alphabetic) && !is_plain_heading(cell))
}

/// Whether a row begins the next table.
fn is_a_header(row: &TopRow, first: &TopRow, name_column: usize) -> bool {
    let name = row.cell(name_column);
    row.cells == first.cells || (is_plain_heading(name) && name.chars().count() > 1)
}

fn stands_for(heading: &str, name: &str) -> bool {
    !heading.is_empty() && (names::loose_key(heading) == names::loose_key(name) || names::may_mean(heading, name))
}

pub fn is_diagonal(cell: &str) -> bool {
    !cell.is_empty() && cell.chars().all(|c| "＼\\／/╲╱".contains(c))
}

fn is_empty(cell: &str) -> bool {
    cells::is_blank(cell) || is_diagonal(cell) || cell.chars().all(|c| "*＊―─・■".contains(c))
}

/// Only short cells are tried, as that is slow.
fn is_plainly_a_result(cell: &str) -> bool {
    cell.len() <= 6 && result::read(cell).is_some()
}

fn is_result(cell: &str) -> bool {
    cell == "1" || marks::read(cell).is_some_and(|marks| marks.iter().all(|mark| result::read(&mark.result).is_some()))
}

/// How many cells are results, and how many have something else.
fn results_and_others<'a>(cells: impl Iterator<Item = &'a str>) -> (usize, usize) {
    let filled = cells.filter(|cell| !is_empty(cell));
    filled.fold(
        (0, 0),
        |(results, others), cell| if is_result(cell) { (results + 1, others) } else { (results, others + 1) },
    )
}

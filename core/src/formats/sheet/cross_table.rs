//! A cross-table (星取表): a row and a column for each player, and in each cell the row's result against the column.

use super::columns::Columns;
use super::entrants::Entrants;
use super::field::Field;
use super::header::{Header, TopRow};
use super::headings::{Meaning, Sureness, meaning_of};
use super::layout::Layout;
use crate::formats::cells::{self, result};
use crate::names;
use crate::report::ImportKind;

/// How far into a sheet its corner is looked for, and how much of it is looked at.
const MOST_ROWS_ABOVE: usize = 10;
const MOST_COLUMNS_BEFORE: usize = 6;
const SAMPLED: usize = 16;

#[derive(Debug, Clone, Copy)]
pub struct CrossTable {
    pub name_column: usize,
    /// The first player's.
    first_column: usize,
    /// Whether the columns are headed `1, 2, 3` or `A, B, C`, and not by name.
    is_numbered: bool,
}

impl CrossTable {
    /// With the row that is its header.
    pub fn find(top: &[TopRow]) -> Option<(&TopRow, Self)> {
        let headers = top.iter().enumerate().take(MOST_ROWS_ABOVE);
        let mut corners = headers.flat_map(|header| (0..MOST_COLUMNS_BEFORE).map(move |column| (header, column)));
        corners.find_map(|((index, header), name_column)| {
            let is_a_name = |cell: &str| !cell.is_empty() && position_in(cell).is_none() && !is_mark(cell);
            let is_named = |row: &&TopRow| is_a_name(row.cell(name_column));
            let rows: Vec<&TopRow> = top[index + 1..].iter().take_while(is_named).take(SAMPLED).collect();
            let is_of_names = meaning_of(header.cell(name_column)).is_none_or(|meaning| meaning.field == Field::Name);
            let table =
                Self::by_names(header, &rows, name_column).or_else(|| Self::by_numbers(header, &rows, name_column));
            table.filter(|_| is_of_names).map(|table| (header, table))
        })
    }

    fn by_names(header: &TopRow, rows: &[&TopRow], name_column: usize) -> Option<Self> {
        let is_a_players = |&column: &usize| {
            let heading = header.cell(column);
            !heading.is_empty()
                && meaning_of(heading).is_none()
                && rows.iter().any(|row| stands_for(heading, row.cell(name_column)))
        };
        let columns: Vec<usize> =
            (name_column + 1..header.cells.len()).take(2 * SAMPLED).filter(is_a_players).collect();
        let cells = columns.iter().flat_map(|&column| rows.iter().map(move |row| row.cell(column)));
        let (results, others): (Vec<&str>, Vec<&str>) =
            cells.filter(|cell| !is_empty(cell)).partition(|cell| is_result(cell));
        (columns.len() > 1 && results.len() >= others.len()).then(|| Self {
            name_column,
            first_column: columns[0],
            is_numbered: false,
        })
    }

    /// Months or rounds are numbered too, but they have results where a player would meet themselves.
    fn by_numbers(header: &TopRow, rows: &[&TopRow], name_column: usize) -> Option<Self> {
        let first_column =
            (name_column + 1..header.cells.len()).find(|&column| position_in(header.cell(column)) == Some(0))?;
        let players = (0..).take_while(|&place| position_in(header.cell(first_column + place)) == Some(place)).count();
        let cell = |row: usize, place: usize| rows[row].cell(first_column + place);
        let sampled = players.min(SAMPLED);
        let is_table = players > 1
            && rows.len() >= sampled
            && (0..sampled).all(|own| is_empty(cell(own, own)) || cells::is_among(cell(own, own), "× x X ✕"))
            && (0..sampled).any(|row| (0..sampled).any(|place| is_result(cell(row, place))));
        is_table.then_some(Self { name_column, first_column, is_numbered: true })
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

    pub fn layout(self, header: &Header, entrants: &Entrants) -> Layout {
        let shared = self.shared_columns(header);
        let result = Meaning { field: Field::Result, sureness: Sureness::Main, game: None };
        let mut sets = Vec::new();
        for (column, heading) in header.headings.iter().enumerate().skip(self.name_column + 1) {
            let place = column.checked_sub(self.first_column).filter(|&place| place < entrants.all().len());
            let opponent = if self.is_numbered {
                place.filter(|&place| position_in(heading) == Some(place))
            } else {
                let in_order = place.filter(|&place| stands_for(heading, &entrants.all()[place].name));
                in_order.or_else(|| entrants.called(heading).filter(|_| header.meanings[column].is_none()))
            };
            if opponent.is_some() && header.field_at(column) != Some(Field::Ignore) {
                let mut set = Columns::new(&[(column, result)], &shared);
                set.opponent = opponent;
                sets.push(set);
            }
        }
        Layout { kind: ImportKind::Games, sets }
    }
}

fn stands_for(heading: &str, name: &str) -> bool {
    names::loose_key(heading) == names::loose_key(name) || names::may_mean(heading, name)
}

/// From 0, for `1`, `①` or `A`.
fn position_in(cell: &str) -> Option<usize> {
    match cells::compact(cell).as_bytes() {
        &[letter @ b'a'..=b'z'] => Some(usize::from(letter - b'a')),
        _ => usize::try_from(cells::whole_number(cell)?).ok()?.checked_sub(1),
    }
}

fn is_mark(cell: &str) -> bool {
    !cell.chars().any(char::is_alphabetic)
}

fn is_empty(cell: &str) -> bool {
    cells::is_blank(cell) || cell.chars().all(|c| "＼\\／/╲╱*＊―─・■".contains(c))
}

fn is_result(cell: &str) -> bool {
    cell == "1" || result::several(cell).iter().all(|part| result::read(part).is_some())
}

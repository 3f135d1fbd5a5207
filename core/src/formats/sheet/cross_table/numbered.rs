//! A cross-table whose columns are headed `1, 2, 3`: which row is each column's?

use std::collections::HashSet;

use super::{CrossTable, SAMPLED, is_a_header, is_diagonal, is_empty, results_and_others};
use crate::formats::Read;
use crate::formats::cells;
use crate::formats::sheet::field::Field;
use crate::formats::sheet::grid::Line;
use crate::formats::sheet::header::{Header, TopRow};
use crate::formats::sheet::headings::{Sureness, plain_meaning};
use crate::text::text;

/// From 0, for `1`, `①` or `A`.
pub fn position_in(cell: &str) -> Option<usize> {
    match cells::compact(cell).as_bytes() {
        &[letter @ b'a'..=b'z'] => Some(usize::from(letter - b'a')),
        _ => usize::try_from(cells::entry_number(cell)?).ok()?.checked_sub(1),
    }
}

/// Months or rounds are numbered too, but they have results where a player would meet themselves.
pub fn find(header: &TopRow, below: &[TopRow], named: &[&TopRow], name_column: usize) -> Option<CrossTable> {
    let has_a_number = |&column: &usize| position_in(header.cell(column)).is_some();
    let first_column = (name_column + 1..header.cells.len()).find(has_a_number)?;
    let last_column = (first_column..).take_while(has_a_number).last().filter(|&last| last > first_column)?;
    let table = CrossTable { name_column, first_column, last_column, is_numbered: true };

    let named = named.get(..named.len().min(last_column - first_column + 1)).filter(|named| named.len() > 1)?;
    let marks = || named.iter().flat_map(|row| (first_column..=last_column).map(|column| row.cell(column)));
    let (results, others) = results_and_others(marks());
    // `3○` is a round's opponent, and only by a diagonal could it be a margin.
    let is_of_rounds =
        2 * marks().filter(|cell| cells::result::has_an_opponent(cell)).count() > results && !marks().any(is_diagonal);
    if results == 0 || results < others || is_of_rounds {
        return None;
    }
    let rows: Vec<Seen<'_>> = named
        .iter()
        .map(|row| Seen { position: row.position, cells: row.cells.iter().map(String::as_str).collect() })
        .collect();
    let headings: Vec<&str> = header.cells.iter().map(String::as_str).collect();
    let numbers = Numbers { table, headings: &headings, rows: &rows, has_every_row: named.len() < SAMPLED / 2 };
    // One that has a diagonal, or a row with no name, is a cross-table even if it cannot be read. Its refusal says why.
    let mut own_rows = below.iter().take_while(|row| !is_a_header(row, header, name_column)).take(named.len() + 1);
    let is_plainly_one = own_rows.any(|row| {
        let mut cells = (first_column..=last_column).map(|column| row.cell(column));
        cells.any(|cell| is_diagonal(cell) || (row.cell(name_column).is_empty() && cells::result::has_a_mark(cell)))
    });
    (is_plainly_one || numbers.own_columns().is_some()).then_some(table)
}

/// Each player's column, with their place among the rows.
pub fn opponents(table: CrossTable, header: &Header, rows: &[Line<'_>]) -> Read<Vec<(usize, usize)>> {
    let rows: Vec<Seen<'_>> =
        rows.iter().map(|row| Seen { position: row.position, cells: row.cells.clone() }).collect();
    let headings: Vec<&str> = header.headings.iter().map(String::as_str).collect();
    let own_columns = Numbers { table, headings: &headings, rows: &rows, has_every_row: true }.own_columns().ok_or_else(|| {
        text!(
            "The cross-table's rows do not match its numbered columns. Perhaps they were sorted, a row was taken out, or a second table has no header. Give each row its number, or head the columns with the names.",
            "星取表の行と、番号の付いた列が対応していません。行を並べ替えたか、行を消したか、2つ目の表に見出しがないようです。各行に番号を付けるか、列の見出しを氏名にしてください。"
        )
    })?;
    let mut opponents: Vec<_> =
        own_columns.into_iter().enumerate().filter_map(|(place, column)| Some((column?, place))).collect();
    opponents.sort_unstable();
    Ok(opponents)
}

struct Seen<'a> {
    position: u32,
    cells: Vec<&'a str>,
}

impl Seen<'_> {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).copied().unwrap_or_default()
    }
}

struct Numbers<'a> {
    table: CrossTable,
    headings: &'a [&'a str],
    rows: &'a [Seen<'a>],
    has_every_row: bool,
}

type OwnColumns = Vec<Option<usize>>;

impl Numbers<'_> {
    fn columns(&self) -> std::ops::RangeInclusive<usize> {
        self.table.first_column..=self.table.last_column
    }

    /// By the rows' own numbers, else by their order, else by the diagonal: the first way that the marks bear out.
    fn own_columns(&self) -> Option<OwnColumns> {
        // A place in the standings is no entry number.
        let is_a_place = |column: &usize| {
            plain_meaning(self.headings[*column])
                .is_some_and(|meaning| meaning.field == Field::Entry && meaning.sureness != Sureness::Main)
        };
        let by_number = (0..self.table.name_column)
            .filter(|column| !is_a_place(column))
            .take(4)
            .map(|column| self.by_number(column));
        let mut ways = by_number.filter(|own| self.is_borne_out(own));
        let others = || {
            [self.by_order(), self.by_diagonal()]
                .into_iter()
                .find(|own| self.is_borne_out(own) && self.leaves_no_marks(own))
        };
        ways.next().or_else(others)
    }

    fn by_number(&self, column: usize) -> OwnColumns {
        let positions: Vec<Option<usize>> = self.columns().map(|column| position_in(self.headings[column])).collect();
        let own = |row: &Seen<'_>| {
            let own = position_in(row.cell(column))?;
            Some(self.table.first_column + positions.iter().position(|&position| position == Some(own))?)
        };
        self.rows.iter().map(own).collect()
    }

    /// Not past an uneven gap, where a leaver's row may have been cleared.
    fn by_order(&self) -> OwnColumns {
        let step = |place: usize| self.rows[place].position.saturating_sub(self.rows[place - 1].position);
        let even = (2..self.rows.len()).find(|&place| step(place) != step(1)).unwrap_or(self.rows.len());
        let first = position_in(self.headings[self.table.first_column]);
        let own = |place: usize| {
            let column = Some(self.table.first_column + place)
                .filter(|column| place < even && self.columns().contains(column))?;
            (position_in(self.headings[column]) == Some(first? + place)).then_some(column)
        };
        (0..self.rows.len()).map(own).collect()
    }

    fn by_diagonal(&self) -> OwnColumns {
        self.rows.iter().map(|row| self.only_diagonal(row)).collect()
    }

    fn only_diagonal(&self, row: &Seen<'_>) -> Option<usize> {
        let mut diagonals = self.columns().filter(|&column| is_diagonal(row.cell(column)));
        diagonals.next().filter(|_| diagonals.next().is_none())
    }

    fn is_borne_out(&self, own_columns: &OwnColumns) -> bool {
        let mut taken = HashSet::new();
        let fits = |(row, own): (&Seen<'_>, &Option<usize>)| match *own {
            None => self.columns().all(|column| {
                is_empty(row.cell(column)) || cells::whole_number(row.cell(column)).is_some_and(|count| count != 1)
            }),
            Some(own) => {
                let is_free = is_empty(row.cell(own)) || cells::is_among(row.cell(own), "× x X ✕");
                is_free && taken.insert(own) && self.only_diagonal(row).is_none_or(|diagonal| diagonal == own)
            }
        };
        self.rows.iter().zip(own_columns).all(fits) && own_columns.iter().flatten().nth(1).is_some()
    }

    /// Whether every column that has marks has its row.
    fn leaves_no_marks(&self, own_columns: &OwnColumns) -> bool {
        let owned: HashSet<&usize> = own_columns.iter().flatten().collect();
        let is_empty_column = |column: usize| self.rows.iter().all(|row| is_empty(row.cell(column)));
        !self.has_every_row || self.columns().all(|column| owned.contains(&column) || is_empty_column(column))
    }
}

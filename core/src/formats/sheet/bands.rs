//! Finding the headers that stand one below another.

use crate::handicap::Rank;
use crate::report::ImportKind;
use std::collections::HashSet;

use super::MOST_TITLE_ROWS;
use super::choices::ColumnChoices;
use super::field::Field;
use super::grid::Area;
use super::header::Header;
use super::headings::{Sureness, is_plain_heading, plain_meaning};
use crate::formats::cells::{self, result};

/// A longer sheet is a list, in which a row with a date is not looked at.
pub const MOST_ROWS_OF_A_DRAWN_SHEET: usize = 5000;
/// Looking for a cross-table under a row is slow.
const MOST_ROWS_TRIED: usize = 5000;
const MOST_TITLES: usize = 3;

pub struct Bands<'g> {
    /// Each from a header's titles to the next one's. A header that only starts a new page is left out of its band.
    pub bands: Vec<Area<'g>>,
    /// The lines that have a header and data side by side.
    pub headers_among_data: Vec<u32>,
}

/// The table that the rows so far belong to.
struct OpenTable<'g> {
    header: Header,
    /// The column that tells its entrants apart, with what that has held.
    entrants: Option<(usize, HashSet<&'g str>)>,
    has_rows: bool,
    /// No other header has come since its own.
    is_alone: bool,
}

/// Empty lines are the surest sign, so a sheet is cut at those first.
pub fn of<'g>(area: &Area<'g>, choices: &ColumnChoices) -> Bands<'g> {
    let at_gaps = cut(area, choices, true);
    if at_gaps.bands.len() > 1 || at_gaps.headers_among_data.is_empty() { at_gaps } else { cut(area, choices, false) }
}

fn cut<'g>(area: &Area<'g>, choices: &ColumnChoices, needs_a_gap: bool) -> Bands<'g> {
    let mut finder = Finder { area, choices, rows_tried: 0 };
    let (mut bands, mut rows, mut headers_among_data) = (Vec::new(), Vec::new(), Vec::new());
    let (mut open, mut index) = (None::<OpenTable<'_>>, 0);
    while index < area.row_count() {
        let header = finder.header_on(index, open.as_ref().map(|table| &table.header));
        let titles = header.as_ref().and_then(|_| titles_above(area, index));
        let is_among_data =
            |_: &mut Header| titles.is_none() && ((needs_a_gap && open.is_some()) || stands_beside_data(area, index));
        let mut header = header.filter(|_| open.is_some() || index < MOST_TITLE_ROWS);
        if let Some(header) = header.take_if(is_among_data) {
            headers_among_data.push(header.lines.start);
            open.iter_mut().for_each(|table| table.is_alone = false);
        }
        let Some(header) = header else {
            open.iter_mut().for_each(|table| table.take_row(area, index));
            rows.push(index);
            index += 1;
            continue;
        };
        let below = (index..area.row_count())
            .find(|&row| area.line_number(row) >= header.lines.end.max(header.lines.start + 1));
        let below = below.unwrap_or(area.row_count());
        let is_a_title = |&row: &usize| open.as_ref().is_none_or(|table| !table.may_have(area, row));
        let own_titles = (index - titles.unwrap_or(0)..index).rev().take_while(is_a_title).count();
        let own_titles = rows.split_off(rows.partition_point(|&row| row < index - own_titles));
        // Under a title of its own, a list with no dates may be another day's.
        let is_of_another_day = !own_titles.is_empty()
            && header.kind() == Some(ImportKind::Games)
            && !header.has_entrants()
            && !header.known().any(|(_, meaning)| meaning.field.tells_when());
        if is_of_another_day
            || !open.as_ref().is_some_and(|table| table.is_alone && table.goes_on_under(&header, area, below))
        {
            if open.is_some_and(|table| table.has_rows) {
                bands.push(area.with_rows(std::mem::take(&mut rows)));
            }
            rows.extend(own_titles.into_iter().chain(index..below));
            open = Some(OpenTable::new(header));
        }
        index = below;
    }
    bands.push(area.with_rows(rows));
    Bands { bands, headers_among_data }
}

/// How many short rows stand between an empty line and this row. `None` if it follows a table directly.
fn titles_above(area: &Area<'_>, index: usize) -> Option<usize> {
    let is_short = |row: usize| area.filled(row).nth(2).is_none();
    let mut reach = (0..=MOST_TITLES.min(index)).take_while(|&titles| titles == 0 || is_short(index - titles));
    reach.find(|&titles| area.follows_a_gap(index - titles))
}

/// Whether another table runs past this row: it has data itself, or the next row has some under none of its cells.
fn stands_beside_data(area: &Area<'_>, index: usize) -> bool {
    let columns: HashSet<usize> = area.filled(index).map(|(column, _)| column).collect();
    let next: Vec<usize> =
        (index + 1..area.row_count()).take(1).flat_map(|row| area.filled(row)).map(|(column, _)| column).collect();
    let is_another_tables = |run: &[usize]| {
        run.len() > 1 && !run.iter().any(|column| columns.contains(column) || columns.contains(&(column + 1)))
    };
    // A cross-table may head its totals with a bare ○ and ●.
    let marks: Vec<&str> =
        area.filled(index).map(|(_, cell)| cell).filter(|cell| cell.len() <= 3 && result::has_a_mark(cell)).collect();
    let is_one_run = columns.iter().filter(|column| !columns.contains(&(**column + 1))).count() == 1;
    let are_headings = is_one_run && matches!(marks[..], [one, other] if one != other);
    let has_marks = !marks.is_empty() && !are_headings;
    has_marks
        || area.filled(index).any(|(_, cell)| is_data(cell))
        || next.chunk_by(|one, next| one + 1 == *next).any(is_another_tables)
}

fn is_a_date(cell: &str) -> bool {
    cell.starts_with(|c: char| c.is_ascii_digit())
        && cell.contains(['/', '-', '日'])
        && !cell.contains(['回', '局'])
        && cell.ends_with(|c: char| c.is_ascii_digit() || "日)）".contains(c))
}

fn is_data(cell: &str) -> bool {
    let is_a_result = || cell.len() > 3 && cell.len() < 40 && !is_plain_heading(cell) && result::read(cell).is_some();
    is_a_date(cell)
        || cells::is_ditto(cell)
        || cell == "＼"
        || is_a_result()
        || (cell.len() > 3 && result::has_a_mark(cell) && !cell.contains(['(', '（']))
}

/// Whether a row has the heading of a column that could be any table's, such as one of notes.
pub fn has_a_detail_heading(cells: &[&str]) -> bool {
    cells.iter().filter_map(|cell| plain_meaning(cell)).any(|meaning| meaning.field != Field::Event)
}

struct Finder<'a, 'g> {
    area: &'a Area<'g>,
    choices: &'a ColumnChoices,
    rows_tried: usize,
}

impl Finder<'_, '_> {
    fn header_on(&mut self, index: usize, above: Option<&Header>) -> Option<Header> {
        let filled = || self.area.filled(index);
        let is_in_a_list =
            self.area.row_count() > MOST_ROWS_OF_A_DRAWN_SHEET && filled().any(|(_, cell)| is_a_date(cell));

        if is_in_a_list || filled().nth(1).is_none() {
            return None;
        }

        let telling: Vec<(usize, &str, Field)> =
            filled().filter_map(|(column, cell)| Some((column, cell, self.telling(cell)?))).collect();

        let is_as_above = |&(column, cell, _): &(usize, &str, Field)| {
            above.is_some_and(|above| above.headings.get(column).is_some_and(|heading| heading == cell))
        };
        let has_headings = telling.iter().any(|(.., field)| *field != telling[0].2)
            || telling.iter().any(is_as_above)
            || (telling.iter().any(|(.., field)| matches!(field, Field::Name | Field::Date))
                && filled().nth(2).is_some());
        let is_all_known = filled().all(|(_, cell)| is_plain_heading(cell));
        let below = (index + 1..self.area.row_count()).take(3).flat_map(|row| self.area.filled(row));
        let is_in_a_run_of_rows = || {
            !self.area.follows_a_gap(index)
                && (filled().any(|(_, cell)| is_a_date(cell))
                    || above.is_some_and(|above| self.fits_under(index, above)))
        };
        let may_be_a_cross_table = self.rows_tried < MOST_ROWS_TRIED
            && below.into_iter().any(|(_, cell)| cell.len() <= 3 || result::has_a_mark(cell))
            && !is_in_a_run_of_rows();
        if !(has_headings || is_all_known || may_be_a_cross_table) {
            return None;
        }
        self.rows_tried += usize::from(!has_headings);
        let header = Header::on_row(self.area, index, self.choices);
        let is_whole = header.kind().is_some() && (is_all_known || !telling.is_empty() && header.has_entrants());
        (has_headings || is_whole || header.cross_table.is_some()).then_some(header)
    }

    /// Whether the row has points, a rank or a result just where the list above has them. A cross-table's columns may be
    /// headed `1, 2, 3` or `A, B, C`, so those do not show it.
    fn fits_under(&self, index: usize, above: &Header) -> bool {
        let has_a_first_column =
            self.area.filled(index).any(|(_, cell)| matches!(cell, "1" | "１" | "①" | "A" | "Ａ" | "a"));
        let fits = |(column, cell): (usize, &str)| match above.field_at(column) {
            Some(Field::Points) => cells::whole_number(cell).is_some(),
            Some(Field::Rank) => cell.parse::<Rank>().is_ok(),
            Some(Field::Result) => result::read(cell).is_some(),
            _ => false,
        };
        above.cross_table.is_none() && !has_a_first_column && self.area.filled(index).any(fits)
    }

    /// The field of a heading that is never a value, as 黒 or ゲスト may be.
    fn telling(&self, cell: &str) -> Option<Field> {
        use Field::*;
        if cell.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let meaning = plain_meaning(cell).filter(|meaning| meaning.sureness == Sureness::Main);
        let is_telling = |field: &Field| {
            matches!(
                field,
                Date | PlayedAt | Name | Opponent | Winner | Loser | Result | Points | Rank | Entry | Number | Reading
            )
        };
        self.choices.by_heading(cell).or(meaning.map(|meaning| meaning.field).filter(is_telling))
    }
}

impl<'g> OpenTable<'g> {
    fn new(header: Header) -> Self {
        let of_field = |wanted: &[Field]| {
            header.known().find(|(_, meaning)| wanted.contains(&meaning.field)).map(|(column, _)| column)
        };
        let name = header.cross_table.map(|table| table.name_column).or(of_field(&[Field::Name, Field::Surname]));
        let number = of_field(&[Field::Entry, Field::Number]).filter(|&number| Some(number) < name);
        let entrants = number.or(name).filter(|_| header.has_entrants()).map(|column| (column, HashSet::new()));
        Self { header, entrants, has_rows: false, is_alone: true }
    }

    /// Whether a short row may be this table's last, and not the next one's title. An entrant may have nothing but a name.
    fn may_have(&self, area: &Area<'_>, row: usize) -> bool {
        let is_in_the_table = |(column, cell): (usize, &str)| {
            let is_a_name = self.header.cross_table.is_some_and(|table| table.name_column == column);
            (is_a_name && area.filled(row).nth(1).is_none())
                || cells::whole_number(cell).is_some()
                || is_data(cell)
                || cell.parse::<Rank>().is_ok()
        };
        area.filled(row).any(is_in_the_table)
    }

    fn take_row(&mut self, area: &Area<'g>, index: usize) {
        self.has_rows = true;
        if let Some((key, seen)) = &mut self.entrants {
            seen.extend(area.filled(index).find(|(column, _)| column == key).map(|(_, cell)| cell));
        }
    }

    /// Whether a header is this one's again, at the top of a new page. Entrants who start again are another table's.
    fn goes_on_under(&self, header: &Header, area: &Area<'g>, first_row: usize) -> bool {
        let Some((key, seen)) = self.entrants.as_ref().filter(|_| first_row < area.row_count()) else {
            return header.is_like(&self.header);
        };
        let row = area.line(first_row);
        let by_name = cells::whole_number(row.cell(*key)).is_none();
        // With no column of numbers, rows that name each other by number count from their own header.
        let counts_rows = match self.header.cross_table {
            Some(table) => table.is_numbered,
            None => row.cells.iter().any(|cell| result::with_opponent(cell).0.and_then(cells::whole_number).is_some()),
        };
        header.is_like(&self.header) && !seen.contains(row.cell(*key)) && !(by_name && counts_rows)
    }
}

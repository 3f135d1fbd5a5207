//! A sheet's cells as text, whatever its format, and the parts of it that a table may fill.

use std::collections::HashMap;
use std::ops::Range;

use crate::formats::draft::{Crossing, check_row_count};
use crate::formats::{LARGEST_FILE, Read};
use crate::text::{Text, text};

/// Columns past this are not read.
pub const MOST_COLUMNS: usize = 1000;
/// In bytes. The longest that any field allows is a list of aliases.
pub const LONGEST_CELL: usize = 20_000;
/// Stands for a formula that gave 0, as one that points at an empty cell does.
pub const FORMULA_ZERO: &str = "=0";
const MOST_CELLS: usize = 40_000_000;
/// A workbook can put one text in any number of cells, so a longer one is kept only once.
const LONGEST_COPIED: usize = 200;
/// In bytes. Each repeat is still read, and may be stored.
const MOST_REPEATED: usize = 32 << 20;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Origin {
    /// A cell past the header's last shows that a separator has shifted the row.
    Delimited,
    /// Written by a program, so a blank date does not mean the date above.
    Json,
    Workbook {
        counts_from_1904: bool,
    },
}

/// What a person sees of a cell besides its text.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Look {
    pub crossing: Option<Crossing>,
    /// It is merged with the cell above, whose text it has.
    pub is_inherited: bool,
}

/// What is left for a file's sheets. A small workbook can stand for a vast one.
pub struct Room {
    bytes: usize,
    cells: usize,
    repeated_bytes: usize,
}

impl Default for Room {
    fn default() -> Self {
        Self { bytes: 2 * LARGEST_FILE, cells: MOST_CELLS, repeated_bytes: MOST_REPEATED }
    }
}

impl Room {
    pub fn take(&mut self, cells: usize, bytes: usize) -> Read<()> {
        (self.cells, self.bytes) =
            self.cells.checked_sub(cells).zip(self.bytes.checked_sub(bytes)).ok_or_else(too_large)?;
        Ok(())
    }

    fn take_repeated(&mut self, text: &str) -> Read<()> {
        self.repeated_bytes = self.repeated_bytes.checked_sub(text.len()).ok_or_else(too_large)?;
        self.take(1, 0)
    }
}

fn too_large() -> Text {
    text!(
        "The file has too many cells, or too much text. Split it.",
        "セルか文字が多すぎます。ファイルを分割してください。"
    )
}

/// It keeps only the cells that have text, and all that text in one string.
pub struct Grid {
    pub origin: Origin,
    text: String,
    cells: Vec<Cell>,
    rows: Vec<StoredRow>,
    /// Where each long text of a workbook starts.
    long_texts: HashMap<Box<str>, u32>,
    /// The line breaks within the cells so far, in a text file.
    inner_breaks: u32,
}

struct Cell {
    column: u16,
    look: Look,
    text: Range<u32>,
}

struct StoredRow {
    line: u32,
    position: u32,
    cells: Range<u32>,
    /// With the empty cells at its end.
    width: u16,
}

/// A cell without the space around it, unless it is empty.
pub fn trimmed(cell: &str) -> Option<&str> {
    if cell.len() > LONGEST_CELL {
        // Still too long to be read, but no longer costly.
        return Some(&cell[..cell.ceil_char_boundary(LONGEST_CELL + 1)]);
    }
    Some(cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')).filter(|cell| !cell.is_empty())
}

impl Grid {
    pub fn new(origin: Origin) -> Self {
        Self {
            origin,
            text: String::new(),
            cells: Vec::new(),
            rows: Vec::new(),
            long_texts: HashMap::new(),
            inner_breaks: 0,
        }
    }

    /// Takes a row's cells from the first column on. See [`Line`] for its two numbers.
    pub fn add_row<'a>(
        &mut self,
        line: u32,
        position: u32,
        cells: impl Iterator<Item = (&'a str, Look)>,
        room: &mut Room,
    ) -> Read<()> {
        let (first, mut width) = (self.cells.len() as u32, 0);
        for (text, look) in cells.take(MOST_COLUMNS) {
            if let Some(text) = trimmed(text) {
                let start = self.keep(text, room)?;
                self.cells.push(Cell { column: width, look, text: start..start + text.len() as u32 });
            }
            width += 1;
        }
        let cells = first..self.cells.len() as u32;
        self.rows.extend((!cells.is_empty()).then_some(StoredRow { line, position, cells, width }));
        // A title and a header are no rows of data.
        check_row_count(self.rows.len().saturating_sub(super::MOST_TITLE_ROWS))
    }

    /// Gives where the text starts.
    fn keep(&mut self, text: &str, room: &mut Room) -> Read<u32> {
        let start = self.text.len() as u32;
        if text.len() > LONGEST_COPIED && matches!(self.origin, Origin::Workbook { .. }) {
            if let Some(&earlier) = self.long_texts.get(text) {
                return room.take_repeated(text).map(|()| earlier);
            }
            self.long_texts.insert(text.into(), start);
        }
        room.take(1, text.len())?;
        self.text.push_str(text);
        Ok(start)
    }

    pub fn add_plain_row<'a>(&mut self, line: u32, cells: impl Iterator<Item = &'a str>, room: &mut Room) -> Read<()> {
        let start = self.text.len();
        self.add_row(line, line.saturating_sub(self.inner_breaks), cells.map(|cell| (cell, Look::default())), room)?;
        self.inner_breaks += self.text.as_bytes()[start..].iter().filter(|&&byte| byte == b'\n').count() as u32;
        Ok(())
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn whole(&self) -> Area<'_> {
        Area { grid: self, rows: (0..self.rows.len() as u32).collect(), columns: 0..MOST_COLUMNS }
    }

    fn cells_of(&self, row: u32) -> impl Iterator<Item = (usize, &str, Look)> {
        self.rows[row as usize].cells.clone().map(|index| {
            let cell = &self.cells[index as usize];
            (cell.column.into(), &self.text[cell.text.start as usize..cell.text.end as usize], cell.look)
        })
    }
}

/// Some of a grid's rows and columns. Each of its rows has text of its own.
#[derive(Clone)]
pub struct Area<'g> {
    grid: &'g Grid,
    rows: Vec<u32>,
    columns: Range<usize>,
}

/// One row of an area, from the area's first column.
pub struct Line<'g> {
    /// What the report calls it.
    pub number: u32,
    /// As a spreadsheet would number it, though a cell above has several lines. It shows which rows are neighbours.
    pub position: u32,
    pub cells: Vec<&'g str>,
    pub looks: Vec<Look>,
}

impl<'g> Area<'g> {
    pub fn origin(&self) -> Origin {
        self.grid.origin
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn line(&self, index: usize) -> Line<'g> {
        let stored = &self.grid.rows[self.rows[index] as usize];
        let width = usize::from(stored.width).min(self.columns.end).saturating_sub(self.columns.start);
        let mut line = Line {
            number: stored.line,
            position: stored.position,
            cells: vec![""; width],
            looks: vec![Look::default(); width],
        };
        for (column, text, look) in self.grid.cells_of(self.rows[index]) {
            if self.columns.contains(&column) {
                line.cells[column - self.columns.start] = text;
                line.looks[column - self.columns.start] = look;
            }
        }
        line
    }

    pub fn lines_from(&self, index: usize) -> impl Iterator<Item = Line<'g>> {
        (index..self.rows.len()).map(|index| self.line(index))
    }

    /// The columns and texts of a row's own cells, which is quicker to get than its [`Line`].
    pub fn filled(&self, index: usize) -> impl Iterator<Item = (usize, &'g str)> + use<'g> {
        let (columns, first) = (self.columns.clone(), self.columns.start);
        let cells = self.grid.cells_of(self.rows[index]);
        let own = cells.filter(move |(column, _, look)| columns.contains(column) && !look.is_inherited);
        own.map(move |(column, text, _)| (column - first, text))
    }

    pub fn line_number(&self, index: usize) -> u32 {
        self.grid.rows[self.rows[index] as usize].line
    }

    pub fn follows_a_gap(&self, index: usize) -> bool {
        let position = |index: usize| self.grid.rows[self.rows[index] as usize].position;
        index == 0 || position(index - 1).saturating_add(1) < position(index)
    }

    pub fn with_rows(&self, indexes: impl IntoIterator<Item = usize>) -> Self {
        let rows = indexes.into_iter().map(|index| self.rows[index]).collect();
        Self { grid: self.grid, rows, columns: self.columns.clone() }
    }

    /// What is left of a column, and the rest.
    pub fn split_at(&self, column: usize) -> [Self; 2] {
        let Range { start, end } = self.columns;
        [start..start + column, start + column..end].map(|columns| {
            let part = Self { columns, ..self.clone() };
            part.with_rows((0..part.row_count()).filter(|&index| part.filled(index).next().is_some()))
        })
    }
}

impl<'g> Line<'g> {
    pub fn cell(&self, column: usize) -> &'g str {
        self.cells.get(column).copied().unwrap_or_default()
    }

    pub fn look(&self, column: usize) -> Look {
        self.looks.get(column).copied().unwrap_or_default()
    }

    /// Empty if it only has the text of the cell above.
    pub fn own_cell(&self, column: usize) -> &'g str {
        if self.look(column).is_inherited { "" } else { self.cell(column) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_that_a_workbook_repeats_is_kept_once() {
        let (mut grid, long) = (Grid::new(Origin::Workbook { counts_from_1904: false }), "x".repeat(1000));
        for line in 1..=3 {
            grid.add_plain_row(line, ["a", &long].into_iter(), &mut Room::default()).unwrap();
        }
        assert_eq!((grid.text.len(), grid.whole().line(2).cells), (1003, vec!["a", &long]));
        let mut room = Room { repeated_bytes: 1999, ..Room::default() };
        assert!(grid.add_plain_row(4, [long.as_str(); 2].into_iter(), &mut room).is_err());
    }
}

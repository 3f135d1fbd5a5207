//! From a worksheet's cells, merges and hidden rows to the grid that a person sees.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::formats::Read;
use crate::formats::draft::Crossing;
use crate::formats::sheet::grid::{Grid, Look, MOST_COLUMNS, Origin, Room};

/// A row and a column, from 0.
pub type Position = (u32, u32);

#[derive(Clone, Default)]
pub struct Shown<'a> {
    pub text: Cow<'a, str>,
    pub crossing: Option<Crossing>,
}

/// What a sheet says of whole rows, columns and ranges.
#[derive(Default)]
pub struct Arrangement {
    /// Each range's last cell, by its first.
    pub merges: BTreeMap<Position, Position>,
    /// In order. Those that a filter hides are not among them.
    pub hidden_rows: Vec<u32>,
    hidden_columns: Vec<bool>,
}

impl Arrangement {
    pub fn hide_columns(&mut self, columns: RangeInclusive<u32>) {
        self.hidden_columns.resize(MOST_COLUMNS, false);
        let (first, last) = (*columns.start() as usize, (*columns.end() as usize).min(MOST_COLUMNS - 1));
        self.hidden_columns.get_mut(first..=last).unwrap_or_default().fill(true);
    }
}

/// A merge, in one of its columns.
struct Cover<'a> {
    last_row: u32,
    /// Empty but in the merge's first column.
    shown: Shown<'a>,
}

/// Takes cells row by row.
pub struct Builder<'a> {
    pub arrangement: Arrangement,
    grid: Grid,
    row: u32,
    cells: Vec<Shown<'a>>,
    covers: BTreeMap<usize, Cover<'a>>,
}

impl<'a> Builder<'a> {
    pub fn new(arrangement: Arrangement, counts_from_1904: bool) -> Self {
        let grid = Grid::new(Origin::Workbook { counts_from_1904 });
        Self { arrangement, grid, row: 0, cells: Vec::new(), covers: BTreeMap::new() }
    }

    pub fn put(&mut self, (row, column): Position, shown: Shown<'a>, room: &mut Room) -> Read<()> {
        let column = column as usize;
        if column >= MOST_COLUMNS || shown.text.is_empty() {
            return Ok(());
        }
        if row != self.row {
            self.end_row(room)?;
            self.row = row;
        }
        self.cells.resize(self.cells.len().max(column + 1), Shown::default());
        self.cells[column] = shown;
        Ok(())
    }

    pub fn finish(mut self, room: &mut Room) -> Read<Grid> {
        self.end_row(room)?;
        Ok(self.grid)
    }

    fn end_row(&mut self, room: &mut Room) -> Read<()> {
        if self.cells.is_empty() {
            return Ok(());
        }
        let anchors = self.begin_merges(room)?;
        let mut inherited = Vec::new();
        for (&column, cover) in self.covers.iter().filter(|(column, _)| anchors.binary_search(column).is_err()) {
            if !cover.shown.text.is_empty() {
                self.cells.resize(self.cells.len().max(column + 1), Shown::default());
                inherited.push(column);
            }
            self.cells.get_mut(column).into_iter().for_each(|cell| cell.clone_from(&cover.shown));
        }
        let is_hidden = self.arrangement.hidden_rows.binary_search(&self.row).is_ok();
        let cells = self.cells.iter().enumerate().map(|(column, cell)| {
            let is_in_a_hidden_column = self.arrangement.hidden_columns.get(column) == Some(&true);
            let hiding =
                is_hidden.then_some(Crossing::HiddenRow).or(is_in_a_hidden_column.then_some(Crossing::HiddenColumn));
            (
                &*cell.text,
                Look { crossing: cell.crossing.max(hiding), is_inherited: inherited.binary_search(&column).is_ok() },
            )
        });
        if cells.clone().any(|(text, look)| !text.is_empty() && !look.is_inherited) {
            let line = self.row.saturating_add(1);
            self.grid.add_row(line, line, cells, room)?;
        }
        self.cells.clear();
        Ok(())
    }

    /// Gives the columns of this row's cells that begin a merge, in order.
    fn begin_merges(&mut self, room: &mut Room) -> Read<Vec<usize>> {
        let mut anchors = Vec::new();
        while let Some(merge) = self.arrangement.merges.first_entry().filter(|merge| merge.key().0 <= self.row) {
            let ((top, left), (last_row, right)) = merge.remove_entry();
            let columns = left as usize..(right as usize).saturating_add(1).min(MOST_COLUMNS);
            room.take(columns.len(), 0)?;
            self.covers.extend(columns.map(|column| (column, Cover { last_row, shown: Shown::default() })));
            if let Some(shown) = self.cells.get(left as usize).filter(|_| top == self.row) {
                self.covers.insert(left as usize, Cover { last_row, shown: shown.clone() });
                anchors.push(left as usize);
            }
        }
        self.covers.retain(|_, cover| cover.last_row >= self.row);
        Ok(anchors)
    }
}

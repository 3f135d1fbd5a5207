//! Cutting a sheet into its tables. A second header begins a second table, below or beside.

use super::bands::MOST_ROWS_OF_A_DRAWN_SHEET;
use super::bands::{self, Bands};
use super::choices::ColumnChoices;
use super::cross_table::MOST_COLUMNS_OF_A_PLAYER;
use super::field::Field;
use super::grid::{Area, MOST_COLUMNS};
use super::header;
use super::header::Header;
use super::headings::is_plain_heading;
use super::layout::Layout;
use crate::formats::Read;
use crate::formats::cells::result;
use crate::report::ImportKind;
use crate::text::{Text, text};
use std::ops::Range;

const MOST_TABLES: usize = 1000;
/// Each cut goes through all that is left of the sheet.
const MOST_CUTS_WITHIN_CUTS: usize = 24;
const MOST_GAPS_TRIED: usize = 8;

pub struct Table<'g> {
    pub area: Area<'g>,
    pub header: Header,
    pub is_beside_another: bool,
}

/// At least one, though its header may not be whole.
pub fn of<'g>(sheet: Area<'g>, choices: &ColumnChoices) -> Read<Vec<Table<'g>>> {
    let mut by_heading = choices.clone();
    by_heading.forget_positions();
    let mut cutter = Cutter { choices, by_heading: &by_heading, tables: Vec::new() };
    cutter.cut(sheet, 0, false)?;
    let mut tables = cutter.tables;
    let has_rows = |table: &Table<'_>| {
        table.area.row_count() > 0 && table.area.line_number(table.area.row_count() - 1) >= table.header.lines.end
    };
    if tables.iter().any(has_rows) {
        tables.retain(has_rows);
    }
    // A column's position means the same only under the same headings.
    let first_headings = tables[0].header.headings.clone();
    for table in tables.iter_mut().filter(|table| table.header.headings != first_headings && by_heading != *choices) {
        table.header = Header::find(&table.area, &by_heading);
    }
    Ok(tables)
}

struct Cutter<'g, 'c> {
    choices: &'c ColumnChoices,
    by_heading: &'c ColumnChoices,
    tables: Vec<Table<'g>>,
}

impl<'g> Cutter<'g, '_> {
    fn cut(&mut self, area: Area<'g>, depth: usize, is_beside_another: bool) -> Read<()> {
        if depth > MOST_CUTS_WITHIN_CUTS || self.tables.len() > MOST_TABLES {
            return Err(too_many_tables());
        }
        if let Some(halves) = self.at_a_gap(&area) {
            return halves.into_iter().try_for_each(|half| self.cut(half, depth + 1, true));
        }
        let Bands { mut bands, headers_among_data } = bands::of(&area, self.by_heading);
        if bands.len() > MOST_TABLES {
            return Err(too_many_tables());
        } else if bands.len() > 1 {
            return bands.into_iter().try_for_each(|band| self.cut(band, depth + 1, is_beside_another));
        }
        let area = bands.pop().unwrap_or(area);
        let header = Header::find(&area, self.choices);
        if let Some(halves) = self.at_a_second_name(&area, &header) {
            return halves.into_iter().try_for_each(|half| self.cut(half, depth + 1, true));
        }
        if let Some(line) =
            headers_among_data.into_iter().find(|&line| line >= header.lines.end && header.kind().is_some())
        {
            return Err(text!(
                "Line {line} has a second header, but the tables cannot be told apart. Leave an empty row or column between them.",
                "{line}行目に別の表の見出しがありますが、表の区切りが分かりません。表と表の間に、空の行か列を入れてください。"
            ));
        }
        self.tables.push(Table { area, header, is_beside_another });
        Ok(())
    }

    /// At an empty column that has a table on each side.
    fn at_a_gap(&self, area: &Area<'g>) -> Option<[Area<'g>; 2]> {
        let mut is_used = vec![false; MOST_COLUMNS];
        // A title may stand anywhere.
        for index in (0..area.row_count()).filter(|&index| area.filled(index).nth(2).is_some()) {
            area.filled(index).for_each(|(column, _)| is_used[column] = true);
            if area.row_count() <= MOST_ROWS_OF_A_DRAWN_SHEET {
                columns_under_wide_names(area, index).into_iter().for_each(|columns| is_used[columns].fill(true));
            }
        }
        let first = is_used.iter().position(|&is_used| is_used)?.max(self.choices.last_position().unwrap_or(0));
        let gaps = (first + 1..MOST_COLUMNS).filter(|&column| is_used[column] && !is_used[column - 1]);
        gaps.take(MOST_GAPS_TRIED).map(|column| area.split_at(column)).find(|halves| self.are_two_tables(halves))
    }

    fn are_two_tables(&self, halves: &[Area<'g>; 2]) -> bool {
        let [left, right] = halves.each_ref().map(|half| Header::first(half, self.by_heading));
        let is_whole = |header: &Header| {
            header.cross_table.is_some() || Layout::of(header).is_some_and(|layout| layout.sets[0].kind().is_some())
        };
        let has_a_date = |header: &Header| header.known().any(|(_, meaning)| meaning.field.tells_when());
        let is_a_list = right.kind() == Some(ImportKind::Games) && !right.has_entrants();
        let shares_the_date = left.lines == right.lines && is_a_list && has_a_date(&left) && !has_a_date(&right);
        // Such as a column of notes, which is the left one's though a gap comes before it.
        let mut on_the_lefts_header =
            halves[1].lines_from(0).take_while(|row| row.number < right.lines.start.min(left.lines.end));
        let has_more_headings =
            on_the_lefts_header.any(|row| left.lines.contains(&row.number) && bands::has_a_detail_heading(&row.cells));
        is_whole(&left) && is_whole(&right) && !shares_the_date && !has_more_headings
    }

    /// Two tables of entrants with no gap between them. Lists can be read side by side as they are.
    fn at_a_second_name(&self, area: &Area<'g>, header: &Header) -> Option<[Area<'g>; 2]> {
        let second_name = match header.cross_table {
            Some(table) => {
                let [_, rest] = area.split_at(table.last_column + 1);
                table.last_column + 1 + Header::first(&rest, self.by_heading).cross_table?.name_column
            }
            None if header.has_entrants() => {
                header.known().filter(|(_, meaning)| meaning.field == Field::Name).nth(1)?.0
            }
            None => return None,
        };
        let has_numbers = matches!(header.field_at(second_name - 1), Some(Field::Entry | Field::Number));
        Some(area.split_at(second_name - usize::from(has_numbers))).filter(|halves| self.are_two_tables(halves))
    }
}

/// In a cross-table each name may head several columns, of which some are still empty.
fn columns_under_wide_names(area: &Area<'_>, index: usize) -> Vec<Range<usize>> {
    let is_a_name = |cell: &str| cell.starts_with(char::is_alphabetic) && !result::has_a_mark(cell);
    let cells: Vec<(usize, &str)> = area.filled(index).collect();
    let width_of = |run: &[(usize, &str)]| {
        let width = run[1].0 - run[0].0;
        let is_even = (2..=MOST_COLUMNS_OF_A_PLAYER).contains(&width) && run[2].0 - run[1].0 == width;
        (is_even && run.iter().all(|(_, cell)| is_a_name(cell) && !is_plain_heading(cell))).then_some(width)
    };
    let (mut columns, mut runs) = (Vec::new(), cells.windows(3));
    while let Some((first, end)) = runs.find_map(|run| Some((run[0].0, run[2].0 + width_of(run)?))) {
        let end = runs.by_ref().map_while(|run| Some(run[2].0 + width_of(run)?)).last().unwrap_or(end);
        columns.extend(header::begins_a_cross_table(area, index, first).then(|| first..end.min(MOST_COLUMNS)));
    }
    columns
}

fn too_many_tables() -> Text {
    text!(
        "The sheet has too many tables. Put some on other sheets.",
        "1枚のシートにある表が多すぎます。いくつかを別のシートに移してください。"
    )
}

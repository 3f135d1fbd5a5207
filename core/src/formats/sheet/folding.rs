//! A table of entrants may spread one game over two rows or two columns. Here each gets one cell.

use super::field::Field;
use super::grid::{Area, Grid, Line, Look, Room};
use super::header::Header;
use crate::formats::Read;
use crate::formats::cells::result;

/// A longer sheet is a list of games.
const MOST_ROWS: usize = 10_000;

/// `None` for a table that has no such habits.
pub fn folded(area: &Area<'_>, header: &Header) -> Read<Option<Grid>> {
    let lines = area.lines_from(0).filter(|line| line.number >= header.lines.end);
    if let Some(table) = header.cross_table {
        let lines = lines.filter(|line| !table.is_of_totals(line));
        let is_a_second_line = |_: &Line<'_>, next: &Line<'_>| table.is_a_second_line(next);
        return fold(area, lines, is_a_second_line, |column| table.home_of(header, column)).map(Some);
    }
    let of_field = |is_wanted: fn(Field) -> bool| -> Vec<usize> {
        header.known().filter(|(_, meaning)| is_wanted(meaning.field)).map(|(column, _)| column).collect()
    };
    let rounds = of_field(|field| field == Field::Game);
    let labels = of_field(|field| matches!(field, Field::Name | Field::Surname | Field::Entry | Field::Number));
    if rounds.is_empty() || area.row_count() > MOST_ROWS {
        return Ok(None);
    }
    let is_a_second_line = |line: &Line<'_>, next: &Line<'_>| {
        labels.iter().all(|&column| next.own_cell(column).is_empty())
            && rounds.iter().any(|&column| are_halves([line.cell(column), next.own_cell(column)]))
    };
    fold(area, lines, is_a_second_line, |column| rounds.contains(&column).then_some(column)).map(Some)
}

/// Whether one has just an opponent, and the other just a mark.
fn are_halves(cells: [&str; 2]) -> bool {
    let is_a_mark = |cell: &str| result::has_a_mark(cell) && !result::has_an_opponent(cell);
    let is_an_opponent = |cell: &str| !cell.is_empty() && result::with_opponent(cell).1.is_none();
    cells.into_iter().any(is_a_mark) && cells.into_iter().any(is_an_opponent)
}

/// `home_of` gives the column to which a cell's text belongs, if it is a game's.
fn fold<'g>(
    area: &Area<'g>,
    lines: impl Iterator<Item = Line<'g>>,
    is_a_second_line: impl Fn(&Line<'_>, &Line<'_>) -> bool,
    home_of: impl Fn(usize) -> Option<usize>,
) -> Read<Grid> {
    let (mut grid, mut room, mut lines) = (Grid::new(area.origin()), Room::default(), lines.peekable());
    while let Some(line) = lines.next() {
        let mut cells: Vec<(String, Look)> =
            line.cells.iter().zip(&line.looks).map(|(&cell, &look)| (cell.to_owned(), look)).collect();
        for column in 0..cells.len() {
            if let Some(home) = home_of(column).filter(|&home| home != column) {
                cells[column] = Default::default();
                join(&mut cells[home], &line, column);
            }
        }
        let mut last = line.position;
        while let Some(next) =
            lines.next_if(|next| next.position.checked_sub(last) == Some(1) && is_a_second_line(&line, next))
        {
            cells.resize(cells.len().max(next.cells.len()), Default::default());
            for column in 0..next.cells.len() {
                home_of(column).into_iter().for_each(|home| join(&mut cells[home], &next, column));
            }
            last = next.position;
        }
        grid.add_row(line.number, line.position, cells.iter().map(|(text, look)| (text.as_str(), *look)), &mut room)?;
    }
    Ok(grid)
}

fn join((text, look): &mut (String, Look), line: &Line<'_>, column: usize) {
    let more = line.own_cell(column);
    if !more.is_empty() {
        text.extend(["\n", more]);
        look.crossing = look.crossing.max(line.look(column).crossing.filter(|_| result::has_a_mark(more)));
    }
}

//! Cells as a person draws them, and the files that they make.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use jiff::civil::Date;
use rust_xlsxwriter::{ExcelDateTime, FilterCondition, Format, Workbook, Worksheet};

#[derive(Clone)]
pub enum Value {
    Text(String),
    /// With its format, and what that shows.
    Number(f64, &'static str, String),
    Day(Date),
    /// What a merge hides.
    Covered(String),
}

impl Value {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    pub fn count(number: usize) -> Self {
        Self::Number(number as f64, "General", number.to_string())
    }

    fn shown(&self) -> String {
        match self {
            Self::Text(text) | Self::Number(_, _, text) => text.clone(),
            Self::Day(day) => day.strftime("%Y/%-m/%-d").to_string(),
            Self::Covered(_) => String::new(),
        }
    }
}

pub type Position = (u32, u16);

#[derive(Default)]
pub struct Drawing {
    pub cells: BTreeMap<Position, Value>,
    pub struck: BTreeSet<Position>,
    /// Struck through letter by letter, and not as a cell.
    pub struck_inside: BTreeSet<Position>,
    pub hidden_rows: BTreeSet<u32>,
    pub merges: Vec<(Position, Position)>,
    /// The header's row and the last, with the column in which only the word `show` is let through.
    pub filter: Option<(u32, u32, u16)>,
}

impl Drawing {
    pub fn put(&mut self, row: u32, column: u16, value: Value) {
        self.cells.insert((row, column), value);
    }

    /// The first row and the first column that are free.
    pub fn end(&self) -> Position {
        let corners = self.cells.keys().chain(self.merges.iter().map(|(_, last)| last));
        corners.fold((0, 0), |(rows, columns), (row, column)| (rows.max(row + 1), columns.max(column + 1)))
    }

    pub fn paste(&mut self, other: Self, (top, left): Position) {
        let moved = |(row, column): Position| (row + top, column + left);
        self.cells.extend(other.cells.into_iter().map(|(position, value)| (moved(position), value)));
        self.struck.extend(other.struck.into_iter().map(moved));
        self.struck_inside.extend(other.struck_inside.into_iter().map(moved));
        self.hidden_rows.extend(other.hidden_rows.into_iter().map(|row| row + top));
        self.merges.extend(other.merges.into_iter().map(|(first, last)| (moved(first), moved(last))));
        self.filter =
            self.filter.or(other.filter.map(|(first, last, column)| (first + top, last + top, column + left)));
    }

    pub fn csv(&self) -> String {
        let (rows, columns) = self.end();
        let cell = |position| self.cells.get(&position).map(Value::shown).unwrap_or_default();
        let quoted = |text: String| if text.contains('\n') { format!("\"{text}\"") } else { text };
        let line = |row| (0..columns).map(|column| quoted(cell((row, column)))).collect::<Vec<_>>().join(",") + "\n";
        (0..rows).map(line).collect()
    }

    fn write(&self, sheet: &mut Worksheet) {
        for &((top, left), (bottom, right)) in &self.merges {
            sheet.merge_range(top, left, bottom, right, "", &Format::new()).unwrap();
        }
        for (position @ &(row, column), value) in &self.cells {
            let (plain, struck) = (Format::new(), Format::new().set_font_strikethrough());
            let format = if self.struck.contains(position) { struck.clone() } else { plain.clone() };
            match value {
                Value::Text(text) if self.struck_inside.contains(position) => {
                    sheet.write_rich_string(row, column, &[(&struck, text), (&plain, " ")])
                }
                Value::Text(text) | Value::Covered(text) => sheet.write_with_format(row, column, text, &format),
                Value::Number(number, code, _) => {
                    sheet.write_with_format(row, column, *number, &format.set_num_format(*code))
                }
                Value::Day(day) => {
                    let day = ExcelDateTime::parse_from_str(&day.to_string()).unwrap();
                    sheet.write_with_format(row, column, day, &format.set_num_format("m\"月\"d\"日\""))
                }
            }
            .unwrap();
        }
        for &row in &self.hidden_rows {
            sheet.set_row_hidden(row).unwrap();
        }
        if let Some((first, last, column)) = self.filter {
            let shown = FilterCondition::new().add_list_filter("show");
            sheet.autofilter(first, column, last, column).unwrap().filter_column(column, &shown).unwrap();
        }
    }
}

#[derive(Default)]
pub struct Book {
    pub sheets: Vec<Drawing>,
    /// As [`crate::club::games_of`] should give them.
    pub games: Vec<String>,
}

impl Book {
    pub fn xlsx(&self) -> Vec<u8> {
        let mut workbook = Workbook::new();
        for (month, drawing) in (1..).zip(&self.sheets) {
            drawing.write(workbook.add_worksheet().set_name(format!("{month}月")).unwrap());
        }
        workbook.save_to_buffer().unwrap()
    }
}

impl fmt::Display for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Drawing { struck, struck_inside, hidden_rows, merges, filter, .. } in &self.sheets {
            writeln!(
                f,
                "struck {struck:?} {struck_inside:?} hidden {hidden_rows:?} merged {merges:?} filter {filter:?}"
            )?;
        }
        self.sheets.iter().try_for_each(|sheet| writeln!(f, "{}", sheet.csv()))
    }
}

//! Tables to CSV and xlsx, in which someone's text can never become a formula.

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, XlsxError};

/// A spreadsheet takes a cell that starts with one of these for a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];
const ROWS_PER_SHEET: u32 = 1_048_576;

#[derive(Debug, Clone, PartialEq)]
pub enum Cell {
    Blank,
    Text(String),
    Number(f64),
    /// From 0 to 1. A workbook shows it as a percentage.
    Rate(f64),
    Date(jiff::civil::Date),
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Blank, Into::into)
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<i64> for Cell {
    fn from(number: i64) -> Self {
        Self::Number(number as f64)
    }
}

/// An apostrophe of the text's own is guarded too, or it would be lost on the way back.
fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(FORMULA_STARTS)
}

/// Takes off the apostrophe that an export put on.
pub fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
}

/// With a byte-order mark, which is how Excel knows UTF-8.
pub fn csv(rows: impl Iterator<Item = Vec<Cell>>) -> Vec<u8> {
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer("\u{feff}".as_bytes().to_vec());
    let field = |cell| match cell {
        Cell::Blank => String::new(),
        Cell::Text(text) if needs_guard(&text) => format!("'{text}"),
        Cell::Text(text) => text,
        Cell::Number(number) | Cell::Rate(number) => number.to_string(),
        Cell::Date(date) => date.to_string(),
    };
    for row in rows {
        writer.write_record(row.into_iter().map(field)).expect("the rows are of one length, and go to memory");
    }
    writer.into_inner().expect("the rows go to memory")
}

/// `None` if there are more rows than a worksheet holds.
pub fn xlsx(title: &str, rows: impl Iterator<Item = Vec<Cell>>) -> Result<Option<Vec<u8>>, XlsxError> {
    let mut workbook = Workbook::new();
    add_sheet(&mut workbook, title, rows)?.then(|| workbook.save_to_buffer()).transpose()
}

/// For tables that are known to fit.
pub fn xlsx_of_sheets(sheets: impl IntoIterator<Item = (String, Vec<Vec<Cell>>)>) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    for (title, rows) in sheets {
        add_sheet(&mut workbook, &title, rows.into_iter())?;
    }
    workbook.save_to_buffer()
}

/// False if it has more rows than a sheet does.
fn add_sheet(workbook: &mut Workbook, title: &str, rows: impl Iterator<Item = Vec<Cell>>) -> Result<bool, XlsxError> {
    let sheet = workbook.add_worksheet_with_constant_memory()?.set_name(title)?.set_freeze_panes(1, 0)?;
    let (heading, day) = (Format::new().set_bold(), Format::new().set_num_format("yyyy-mm-dd"));
    let percentage = Format::new().set_num_format("0.0%");
    for (row, cells) in (0..).zip(rows) {
        if row == ROWS_PER_SHEET {
            return Ok(false);
        }
        for (column, cell) in (0..).zip(cells) {
            match cell {
                Cell::Blank => continue,
                Cell::Text(text) if row == 0 => {
                    sheet.set_column_width(column, 16)?.write_string_with_format(row, column, text, &heading)?
                }
                Cell::Text(text) => sheet.write_string(row, column, text)?,
                Cell::Number(number) => sheet.write_number(row, column, number)?,
                Cell::Rate(rate) => sheet.write_number_with_format(row, column, rate, &percentage)?,
                // Excel's calendar is right only from March 1900.
                Cell::Date(date) if date.year() <= 1900 => sheet.write_string(row, column, date.to_string())?,
                Cell::Date(date) => {
                    let date = ExcelDateTime::from_ymd(date.year() as u16, date.month() as u8, date.day() as u8)?;
                    sheet.write_datetime_with_format(row, column, date, &day)?
                }
            };
        }
    }
    Ok(true)
}

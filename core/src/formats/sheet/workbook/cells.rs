//! A workbook's cells as text. Those of an xlsx file are streamed, because a tiny file can claim a vast range.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Cursor;

use calamine::{
    Data, DataRef, ExcelDateTime, Ods, Range, Reader, SheetType, SheetVisible, Sheets, Xls, XlsError, XlsOptions, Xlsx,
};

use super::sizes::{self, MOST_CELLS};
use crate::formats::sheet::row::FORMULA_ZERO;
use crate::formats::sheet::{Grid, MOST_COLUMNS, Visit};
use crate::formats::{Read, damaged};
use crate::report::Format;
use crate::text::{Text, text};

/// Stands for a formula that a program wrote and no spreadsheet has worked out. No column reads it, or takes it for a name.
const UNCALCULATED: &str =
    "=? (a formula with no value: save the file in Excel / 未計算の数式です。Excel で保存し直してください)";

type Bytes<'b> = Cursor<&'b [u8]>;

pub struct Workbook<'b>(Sheets<Bytes<'b>>);

impl<'b> Workbook<'b> {
    pub fn open(bytes: &'b [u8], format: Format) -> Read<Self> {
        let file = Cursor::new(bytes);
        Ok(Self(match format {
            Format::Xls => {
                sizes::check_xls(bytes)?;
                let mut options = XlsOptions::default();
                options.max_cells = MOST_CELLS;
                Sheets::Xls(Xls::new_with_options(file, options).map_err(unreadable_xls)?)
            }
            Format::Ods => {
                sizes::check_ods(bytes)?;
                Sheets::Ods(Ods::new(file).map_err(damaged)?)
            }
            _ => Sheets::Xlsx(Xlsx::new(file).map_err(damaged)?),
        }))
    }

    /// Each with whether it is visible.
    pub fn sheets(&self) -> Vec<(String, bool)> {
        let sheets = self.0.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        sheets.map(|sheet| (sheet.name.clone(), sheet.visible == SheetVisible::Visible)).collect()
    }

    /// From the line `merges_from` on, a cell that is merged down holds for all its rows.
    pub fn sheet<'w>(&'w mut self, name: &'w str, merges_from: Option<u32>) -> Read<Worksheet<'w, 'b>> {
        let merges = match (&mut self.0, merges_from) {
            (Sheets::Xlsx(workbook), Some(_)) => workbook.merge_cells_by_sheet_name(name).map_err(damaged)?,
            (Sheets::Xls(workbook), Some(_)) => workbook.merge_cells_by_sheet_name(name).map_err(damaged)?,
            _ => Vec::new(),
        };
        let merges = merges.into_iter().filter(|range| Some(range.start.0.saturating_add(1)) >= merges_from);
        Ok(Worksheet { workbook: &mut self.0, name, merged: merges.map(|range| (range.start, range.end.0)).collect() })
    }
}

fn unreadable_xls(cause: XlsError) -> Text {
    match cause {
        XlsError::Password | XlsError::Cfb(_) => text!(
            "This is a password-protected or damaged Excel file, or no workbook. Save it as xlsx or CSV, with no password.",
            "パスワード付きか壊れた Excel ファイル、または表ではないファイルです。パスワードなしの xlsx か CSV で保存し直してください。"
        ),
        other => damaged(other),
    }
}

pub struct Worksheet<'w, 'b> {
    workbook: &'w mut Sheets<Bytes<'b>>,
    name: &'w str,
    /// The last row of each merged range, by its first cell.
    merged: HashMap<(u32, u32), u32>,
}

impl Grid for Worksheet<'_, '_> {
    fn rows(&mut self, visit: &mut Visit<'_>) -> Read<()> {
        if let Sheets::Xlsx(workbook) = self.workbook {
            let mut reader = workbook.worksheet_cells_reader(self.name).map_err(damaged)?;
            let cells = std::iter::from_fn(|| reader.next_cell_with_formula_metadata().map_err(damaged).transpose());
            let cells = cells.map(|cell| cell.map(|cell| (cell.pos, as_typed(cell.value, cell.formula.is_some()))));
            return visit_rows(cells, &self.merged, visit);
        }
        let values = self.workbook.worksheet_range(self.name).map_err(damaged)?;
        let formulas = self.workbook.worksheet_formula(self.name).map_err(damaged)?;
        visit_rows(cells_of(&values, &formulas).map(Ok), &self.merged, visit)
    }
}

fn cells_of<'a>(
    values: &'a Range<Data>,
    formulas: &'a Range<String>,
) -> impl Iterator<Item = ((u32, u32), Cow<'a, str>)> {
    let (top, left) = values.start().unwrap_or_default();
    values.used_cells().map(move |(row, column, value)| {
        let place = (top + row as u32, left + column as u32);
        let value = match value {
            Data::Empty => DataRef::Empty,
            Data::Int(number) => DataRef::Int(*number),
            Data::Float(number) => DataRef::Float(*number),
            Data::Bool(flag) => DataRef::Bool(*flag),
            Data::String(text) | Data::DateTimeIso(text) => DataRef::SharedString(text),
            Data::DurationIso(text) => DataRef::DurationIso(text.clone()),
            Data::DateTime(moment) => DataRef::DateTime(*moment),
            Data::Error(error) => DataRef::Error(error.clone()),
        };
        (place, as_typed(value, formulas.get_value(place).is_some_and(|formula| !formula.is_empty())))
    })
}

/// Gathers cells, which come row by row.
fn visit_rows<'a>(
    cells: impl Iterator<Item = Read<((u32, u32), Cow<'a, str>)>>,
    merged: &HashMap<(u32, u32), u32>,
    visit: &mut Visit<'_>,
) -> Read<()> {
    let (mut texts, mut from_above) = (Vec::<Cow<'_, str>>::new(), HashMap::<usize, (u32, Cow<'_, str>)>::new());
    let mut cells = cells.peekable();
    while let Some(cell) = cells.next() {
        let (place @ (row, column), text) = cell?;
        let column = column as usize;
        if column < MOST_COLUMNS && !text.is_empty() {
            from_above.extend(merged.get(&place).map(|&last_row| (column, (last_row, text.clone()))));
            texts.resize(texts.len().max(column + 1), "".into());
            texts[column] = text;
        }
        let ends_the_row = !matches!(cells.peek(), Some(Ok(((next, _), _))) if *next == row);
        if !ends_the_row || texts.is_empty() {
            continue;
        }
        from_above.retain(|_, (last_row, _)| *last_row >= row);
        let mut whole: Vec<&str> = texts.iter().map(|text| &**text).collect();
        for (&column, (_, text)) in &from_above {
            whole.resize(whole.len().max(column + 1), "");
            whole[column] = text;
        }
        if visit(row.saturating_add(1), &whole)?.is_break() {
            break;
        }
        texts.clear();
    }
    Ok(())
}

/// A shared string may be used by any number of cells, so it is never copied.
fn as_typed(value: DataRef<'_>, is_formula: bool) -> Cow<'_, str> {
    match value {
        DataRef::Empty if is_formula => UNCALCULATED.into(),
        DataRef::Empty => "".into(),
        DataRef::Int(0) | DataRef::Float(0.0) if is_formula => FORMULA_ZERO.into(),
        DataRef::Int(number) => number.to_string().into(),
        DataRef::Float(number) => as_shown(number).into(),
        DataRef::Bool(flag) => flag.to_string().into(),
        DataRef::SharedString(text) => text.into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) => text.into(),
        DataRef::DurationIso(text) => {
            text.parse().map_or(text, |time: jiff::SignedDuration| clock(time.as_secs())).into()
        }
        DataRef::DateTime(moment) => date_or_time(&moment).into(),
        DataRef::Error(error) => error.to_string().into(),
    }
}

/// To a spreadsheet's own fifteen digits, so that 1.1 × 110 is 121.
fn as_shown(number: f64) -> String {
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}

fn clock(seconds: i64) -> String {
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

fn date_or_time(moment: &ExcelDateTime) -> String {
    let seconds = (moment.as_f64() * 86_400.0).round() as i64;
    match moment.as_f64() {
        0.0..2.0 => clock(seconds),
        2.0..400_000.0 => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            let date = format!("{year:04}-{month:02}-{day:02}");
            if seconds % 86_400 == 0 && hour == 0 { date } else { format!("{date} {hour}:{minute:02}:{second:02}") }
        }
        serial => serial.to_string(),
    }
}

//! Excel workbooks. The cells are streamed, because a tiny file can claim a vast range.

use std::collections::HashMap;
use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};

use super::{Grid, MOST_COLUMNS, Unread, Visit, find_header, read_rows};
use crate::formats::{Drafts, Read, ReadOptions, damaged};
use crate::names;
use crate::report::Notice;
use crate::text::{excerpt, text};

/// Stands for a formula that a program wrote and no spreadsheet has worked out. No column reads it, or takes it for a name.
const UNCALCULATED: &str =
    "=? (a formula with no value: save the file in Excel / 未計算の数式です。Excel で保存し直してください)";

pub fn read(bytes: &[u8], options: &ReadOptions) -> Read<Drafts> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let sheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let sheets: Vec<(String, bool)> =
        sheets.map(|sheet| (sheet.name.clone(), sheet.visible == SheetVisible::Visible)).collect();
    let wanted: Vec<&String> = match &options.sheet {
        None => sheets.iter().filter(|(_, is_visible)| *is_visible).map(|(name, _)| name).collect(),
        Some(wanted) => {
            let by_position = || sheets.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
            let found = sheets.iter().find(|(name, _)| names::key(name) == names::key(wanted)).or_else(by_position);
            vec![&found.ok_or_else(|| no_such_sheet(wanted, &sheets))?.0]
        }
    };

    let (mut tables, mut nearest) = (Vec::new(), Unread::NoHeader(None));
    for name in wanted {
        match find_header(&mut Worksheet { workbook: &mut workbook, name, merged: HashMap::new() }, &options.columns) {
            Ok(header) => tables.push((name, header)),
            Err(Unread::NoHeader(None)) => {}
            Err(Unread::Unreadable(cause)) => return Err(cause),
            Err(unread) => nearest = unread,
        }
    }
    let ((name, header), others) = tables.split_first().ok_or(nearest)?;
    let ranges = workbook.merge_cells_by_sheet_name(name).map_err(damaged)?.into_iter();
    let merged = ranges.filter(|range| range.start.0 >= header.line).map(|range| (range.start, range.end.0)).collect();
    let mut drafts = read_rows(&mut Worksheet { workbook: &mut workbook, name, merged }, header, options)?;
    if !others.is_empty() {
        let (name, others) =
            (excerpt(name), others.iter().map(|(name, _)| excerpt(name)).collect::<Vec<_>>().join(", "));
        drafts.warnings.push(Notice::new(
            "other_sheets",
            text!(
                "Only the sheet \"{name}\" was read. Import each of these with sheet: {others}.",
                "シート「{name}」だけを読み込みました。次のシートは sheet を指定して別に取り込んでください: {others}"
            ),
        ));
    }
    Ok(drafts)
}

fn no_such_sheet(wanted: &str, sheets: &[(String, bool)]) -> crate::text::Text {
    let (wanted, known) =
        (excerpt(wanted), sheets.iter().map(|(name, _)| excerpt(name)).collect::<Vec<_>>().join(", "));
    text!(
        "The workbook has no sheet \"{wanted}\". It has: {known}.",
        "シート「{wanted}」はありません。あるのは {known} です。"
    )
}

struct Worksheet<'w, 'b> {
    workbook: &'w mut Xlsx<Cursor<&'b [u8]>>,
    name: &'w str,
    /// The last row of each merged range below the header, by its first cell. Its value holds for all its rows.
    merged: HashMap<(u32, u32), u32>,
}

impl Grid for Worksheet<'_, '_> {
    fn rows(&mut self, visit: &mut Visit<'_>) -> Read<()> {
        let mut reader = self.workbook.worksheet_cells_reader(self.name).map_err(damaged)?;
        let (mut row, mut cells, mut from_above) = (0, Vec::<String>::new(), HashMap::<usize, (u32, String)>::new());
        let put = |cells: &mut Vec<String>, column: usize, text| {
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column] = text;
        };
        loop {
            let cell = reader.next_cell_with_formula_metadata().map_err(damaged)?;
            if !cells.is_empty() && cell.as_ref().is_none_or(|cell| cell.pos.0 != row) {
                from_above.retain(|_, (last_row, _)| *last_row >= row);
                from_above.iter().for_each(|(&column, (_, text))| put(&mut cells, column, text.clone()));
                if visit(row.saturating_add(1), &cells.iter().map(String::as_str).collect::<Vec<_>>())?.is_break() {
                    return Ok(());
                }
                cells.clear();
            }
            let Some(cell) = cell else { return Ok(()) };
            let is_uncalculated = cell.formula.is_some() && cell.value == DataRef::Empty;
            let (column, text) =
                (cell.pos.1 as usize, if is_uncalculated { UNCALCULATED.to_owned() } else { as_typed(&cell.value) });
            row = cell.pos.0;
            if column < MOST_COLUMNS && !text.is_empty() {
                from_above.extend(self.merged.get(&cell.pos).map(|&last_row| (column, (last_row, text.clone()))));
                put(&mut cells, column, text);
            }
        }
    }
}

fn as_typed(value: &DataRef<'_>) -> String {
    /// Excel's own limit. A shared string may be used by any number of cells.
    const LONGEST: usize = 32_767;
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::SharedString(text) => text.chars().take(LONGEST).collect(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::DateTime(moment) => date_or_time(moment),
        DataRef::Error(error) => error.to_string(),
    }
}

fn date_or_time(moment: &ExcelDateTime) -> String {
    let seconds = (moment.as_f64() * 86_400.0).round() as i64;
    let clock = |seconds: i64| format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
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

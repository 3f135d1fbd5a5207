//! xls. calamine gives the values and merges, and the styles and hidden rows are read here.

use std::collections::{HashMap, HashSet};
use std::io::{Cursor, Read as _};
use std::ops::RangeInclusive;

use calamine::{Data, DataRef, Reader as _, XlsError, XlsOptions};

use super::biff::{self, BEGINNING, CONTINUATION, Record, StringTable};
use super::number_format::NumberFormat;
use super::shown::{Arrangement, Builder, Position};
use super::values::{CellStyles, Style};
use super::{
    MOST_CELLS_IN_HAND, MOST_TEXT_IN_HAND, SheetEntry, Workbook, locked, too_large_for_its_format, worksheets,
};
use crate::formats::draft::Crossing;
use crate::formats::encoding::{self, Declaration};
use crate::formats::sheet::grid::{Grid, Room};
use crate::formats::{Read, damaged};
use crate::text::{Text, text};

// The kinds of record, as Microsoft's [MS-XLS] numbers them.
const FORMULA: u16 = 0x0006;
const DEFINED_NAME: u16 = 0x0018;
const PASSWORD: u16 = 0x002f;
const FONT: u16 = 0x0031;
const COLUMNS: u16 = 0x007d;
const SHEET: u16 = 0x0085;
const FILTER_IN_USE: u16 = 0x009b;
const SEVERAL_NUMBERS: u16 = 0x00bd;
const CELL_STYLE: u16 = 0x00e0;
const SHARED_STRINGS: u16 = 0x00fc;
const CELL_WITH_A_SHARED_STRING: u16 = 0x00fd;
const CONDITIONAL_RANGE: u16 = 0x01b0;
const CONDITIONAL_FORMAT: u16 = 0x01b1;
const CALCULATED_BY: u16 = 0x01c1;
const ROW: u16 = 0x0208;
const NUMBER_FORMAT: u16 = 0x041e;
const OTHER_CELLS: [u16; 5] = [0x00d6, 0x0203, 0x0204, 0x0205, 0x027e];

pub struct Xls<'b> {
    values: calamine::Xls<Cursor<&'b [u8]>>,
    stream: Vec<u8>,
    book: Book,
}

/// What the file says of all its sheets.
#[derive(Default)]
struct Book {
    /// Where each sheet's records begin.
    sheets: Vec<usize>,
    styles: Vec<Style>,
    /// Each with its length in letters, and whether some of them are struck through.
    strings: Vec<(usize, bool)>,
    /// The rows under a filter, by the sheet's number from 1.
    filtered: HashMap<u32, RangeInclusive<u32>>,
    /// False for a file that a script wrote, whose formulas have only a blank or a 0 in place of a value.
    is_calculated: bool,
}

impl<'b> Xls<'b> {
    pub fn open(bytes: &'b [u8]) -> Read<Self> {
        let stream = stream_of(bytes)?;
        let book = Book::read(&stream)?;
        let mut options = XlsOptions::default();
        options.max_cells = MOST_CELLS_IN_HAND;
        let values = calamine::Xls::new_with_options(Cursor::new(bytes), options).map_err(|cause| match cause {
            XlsError::CellLimitExceeded { .. } => too_large_for_its_format(),
            other => damaged(other),
        })?;
        Ok(Self { values, stream, book })
    }

    /// With the cells that have a formula.
    fn looks_of(&self, sheet: usize) -> (Arrangement, CellStyles, HashSet<Position>) {
        let (mut arrangement, mut cells, mut formulas) =
            (Arrangement::default(), CellStyles::default(), HashSet::new());
        let (mut is_filtered, mut conditional) = (false, ((0, 0), (0, 0)));
        let stream = self.book.sheets.get(sheet).and_then(|&start| self.stream.get(start..)).unwrap_or_default();
        for record in biff::records_of_one_sheet(stream) {
            let position = (record.word(0), record.word(2));
            let mut note = |position, style, is_struck| _ = cells.note(position, style, is_struck, &self.book.styles);
            match record.0 {
                CELL_WITH_A_SHARED_STRING => {
                    let string = self.book.strings.get(record.double_word(6) as usize);
                    note(position, record.word(4), string.is_some_and(|&(_, is_struck)| is_struck));
                }
                SEVERAL_NUMBERS => {
                    for (column, at) in (position.1..).zip((4..record.1.len().saturating_sub(2)).step_by(6)) {
                        note((position.0, column), record.word(at), false);
                    }
                }
                kind if kind == FORMULA || OTHER_CELLS.contains(&kind) => {
                    note(position, record.word(4), false);
                    formulas.extend((kind == FORMULA).then_some(position));
                }
                ROW if record.word(12) & 0x20 != 0 => arrangement.hidden_rows.push(position.0),
                COLUMNS if record.word(8) & 1 != 0 => arrangement.hide_columns(position.0..=position.1),
                FILTER_IN_USE => is_filtered = true,
                CONDITIONAL_RANGE => {
                    conditional = ((record.word(4), record.word(8)), (record.word(6), record.word(10)))
                }
                // It has a font, and that is struck through.
                CONDITIONAL_FORMAT if record.double_word(6) & 1 << 26 != 0 && record.word(80) & 0x80 != 0 => {
                    cells.may_strike(conditional.0, conditional.1);
                }
                _ => {}
            }
        }
        if let Some(filtered) = self.book.filtered.get(&(sheet as u32 + 1)).filter(|_| is_filtered) {
            arrangement.hidden_rows.retain(|row| !filtered.contains(row));
        }
        arrangement.hidden_rows.sort_unstable();
        (arrangement, cells.sorted(), formulas)
    }
}

impl Workbook for Xls<'_> {
    fn sheets(&self) -> Vec<SheetEntry> {
        worksheets(self.values.sheets_metadata())
    }

    fn grid(&mut self, name: &str, room: &mut Room) -> Read<Grid> {
        let sheet = self.values.sheets_metadata().iter().position(|sheet| sheet.name == name).unwrap_or_default();
        let (mut arrangement, cells, formulas) = self.looks_of(sheet);
        let merges = self.values.merge_cells_by_sheet_name(name).map_err(damaged)?;
        arrangement.merges.extend(merges.into_iter().map(|merge| (merge.start, merge.end)));
        let values = self.values.worksheet_range(name).map_err(damaged)?;
        let (mut builder, (top, left)) =
            (Builder::new(arrangement, self.values.has_1904_epoch()), values.start().unwrap_or_default());
        for (row, column, value) in values.used_cells() {
            let position = (top + row as u32, left + column as u32);
            let is_formula = formulas.contains(&position);
            let value = if is_formula && !self.book.is_calculated { DataRef::Empty } else { borrowed(value) };
            builder.put(position, cells.show(position, value, is_formula, &self.book.styles), room)?;
        }
        builder.finish(room)
    }
}

impl Book {
    /// calamine builds the whole file in memory, with a copy of a text for each cell that has it. This measures that too.
    fn read(stream: &[u8]) -> Read<Self> {
        let (mut book, mut formats, mut struck_fonts) = (Self::default(), HashMap::new(), Vec::new());
        let (mut has_unicode, mut letters) = (true, 0);
        let mut records = biff::records(stream).peekable();
        while let Some(record) = records.next() {
            // There is no font 4.
            let is_struck = |font: u32| struck_fonts.get((font - u32::from(font > 4)) as usize) == Some(&true);
            match record.0 {
                BEGINNING => has_unicode = record.word(0) >= 0x0600,
                PASSWORD => return Err(locked()),
                FONT => struck_fonts.push(record.word(2) & 8 != 0),
                NUMBER_FORMAT => {
                    _ = formats.insert(record.word(0), NumberFormat::read(&format_code(record, has_unicode)))
                }
                CELL_STYLE => {
                    let format = formats.get(&record.word(2)).cloned().flatten();
                    book.styles.push(Style { format, crossing: is_struck(record.word(0)).then_some(Crossing::Struck) });
                }
                SHEET => book.sheets.push(record.double_word(0) as usize),
                // The built-in name of a filter's range.
                DEFINED_NAME if record.word(0) & 0x20 != 0 && record.word(14) == 0x0d00 => {
                    book.filtered.insert(record.word(8), record.word(19)..=record.word(21));
                }
                SHARED_STRINGS => {
                    let continuations =
                        std::iter::from_fn(|| records.next_if(|next| next.0 == CONTINUATION).map(|next| next.1));
                    let mut table = StringTable { rest: record.1.get(8..).unwrap_or_default(), continuations };
                    let strings = std::iter::from_fn(|| table.next_string());
                    book.strings =
                        strings.map(|string| (string.length, string.fonts.into_iter().any(is_struck))).collect();
                }
                CELL_WITH_A_SHARED_STRING => {
                    letters += book.strings.get(record.double_word(6) as usize).map_or(0, |string| string.0)
                }
                CALCULATED_BY => book.is_calculated = true,
                FORMULA => {
                    let (is_blank, is_zero) = (record.word(6) == 3 && record.word(12) == 0xffff, record.word(12) == 0);
                    book.is_calculated |= !is_blank && !is_zero;
                }
                _ => {}
            }
        }
        // A letter may take three bytes.
        if letters > MOST_TEXT_IN_HAND / 3 { Err(too_large_for_its_format()) } else { Ok(book) }
    }
}

/// An xlsx file with a password is wrapped as an xls file is.
fn stream_of(bytes: &[u8]) -> Read<Vec<u8>> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(damaged)?;
    if file.exists("EncryptedPackage") {
        return Err(locked());
    }
    let mut stream = Vec::new();
    let records = file.open_stream("Workbook").or_else(|_| file.open_stream("Book")).map_err(|_| no_workbook())?;
    records.take(bytes.len() as u64).read_to_end(&mut stream).map_err(damaged)?;
    Ok(stream)
}

fn no_workbook() -> Text {
    text!(
        "This is an Office file, but no workbook. Copy its table into Excel, and save that as xlsx.",
        "Excel の表ではないファイル（Word の文書など）です。表を Excel に貼り付けて、xlsx で保存してください。"
    )
}

fn format_code(record: Record<'_>, has_unicode: bool) -> String {
    let from = |at: usize| record.1.get(at..).unwrap_or_default();
    match has_unicode {
        false => encoding::decode(from(3), None, Declaration::default).0.into_owned(),
        true if record.word(4) & 1 == 0 => from(5).iter().copied().map(char::from).collect(),
        true => encoding_rs::UTF_16LE.decode_without_bom_handling(from(5)).0.into_owned(),
    }
}

fn borrowed(value: &Data) -> DataRef<'_> {
    match value {
        Data::Empty => DataRef::Empty,
        Data::Int(number) => DataRef::Int(*number),
        Data::Float(number) => DataRef::Float(*number),
        Data::Bool(flag) => DataRef::Bool(*flag),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => DataRef::SharedString(text),
        Data::DateTime(moment) => DataRef::DateTime(*moment),
        Data::Error(error) => DataRef::Error(error.clone()),
    }
}

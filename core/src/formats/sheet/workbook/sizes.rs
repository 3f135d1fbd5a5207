//! calamine builds all of an xls or ods file in memory, with a copy of a text for each cell that has it. These
//! measure that first.

use std::io::{BufReader, Cursor, Read as _};

use quick_xml::events::{BytesStart, Event};

use crate::formats::{Read, damaged};
use crate::text::{Text, text};

pub const MOST_CELLS: usize = 2_000_000;
const MOST_TEXT: usize = 64 << 20;

fn too_large() -> Text {
    text!(
        "The workbook is too large for its format. Save it as xlsx or CSV.",
        "この形式では大きすぎて読み込めません。xlsx か CSV で保存し直してください。"
    )
}

/// An ods file says of a cell or a row how many times it repeats.
pub fn check_ods(bytes: &[u8]) -> Read<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(archive.by_name("content.xml").map_err(damaged)?));
    let (mut size, mut buffer) = (OdsSize::default(), Vec::new());
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(tag) | Event::Empty(tag) => size.take(&tag),
            Event::Text(text) => size.add_text(text.trim().len()),
            Event::Eof => return Ok(()),
            _ => {}
        }
        if size.text > MOST_TEXT || size.cells() > MOST_CELLS {
            return Err(too_large());
        }
    }
}

#[derive(Default)]
struct OdsSize {
    text: usize,
    cells_of_earlier_sheets: usize,
    /// Each as far as the current one reaches, and how often that one repeats.
    rows: (usize, usize),
    columns: (usize, usize),
    /// The rows and columns up to the last cell with a value.
    used: (usize, usize),
}

impl OdsSize {
    fn take(&mut self, tag: &BytesStart<'_>) {
        let attribute = |name: &str| tag.try_get_attribute(name).ok().flatten();
        let times = |name| attribute(name).and_then(|times| times.value.parse().ok()).unwrap_or(1_usize);
        match tag.name().into_inner() {
            "table:table" => {
                let (text, cells_of_earlier_sheets) = (self.text, self.cells());
                *self = Self { text, cells_of_earlier_sheets, ..Self::default() };
            }
            "table:table-row" => {
                let repeats = times("table:number-rows-repeated");
                self.rows = (self.rows.0.saturating_add(repeats), repeats);
                self.columns = (0, 0);
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let repeats = times("table:number-columns-repeated");
                self.columns = (self.columns.0.saturating_add(repeats), repeats);
                for found in tag.attributes().with_checks(false).flatten() {
                    if found.key.0.starts_with("office:") || found.key.0 == "table:formula" {
                        self.add_text(found.value.len().max(1));
                    }
                }
            }
            "text:s" => self.add_text(times("text:c")),
            _ => {}
        }
    }

    fn add_text(&mut self, length: usize) {
        if length > 0 {
            self.text = self.text.saturating_add(length.saturating_mul(self.rows.1).saturating_mul(self.columns.1));
            self.used = (self.rows.0, self.used.1.max(self.columns.0));
        }
    }

    fn cells(&self) -> usize {
        self.cells_of_earlier_sheets.saturating_add(self.used.0.saturating_mul(self.used.1))
    }
}

const SHARED_STRINGS: u16 = 0x00fc;
const CONTINUATION: u16 = 0x003c;
const CELL_WITH_A_SHARED_STRING: u16 = 0x00fd;

/// An xls file has a table of strings, to which its cells point. What cannot be opened is for calamine to explain.
pub fn check_xls(bytes: &[u8]) -> Read<()> {
    let mut stream = Vec::new();
    let opened = cfb::CompoundFile::open(Cursor::new(bytes)).and_then(|mut file| {
        file.open_stream("Workbook")
            .or_else(|_| file.open_stream("Book"))?
            .take(bytes.len() as u64)
            .read_to_end(&mut stream)
    });
    if opened.is_err() {
        return Ok(());
    }
    let (mut lengths, mut text) = (Vec::new(), 0);
    let mut records = records(&stream).peekable();
    while let Some((kind, data)) = records.next() {
        if kind == SHARED_STRINGS {
            let continuations =
                std::iter::from_fn(|| records.next_if(|(kind, _)| *kind == CONTINUATION).map(|(_, data)| data));
            let mut table = StringTable { rest: data.get(8..).unwrap_or_default(), continuations };
            lengths = std::iter::from_fn(|| table.next_length()).collect();
        } else if let (CELL_WITH_A_SHARED_STRING, Some(&[a, b, c, d])) = (kind, data.get(6..10)) {
            text += lengths.get(u32::from_le_bytes([a, b, c, d]) as usize).unwrap_or(&0);
        }
    }
    // A letter may take three bytes.
    if text > MOST_TEXT / 3 { Err(too_large()) } else { Ok(()) }
}

/// Each with its kind.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let (&[kind_low, kind_high, low, high], rest) = stream.split_first_chunk()?;
        let (data, rest) = rest.split_at_checked(u16::from_le_bytes([low, high]).into())?;
        stream = rest;
        Some((u16::from_le_bytes([kind_low, kind_high]), data))
    })
}

struct StringTable<'a, I> {
    rest: &'a [u8],
    continuations: I,
}

impl<'a, I: Iterator<Item = &'a [u8]>> StringTable<'a, I> {
    /// In letters.
    fn next_length(&mut self) -> Option<usize> {
        let (length, flags) = (self.number(2)?, self.number(1)?);
        let runs = if flags & 8 != 0 { self.number(2)? } else { 0 };
        let phonetics = if flags & 4 != 0 { self.number(4)? } else { 0 };
        let (mut left, mut width) = (length, 1 + (flags & 1));
        loop {
            let here = left.min(self.rest.len() / width);
            self.rest = &self.rest[here * width..];
            left -= here;
            if left == 0 {
                break;
            }
            // Where letters run on into another record, it says again how wide they are.
            self.rest = self.continuations.next()?;
            width = 1 + (self.number(1)? & 1);
        }
        for _ in 0..4 * runs + phonetics {
            self.number(1)?;
        }
        Some(length)
    }

    fn number(&mut self, bytes: usize) -> Option<usize> {
        let mut number = 0;
        for position in 0..bytes {
            while self.rest.is_empty() {
                self.rest = self.continuations.next()?;
            }
            number |= usize::from(*self.rest.split_off_first()?) << (8 * position);
        }
        Some(number)
    }
}

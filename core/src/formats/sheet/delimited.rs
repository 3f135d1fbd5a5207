//! CSV and its kin.

use super::MOST_TITLE_ROWS;
use super::grid::{Grid, Origin, Room};
use super::header::Header;
use super::page::Page;
use super::{Outline, read_only_sheet};
use crate::formats::export::unguard;
use crate::formats::lines::Lines;
use crate::formats::{Drafts, Read, ReadOptions, damaged};
use crate::report::Format;
use crate::text::text;

pub struct Delimited<'a> {
    text: &'a str,
    separator: u8,
    header: Header,
}

impl<'a> Delimited<'a> {
    /// With the separator that gives the best header, or else the most columns.
    pub fn new(text: &'a str, options: &ReadOptions) -> Read<Self> {
        let mut ways = Vec::new();
        for separator in [b'|', b';', b'\t', b','] {
            let top = grid_of(text, separator, MOST_TITLE_ROWS)?;
            ways.push(Self { text, separator, header: Header::find(&top.whole(), &options.columns) });
        }
        let merit = |way: &Self| {
            let (_, known, is_whole) = way.header.merit();
            // A whole line is one heading under the wrong separator.
            (is_whole && known > 1, known, is_whole, way.header.headings.len())
        };
        Ok(ways.into_iter().max_by_key(merit).expect("there are separators"))
    }

    pub fn has_a_header(&self) -> bool {
        self.header.kind().is_some()
    }

    pub fn read(self, options: &ReadOptions, outline: &mut Outline) -> Read<(Format, Drafts)> {
        let grid = grid_of(self.text, self.separator, usize::MAX)?;
        let page = Page::new("", &grid, options)?;
        if page.kind().is_some() {
            check_quotes(self.text, self.separator)?;
        }
        let format = if self.separator == b'\t' { Format::Tsv } else { Format::Csv };
        Ok((format, read_only_sheet(page, options, outline)?))
    }
}

/// A quote that is never properly closed would silently swallow the rows below it into one cell. So would one
/// that is meant as a ditto mark.
fn check_quotes(text: &str, separator: u8) -> Read<()> {
    let bytes = text.as_bytes();
    let is_edge = |byte: Option<&u8>| byte.is_none_or(|&byte| [separator, b'\n', b'\r'].contains(&byte));
    let next_quote = |from: usize| text[from..].find('"').map(|offset| from + offset);
    let mut from = 0;
    while let Some(open) = next_quote(from) {
        from = open + 1;
        if !is_edge(open.checked_sub(1).map(|before| &bytes[before])) {
            continue;
        }
        let mut close = next_quote(from);
        while let Some(doubled) = close.filter(|&close| bytes.get(close + 1) == Some(&b'"')) {
            close = next_quote(doubled + 2);
        }
        let is_sound = |&close: &usize| {
            let quoted = &text[open + 1..close];
            let are_dittos =
                is_edge(bytes.get(open + 1)) && is_edge(bytes.get(close - 1)) && quoted.contains(char::from(separator));
            if quoted.contains(['\n', '\r']) { is_edge(bytes.get(close + 1)) && !are_dittos } else { true }
        };
        let Some(close) = close.filter(is_sound) else {
            let line = Lines::of(text).at(open);
            return Err(text!(
                "The quotation mark on line {line} is never closed, so the rows below it cannot be told apart. For a ditto mark, write 〃.",
                "{line}行目の引用符（\"）が閉じられていないため、それ以降の行を読み分けられません。「上に同じ」の印は「〃」にしてください。"
            ));
        };
        from = close + 1;
    }
    Ok(())
}

/// A list that was pasted from a sheet, or typed with commas of any width and perhaps a colon after its first word.
pub fn grid_of_a_list(text: &str) -> Read<Grid> {
    let (text, separator) = match text.contains('\t') {
        true => (text.to_owned(), b'\t'),
        false => (text.replace(['，', '、', '：', ':', ';'], ","), b','),
    };
    check_quotes(&text, separator)?;
    grid_of(&text, separator, usize::MAX)
}

fn grid_of(text: &str, separator: u8, most_rows: usize) -> Read<Grid> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut record, mut lines) = (csv::StringRecord::new(), Lines::of(text));
    let (mut grid, mut room) = (Grid::new(Origin::Delimited), Room::default());

    while grid.row_count() < most_rows && reader.read_record(&mut record).map_err(damaged)? {
        // The reader's position is where the last record ended, before any blank lines.
        let after_last = record.position().map_or(0, |position| position.byte() as usize);
        let line_ends = text.as_bytes()[after_last..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        grid.add_plain_row(lines.at(after_last + line_ends), record.iter().map(unguard), &mut room)?;
    }
    Ok(grid)
}

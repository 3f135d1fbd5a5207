//! CSV and its kin.

use super::{Grid, Header, Unread, Visit, find_header, read_rows};
use crate::formats::export::unguard;
use crate::formats::{Drafts, Lines, Read, ReadOptions};
use crate::report::Format;
use crate::text::text;

pub fn read(text: &str, options: &ReadOptions) -> Result<(Format, Drafts), Unread> {
    let mut best: Result<(Delimited<'_>, Header), Unread> = Err(Unread::NoHeader(None));
    for separator in [b',', b'\t', b';', b'|'] {
        let mut grid = Delimited { text, separator };
        best = match (best, find_header(&mut grid, &options.columns)) {
            (Ok(best), Ok(header)) if header.columns.merit() <= best.1.columns.merit() => Ok(best),
            (_, Ok(header)) => Ok((grid, header)),
            (Err(Unread::NoHeader(None)), Err(unread)) => Err(unread),
            (best, Err(_)) => best,
        };
    }
    let (mut grid, header) = best?;
    grid.check_quotes()?;
    let format = if grid.separator == b'\t' { Format::Tsv } else { Format::Csv };
    Ok((format, read_rows(&mut grid, &header, options)?))
}

struct Delimited<'a> {
    text: &'a str,
    separator: u8,
}

impl Delimited<'_> {
    /// A quote that is never properly closed would silently swallow the rows below it into one cell.
    fn check_quotes(&self) -> Read<()> {
        let bytes = self.text.as_bytes();
        let is_edge = |byte: Option<&u8>| byte.is_none_or(|&byte| [self.separator, b'\n', b'\r'].contains(&byte));
        let next_quote = |from: usize| self.text[from..].find('"').map(|offset| from + offset);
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
            match close {
                Some(close) if is_edge(bytes.get(close + 1)) || !self.text[open..close].contains(['\n', '\r']) => {
                    from = close + 1
                }
                _ => {
                    let line = Lines::of(self.text).at(open);
                    return Err(text!(
                        "The quotation mark on line {line} is never closed, so the rows below it cannot be told apart.",
                        "{line}行目の引用符（\"）が閉じられていないため、それ以降の行を読み分けられません。"
                    ));
                }
            }
        }
        Ok(())
    }
}

impl Grid for Delimited<'_> {
    const HAS_SEPARATORS: bool = true;

    fn rows(&mut self, visit: &mut Visit<'_>) -> Read<()> {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(self.separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(self.text.as_bytes());
        let (mut record, mut lines) = (csv::StringRecord::new(), Lines::of(self.text));
        while reader.read_record(&mut record).map_err(crate::formats::damaged)? {
            // The reader's position is where the last record ended, before any blank lines.
            let after_last = record.position().map_or(0, |position| position.byte() as usize);
            let line_ends = self.text.as_bytes()[after_last..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
            let cells: Vec<&str> = record.iter().take(super::MOST_COLUMNS).map(unguard).collect();
            if visit(lines.at(after_last + line_ends), &cells)?.is_break() {
                break;
            }
        }
        Ok(())
    }
}

//! Sheets: anything with a header and rows, whether CSV, a workbook or JSON.
//!
//! A sheet is cut into its tables. In each, the header is found first, then the layout, then what each column's cells make of it. Only then are rows read.

mod bands;
mod body;
mod choices;
mod columns;
mod cross_table;
mod dates;
mod day_titles;
pub mod delimited;
mod entrants;
mod field;
mod folding;
mod games;
mod grid;
mod header;
mod headings;
pub mod json;
mod layout;
mod legend;
mod outline;
mod page;
mod roster;
mod row;
mod survey;
mod tables;
pub mod team_list;
mod terms;
mod verdict;
pub mod workbook;
mod years;

pub use self::choices::ColumnChoices;
pub(super) use self::day_titles::DayTitles;
pub use self::field::Field;
pub use self::headings::heading_of_a_detail;
pub use self::outline::{ColumnOutline, Outline};
use super::{Drafts, Read, ReadOptions, formats_read};
use crate::text::{Text, text};

/// How far down a header is looked for.
const MOST_TITLE_ROWS: usize = 50;
/// A file of one sheet.
fn read_only_sheet(page: page::Page<'_>, options: &ReadOptions, outline: &mut Outline) -> Read<Drafts> {
    let mut drafts = Drafts::default();
    page.read(None, options, outline, &mut drafts)?;
    Ok(drafts)
}

fn no_header() -> Text {
    text!(
        "The format is not known, or there is no header such as \"date, black, white, result\" or \"name, points\".",
        "形式が分からないか、見出しの行（「日付, 黒番, 白番, 結果」や「氏名, 持ち点」など）がありません。"
    )
    .then(&formats_read())
}

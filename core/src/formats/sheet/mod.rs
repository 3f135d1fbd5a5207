//! Sheets: anything with a header and rows, whether CSV, a workbook or JSON.
//!
//! The header is found first, then the layout, then what each column's cells make of it. Only then are rows read.

mod body;
mod choices;
mod columns;
mod cross_table;
mod dates;
pub mod delimited;
mod entrants;
mod field;
mod games;
mod header;
mod headings;
pub mod json;
mod layout;
mod outline;
mod roster;
mod row;
mod survey;
mod terms;
mod verdict;
pub mod workbook;

use std::ops::ControlFlow;

use self::body::Sheet;
pub use self::choices::ColumnChoices;
pub use self::field::Field;
use self::header::Header;
pub use self::headings::heading_of_a_detail;
pub use self::outline::{ColumnOutline, Outline};
use super::{Drafts, Place, Read, ReadOptions, formats_read};
use crate::report::Notice;
use crate::text::{Text, excerpt, text};

/// How far down a header is looked for.
const MOST_TITLE_ROWS: usize = 50;
/// Columns past this are not read.
const MOST_COLUMNS: usize = 1000;

type Visit<'a> = dyn FnMut(u32, &[&str]) -> Read<ControlFlow<()>> + 'a;

/// Rows of cells that can be gone through more than once, so that none need be kept.
trait Grid {
    /// Visits each row with its line.
    fn rows(&mut self, visit: &mut Visit<'_>) -> Read<()>;

    /// Whether a blank date means the date above, as it does where people type.
    fn is_typed(&self) -> bool {
        true
    }

    /// Whether a cell past the header's last shows that a separator has shifted the row.
    fn has_separators(&self) -> bool {
        false
    }
}

/// A file of one sheet.
fn read_only_sheet(grid: &mut dyn Grid, header: Header, options: &ReadOptions, outline: &mut Outline) -> Read<Drafts> {
    let sheet = Sheet::survey(grid, header, outline)?;
    check_choices(&sheet.header, options)?;
    let mut drafts = Drafts::default();
    drafts.warnings.extend(unread_columns(&outline.columns));
    sheet.read(grid, &Place::default(), options, &mut drafts)?;
    Ok(drafts)
}

fn check_choices(header: &Header, options: &ReadOptions) -> Read<()> {
    let Some(heading) = options.columns.stray(&header.headings).filter(|_| !options.columns_are_remembered) else {
        return Ok(());
    };
    let heading = excerpt(heading);
    Err(text!(
        "\"{heading}\" was named as a column, but is not in the header.",
        "列として指定された「{heading}」が見出しにありません。"
    ))
}

/// A column that a person chose to leave out needs no warning.
fn unread_columns(columns: &[ColumnOutline]) -> Option<Notice> {
    let unread = columns
        .iter()
        .filter(|column| column.has_data && column.field.is_none() && column.chosen != Some(Field::Ignore));
    let name = |column: &ColumnOutline| match (column.heading.as_str(), column.position) {
        ("", position) => (format!("column {position}"), format!("{position}列目")),
        (heading, _) => (format!("\"{heading}\""), format!("「{heading}」")),
    };
    let (english, japanese): (Vec<String>, Vec<String>) = unread.map(name).unzip();
    let (english, japanese) = (english.join(", "), japanese.join("、"));
    let message = text!("These columns were not read: {english}.", "次の列は読み込んでいません：{japanese}");
    (!english.is_empty()).then(|| Notice::new("unread_column", message))
}

fn no_header() -> Text {
    text!(
        "The format is not known, or there is no header such as \"date, black, white, result\" or \"name, points\".",
        "形式が分からないか、見出しの行（「日付, 黒番, 白番, 結果」や「氏名, 持ち点」など）がありません。"
    )
    .then(&formats_read())
}

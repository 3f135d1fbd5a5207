//! Sheets: anything with a header and rows, whether CSV, a workbook or JSON.

mod columns;
pub mod delimited;
mod games;
mod headings;
pub mod json;
mod roster;
mod row;
mod survey;
mod verdict;
pub mod workbook;

use std::ops::ControlFlow;

pub use self::columns::ColumnChoices;
use self::columns::Columns;
pub use self::games::reads_as_name;
use self::headings::Field;
use self::row::Row;
use self::survey::Survey;
use super::draft::check_row_count;
use super::{Drafts, Read, ReadOptions, formats_read};
use crate::report::{ImportKind, Notice};
use crate::text::{Text, text};

/// How far down a header is looked for.
const MOST_TITLE_ROWS: usize = 50;
/// Columns past this are not read.
const MOST_COLUMNS: usize = 1000;

type Visit<'a> = dyn FnMut(u32, &[&str]) -> Read<ControlFlow<()>> + 'a;

/// Rows of cells that can be gone through more than once, so that none need be kept.
trait Grid {
    /// Whether a blank date means the date above, as it does where people type.
    const IS_TYPED: bool = true;
    /// Whether a cell past the header's last shows that a separator has shifted the row.
    const HAS_SEPARATORS: bool = false;

    /// Visits each row with its line.
    fn rows(&mut self, visit: &mut Visit<'_>) -> Read<()>;
}

pub enum Unread {
    /// It may be no sheet at all. With the row that came nearest, what that row lacks.
    NoHeader(Option<Text>),
    Unreadable(Text),
}

impl From<Text> for Unread {
    fn from(cause: Text) -> Self {
        Self::Unreadable(cause)
    }
}

impl From<Unread> for Text {
    fn from(unread: Unread) -> Self {
        match unread {
            Unread::Unreadable(cause) | Unread::NoHeader(Some(cause)) => cause,
            Unread::NoHeader(None) => text!(
                "The format is not known, or there is no header such as \"date, black, white, result\" or \"name, points\".",
                "形式が分からないか、見出しの行（「日付, 黒番, 白番, 結果」や「氏名, 持ち点」など）がありません。"
            )
            .then(&formats_read()),
        }
    }
}

struct Header {
    line: u32,
    columns: Columns,
}

/// The row near the top with the most known headings, among those that are a whole header.
fn find_header(grid: &mut impl Grid, choices: &ColumnChoices) -> Result<Header, Unread> {
    let (mut best, mut seen) = (None::<Header>, 0);
    grid.rows(&mut |line, cells| {
        let columns = Columns::read(cells, choices);
        seen += usize::from(cells.iter().any(|cell| !cell.trim().is_empty()));
        if best.as_ref().is_none_or(|best| columns.merit() > best.columns.merit()) {
            best = Some(Header { line, columns });
        }
        Ok(if seen < MOST_TITLE_ROWS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    match best {
        Some(header) if header.columns.kind().is_some() => Ok(header),
        nearest => Err(Unread::NoHeader(nearest.and_then(|header| header.columns.what_is_missing(header.line)))),
    }
}

fn read_rows<G: Grid>(
    grid: &mut G,
    Header { line: header_line, columns }: &Header,
    options: &ReadOptions,
) -> Read<Drafts> {
    columns.check(&options.columns)?;
    let mut drafts = Drafts::default();
    drafts.kind = columns.kind().unwrap_or_default();
    drafts.from_cards = drafts.kind == ImportKind::Games && columns.has(Field::Opponent);

    // Some cells can be read only in the light of their whole column.
    let (mut survey, mut rows, mut above_header) = (Survey::new(options), 0, Vec::new());
    grid.rows(&mut |line, cells| {
        let row = Row { line, cells, columns };
        if line > *header_line && row.has_data() {
            survey.take(&row);
            rows += 1;
        } else if line < *header_line && row.looks_like_data() {
            above_header.push(line);
        }
        check_row_count(rows).map(ControlFlow::Continue)
    })?;
    if let Some(line) = above_header.first() {
        let message = text!(
            "Line {line} looks like data, but stands above the header and was not read.",
            "{line}行目はデータのようですが、見出しより上にあるため読み込んでいません。"
        );
        drafts.warnings.push(Notice::new("above_header", message));
    }

    // Growing by steps would leave as much again behind.
    drafts.games.reserve_exact(if drafts.kind == ImportKind::Games { rows } else { 0 });
    let mut games = games::Reader::new(&survey, G::IS_TYPED);
    let mut other_table = None;
    grid.rows(&mut |line, cells| {
        let row = Row { line, cells, columns };
        if line > *header_line && row.has_data() {
            other_table = other_table.or_else(|| row.is_another_header(&options.columns).then_some(line));
            let checked = row.check(G::HAS_SEPARATORS, other_table);
            match drafts.kind {
                ImportKind::Games => {
                    let game = checked.and_then(|()| games.read(&row, &mut drafts));
                    drafts.add_game(line.into(), game)?;
                }
                ImportKind::Roster => {
                    drafts.add_member(line.into(), checked.and_then(|()| roster::read(&row, &survey)))?
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(drafts)
}

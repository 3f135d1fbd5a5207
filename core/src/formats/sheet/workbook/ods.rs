//! ods. calamine gives neither its merges nor its styles, and joins a ruby to its name, so all of it is read here.

use calamine::DataRef;
use quick_xml::events::BytesStart;

use super::ods_styles::OdsStyles;
use super::package::{Package, Step, attribute, number, owned};
use super::shown::{Arrangement, Builder, Shown};
use super::values::text_of;
use super::{MOST_CELLS_IN_HAND, MOST_TEXT_IN_HAND, SheetEntry, Workbook, locked, too_large_for_its_format};
use crate::formats::draft::Crossing;
use crate::formats::sheet::grid::{Grid, LONGEST_CELL, MOST_COLUMNS, Room};
use crate::formats::{Read, damaged};

/// What lies within these is not a cell's text.
const PASSED_OVER: [&str; 9] =
    ["annotation", "ruby-text", "frame", "custom-shape", "line", "g", "shapes", "tracked-changes", "dde-links"];

/// All its sheets are in one part, so they are read together.
pub struct Ods(Vec<(SheetEntry, Option<Grid>)>);

impl Ods {
    pub fn open(bytes: &[u8]) -> Read<Self> {
        let (mut package, mut content) = (Package::open(bytes)?, Content::default());
        package.walk("META-INF/manifest.xml", &mut |step| match step {
            Step::Open("encryption-data", _) => Err(locked()),
            _ => Ok(()),
        })?;
        for part in ["styles.xml", "content.xml"] {
            package.walk(part, &mut |step| content.take(step))?;
        }
        if content.sheet.is_some() { Err(damaged("a table does not end")) } else { Ok(Self(content.sheets)) }
    }
}

impl Workbook for Ods {
    fn sheets(&self) -> Vec<SheetEntry> {
        self.0.iter().map(|(entry, _)| entry.clone()).collect()
    }

    fn grid(&mut self, name: &str, _: &mut Room) -> Read<Grid> {
        let named = self.0.iter_mut().filter(|(entry, _)| entry.name == name);
        named.filter_map(|(_, grid)| grid.take()).next().ok_or_else(|| damaged("a sheet is missing"))
    }
}

#[derive(Default)]
struct Content {
    styles: OdsStyles,
    counts_from_1904: bool,
    sheets: Vec<(SheetEntry, Option<Grid>)>,
    sheet: Option<OpenSheet>,
    /// How deep within an element that is passed over.
    passing: usize,
    room: Room,
    /// A cell or a row says how many times it repeats, so these can be vast in a small file.
    cells: usize,
    text: usize,
}

struct OpenSheet {
    entry: SheetEntry,
    builder: Builder<'static>,
    /// The style of each column's cells.
    column_styles: Vec<Option<String>>,
    next_row: u32,
    row: OpenRow,
    cell: Option<OpenCell>,
}

#[derive(Default)]
struct OpenRow {
    times: u32,
    is_hidden: bool,
    style: Option<String>,
    next_column: u32,
    /// Each with its column.
    cells: Vec<(u32, Shown<'static>)>,
}

#[derive(Default)]
struct OpenCell {
    times: u32,
    style: Option<String>,
    /// Unless it is the text.
    value: Option<DataRef<'static>>,
    is_formula: bool,
    text: Option<String>,
    is_in_a_paragraph: bool,
    has_struck_letters: bool,
}

impl Content {
    fn take(&mut self, step: Step<'_>) -> Read<()> {
        match (&step, &mut self.sheet) {
            (Step::Open(name, _), _) if self.passing > 0 || PASSED_OVER.contains(name) => self.passing += 1,
            (Step::Close(_), _) if self.passing > 0 => self.passing -= 1,
            _ if self.passing > 0 => {}
            (Step::Open("null-date", tag), _) => {
                self.counts_from_1904 = attribute(tag, "date-value").is_some_and(|day| day.starts_with("1904"));
            }
            (Step::Open("table", tag), None) => {
                let is_hidden = attribute(tag, "style-name").is_some_and(|style| self.styles.hides_the_sheet(&style));
                self.sheet = Some(OpenSheet {
                    entry: SheetEntry { name: owned(tag, "name").unwrap_or_default(), is_visible: !is_hidden },
                    builder: Builder::new(Arrangement::default(), self.counts_from_1904),
                    column_styles: Vec::new(),
                    next_row: 0,
                    row: OpenRow::default(),
                    cell: None,
                });
            }
            (Step::Close("table"), sheet) => {
                let Some(OpenSheet { entry, builder, .. }) = sheet.take() else { return Ok(()) };
                self.sheets.push((entry, Some(builder.finish(&mut self.room)?)));
            }
            (Step::Close("table-row"), Some(_)) => self.end_row()?,
            (_, Some(sheet)) => sheet.take(step, &mut self.styles, &mut self.room)?,
            (_, None) => self.styles.take(&step),
        }
        Ok(())
    }

    fn end_row(&mut self) -> Read<()> {
        let Some(OpenSheet { builder, next_row, row, .. }) = &mut self.sheet else { return Ok(()) };
        let OpenRow { times, is_hidden, cells, .. } = std::mem::take(row);
        let rows = *next_row..next_row.saturating_add(times);
        *next_row = rows.end;
        self.cells += rows.len() * cells.len();
        self.text += rows.len() * cells.iter().map(|(_, shown)| shown.text.len()).sum::<usize>();
        if self.cells > MOST_CELLS_IN_HAND || self.text > MOST_TEXT_IN_HAND {
            return Err(too_large_for_its_format());
        }
        for row in rows.take_while(|_| !cells.is_empty()) {
            builder.arrangement.hidden_rows.extend(is_hidden.then_some(row));
            for (column, shown) in &cells {
                builder.put((row, *column), shown.clone(), &mut self.room)?;
            }
        }
        Ok(())
    }
}

fn times(tag: &BytesStart<'_>, name: &str) -> u32 {
    number(tag, name).unwrap_or(1).max(1)
}

/// A filter's rows have another visibility.
fn is_hidden_by_hand(tag: &BytesStart<'_>) -> bool {
    attribute(tag, "visibility").is_some_and(|visibility| visibility == "collapse")
}

impl OpenSheet {
    fn take(&mut self, step: Step<'_>, styles: &mut OdsStyles, room: &mut Room) -> Read<()> {
        match step {
            Step::Open("table-column", tag) => {
                let first = self.column_styles.len();
                let end = first.saturating_add(times(tag, "number-columns-repeated") as usize).min(MOST_COLUMNS);
                self.column_styles.resize(end, owned(tag, "default-cell-style-name").filter(|name| name.len() < 1000));
                if is_hidden_by_hand(tag) && end > first {
                    self.builder.arrangement.hide_columns(first as u32..=end as u32 - 1);
                }
            }
            Step::Open("table-row", tag) => {
                let (times, style) = (times(tag, "number-rows-repeated"), owned(tag, "default-cell-style-name"));
                self.row = OpenRow { times, style, is_hidden: is_hidden_by_hand(tag), ..OpenRow::default() };
            }
            Step::Open("table-cell" | "covered-table-cell", tag) => {
                let first = (self.next_row, self.row.next_column);
                let [rows, columns] =
                    ["number-rows-spanned", "number-columns-spanned"].map(|span| times(tag, span) - 1);
                if rows > 0 || columns > 0 {
                    room.take(4, 0)?;
                    self.builder
                        .arrangement
                        .merges
                        .insert(first, (first.0.saturating_add(rows), first.1.saturating_add(columns)));
                }
                self.cell = Some(OpenCell::new(tag));
            }
            Step::Close("table-cell" | "covered-table-cell") => self.end_cell(styles),
            step => self.cell.iter_mut().for_each(|cell| cell.take(&step, styles)),
        }
        Ok(())
    }

    fn end_cell(&mut self, styles: &mut OdsStyles) {
        let Some(cell) = self.cell.take() else { return };
        let columns = self.row.next_column..self.row.next_column.saturating_add(cell.times);
        self.row.next_column = columns.end;
        let Some(value) = cell.value.or(cell.text.map(DataRef::String)).or(cell.is_formula.then_some(DataRef::Empty))
        else {
            return;
        };
        for column in columns.take_while(|&column| (column as usize) < MOST_COLUMNS) {
            let of_the_column = self.column_styles.get(column as usize).and_then(Option::as_ref);
            let style = cell.style.as_ref().or(self.row.style.as_ref()).or(of_the_column);
            let style = style.map(|name| styles.of_a_cell(name)).unwrap_or_default();
            let crossing = style.crossing.max(cell.has_struck_letters.then_some(Crossing::Struck));
            let text = text_of(value.clone(), cell.is_formula, style.format.as_ref());
            self.row.cells.push((column, Shown { text, crossing }));
        }
    }
}

impl OpenCell {
    fn new(tag: &BytesStart<'_>) -> Self {
        let typed = |name| owned(tag, name).filter(|text| (1..=LONGEST_CELL).contains(&text.len()));
        let value = number(tag, "value")
            .map(DataRef::Float)
            .or_else(|| typed("date-value").map(DataRef::DateTimeIso))
            .or_else(|| typed("time-value").map(DataRef::DurationIso))
            .or_else(|| typed("boolean-value").or(typed("string-value")).map(DataRef::String));
        Self {
            times: times(tag, "number-columns-repeated"),
            style: owned(tag, "style-name"),
            value,
            is_formula: attribute(tag, "formula").is_some(),
            text: attribute(tag, "string-value").map(|_| String::new()),
            ..Self::default()
        }
    }

    fn take(&mut self, step: &Step<'_>, styles: &OdsStyles) {
        match *step {
            Step::Open("p", _) => {
                self.is_in_a_paragraph = true;
                self.add("\n");
            }
            Step::Close("p") => self.is_in_a_paragraph = false,
            Step::Open("span", tag) => {
                self.has_struck_letters |=
                    attribute(tag, "style-name").is_some_and(|name| styles.strikes("text", &name));
            }
            Step::Open("s" | "tab", _) => self.add(" "),
            Step::Open("line-break", _) => self.add("\n"),
            Step::Text(text) if self.is_in_a_paragraph => self.add(text),
            _ => {}
        }
    }

    fn add(&mut self, more: &str) {
        let text = self.text.get_or_insert_default();
        if text.len() <= LONGEST_CELL && !(text.is_empty() && more == "\n") {
            text.push_str(&more[..more.ceil_char_boundary(LONGEST_CELL + 1)]);
        }
    }
}

//! xlsx. calamine streams the values, and the styles, merges and hidden rows are read here.

use std::collections::{HashMap, HashSet};
use std::io::Cursor;

use calamine::Reader as _;

use super::number_format::NumberFormat;
use super::package::{Package, Step, attribute, flag, number, owned};
use super::shown::{Arrangement, Builder, Position};
use super::values::{CellStyles, Style};
use super::{SheetEntry, Workbook, worksheets};
use crate::formats::draft::Crossing;
use crate::formats::sheet::grid::{Grid, Room};
use crate::formats::{Read, damaged};

pub struct Xlsx<'b> {
    values: calamine::Xlsx<Cursor<&'b [u8]>>,
    package: Package<'b>,
    /// By the sheet's name.
    parts: HashMap<String, String>,
    styles: Styles,
    /// The indexes of the shared strings in which some letters are struck through.
    struck_strings: HashSet<u32>,
}

#[derive(Default)]
struct Styles {
    of_cells: Vec<Style>,
    /// Whether each of the conditional formats strikes through.
    conditional: Vec<bool>,
}

/// One part's link to another.
struct Relation {
    id: String,
    kind: String,
    part: String,
}

impl<'b> Xlsx<'b> {
    pub fn open(bytes: &'b [u8]) -> Read<Self> {
        let (values, mut package) = (calamine::Xlsx::new(Cursor::new(bytes)).map_err(damaged)?, Package::open(bytes)?);
        let main = part_for(&relations(&mut package, "")?, "officeDocument", "xl/workbook.xml");
        let related = relations(&mut package, &main)?;
        let by_id: HashMap<&str, &String> = related.iter().map(|relation| (&*relation.id, &relation.part)).collect();
        let mut parts = HashMap::new();
        package.walk(&main, &mut |step| {
            if let Step::Open("sheet", tag) = step {
                parts.extend(
                    owned(tag, "name").zip(attribute(tag, "id").and_then(|id| Some(by_id.get(&*id)?.to_string()))),
                );
            }
            Ok(())
        })?;
        let styles = styles(&mut package, &part_for(&related, "styles", "xl/styles.xml"))?;
        let struck_strings =
            struck_strings(&mut package, &part_for(&related, "sharedStrings", "xl/sharedStrings.xml"))?;
        Ok(Self { values, package, parts, styles, struck_strings })
    }

    fn looks_of(&mut self, name: &str, room: &mut Room) -> Read<(Arrangement, CellStyles)> {
        let part = self.parts.get(name).ok_or_else(|| damaged("a sheet has no part"))?;
        let mut sheet = SheetLooks::default();
        self.package.walk(part, &mut |step| sheet.take(step, &self.styles, &self.struck_strings, room))?;
        // A range that has been made a table keeps its filter in a part of its own.
        if !sheet.arrangement.hidden_rows.is_empty() {
            for table in
                relations(&mut self.package, part)?.iter().filter(|relation| relation.kind == "table").take(100)
            {
                self.package
                    .walk(&table.part, &mut |step| sheet.take(step, &self.styles, &self.struck_strings, room))?;
            }
        }
        let SheetLooks { mut arrangement, cells, filtered, .. } = sheet;
        arrangement.hidden_rows.retain(|row| !filtered.iter().any(|(first, last)| (first.0..=last.0).contains(row)));
        arrangement.hidden_rows.sort_unstable();
        Ok((arrangement, cells.sorted()))
    }
}

impl Workbook for Xlsx<'_> {
    fn sheets(&self) -> Vec<SheetEntry> {
        worksheets(self.values.sheets_metadata())
    }

    fn grid(&mut self, name: &str, room: &mut Room) -> Read<Grid> {
        let (arrangement, cells) = self.looks_of(name, room)?;
        let mut builder = Builder::new(arrangement, self.values.has_1904_epoch());
        let mut reader = self.values.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
            builder.put(
                cell.pos,
                cells.show(cell.pos, cell.value, cell.formula.is_some(), &self.styles.of_cells),
                room,
            )?;
        }
        builder.finish(room)
    }
}

#[derive(Default)]
struct SheetLooks {
    arrangement: Arrangement,
    cells: CellStyles,
    /// The ranges of the filters that are in use.
    filtered: Vec<(Position, Position)>,
    /// Those of the filter or the conditional format that is being read.
    ranges: Vec<(Position, Position)>,
    next: Position,
    cell: OpenCell,
}

#[derive(Default)]
struct OpenCell {
    style: u32,
    is_a_shared_string: bool,
    has_content: bool,
    has_struck_letters: bool,
}

impl SheetLooks {
    fn take(&mut self, step: Step<'_>, styles: &Styles, struck_strings: &HashSet<u32>, room: &mut Room) -> Read<()> {
        match step {
            Step::Open("c", tag) => {
                self.cell = OpenCell::default();
                for found in tag.attributes().with_checks(false).flatten() {
                    match found.key.into_inner() {
                        "r" => self.next = position(&found.value).unwrap_or(self.next),
                        "s" => self.cell.style = found.value.parse().unwrap_or(0),
                        "t" => self.cell.is_a_shared_string = found.value == "s",
                        _ => {}
                    }
                }
            }
            Step::Open("v" | "is", _) => self.cell.has_content = true,
            Step::Text(index) if self.cell.is_a_shared_string && !struck_strings.is_empty() => {
                self.cell.has_struck_letters |= index.trim().parse().is_ok_and(|index| struck_strings.contains(&index));
            }
            Step::Open("strike", tag) => self.cell.has_struck_letters |= flag(tag, "val") != Some(false),
            Step::Close("c") => {
                let OpenCell { style, has_content, has_struck_letters, .. } = std::mem::take(&mut self.cell);
                let is_kept = has_content && self.cells.note(self.next, style, has_struck_letters, &styles.of_cells);
                room.take(is_kept.into(), 0)?;
                self.next.1 = self.next.1.saturating_add(1);
            }
            Step::Open("row", tag) => {
                self.next = (number(tag, "r").map_or(self.next.0, |line: u32| line.saturating_sub(1)), 0);
                if flag(tag, "hidden") == Some(true) || number(tag, "ht") == Some(0.0) {
                    room.take(1, 0)?;
                    self.arrangement.hidden_rows.push(self.next.0);
                }
            }
            Step::Close("row") => self.next.0 = self.next.0.saturating_add(1),
            Step::Open("col", tag) if flag(tag, "hidden") == Some(true) => {
                let [first, last] = ["min", "max"].map(|end| number(tag, end).unwrap_or(1_u32).saturating_sub(1));
                self.arrangement.hide_columns(first..=last);
            }
            Step::Open("mergeCell", tag) => {
                room.take(4, 0)?;
                self.arrangement.merges.extend(attribute(tag, "ref").and_then(|cells| range(&cells)));
            }
            Step::Open("autoFilter" | "conditionalFormatting", tag) => {
                let listed = attribute(tag, "ref").or(attribute(tag, "sqref")).unwrap_or_default();
                self.ranges = listed.split(' ').filter_map(range).collect();
            }
            Step::Open("filters" | "customFilters" | "top10" | "dynamicFilter" | "colorFilter" | "iconFilter", _)
                if self.filtered.len() < 100 =>
            {
                self.filtered.extend(self.ranges.drain(..).take(1));
            }
            Step::Open("cfRule", tag)
                if number(tag, "dxfId").and_then(|id: usize| styles.conditional.get(id)) == Some(&true) =>
            {
                self.ranges.drain(..).for_each(|(first, last)| self.cells.may_strike(first, last));
            }
            _ => {}
        }
        Ok(())
    }
}

/// `B3` is row 2 and column 1.
fn position(cell: &str) -> Option<Position> {
    let (letters, line) = cell.split_at(cell.find(|c: char| !c.is_ascii_alphabetic()).filter(|&length| length <= 3)?);
    let column =
        letters.bytes().fold(0_u32, |column, letter| 26 * column + u32::from(letter.to_ascii_uppercase() - b'A') + 1);
    Some((line.parse::<u32>().ok()?.checked_sub(1)?, column.checked_sub(1)?))
}

fn range(cells: &str) -> Option<(Position, Position)> {
    let (first, last) = cells.split_once(':').unwrap_or((cells, cells));
    position(first).zip(position(last))
}

fn relations(package: &mut Package<'_>, of: &str) -> Read<Vec<Relation>> {
    let (folder, file) = of.split_at(of.rfind('/').map_or(0, |slash| slash + 1));
    let mut relations = Vec::new();
    package.walk(&format!("{folder}_rels/{file}.rels"), &mut |step| {
        if let Step::Open("Relationship", tag) = step {
            let [id, kind, target] = ["Id", "Type", "Target"].map(|name| owned(tag, name).unwrap_or_default());
            let kind = kind.rsplit('/').next().unwrap_or_default().to_owned();
            relations.push(Relation { id, kind, part: resolved(folder, &target) });
        }
        Ok(())
    })?;
    Ok(relations)
}

fn resolved(folder: &str, target: &str) -> String {
    let mut steps = Vec::new();
    for step in if target.starts_with('/') { "" } else { folder }.split('/').chain(target.split(['/', '\\'])) {
        match step {
            "" | "." => {}
            ".." => _ = steps.pop(),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}

fn part_for(relations: &[Relation], kind: &str, usual: &str) -> String {
    relations.iter().find(|relation| relation.kind == kind).map_or(usual, |relation| &relation.part).to_owned()
}

fn styles(package: &mut Package<'_>, part: &str) -> Read<Styles> {
    let (mut styles, mut list) = (Styles::default(), String::new());
    let (mut formats, mut struck_fonts) = (HashMap::<u32, Option<NumberFormat>>::new(), Vec::new());
    package.walk(part, &mut |step| {
        let Step::Open(name, tag) = step else { return Ok(()) };
        match (name, list.as_str()) {
            ("numFmts" | "fonts" | "cellStyleXfs" | "cellXfs" | "dxfs" | "extLst", _) => name.clone_into(&mut list),
            ("numFmt", "numFmts") => {
                formats.extend(
                    number(tag, "numFmtId").zip(attribute(tag, "formatCode").map(|code| NumberFormat::read(&code))),
                );
            }
            ("font", "fonts") => struck_fonts.push(false),
            ("dxf", "dxfs") => styles.conditional.push(false),
            ("strike", "fonts" | "dxfs") => {
                let owners = if list == "fonts" { &mut struck_fonts } else { &mut styles.conditional };
                owners.last_mut().into_iter().for_each(|is_struck| *is_struck = flag(tag, "val") != Some(false));
            }
            ("xf", "cellXfs") => {
                let is_struck = number(tag, "fontId").and_then(|font: usize| struck_fonts.get(font)) == Some(&true);
                let format = number(tag, "numFmtId").and_then(|id| formats.get(&id)?.clone());
                styles.of_cells.push(Style { format, crossing: is_struck.then_some(Crossing::Struck) });
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(styles)
}

fn struck_strings(package: &mut Package<'_>, part: &str) -> Read<HashSet<u32>> {
    let (mut struck, mut index) = (HashSet::new(), 0);
    package.walk(part, &mut |step| {
        match step {
            Step::Open("strike", tag) if flag(tag, "val") != Some(false) => _ = struck.insert(index),
            Step::Close("si") => index += 1,
            _ => {}
        }
        Ok(())
    })?;
    Ok(struck)
}

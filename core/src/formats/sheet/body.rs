//! Going through the rows under a header: once to learn what the columns mean, and once to read them.

use std::ops::ControlFlow;

use super::columns::Columns;
use super::entrants::Entrants;
use super::field::Field;
use super::header::{Header, shortened};
use super::headings::is_plain_heading;
use super::layout::Layout;
use super::row::{Above, FORMULA_ZERO, LONGEST_CELL, Row, trimmed};
use super::survey::Survey;
use super::{Grid, games, outline, roster};
use crate::formats::cells::{self, date, person};
use crate::formats::draft::check_row_count;
use crate::formats::{Drafts, LARGEST_FILE, Outline, Place, Read, ReadOptions, Rejected, too_large};
use crate::report::{ImportKind, Notice};
use crate::text::{Text, text};

/// All that is known of a sheet before its rows are read.
pub struct Sheet {
    pub header: Header,
    pub layout: Layout,
    pub survey: Survey,
    /// Where each row is one player of a table.
    pub entrants: Option<Entrants>,
    /// Each column that is read, and as what.
    pub read_columns: Vec<(usize, Field)>,
    rows: usize,
    /// The first line that looks like data and stands above the header.
    stray_line: Option<u32>,
}

impl Sheet {
    /// Fills in the outline, also of a sheet that cannot be read.
    pub fn survey(grid: &mut dyn Grid, mut header: Header, outline: &mut Outline) -> Read<Self> {
        let by_headings = match header.cross_table {
            Some(table) => {
                Some(Layout { kind: ImportKind::Games, sets: vec![Columns::new(&table.shared_columns(&header), &[])] })
            }
            None => Layout::of(&header),
        };
        let FirstPass { survey, mut entrants, rows, stray_line } =
            FirstPass::take(grid, &header, by_headings.as_ref())?;
        let is_by_rounds = header.cross_table.is_none() && by_headings.as_ref().is_some_and(Layout::is_by_rounds);
        let numbering = entrants.settle_numbering(is_by_rounds);
        let is_a_table = header.cross_table.is_some() || is_by_rounds || entrants.is_numbered();
        survey.overrule(&mut header, is_a_table);
        if is_a_table && !has_points(&header) {
            entrants.forget_points();
        }

        let layout = header.cross_table.map(|table| table.layout(&header, &entrants)).or_else(|| Layout::of(&header));
        let layout = layout.filter(|layout| !layout.sets.is_empty());
        let read_columns = match &layout {
            Some(layout) => outline::read_columns(layout, is_a_table, numbering),
            None => header.known().map(|(index, meaning)| (index, meaning.field)).collect(),
        };
        outline.columns = outline::of_columns(&header, &survey, &read_columns);
        let layout = layout.ok_or_else(|| header.what_is_missing().unwrap_or_else(super::no_header))?;
        for set in &layout.sets {
            set.check(&header, layout.kind)?;
        }
        let unknown = survey.signs_of((0..header.meanings.len()).filter(|&index| header.meanings[index].is_none()));
        if layout.kind == ImportKind::Roster && unknown.own_win && unknown.own_loss {
            return Err(results_without_opponents());
        }
        Ok(Self { header, layout, survey, entrants: is_a_table.then_some(entrants), read_columns, rows, stray_line })
    }

    pub fn read(&self, grid: &mut dyn Grid, place: &Place, options: &ReadOptions, drafts: &mut Drafts) -> Read<()> {
        drafts.kind = self.layout.kind;
        drafts.from_cards |= self.layout.sets.iter().any(|set| set.pairs().any(|[_, other]| other == Field::Opponent));
        drafts.warnings.extend(self.stray_line.map(above_header));
        // Growing by steps would leave as much again behind.
        drafts.games.reserve_exact(if drafts.kind == ImportKind::Games { self.rows } else { 0 });
        let mut games = games::Reader::new(self, options, grid.is_typed());
        let (mut above, mut other_table, has_separators) = (Above::default(), None, grid.has_separators());
        grid.rows(&mut |line, cells| {
            if line < self.header.lines.end || !has_data(&self.header, cells) {
                return Ok(ControlFlow::Continue(()));
            }
            let place = Place { file: place.file.clone(), line };
            other_table = other_table.or_else(|| self.is_another_header(cells, options).then_some(line));
            if let Err(rejected) = self.check_shape(cells, has_separators, other_table) {
                above.forget();
                games.forget_above();
                drafts.reject(place, rejected)?;
                return Ok(ControlFlow::Continue(()));
            }
            self.charge_for(cells, drafts)?;
            let rows = self.layout.sets.iter().map(|columns| Row {
                line,
                cells,
                header: &self.header,
                columns,
                above: &above,
            });
            self.read_row(rows.collect(), &place, &mut games, options, drafts)?;
            above.remember(cells, &self.read_columns);
            Ok(ControlFlow::Continue(()))
        })
    }

    fn read_row(
        &self,
        rows: Vec<Row<'_>>,
        place: &Place,
        games: &mut games::Reader<'_>,
        options: &ReadOptions,
        drafts: &mut Drafts,
    ) -> Read<()> {
        let (is_alone, before) = (rows.len() == 1 && self.entrants.is_none(), drafts.rows());
        if is_alone && is_total(&rows[0]) {
            return drafts.reject(place.clone(), Rejected::total());
        }
        for (position, row) in rows.iter().enumerate() {
            let checked = row.check(&self.read_columns);
            match (self.layout.kind, checked) {
                (_, Err(rejected)) if is_alone || !row.is_empty() => drafts.reject(place.clone(), rejected)?,
                (_, Err(_)) => {}
                (ImportKind::Games, Ok(())) => games.read(row, position, place, drafts)?,
                (ImportKind::Roster, Ok(())) if is_alone || !row.is_empty() => {
                    drafts
                        .add_member(place.clone(), roster::read(row, place, &self.survey, self.date_order(options)))?;
                }
                (ImportKind::Roster, Ok(())) => {}
            }
        }
        // In half a cross-table, the last row's games are all in the rows above.
        if drafts.rows() == before
            && self.entrants.as_ref().is_none_or(|entrants| entrants.on_line(place.line).is_none())
        {
            drafts.reject(place.clone(), Rejected::no_result())?;
        }
        Ok(())
    }

    pub fn date_order(&self, options: &ReadOptions) -> super::dates::Order {
        super::dates::Order { given: options.date_order, seen: self.survey.date_order() }
    }

    /// A workbook's cells may all share one long text, so what is read counts against the limit on a file's size.
    fn charge_for(&self, cells: &[&str], drafts: &mut Drafts) -> Read<()> {
        let lengths = self.read_columns.iter().filter_map(|(index, _)| cells.get(*index)).map(|cell| cell.len());
        drafts.bytes_read += lengths.filter(|&length| length <= LONGEST_CELL).sum::<usize>();
        if drafts.bytes_read > LARGEST_FILE { Err(too_large()) } else { Ok(()) }
    }

    /// Whether a second table starts here, with other columns.
    fn is_another_header(&self, cells: &[&str], options: &ReadOptions) -> bool {
        // Nearly every row of data has a digit, which saves looking up its cells.
        let is_words = filled(cells).all(|cell| !cell.starts_with(|c: char| c.is_ascii_digit()));
        if !is_words || filled(cells).filter(|cell| is_plain_heading(cell)).nth(1).is_none() {
            return false;
        }
        let other = Header::new(0..0, cells.iter().map(|cell| shortened(cell)).collect(), &options.columns, false);
        let fields =
            |header: &Header| header.known().map(|(index, meaning)| (index, meaning.field)).collect::<Vec<_>>();
        other.kind().is_some() && fields(&other) != fields(&self.header)
    }

    /// Refuses a row whose cells may not be under their headings.
    fn check_shape(&self, cells: &[&str], has_separators: bool, other_table: Option<u32>) -> Result<(), Rejected> {
        if let Some(line) = other_table {
            return Err(Rejected::invalid(
                "second_table",
                text!(
                    "Another table, with other columns, starts on line {line}. Import it as a file of its own.",
                    "{line}行目から列の違う別の表が始まっています。別のファイルに分けて取り込んでください。"
                ),
            ));
        }
        let (expected, found) = (self.header.headings.len(), cells.len());
        let is_too_long = has_separators && found > expected && filled(&cells[expected..]).next().is_some();
        if is_too_long && !filled(cells).next().is_some_and(person::is_total) {
            return Err(Rejected::invalid(
                "extra_cells",
                text!(
                    "The row has {found} cells and the header {expected}. Put quotes round a value that holds the separator.",
                    "見出しは{expected}列ですが、この行は{found}列あります。区切り文字を含む値は引用符で囲んでください。"
                ),
            ));
        }
        Ok(())
    }
}

#[derive(Default)]
struct FirstPass {
    survey: Survey,
    entrants: Entrants,
    rows: usize,
    stray_line: Option<u32>,
}

impl FirstPass {
    fn take(grid: &mut dyn Grid, header: &Header, layout: Option<&Layout>) -> Read<Self> {
        let (mut pass, above) = (Self::default(), Above::default());
        let sets = layout.map_or(&[][..], |layout| &layout.sets);
        let is_roster = layout.is_some_and(|layout| layout.kind == ImportKind::Roster);
        let has_entrants =
            |set: &Columns| set.is_a_name() && !is_roster && (set.round().is_some() || set.has(Field::Entry));
        let may_be_a_table = header.cross_table.is_some() || sets.first().is_some_and(has_entrants);
        // Past the header's last column, a separator has shifted the row, which is then refused.
        let width = if grid.has_separators() && layout.is_some() { header.headings.len() } else { usize::MAX };
        grid.rows(&mut |line, cells| {
            let rows = sets.iter().map(|columns| Row { line, cells, header, columns, above: &above });
            if line < header.lines.start && rows.clone().any(|row| looks_like_data(&row)) {
                pass.stray_line.get_or_insert(line);
            } else if line >= header.lines.end && has_data(header, cells) {
                pass.rows += 1;
                if !filled(cells).next().is_some_and(person::is_total) {
                    pass.survey.take(
                        header,
                        &cells[..cells.len().min(width)],
                        is_roster || header.cross_table.is_some(),
                    );
                    if may_be_a_table {
                        pass.entrants.take(rows);
                    }
                }
            }
            check_row_count(pass.rows)?;
            // With no layout, a few rows are enough to show what the columns hold.
            Ok(if layout.is_none() && pass.rows > 20 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(pass)
    }
}

fn has_points(header: &Header) -> bool {
    header.known().any(|(_, meaning)| meaning.field == Field::Points)
}

fn filled<'a>(cells: &[&'a str]) -> impl Iterator<Item = &'a str> {
    cells.iter().filter_map(|cell| trimmed(cell)).filter(|cell| *cell != FORMULA_ZERO)
}

/// Neither blank, nor a rule, nor the header again.
fn has_data(header: &Header, cells: &[&str]) -> bool {
    let is_heading = |(index, heading): (usize, &String)| {
        cells.get(index).and_then(|cell| trimmed(cell)).unwrap_or_default().eq_ignore_ascii_case(heading)
    };
    let is_rule = |cell: &str| cell.len() <= LONGEST_CELL && cell.chars().all(|c| "-=_\u{1a}".contains(c));
    !filled(cells).all(is_rule) && (header.lines.is_empty() || !header.headings.iter().enumerate().all(is_heading))
}

/// A total has no date for its points, and an exported member who happens to be called so has.
fn is_total(row: &Row<'_>) -> bool {
    row.get(Field::PointsAsOf).is_none() && filled(row.cells).next().is_some_and(person::is_total)
}

fn looks_like_data(row: &Row<'_>) -> bool {
    let short = |field| row.get(field).filter(|cell| cell.len() < 100);
    let has_players = row.columns.pairs().any(|pair| pair.iter().all(|&player| row.get(player).is_some()));
    (has_players && short(Field::Date).and_then(date::read).is_some())
        || (row.get(Field::Name).is_some() && short(Field::Points).and_then(cells::whole_number).is_some())
}

fn above_header(line: u32) -> Notice {
    let message = text!(
        "Line {line} looks like data, but stands above the header and was not read.",
        "{line}行目はデータのようですが、見出しより上にあるため読み込んでいません。"
    );
    Notice::new("above_header", message)
}

fn results_without_opponents() -> Text {
    text!(
        "The sheet has wins and losses, so it is no roster, but it does not show who each was against. \
         Head those columns with the opponents' names, or say that they are not to be read.",
        "勝敗の印があるため名簿ではないようですが、それぞれの相手が分かりません。\
         その列の見出しを相手の氏名にするか、読み込まない列に指定してください。"
    )
}

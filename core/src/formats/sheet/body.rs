//! Going through the rows under a header: once to learn what the columns mean, and once to read them.

use super::columns::Columns;
use super::dates::Habits;
use super::entrants::Entrants;
use super::field::Field;
use super::grid::{Area, FORMULA_ZERO, LONGEST_CELL, Line, Origin};
use super::header::Header;
use super::headings::Sureness;
use super::layout::Layout;
use super::outline::{self, Outline};
use super::row::{Above, Row};
use super::survey::Survey;
use super::years::Years;
use super::{games, roster};
use crate::formats::cells::{self, date, person};
use crate::formats::draft::{Drafts, Place, Rejected};
use crate::formats::{Read, ReadOptions};
use crate::points::ranks::Ranks;
use crate::report::{ImportKind, Notice};
use crate::text::{Text, text};

/// With no layout, this many rows are enough to show what the columns hold.
const ROWS_OF_A_GLANCE: usize = 20;

/// All that is known of a table before its rows are read.
pub struct Body<'a> {
    pub header: Header,
    pub layout: Layout,
    pub survey: Survey,
    /// Where each row is one player.
    pub entrants: Option<Entrants>,
    /// Each column that is read, and as what.
    pub read_columns: Vec<(usize, Field)>,
    origin: Origin,
    years: &'a Years<'a>,
    /// The first line that looks like data and stands above the header.
    stray_line: Option<u32>,
}

impl<'a> Body<'a> {
    /// Fills in the outline, also of a table that cannot be read. `rows_before` are those of the file's earlier tables.
    pub fn survey(
        area: &Area<'_>,
        mut header: Header,
        years: &'a Years<'a>,
        rows_before: usize,
        ranks: &Ranks,
        outline: &mut Outline,
    ) -> Read<Self> {
        let by_headings = match header.cross_table {
            Some(table) => {
                Some(Layout { kind: ImportKind::Games, sets: vec![Columns::new(&table.shared_columns(&header), &[])] })
            }
            None => Layout::of(&header),
        };
        let FirstPass { survey, mut entrants, stray_line } = FirstPass::take(area, &header, by_headings.as_ref());
        let is_by_rounds = header.cross_table.is_none() && by_headings.as_ref().is_some_and(Layout::is_by_rounds);
        let numbering = entrants.settle_numbering(is_by_rounds);
        let is_a_table = header.cross_table.is_some() || is_by_rounds || entrants.is_numbered();
        survey.overrule(&mut header, is_a_table, ranks);
        if is_a_table && !header.known().any(|(_, meaning)| meaning.field == Field::Points) {
            entrants.forget_points();
        }
        if header.kind() != Some(ImportKind::Games) {
            survey.find_card_numbers(&mut header, rows_before);
        }
        let cross_table = header.cross_table.map(|table| table.layout(area, &header, &entrants)).transpose();
        let layout = cross_table
            .clone()
            .unwrap_or_default()
            .or_else(|| Layout::of(&header))
            .filter(|layout| !layout.sets.is_empty());
        let mut read_columns = match &layout {
            Some(layout) => outline::read_columns(layout, is_a_table, numbering),
            None => header.known().map(|(index, meaning)| (index, meaning.field)).collect(),
        };
        if let Some(table) = header.cross_table {
            let numbers =
                header.known().filter(|(index, meaning)| *index < table.name_column && meaning.field == Field::Entry);
            read_columns.extend(numbers.map(|(index, meaning)| (index, meaning.field)));
        }
        outline.columns = outline::of_columns(&header, &survey, &read_columns);
        cross_table?;
        // Places in the standings may be shared, and then the rows are counted.
        if is_by_rounds
            && header.known().any(|(_, meaning)| meaning.field == Field::Entry && meaning.sureness <= Sureness::Main)
        {
            entrants.check_numbers()?;
        }
        if layout.as_ref().is_none_or(|layout| layout.kind == ImportKind::Roster)
            && has_only_a_name(&header)
            && survey.has_unread_results(&header)
        {
            return Err(results_without_opponents());
        }
        let layout = layout.ok_or_else(|| header.what_is_missing().unwrap_or_else(super::no_header))?;
        layout.sets.iter().try_for_each(|set| set.check(&header, layout.kind))?;
        outline.kind = Some(layout.kind);
        let entrants = is_a_table.then_some(entrants);
        Ok(Self { header, layout, survey, entrants, read_columns, origin: area.origin(), years, stray_line })
    }

    pub fn habits(&self, options: &ReadOptions) -> Habits<'a> {
        Habits {
            given: options.date_order,
            seen: self.survey.date_order(),
            are_half_converted: self.survey.dates_are_half_converted(),
            origin: self.origin,
            years: self.years,
        }
    }

    pub fn has_dates(&self) -> bool {
        self.read_columns.iter().any(|(_, field)| field.tells_when())
    }

    pub fn read(&self, area: &Area<'_>, place: &Place, options: &ReadOptions, drafts: &mut Drafts) -> Read<()> {
        drafts.kind = self.layout.kind;
        drafts.from_cards |= self.layout.sets.iter().any(|set| set.pairs().any(|[_, other]| other == Field::Opponent));
        drafts.warnings.extend(self.stray_line.map(above_header));
        let (mut games, mut above) = (games::Reader::new(self, options), Above::default());
        let may_have_day_titles = self.layout.kind == ImportKind::Games && self.entrants.is_none() && !self.has_dates();
        if self.header.cross_table.is_some() {
            lines_of_data(area, &self.header).for_each(|line| games.note_dates_without_marks(&line));
        }
        for line in lines_of_data(area, &self.header) {
            let place = Place { line: line.number, ..place.clone() };
            let is_short = || filled(&line.cells).nth(2).is_none();
            if may_have_day_titles && is_short() && drafts.day_titles.take(&line.cells, &place, self.habits(options)) {
                drafts.reject(place, Rejected::no_players())?;
                continue;
            }
            if let Err(rejected) = self.check_shape(&line.cells) {
                above.forget();
                games.forget_above();
                drafts.reject(place, rejected)?;
                continue;
            }
            let rows: Vec<Row<'_>> =
                self.layout.sets.iter().map(|columns| Row::new(&line, &self.header, columns, &above)).collect();
            self.read_row(&rows, &place, &mut games, options, drafts)?;
            above.remember(&line.cells, &self.read_columns);
        }
        drafts.has_open_games |= games.has_open_games();
        Ok(())
    }

    fn read_row(
        &self,
        rows: &[Row<'_>],
        place: &Place,
        games: &mut games::Reader<'_>,
        options: &ReadOptions,
        drafts: &mut Drafts,
    ) -> Read<()> {
        let (is_alone, before) = (rows.len() == 1 && self.entrants.is_none(), drafts.rows());
        if is_alone && is_total(&rows[0]) {
            return drafts.reject(place.clone(), Rejected::total());
        }
        if rows.iter().all(Row::is_only_inherited) {
            let message = text!(
                "The row only continues the one above, with which it is merged.",
                "セルが結合された、上の行の続きです。"
            );
            return drafts.reject(place.clone(), Rejected::skipped("merged_row", message));
        }
        for (position, row) in rows.iter().enumerate() {
            match (self.layout.kind, row.check(&self.read_columns)) {
                (_, Err(rejected)) if is_alone || !row.is_empty() => drafts.reject(place.clone(), rejected)?,
                (ImportKind::Games, Ok(())) => games.read(row, position, place, drafts)?,
                (ImportKind::Roster, Ok(())) if is_alone || !(row.is_empty() || row.is_only_inherited()) => {
                    let member = roster::read(row, place, &self.survey, self.habits(options), &options.ranks);
                    drafts.add_member(
                        place.clone(),
                        member.map_err(|rejected| rejected.unless_crossed_out(row.crossing())),
                    )?;
                }
                _ => {}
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

    /// Refuses a row whose cells may not be under their headings.
    fn check_shape(&self, cells: &[&str]) -> Result<(), Rejected> {
        let (expected, found) = (self.header.headings.len(), cells.len());
        let is_too_long =
            self.origin == Origin::Delimited && found > expected && filled(&cells[expected..]).next().is_some();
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
    stray_line: Option<u32>,
}

impl FirstPass {
    fn take(area: &Area<'_>, header: &Header, layout: Option<&Layout>) -> Self {
        let (mut pass, above) = (Self::default(), Above::default());
        let sets = layout.map_or(&[][..], |layout| &layout.sets);
        let watches_for_results =
            header.cross_table.is_some() || layout.is_none_or(|layout| layout.kind == ImportKind::Roster);
        let has_entrants = header.has_entrants();
        // Past the header's last column, a separator has shifted the row, which is then refused.
        let width =
            if area.origin() == Origin::Delimited && layout.is_some() { header.headings.len() } else { usize::MAX };
        let mut titles = area.lines_from(0).take_while(|line| line.number < header.lines.start);
        let is_data =
            |line: &Line<'_>| sets.iter().any(|columns| looks_like_data(&Row::new(line, header, columns, &above)));
        pass.stray_line = titles.find(is_data).map(|line| line.number);
        for line in lines_of_data(area, header).take(if layout.is_some() { usize::MAX } else { ROWS_OF_A_GLANCE }) {
            if filled(&line.cells).next().is_some_and(person::is_total) {
                continue;
            }
            pass.survey.take(header, &line.cells[..line.cells.len().min(width)], watches_for_results);
            if has_entrants {
                pass.entrants.take(sets.iter().map(|columns| Row::new(&line, header, columns, &above)));
            }
        }
        pass
    }
}

/// Whether the header has the members' names, and nothing that is only a game's.
fn has_only_a_name(header: &Header) -> bool {
    let has = |is_wanted: fn(Field) -> bool| header.known().any(|(_, meaning)| is_wanted(meaning.field));
    has(|field| matches!(field, Field::Name | Field::Surname))
        && !has(|field| matches!(field, Field::Opponent | Field::Black | Field::White))
}

fn filled<'a>(cells: &[&'a str]) -> impl Iterator<Item = &'a str> {
    cells.iter().copied().filter(|cell| !cell.is_empty() && *cell != FORMULA_ZERO)
}

/// Those under the header that are neither a rule nor the header again.
fn lines_of_data<'g>(area: &Area<'g>, header: &Header) -> impl Iterator<Item = Line<'g>> {
    let lines = area.lines_from(0).filter(|line| line.number >= header.lines.end).map(|mut line| {
        // A heading may be merged down into the first row.
        for (index, heading) in header.headings.iter().enumerate().take(line.cells.len()) {
            if line.looks[index].is_inherited && line.cells[index] == heading {
                line.cells[index] = "";
            }
        }
        line
    });
    lines.filter(|line| {
        let is_heading = |(index, heading): (usize, &String)| line.cell(index).eq_ignore_ascii_case(heading);
        let is_rule = |cell: &str| cell.len() <= LONGEST_CELL && cell.chars().all(|c| "-=_\u{1a}".contains(c));
        !filled(&line.cells).all(is_rule)
            && (header.lines.is_empty() || !header.headings.iter().enumerate().all(is_heading))
    })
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
         Head those columns with the opponents' names, or say that they are not to be read. \
         In a cross-table headed 1, 2, 3 whose rows were sorted, give each row its number.",
        "勝敗の印があるため名簿ではないようですが、それぞれの相手が分かりません。\
         その列の見出しを相手の氏名にするか、読み込まない列に指定してください。\
         見出しが 1、2、3 の星取表で行を並べ替えたときは、各行に元の番号を付けてください。"
    )
}

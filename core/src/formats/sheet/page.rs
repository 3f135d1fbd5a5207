//! One sheet, and which of its tables are read.

use super::day_titles;
use super::folding;
use super::grid::Line;
use super::legend;

use arcstr::ArcStr;

use super::body::Body;
use super::grid::{Area, Grid, Origin};
use super::header::Header;
use super::outline::{self, Outline};
use super::tables::{self, Table};
use super::years::Years;
use crate::formats::cells::result;
use crate::formats::draft::{Drafts, Place, Rejected};
use crate::formats::{Field, Read, ReadOptions};
use crate::report::ImportKind;
use crate::text::{excerpt, text};

pub struct Page<'g> {
    pub name: &'g str,
    whole: Area<'g>,
    /// Never empty.
    tables: Vec<Table<'g>>,
}

impl<'g> Page<'g> {
    pub fn new(name: &'g str, grid: &'g Grid, options: &ReadOptions) -> Read<Self> {
        Ok(Self { name, whole: grid.whole(), tables: tables::of(legend::leave_out(grid.whole())?, &options.columns)? })
    }

    pub fn of_one_table(grid: &'g Grid, header: Header) -> Self {
        Self {
            name: "",
            whole: grid.whole(),
            tables: vec![Table { area: grid.whole(), header, is_beside_another: false }],
        }
    }

    /// Of the first table that is read. Games come before a roster, which may be only their standings.
    pub fn header(&self) -> &Header {
        let of_kind = |kind| self.tables.iter().find(|table| table.header.kind() == Some(kind));
        &of_kind(ImportKind::Games).or_else(|| of_kind(ImportKind::Roster)).unwrap_or(&self.tables[0]).header
    }

    pub fn kind(&self) -> Option<ImportKind> {
        self.header().kind()
    }

    /// `file` is what the report calls the sheet. The outline is that of the first table.
    pub fn read(
        self,
        file: Option<ArcStr>,
        options: &ReadOptions,
        outline: &mut Outline,
        drafts: &mut Drafts,
    ) -> Read<()> {
        let (kind, has_several) = (self.kind(), self.tables.len() > 1);
        let is_side_by_side = self.tables.iter().any(|table| table.is_beside_another);
        let years = Years::of(self.name, &self.whole, is_side_by_side, options);
        let headings: Vec<String> = self.tables.iter().flat_map(|table| table.header.headings.clone()).collect();
        let (games_before, members_before, is_the_first_sheet) =
            (drafts.games.len(), drafts.members.len(), drafts.rows() == 0);
        let (mut outline, mut has_days_above) = (Some(outline), false);
        for (table, Table { area, header, .. }) in (0..).zip(self.tables) {
            let place = Place { file: file.clone(), line: header.lines.start, table };
            if header.kind() != kind {
                pass_over(&area, &header, &place, drafts)?;
                continue;
            }
            let mut later_outline = Outline::default();
            let outline = outline.take().unwrap_or(&mut later_outline);
            let folded = folding::folded(&area, &header)?;
            let titles: Vec<Line<'_>> =
                area.lines_from(0).take_while(|line| line.number < header.lines.start).collect();
            let area = folded.as_ref().map_or(area, Grid::whole);
            let about_the_table = |cause| {
                let line = place.line;
                let which = text!("The table on line {line} cannot be read.", "{line}行目からの表を読み取れません。");
                if has_several { which.then(&cause) } else { cause }
            };
            let body =
                Body::survey(&area, header, &years, drafts.rows(), &options.ranks, outline).map_err(about_the_table)?;
            let unread = outline::unread_columns(&outline.columns).filter(|warning| !drafts.warnings.contains(warning));
            drafts.warnings.extend(unread);
            if kind == Some(ImportKind::Games) && !body.has_dates() {
                let mut take = |cells: &[&str], line| {
                    drafts.day_titles.take(cells, &Place { line, ..place.clone() }, body.habits(options))
                };
                has_days_above |= take(&[self.name], 0);
                for title in titles {
                    has_days_above |= take(&title.cells, title.number);
                }
                // Otherwise, a date under a table is that of the printing, or the next table's.
                if body.entrants.is_some() && !has_days_above {
                    for footer in day_titles::under(&area) {
                        take(&footer.cells, footer.number);
                    }
                }
            }
            body.read(&area, &place, options, drafts)?;
        }
        if is_the_first_sheet {
            check_choices(&headings, options)?;
        }
        if is_side_by_side {
            drafts.games[games_before..].sort_by_key(|game| game.place.line);
            drafts.members[members_before..].sort_by_key(|member| member.place.line);
        }
        drafts.is_typed = self.whole.origin() != Origin::Json;
        Ok(())
    }
}

/// Accounts for the rows of a table that is not read.
fn pass_over(area: &Area<'_>, header: &Header, place: &Place, drafts: &mut Drafts) -> Read<()> {
    let rows = || area.lines_from(0).filter(|row| row.number >= header.lines.end);
    let is_of_games =
        |field: Field| field.tells_who_won() || matches!(field, Field::Black | Field::White | Field::Opponent);
    let may_have_games = header.known().any(|(_, meaning)| is_of_games(meaning.field) && header.kind().is_none())
        || rows().any(|row| row.cells.iter().any(|cell| result::has_a_mark(cell)) && header.kind().is_none());
    let line = place.line;
    let rejected = if may_have_games {
        let cause = text!(
            "Another table starts on line {line}, and cannot be read.",
            "{line}行目から始まる別の表を読み取れません。"
        );
        Rejected::invalid(
            "second_table",
            header.what_is_missing().map_or(cause.clone(), |missing| cause.then(&missing)),
        )
    } else {
        let message = text!(
            "The table on line {line} is of another kind. To import it, put it on a sheet of its own.",
            "{line}行目からの表は種類が違うため、読み込んでいません。取り込むときは、別のシートに移してください。"
        );
        Rejected::skipped("other_table", message)
    };
    rows().try_for_each(|row| drafts.reject(Place { line: row.number, ..place.clone() }, rejected.clone()))
}

fn check_choices(headings: &[String], options: &ReadOptions) -> Read<()> {
    let Some(heading) = options.columns.stray(headings).filter(|_| !options.columns_are_remembered) else {
        return Ok(());
    };
    let heading = excerpt(heading);
    Err(text!(
        "\"{heading}\" was named as a column, but is not in the header.",
        "列として指定された「{heading}」が見出しにありません。"
    ))
}

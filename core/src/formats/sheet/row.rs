//! One row, seen through one set of its columns.

use super::grid::{FORMULA_ZERO, LONGEST_CELL, Line, Look, trimmed};
use crate::formats::draft::Crossing;
use std::borrow::Cow;

use super::columns::Columns;
use super::field::Field;
use super::header::Header;
use crate::formats::Rejected;
use crate::formats::cells::{self, result};
use crate::text::{excerpt, text};

/// What a ditto mark in each column refers to. `None` at the top, and below a row whose cells may have shifted.
#[derive(Default)]
pub struct Above(Vec<Option<String>>);

impl Above {
    pub fn remember(&mut self, cells: &[&str], columns: &[(usize, Field)]) {
        for &(index, field) in columns {
            self.0.resize(self.0.len().max(index + 1), None);
            let cell = cells.get(index).copied().unwrap_or_default();
            // A year or a month is written only where it changes.
            let holds_on = cells::is_ditto(cell) || (cell.is_empty() && matches!(field, Field::Year | Field::Month));
            if !holds_on {
                cell.clone_into(self.0[index].get_or_insert_default());
            }
        }
    }

    pub fn forget(&mut self) {
        self.0.clear();
    }

    fn get(&self, index: usize) -> Option<&str> {
        self.0.get(index)?.as_deref()
    }
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub line: u32,
    pub cells: &'a [&'a str],
    looks: &'a [Look],
    pub header: &'a Header,
    pub columns: &'a Columns,
    pub above: &'a Above,
}

impl<'a> Row<'a> {
    pub fn new(line: &'a Line<'a>, header: &'a Header, columns: &'a Columns, above: &'a Above) -> Self {
        Self { line: line.number, cells: &line.cells, looks: &line.looks, header, columns, above }
    }

    pub fn look(&self, field: Field) -> Look {
        self.columns.index(field).and_then(|index| self.looks.get(index)).copied().unwrap_or_default()
    }

    /// The looks of the filled cells that say who played and who won, or who the member is.
    fn telling_looks(&self) -> impl Iterator<Item = Look> {
        let is_telling = |field: Field| field.names_a_person() || field.tells_who_won() || field == Field::GivenName;
        let telling = self
            .columns
            .fields()
            .filter(move |&(index, field)| is_telling(field) && self.text_at(Some(index)).is_some());
        telling.map(|(_, field)| self.look(field))
    }

    /// Whether the row is only the lower part of merged cells, with a second line of notes or an address.
    pub fn is_only_inherited(&self) -> bool {
        self.looks.iter().any(|look| look.is_inherited)
            && self.telling_looks().map(|look| look.is_inherited).min() == Some(true)
    }

    /// Only in a cross-table is a hidden column someone's games. Elsewhere it is hidden to save room.
    pub fn crossing(&self) -> Option<Crossing> {
        let counts = |crossing: &Crossing| *crossing != Crossing::HiddenColumn || self.columns.opponent.is_some();
        let is_marked = self.looks.iter().any(|look| look.crossing.is_some());
        let by_look = is_marked.then(|| self.telling_looks().filter_map(|look| look.crossing).max()).flatten();
        let is_a_note = |&(index, _): &(usize, &&str)| match self.header.field_at(index) {
            Some(Field::Note) => self.columns.every(Field::Note).any(|own| own == index),
            Some(_) => false,
            None => self.header.cross_table.is_none(),
        };
        let is_cancelled = self
            .cells
            .iter()
            .enumerate()
            .filter(is_a_note)
            .any(|(_, cell)| !cell.is_empty() && cells::is_a_cancellation(cell));
        is_cancelled.then_some(Crossing::Cancelled).or(by_look.filter(counts))
    }
    /// The cell as it was typed, unless it is empty.
    pub fn typed(&self, field: Field) -> Option<&'a str> {
        self.cells.get(self.columns.index(field)?).copied().filter(|cell| !cell.is_empty())
    }

    pub fn is_ditto(&self, field: Field) -> bool {
        field != Field::Note && self.typed(field).is_some_and(cells::is_ditto)
    }

    /// The cell's text, or for a ditto mark the text above.
    pub fn text(&self, field: Field) -> Option<&'a str> {
        let is_inherited =
            self.is_ditto(field) || (self.typed(field).is_none() && matches!(field, Field::Year | Field::Month));
        let text = if is_inherited { trimmed(self.above.get(self.columns.index(field)?)?) } else { self.typed(field) }?;
        let may_be_zero =
            || field.is_a_detail_of_one_game() || matches!(field, Field::Pending | Field::RatedGames | Field::Run);
        if text == FORMULA_ZERO { may_be_zero().then_some("0") } else { Some(text) }
    }

    /// The text, unless it is a placeholder such as a dash.
    pub fn get(&self, field: Field) -> Option<&'a str> {
        self.text(field).filter(|cell| !cells::is_blank(cell))
    }

    /// Free text, in which a formula's error says nothing.
    pub fn words(&self, field: Field) -> Option<&'a str> {
        self.text(field).filter(|cell| !cells::is_error(cell))
    }

    pub fn text_at(&self, index: Option<usize>) -> Option<&'a str> {
        self.cells.get(index?).copied().filter(|cell| (1..=LONGEST_CELL).contains(&cell.len()) && *cell != FORMULA_ZERO)
    }

    /// Each column of a field that may have several, with its text unless that says nothing.
    pub fn every(&self, field: Field) -> Result<Vec<(usize, &'a str)>, Rejected> {
        let mut texts = Vec::new();
        for index in self.columns.every(field) {
            self.check_cell(index, field)?;
            let typed = self.text_at(Some(index));
            let text = if typed.is_some_and(cells::is_ditto) { self.above.get(index).and_then(trimmed) } else { typed };
            texts
                .extend(text.filter(|text| !cells::is_blank(text) && !cells::is_error(text)).map(|text| (index, text)));
        }
        Ok(texts)
    }

    /// From one column or two.
    pub fn name(&self) -> Option<Cow<'a, str>> {
        self.text(Field::Name).map(Cow::Borrowed).or_else(|| {
            let halves = [Field::Surname, Field::GivenName].into_iter().filter_map(|field| self.get(field));
            Some(halves.collect::<Vec<_>>().join(" ")).filter(|name| !name.is_empty()).map(Cow::Owned)
        })
    }

    /// From two columns or one.
    pub fn opponent_and_result(&self) -> (Option<&'a str>, Option<&'a str>) {
        match self.get(Field::Game) {
            Some(cell) => result::with_opponent(cell),
            None => (self.text(Field::Opponent), self.get(Field::Result)),
        }
    }

    /// Whether the row has nothing in the columns of this one game or member.
    pub fn is_empty(&self) -> bool {
        self.columns.own.iter().all(|&index| self.text_at(Some(index)).is_none_or(cells::is_blank))
    }

    /// The value in a column, which must be readable if it is there.
    pub fn value<T>(&self, field: Field, read: impl FnOnce(&str) -> Option<T>) -> Result<Option<T>, Rejected> {
        self.get(field).map(|cell| read(cell).ok_or_else(|| self.unreadable(field))).transpose()
    }

    pub fn heading(&self, field: Field) -> String {
        let index = self.columns.index(field).or(self.columns.index(Field::Game));
        index.map(|index| excerpt(&self.header.headings[index])).unwrap_or_default()
    }

    pub fn unreadable(&self, field: Field) -> Rejected {
        let cell = excerpt(self.text(field).or(self.text(Field::Game)).unwrap_or_default());
        let heading = self.heading(field);
        let (code, example) = match field {
            Field::Date | Field::PlayedAt | Field::PointsAsOf | Field::Timestamp => ("bad_date", "2026-01-10"),
            Field::Time => ("bad_date", "14:05"),
            Field::Manner => ("bad_result", "resignation, 3.5, 中押し, 不戦"),
            _ if field.tells_who_won() => ("bad_result", "B+R, W+3.5, 黒勝ち, ○, ●, 持碁"),
            Field::Stones | Field::Handicap => ("bad_stones", "0, 3, 互先, 三子"),
            Field::Komi | Field::ReverseKomi => ("bad_komi", "6.5, -3, 黒6目半, 逆コミ3"),
            Field::Rank => ("bad_rank", "3k, 2d, 3級, 二段"),
            Field::Points | Field::Pending | Field::RatedGames | Field::Run => ("bad_points", "171"),
            Field::YearOpeningPoints => ("bad_points", "171"),
            Field::YearWins | Field::YearLosses => ("bad_value", "12"),
            Field::YearDues => ("bad_value", "○, ×, 6000円, 2026-04-15"),
            Field::Board => ("bad_board", "19, 13, 9"),
            Field::Color => ("bad_value", "black, white, 黒, 白"),
            _ => ("bad_value", "yes, no"),
        };
        Rejected::invalid(
            code,
            text!(
                "\"{cell}\" in the column {heading} cannot be read. Write it like: {example}.",
                "「{heading}」の列の「{cell}」を読み取れません（書き方の例: {example}）。"
            ),
        )
    }

    pub fn check(&self, columns: &[(usize, Field)]) -> Result<(), Rejected> {
        for &(index, field) in columns.iter().filter(|(index, field)| self.columns.index(*field) == Some(*index)) {
            self.check_cell(index, field)?;
        }
        Ok(())
    }

    /// Refuses a cell that is too long to be a value, and a ditto mark that could refer to anything.
    fn check_cell(&self, index: usize, field: Field) -> Result<(), Rejected> {
        let (cell, heading) =
            (self.cells.get(index).copied().unwrap_or_default(), || excerpt(&self.header.headings[index]));
        if cell.len() > LONGEST_CELL {
            let heading = heading();
            let message =
                text!("The cell in the column {heading} is too long.", "「{heading}」の列の内容が長すぎます。");
            return Err(Rejected::invalid("bad_value", message));
        }
        if field != Field::Note && cells::is_ditto(cell) && self.above.get(index).is_none() {
            let heading = heading();
            return Err(Rejected::invalid(
                "bad_ditto",
                text!(
                    "The ditto mark in the column {heading} has no readable row above it. Write the value out.",
                    "「{heading}」の列の「〃」は、上の行を読み取れないため何を指すか分かりません。省略せずに書いてください。"
                ),
            ));
        }
        Ok(())
    }
}

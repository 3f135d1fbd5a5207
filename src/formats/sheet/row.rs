//! One row under its header.

use super::columns::{ColumnChoices, Columns};
use super::headings::{Field, field_of};
use crate::formats::Rejected;
use crate::formats::cells::{self, compact, date, is_among, pattern};
use crate::text::{excerpt, text};

pub struct Row<'a> {
    pub line: u32,
    pub cells: &'a [&'a str],
    pub columns: &'a Columns,
}

impl<'a> Row<'a> {
    /// The cell as it was typed, unless it is empty.
    pub fn text_at(&self, index: Option<usize>) -> Option<&'a str> {
        let cell = self.cells.get(index?)?.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        Some(cell).filter(|cell| !cell.is_empty())
    }

    pub fn text(&self, field: Field) -> Option<&'a str> {
        self.text_at(self.columns.index(field))
    }

    /// The cell, unless it is empty or a placeholder such as a dash.
    pub fn get(&self, field: Field) -> Option<&'a str> {
        self.text(field).filter(|cell| !cells::is_blank(cell))
    }

    /// The value in a column, which must be readable if it is there.
    pub fn value<T>(&self, field: Field, read: impl FnOnce(&str) -> Option<T>) -> Result<Option<T>, Rejected> {
        self.get(field).map(|cell| read(cell).ok_or_else(|| self.unreadable(field))).transpose()
    }

    pub fn heading(&self, field: Field) -> String {
        self.columns.index(field).map(|index| excerpt(&self.columns.headings[index])).unwrap_or_default()
    }

    pub fn unreadable(&self, field: Field) -> Rejected {
        let (cell, heading) = (excerpt(self.text(field).unwrap_or_default()), self.heading(field));
        let (code, example) = match field {
            Field::Date | Field::PlayedAt | Field::PointsAsOf => ("bad_date", "2026-01-10"),
            Field::Time => ("bad_date", "14:05"),
            Field::Result | Field::BlackResult | Field::WhiteResult => ("bad_result", "B+R, W+3.5, 黒勝ち, 持碁"),
            Field::Stones | Field::Handicap => ("bad_stones", "0, 3, 互先, 三子"),
            Field::Komi => ("bad_komi", "6.5, -3, 黒6目半, 逆コミ3"),
            Field::Rank => ("bad_rank", "3k, 2d, 3級, 二段"),
            Field::Points => ("bad_points", "171"),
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

    fn filled(&self) -> impl Iterator<Item = &'a str> {
        (0..self.cells.len()).filter_map(|index| self.text_at(Some(index)))
    }

    /// Neither blank, nor a rule, nor the header again.
    pub fn has_data(&self) -> bool {
        let is_heading = |(index, heading): (usize, &String)| {
            self.text_at(Some(index)).unwrap_or_default().eq_ignore_ascii_case(heading)
        };
        let is_rule = |cell: &str| cell.chars().all(|c| "-=_\u{1a}".contains(c));
        !self.filled().all(is_rule) && !self.columns.headings.iter().enumerate().all(is_heading)
    }

    pub fn looks_like_data(&self) -> bool {
        let date = self.get(Field::Date).and_then(date::read);
        let players =
            self.columns.players().is_some_and(|players| players.iter().all(|&player| self.get(player).is_some()));
        (date.is_some() && players)
            || (self.get(Field::Name).is_some() && self.get(Field::Points).and_then(cells::whole_number).is_some())
    }

    /// Whether a second table starts here, with other columns.
    pub fn is_another_header(&self, choices: &ColumnChoices) -> bool {
        // Nearly every row of data has a digit, which saves looking up its cells.
        let is_words = || self.filled().all(|cell| !cell.starts_with(|c: char| c.is_ascii_digit()));
        if !is_words() || self.filled().filter(|cell| field_of(cell).is_some()).nth(1).is_none() {
            return false;
        }
        let columns = Columns::read(self.cells, choices);
        columns.kind().is_some() && !columns.same_fields_as(self.columns)
    }

    /// Refuses a row whose cells may not be under their headings, and passes over a row of totals.
    pub fn check(&self, has_separators: bool, other_table: Option<u32>) -> Result<(), Rejected> {
        if let Some(line) = other_table {
            return Err(Rejected::invalid(
                "second_table",
                text!(
                    "Another table, with other columns, starts on line {line}. Import it as a file of its own.",
                    "{line}行目から列の違う別の表が始まっています。別のファイルに分けて取り込んでください。"
                ),
            ));
        }
        let is_total = |cell: &str| {
            cell.len() < 20
                && is_among(
                    &pattern!(":?(?:[0-9]+[名人局])?$").replace(&compact(cell), ""),
                    "合計 計 小計 総計 平均 以上 total totals subtotal grandtotal sum average",
                )
        };
        // A total has no date for its points, and an exported member has.
        if self.get(Field::PointsAsOf).is_none()
            && self.filled().next().into_iter().chain(self.text(Field::Name)).any(is_total)
        {
            return Err(Rejected::skipped("totals_row", text!("This is a row of totals.", "合計の行です。")));
        }
        let expected = self.columns.headings.len();
        if has_separators && (expected..self.cells.len()).any(|index| self.text_at(Some(index)).is_some()) {
            let found = self.cells.len();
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

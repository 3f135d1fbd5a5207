//! What a whole column says of how to read its cells.

use super::headings::Field;
use super::row::Row;
use crate::formats::cells::date::{self, DateCell, DateOrder};
use crate::formats::cells::{self, compact};
use crate::formats::{KomiSign, ReadOptions, Rejected};
use crate::points::calendar::When;
use crate::report::Notice;
use crate::text::{excerpt, text};

/// What a first pass over the rows has learned.
#[derive(Debug, Default)]
pub struct Survey {
    given_order: Option<DateOrder>,
    day_first: bool,
    month_first: bool,
    pub komi_sign: Option<KomiSign>,
    /// In a column of results, an `L` shows that `W` is a win, and a `B` that it is White.
    pub has_l: bool,
    pub has_b: bool,
    /// Beside a `1`, a `0` is a loss and not SGF's jigo. Beside another number it may be either.
    pub has_one: bool,
    pub has_other_number: bool,
}

/// A date, or why a person must supply it.
pub type Dated = Result<When, Notice>;

impl Survey {
    pub fn new(options: &ReadOptions) -> Self {
        Self { given_order: options.date_order, komi_sign: options.komi_sign, ..Self::default() }
    }

    pub fn take(&mut self, row: &Row<'_>) {
        for cell in [Field::Date, Field::PlayedAt, Field::PointsAsOf].into_iter().filter_map(|field| row.text(field)) {
            let evidence = date::read(cell).and_then(DateCell::evidence);
            self.day_first |= evidence == Some(DateOrder::Dmy);
            self.month_first |= evidence == Some(DateOrder::Mdy);
        }
        let letter = row
            .text(Field::Result)
            .filter(|result| result.len() <= 3 || result.contains('+'))
            .map(compact)
            .unwrap_or_default();
        self.has_l |= letter == "l";
        self.has_b |= letter == "b" || letter.starts_with("b+");
        let scores =
            [Field::Result, Field::BlackResult, Field::WhiteResult].map(|field| row.text(field).and_then(score));
        self.has_one |= scores.contains(&Some(2));
        self.has_other_number |= scores.iter().flatten().any(|halves| !(0..=2).contains(halves));
    }

    pub fn date(&self, row: &Row<'_>, field: Field) -> Result<Option<Dated>, Rejected> {
        let Some(cell) = row.value(field, date::read)? else { return Ok(None) };
        let has_century = !matches!(cell, DateCell::Unordered([.., 0..100], _));
        let seen = match (self.day_first, self.month_first) {
            (true, false) if has_century => Some(DateOrder::Dmy),
            (false, true) if has_century => Some(DateOrder::Mdy),
            _ => None,
        };
        let typed = || excerpt(row.text(field).unwrap_or_default());
        Ok(Some(match (cell, self.given_order.or(seen)) {
            (DateCell::Known(when), _) => Ok(when),
            (DateCell::Partial, _) => {
                let typed = typed();
                Err(Notice::new("partial_date", text!("\"{typed}\" is not a whole date. Give the year, month and day.", "「{typed}」では日付が決まりません。年月日をすべて書いてください。")))
            }
            (_, Some(order)) => Ok(cell.in_order(order).ok_or_else(|| row.unreadable(field))?),
            (_, None) => <[When; 1]>::try_from(cell.readings()).map(|[when]| when).map_err(|_| {
                let typed = typed();
                Notice::new("ambiguous_date", text!(
                    "The file does not show the order of day, month and year in \"{typed}\". Import it with date_order=dmy, mdy or ymd.",
                    "「{typed}」の年月日の順序が決められません。「年月日の順」（date_order=ymd、dmy、mdy）を指定して取り込んでください。"
                ))
            }),
        }))
    }
}

/// A result that is a bare number, in halves.
pub fn score(cell: &str) -> Option<i32> {
    let is_number = cell.starts_with(|c: char| c.is_numeric() || c == '-');
    is_number.then(|| cells::decimal(&compact(cell)))?.map(|number| (number * 2.0) as i32)
}

//! A row's date, from whichever columns have it.

use super::field::Field;
use super::row::Row;
use crate::formats::Rejected;
use crate::formats::cells::date::{self, DateCell, DateOrder};
use crate::formats::cells::{self, compact};
use crate::points::calendar::When;
use crate::report::{Hold, Notice};
use crate::text::{excerpt, text};

/// A date, or why a person must supply it.
pub type Dated = Result<When, Notice>;

/// Of day and month.
#[derive(Clone, Copy)]
pub struct Order {
    pub given: Option<DateOrder>,
    /// What the sheet's other dates show.
    pub seen: Option<DateOrder>,
}

pub fn read(row: &Row<'_>, field: Field, order: Order) -> Result<Option<Dated>, Rejected> {
    // `#N/A` is no blank here, or the date above would be taken for it.
    if row.text(field).is_some_and(cells::is_error) {
        return Err(row.unreadable(field));
    }
    let Some(typed) = row.get(field) else { return Ok(None) };
    let whole = if field == Field::Date { with_year_and_month(row, typed) } else { None };
    let cell = date::read(whole.as_deref().unwrap_or(typed)).ok_or_else(|| row.unreadable(field))?;
    let has_century = !matches!(cell, DateCell::Unordered([.., 0..100], _));
    Ok(Some(match (cell, order.given.or(order.seen.filter(|_| has_century))) {
        (DateCell::Known(when), _) => Ok(when),
        (DateCell::Partial, _) => {
            let typed = excerpt(typed);
            Err(Hold::PartialDate.because(text!(
                "\"{typed}\" is not a whole date. Give the year, month and day.",
                "「{typed}」では日付が決まりません。年月日をすべて書いてください。"
            )).doubting(&typed))
        }
        (_, Some(order)) => Ok(cell.in_order(order).ok_or_else(|| row.unreadable(field))?),
        (_, None) => <[When; 1]>::try_from(cell.readings()).map(|[when]| when).map_err(|_| {
            let typed = excerpt(typed);
            Hold::AmbiguousDate.because(text!(
                "The file does not show the order of day, month and year in \"{typed}\". Import it with the order of dates (date_order).",
                "「{typed}」の年月日の順序が決められません。「年月日の順」（date_order）を指定して取り込んでください。"
            )).doubting(&typed)
        }),
    }))
}

/// Joins a day, or a day and its month, to the columns for the rest.
fn with_year_and_month(row: &Row<'_>, day: &str) -> Option<String> {
    let part = |cell: &str, units: [char; 2]| cells::label(compact(cell).trim_end_matches(units)).to_owned();
    let year = part(row.get(Field::Year)?, ['年', '년']);
    let day = date::without_weekday(day);
    let whole = match row.get(Field::Month) {
        Some(month) if month.starts_with(|c: char| c.is_ascii_alphabetic()) => format!("{day} {month} {year}"),
        Some(month) => format!("{year}年{}月{}日", part(month, ['月', '월']), part(&day, ['日', '일'])),
        // Only a Japanese date is sure to have the month first.
        None if day.contains('月') || !row.heading(Field::Date).is_ascii() => format!("{year}年{day}"),
        None => return None,
    };
    // A year of one or two digits is not whole, and the day may have been a whole date already.
    let is_whole_year = !year.chars().all(|c| c.is_ascii_digit()) || year.len() == 4;
    (is_whole_year && date::read(&day) == Some(DateCell::Partial)).then_some(whole)
}

/// Keeps the date of the row above, for one set of columns.
#[derive(Clone, Default)]
pub struct GameDates {
    above: Option<Result<Dated, Rejected>>,
}

pub struct GameDate {
    pub date: Option<Result<Dated, Rejected>>,
    /// Whether it was blank, and taken from the row above.
    pub is_repeated: bool,
}

impl GameDates {
    pub fn next(&mut self, row: &Row<'_>, order: Order, blank_repeats: bool) -> GameDate {
        let is_given = |field: &Field| {
            row.get(*field).is_some() || row.text(*field).is_some_and(cells::is_error) || row.is_ditto(*field)
        };
        match [Field::PlayedAt, Field::Date, Field::Timestamp].into_iter().find(is_given) {
            Some(field) if row.is_ditto(field) => GameDate { date: self.above.clone(), is_repeated: false },
            Some(field) => {
                let date = read(row, field, order).transpose();
                // The row below has the same day, not the same minute.
                self.above = date.clone().map(|date| date.map(|date| date.map(without_time)));
                GameDate { date, is_repeated: false }
            }
            None => GameDate { date: self.above.clone().filter(|_| blank_repeats), is_repeated: true },
        }
    }
}

fn without_time(when: When) -> When {
    match when {
        When::Local(local) => When::Day(local.date()),
        other => other,
    }
}

pub fn with_time(when: When, row: &Row<'_>) -> Result<When, Rejected> {
    let When::Day(day) = when else { return Ok(when) };
    date::at_time(day, row.value(Field::Time, date::time_of_day)?).ok_or_else(|| row.unreadable(Field::Time))
}

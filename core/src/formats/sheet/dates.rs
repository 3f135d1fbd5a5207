//! A row's date, from whichever columns have it.

use crate::formats::GameRow;
use jiff::civil::Date;

use super::field::Field;
use super::grid::Origin;
use super::row::Row;
use super::years::Years;
use crate::formats::cells::date::{self, DateCell, DateOrder};
use crate::formats::cells::{self, compact, partial_date};
use crate::formats::draft::Rejected;
use crate::points::calendar::{When, days_after};
use crate::report::{Hold, Notice};
use crate::text::{excerpt, text};

/// From the first day of one of Excel's calendars to that of the other.
const DAYS_TO_1904: i64 = 1462;

/// A date, or why a person must supply it.
pub type Dated = Result<When, Box<DateInDoubt>>;

#[derive(Debug, Clone)]
pub struct DateInDoubt {
    pub notice: Notice,
    /// In a form that [`partial_date::completed`] takes, once the year or the order is known.
    pub written: String,
    /// What a cell says that may not be what was typed.
    pub as_it_stands: Option<When>,
}

/// What the caller and the whole sheet say of its dates.
#[derive(Clone, Copy)]
pub struct Habits<'a> {
    pub given: Option<DateOrder>,
    /// What the sheet's other dates show.
    pub seen: Option<DateOrder>,
    /// Excel has made dates of those that it could read in its own order, and left the others as text.
    pub are_half_converted: bool,
    pub origin: Origin,

    pub years: &'a Years<'a>,
}

pub fn read(row: &Row<'_>, field: Field, habits: Habits<'_>) -> Result<Option<Dated>, Rejected> {
    // `#N/A` is no blank here, or the date above would be taken for it.
    if row.text(field).is_some_and(cells::is_error) {
        return Err(row.unreadable(field));
    }
    let Some(typed) = row.get(field) else { return Ok(None) };
    let whole = if field == Field::Date { with_year_and_month(row, typed) } else { None };
    let has_the_month_first = !row.heading(field).is_ascii();
    let of_a_game = matches!(field, Field::Date | Field::PlayedAt).then_some((row.line, has_the_month_first));
    read_text(whole.as_deref().unwrap_or(typed), of_a_game, habits).map(Some).ok_or_else(|| row.unreadable(field))
}

/// `of_a_game` has its line, and whether `1/2` is sure to be in January. Only a game's date is taken from a title.
pub fn read_text(typed: &str, of_a_game: Option<(u32, bool)>, habits: Habits<'_>) -> Option<Dated> {
    let cell = date::read(typed)?;
    let has_century = !matches!(cell, DateCell::Unordered([.., 0..100], _));
    Some(match (cell, habits.given.or(habits.seen.filter(|_| has_century))) {
        (DateCell::Partial, _) => {
            of_a_game.map_or_else(|| Err(incomplete(typed)), |place| in_the_titles_year(typed, place, habits))
        }
        (_, Some(order)) if habits.are_half_converted && of_a_game.is_some() => half_converted(cell, order, habits)?,
        (DateCell::Known(when), _)
            if habits.origin == (Origin::Workbook { counts_from_1904: true }) && date::is_a_serial(typed) =>
        {
            Ok(on_day(when, days_after(when.date(), DAYS_TO_1904)))
        }
        (DateCell::Known(when), _) => Ok(when),
        (_, Some(order)) => Ok(cell.in_order(order)?),
        (_, None) => <[When; 1]>::try_from(cell.readings()).map(|[when]| when).map_err(|_| unordered(typed)),
    })
}

fn in_doubt(notice: Notice, written: &str) -> Box<DateInDoubt> {
    Box::new(DateInDoubt { notice, written: excerpt(written), as_it_stands: None })
}

fn incomplete(typed: &str) -> Box<DateInDoubt> {
    let shown = excerpt(typed);
    let message = text!(
        "\"{shown}\" is not a whole date. Give the year, month and day.",
        "「{shown}」では日付が決まりません。年月日をすべて書いてください。"
    );
    in_doubt(Hold::PartialDate.because(message), typed)
}

fn unordered(typed: &str) -> Box<DateInDoubt> {
    let shown = excerpt(typed);
    let message = text!(
        "The file does not show the order of day, month and year in \"{shown}\". Import it with the order of dates (date_order).",
        "「{shown}」の年月日の順序が決められません。「年月日の順」（date_order）を指定して取り込んでください。"
    );
    in_doubt(Hold::AmbiguousDate.because(message).doubting("order"), typed)
}

fn in_the_titles_year(typed: &str, (line, has_the_month_first): (u32, bool), habits: Habits<'_>) -> Dated {
    let order = habits.given.or(has_the_month_first.then_some(DateOrder::Mdy));
    let month_and_day = partial_date::month_and_day(typed, order);
    let known = habits.years.on_line(line, month_and_day.map(|(month, _)| month));
    let Some((month, day)) = month_and_day.or_else(|| known.month.zip(partial_date::day_alone(typed))) else {
        return Err(incomplete(typed));
    };
    let written = format!("{month}月{day}日{}", partial_date::time_in(typed));
    let in_year = |year| partial_date::completed(&written, Some(year), None).map(|when| (when.date(), when));
    known.settle(partial_date::weekday(typed), in_year).ok_or_else(|| {
        let shown = excerpt(typed);
        let message = text!(
            "The sheet does not settle the year of \"{shown}\". Say which it is.",
            "「{shown}」が何年のことか、表からは決められません。年を指定してください。"
        );
        let question = format!("year {} {}", known.part, if known.may_pass_new_year { month } else { 0 });
        in_doubt(Hold::PartialDate.because(message).doubting(&question), &written)
    })
}

/// `None` if the cell is no date in that order.
fn half_converted(cell: DateCell, order: DateOrder, habits: Habits<'_>) -> Option<Dated> {
    let when = cell.in_order(order)?;
    let (day, is_converted) = (when.date(), matches!(cell, DateCell::Known(_)));
    let exchanged = Date::new(day.year(), day.day(), day.month()).ok().filter(|_| is_converted).unwrap_or(day);
    match (habits.given, habits.origin) {
        (Some(_), Origin::Workbook { .. }) if habits.given == habits.seen => return Some(Ok(on_day(when, exchanged))),
        (Some(_), _) => return Some(Ok(when)),
        (None, _) => {}
    }
    let typed = exchanged.strftime(if order == DateOrder::Dmy { "%d/%m/%Y" } else { "%m/%d/%Y" }).to_string();
    let message = text!(
        "Some of this column's dates are text, and Excel seems to have exchanged day and month in the others. This one was probably typed as {typed}. Say which comes first.",
        "この列の日付は一部が文字のままで、残りは Excel が月と日を取り違えたようです。この行は「{typed}」と入力されたと思われます。月と日の順を指定してください。"
    );
    let time = if let When::Local(local) = when { local.strftime(" %H:%M:%S").to_string() } else { String::new() };
    let notice = Hold::AmbiguousDate.because(message).doubting("order");
    Some(Err(Box::new(DateInDoubt { notice, written: typed + &time, as_it_stands: Some(when) })))
}

fn on_day(when: When, day: Date) -> When {
    match when {
        When::Day(_) => When::Day(day),
        When::Local(local) => When::Local(day.to_datetime(local.time())),
        When::Instant(_) => when,
    }
}

/// Joins a day, or a day and its month, to the columns for the rest.
fn with_year_and_month(row: &Row<'_>, typed: &str) -> Option<String> {
    if !row.columns.has(Field::Year) && !row.columns.has(Field::Month) {
        return None;
    }
    let part = |cell: &str, units: [char; 2]| cells::label(compact(cell).trim_end_matches(units)).to_owned();
    // A year of one or two digits is not whole, and the day may have been a whole date already.
    let is_whole = |year: &String| !year.chars().all(|c| c.is_ascii_digit()) || year.len() == 4;
    let year = row.get(Field::Year).map(|year| part(year, ['年', '년'])).filter(is_whole);
    let day = Some(date::without_weekday(typed)).filter(|day| date::read(day) == Some(DateCell::Partial))?;
    Some(match (year, row.get(Field::Month)) {
        (year, Some(month)) if month.starts_with(|c: char| c.is_ascii_alphabetic()) => {
            format!("{day} {month} {}", year?)
        }
        (year, Some(month)) => {
            let year = year.map(|year| year + "年").unwrap_or_default();
            format!("{year}{}月{}日", part(month, ['月', '월']), part(&day, ['日', '일']))
        }
        // Only a Japanese date is sure to have the month first.
        (year, None) if day.contains('月') || !row.heading(Field::Date).is_ascii() => format!("{}年{day}", year?),
        (_, None) => return None,
    })
}

/// The game takes the date, or the question about it.
pub fn give(game: &mut GameRow, date: Dated) {
    let DateInDoubt { mut notice, written, as_it_stands } = match date {
        Ok(when) => {
            game.when = Some(when);
            return;
        }
        Err(doubt) => *doubt,
    };
    // Another sheet may be of another year.
    if let Some(sheet) = game.place.file.as_deref().filter(|_| notice.hold() == Some(Hold::PartialDate)) {
        notice = notice.clone().doubting(&format!("{sheet} {:?}", notice.about));
    }
    game.when = as_it_stands;
    game.rare_mut().doubt = Some(Box::new(notice));
    game.rare_mut().written_date = Some(written);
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
    pub fn next(&mut self, row: &Row<'_>, habits: Habits<'_>) -> GameDate {
        let is_given = |field: &Field| {
            row.get(*field).is_some() || row.text(*field).is_some_and(cells::is_error) || row.is_ditto(*field)
        };
        match [Field::PlayedAt, Field::Date, Field::Timestamp].into_iter().find(is_given) {
            Some(field) if row.is_ditto(field) => GameDate { date: self.above.clone(), is_repeated: false },
            Some(field) => {
                let mut date = read(row, field, habits).transpose();
                if let Some(Ok(Err(doubt))) = &mut date {
                    self.share_the_question(doubt, row.line);
                }
                // The row below has the same day, not the same minute.
                self.above = date.clone().map(|date| date.map(|date| date.map(without_time)));
                GameDate { date, is_repeated: false }
            }
            None => GameDate { date: self.above.clone().filter(|_| habits.origin != Origin::Json), is_repeated: true },
        }
    }

    /// Neighbours with one incomplete date are one question. Further down, the same words may mean another day.
    fn share_the_question(&self, doubt: &mut DateInDoubt, line: u32) {
        match &self.above {
            _ if doubt.notice.about.is_some() => {}
            Some(Ok(Err(above))) if above.written == doubt.written => doubt.notice.about = above.notice.about,
            _ => doubt.notice = doubt.notice.clone().doubting(&format!("{line} {}", doubt.written)),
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

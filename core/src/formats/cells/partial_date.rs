//! Dates that lack their year, or that do not show their order.

use jiff::civil::Weekday;

use super::date::{self, DateCell, DateOrder};
use super::{pattern, plain};
use crate::points::calendar::When;

/// Any day of any year is a day of this one.
const LEAP_YEAR: i16 = 2000;

/// The date, if the year and the order are all that it lacked.
pub fn completed(written: &str, year: Option<i16>, order: Option<DateOrder>) -> Option<When> {
    let cell = match date::read(written)? {
        DateCell::Partial if written.contains('月') => date::read(&format!("{}年{written}", year?))?,
        DateCell::Partial => {
            let separator = written.chars().find(|c| "/- ".contains(*c))?;
            date::read(&format!("{}{separator}{}", date::without_weekday(written), year?))?
        }
        whole => whole,
    };
    order.and_then(|order| cell.in_order(order)).or_else(|| Some(<[When; 1]>::try_from(cell.readings()).ok()?[0]))
}

/// Of `1月10日`, `10 Jan`, or `1/10` where its order is known.
pub fn month_and_day(cell: &str, order: Option<DateOrder>) -> Option<(i8, i8)> {
    let text = date::without_weekday(cell);
    let order = order.map(|order| if order == DateOrder::Ymd { DateOrder::Mdy } else { order });
    let day = completed(text.strip_suffix(&time_in(cell)).unwrap_or(&text).trim(), Some(LEAP_YEAR), order)?.date();
    Some((day.month(), day.day()))
}

/// `None` for a whole date.
pub fn month_without_a_year(cell: &str) -> Option<i8> {
    (date::read(cell)? == DateCell::Partial).then(|| month_and_day(cell, Some(DateOrder::Mdy)))?.map(|(month, _)| month)
}

pub fn day_alone(cell: &str) -> Option<i8> {
    let text = date::without_weekday(cell);
    super::label(text.trim_end_matches(['日', '일'])).parse().ok().filter(|day| (1..=31).contains(day))
}

/// With the space before it, or else empty.
pub fn time_in(cell: &str) -> String {
    pattern!(r" [0-9]{1,2}:[0-9:]+$").find(&plain(cell)).map_or_else(String::new, |time| time.as_str().to_owned())
}

pub fn weekday(cell: &str) -> Option<Weekday> {
    let text = plain(cell);
    let found = pattern!(r"\(([月火水木金土日])|([月火水木金土日])曜").captures(&text)?;
    let name = found.get(1).or(found.get(2))?.as_str();
    Weekday::from_monday_zero_offset("月火水木金土日".chars().position(|day| name.starts_with(day))? as i8).ok()
}

/// `2026`, `2026年` or `令和8年`.
pub fn year_named(words: &str) -> Option<i16> {
    Some(completed(&format!("{}年1月1日", words.trim_end_matches(['年', ' '])), None, None)?.date().year())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_month_and_a_day_need_their_order_unless_the_cell_shows_it() {
        let cells = ["1月10日(土)", "10 Jan", "1/13", "13/1", "1/10", "10", "2026年1月"];
        let known = Some((1, 10));
        assert_eq!(
            cells.map(|cell| month_and_day(cell, None)),
            [known, known, Some((1, 13)), Some((1, 13)), None, None, None]
        );
        assert_eq!(month_and_day("1/10 14:00", Some(DateOrder::Mdy)), known);
        assert_eq!(["令和8年", "2026", "r8年", "令和元年"].map(year_named), [2026, 2026, 2026, 2019].map(Some));
    }
}

//! Dates and times.

use jiff::SignedDuration;
use jiff::civil::{Date, Time, date};
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};
use strum::EnumString;
use utoipa::ToSchema;

use super::{pattern, plain};
use crate::handicap::numerals;
use crate::points::calendar::{When, days_after};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// Each era's names, its first year, and how many years it had.
const ERAS: [(&str, i16, i16); 5] = [
    ("令和 令 r", 2019, 99),
    ("平成 平 h", 1989, 31),
    ("昭和 昭 s", 1926, 64),
    ("大正 大 t", 1912, 15),
    ("明治 明 m", 1868, 45),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum DateOrder {
    Dmy,
    Mdy,
    /// For two-digit years in front, as in `26/1/10`.
    Ymd,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum DateCell {
    Known(When),
    /// Three numbers whose order the cell does not tell.
    Unordered([i16; 3], Option<SignedDuration>),
    /// A year, a month, or a day with no year.
    Partial,
}

impl DateCell {
    /// The only order in which this cell makes sense, if there is just one.
    pub fn evidence(self) -> Option<DateOrder> {
        match (self, self.in_order(DateOrder::Dmy), self.in_order(DateOrder::Mdy)) {
            (Self::Unordered([.., 0..100], _), ..) => None,
            (_, Some(_), None) => Some(DateOrder::Dmy),
            (_, None, Some(_)) => Some(DateOrder::Mdy),
            _ => None,
        }
    }

    /// The different things that the cell may mean.
    pub fn readings(self) -> Vec<When> {
        let mut readings: Vec<When> = [DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd]
            .into_iter()
            .filter_map(|order| self.in_order(order))
            .collect();
        readings.dedup();
        readings
    }

    pub fn in_order(self, order: DateOrder) -> Option<When> {
        match (self, order) {
            (Self::Known(when), _) => Some(when),
            (Self::Partial, _) => None,
            (Self::Unordered([day, month, year], time), DateOrder::Dmy)
            | (Self::Unordered([month, day, year], time), DateOrder::Mdy)
            | (Self::Unordered([year, month, day], time), DateOrder::Ymd) => {
                at_time(day_of(full_year(year), month, day)?, time)
            }
        }
    }
}

pub fn read(cell: &str) -> Option<DateCell> {
    if let (10, Ok(day)) = (cell.len(), cell.parse()) {
        return When::Day(day).plausible().map(DateCell::Known).map(unless_day_zero);
    }
    let text = plain(cell);
    let zoned = pattern!(r"^([0-9]{4}-[0-9]{2}-[0-9]{2}[t ][0-9:.]+) ?(z|utc|gmt|jst|[+-][0-9]{2}:?(?:[0-9]{2})?)$");
    if let Some((_, [local, zone])) = zoned.captures(&text).map(|found| found.extract()) {
        let offset = match zone {
            "utc" | "gmt" => "z",
            "jst" => "+09:00",
            offset => offset,
        };
        return When::Instant(format!("{local}{offset}").parse().ok()?).plausible().map(DateCell::Known);
    }

    // As Google Forms writes it.
    if let Some((_, [local, hours, minutes])) =
        pattern!(r"^(.*:.*?) ?(?:gmt|utc)([+-][0-9]{1,2}|):?([0-9]{2}|)$").captures(&text).map(|found| found.extract())
    {
        return in_zone(read(local)?, hours, minutes);
    }
    let text = without_weekday(&text);
    let clock = pattern!(r"^(.*?[0-9日일,])(?:t|,? +|日 *)((?:(?:午[前後]|[上下]午|오[전후]) ?)?[0-9]{1,2}[:時].*)$");
    let (text, time) = match clock.captures(text.trim()).map(|found| found.extract()) {
        // A spreadsheet writes midnight on a date that has no time.
        Some((_, [day, time])) => (day, Some(read_time(time)?).filter(|time| !time.is_zero())),
        None => (text.trim(), None),
    };
    read_day(text.trim_end_matches(['.', ',', ' ']), time).map(unless_day_zero)
}

pub fn without_weekday(cell: &str) -> String {
    let weekday = pattern!(
        r"\([^)0-9]{1,9}\)|[日月火水木金土]曜日?|\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b[.,]?"
    );
    weekday.replace(&plain(cell), " ").trim().to_owned()
}

/// A date whose order is in doubt keeps the time on its own clock.
fn in_zone(cell: DateCell, hours: &str, minutes: &str) -> Option<DateCell> {
    let DateCell::Known(When::Local(local)) = cell else { return Some(cell) };
    let sign = if hours.starts_with('-') { -1 } else { 1 };
    let seconds = hours.parse::<i32>().unwrap_or(0) * 3600 + sign * minutes.parse::<i32>().unwrap_or(0) * 60;
    Some(DateCell::Known(When::Instant(Offset::from_seconds(seconds).ok()?.to_timestamp(local).ok()?)))
}

/// A spreadsheet shows a day alone, or an empty cell, as a date in the first weeks that it counts.
fn unless_day_zero(cell: DateCell) -> DateCell {
    let is_early = |day: Date| (date(1899, 12, 30)..=date(1900, 1, 31)).contains(&day);
    let is_day_zero = match cell {
        DateCell::Known(when) => is_early(when.date()),
        _ => cell.readings().iter().any(|when| is_early(when.date())),
    };
    if is_day_zero { DateCell::Partial } else { cell }
}

fn read_day(text: &str, time: Option<SignedDuration>) -> Option<DateCell> {
    let known = |year, month, day| at_time(day_of(year, month, day)?, time).map(DateCell::Known);
    let number = |text: &str| if text == "元" { Some(1) } else { i16::try_from(numerals::read(text)?).ok() };
    let month = |name: &str| (1..).zip(MONTHS).find(|(_, month)| month.starts_with(name)).map(|(number, _)| number);
    let parts = |pattern: &regex::Regex| pattern.captures(text).map(|found| found.extract::<3>().1);

    let year_first = pattern!(
        r"^([0-9]{4}) ?[-/.年년 ] ?([0-9]{1,2}) ?[-/.月월 ] ?([0-9]{1,2}) ?[日일]?$|^([0-9]{4})([0-9]{2})([0-9]{2})$"
    );
    if let Some([year, month, day]) =
        parts(year_first).filter(|[year, _, day]| (*year, number(day)) != ("1900", Some(0)))
    {
        return known(number(year)?, number(month)?, number(day)?);
    }
    let era = pattern!(
        r"^([令平昭大明][和成正治]?|[rhstm])\.? ?([0-9元一-龥]{1,3}?) ?[-/.年] ?([0-9一-龥]{1,2}?) ?[-/.月] ?([0-9一-龥]{1,3}?) ?日?$"
    );
    if let Some((_, [era, year, month, day])) = era.captures(text).map(|found| found.extract()) {
        let (_, first, years) = ERAS.into_iter().find(|(names, ..)| super::is_among(era, names))?;
        // Cards printed for one era stay in use for a while in the next.
        return known(
            first - 1 + number(year).filter(|year| (1..=years + 10).contains(year))?,
            number(month)?,
            number(day)?,
        );
    }
    if let Some([one, other, last]) =
        parts(pattern!(r"^([0-9]{1,2}) ?[-/.] ?([0-9]{1,2}) ?[-/.] ?([0-9]{4}|[0-9]{1,2})$"))
    {
        let cell = DateCell::Unordered([number(one)?, number(other)?, number(last)?], time);
        return (!cell.readings().is_empty()).then_some(cell);
    }
    if let Some([day, name, year]) =
        parts(pattern!(r"^([0-9]{1,2})(?:st|nd|rd|th|\.)?[- /]?([a-z]{3,9})[.,]?[- /]?([0-9]{4}|[0-9]{2})$"))
    {
        return known(full_year(number(year)?), month(name)?, number(day)?);
    }
    if let Some([name, day, year]) =
        parts(pattern!(r"^([a-z]{3,9})\.?[- ]?([0-9]{1,2})(?:st|nd|rd|th)?,?[- ]([0-9]{4})$"))
    {
        return known(number(year)?, month(name)?, number(day)?);
    }
    if is_a_serial(text) {
        return from_serial(text.parse().ok()?).map(DateCell::Known);
    }
    let partial = pattern!(
        r"^(?:[0-9]{4}(?:年|[-/.年][0-9]{1,2}月?)?|[0-9]{1,2}[-/月][0-9]{1,2}日?|[0-9]{1,2}[- ][a-z]{3}|[0-3]?[0-9](?:\.0|[日일])?|1900[-/]0?1[-/]0+)$"
    );
    partial.is_match(text).then_some(DateCell::Partial)
}

pub fn is_a_serial(cell: &str) -> bool {
    pattern!(r"^[1-7][0-9]{4}(?:\.[0-9]+)?$").is_match(cell)
}

/// Excel counts days from the end of 1899.
fn from_serial(serial: f64) -> Option<When> {
    let time = SignedDuration::from_secs((serial.fract() * 86_400.0).round() as i64);
    at_time(days_after(date(1899, 12, 30), serial as i64), Some(time).filter(|time| !time.is_zero()))
}

/// The time since midnight. A late-night club may write 25:30.
fn read_time(cell: &str) -> Option<SignedDuration> {
    let clock = pattern!(
        r"^(午[前後]|[上下]午|오[전후])? ?([0-9]{1,2})(?:時(半)?|[:時h] ?([0-9]{1,2})分?(?::?([0-9]{2})秒?(?:\.[0-9]+)?)?) ?([ap]\.?m\.?|午[前後]|[上下]午|오[전후])?$"
    );
    let text = plain(cell);
    let found = clock.captures(&text)?;
    let number = |group| found.get(group).map_or(Some(0), |digits| digits.as_str().parse::<i64>().ok());
    let (hour, minute, second) = (number(2)?, if found.get(3).is_some() { 30 } else { number(4)? }, number(5)?);
    let hour = match found.get(1).or(found.get(6)).map(|half| half.as_str()) {
        Some(_) if hour > 12 => return None,
        Some(half) => {
            hour % 12 + if super::is_among(half, "午後 下午 오후") || half.starts_with('p') { 12 } else { 0 }
        }
        None => hour,
    };
    (hour < 30 && minute < 60 && second < 60).then(|| SignedDuration::from_secs(hour * 3600 + minute * 60 + second))
}

/// A time cell, which a spreadsheet may have saved as a fraction of a day.
pub fn time_of_day(cell: &str) -> Option<SignedDuration> {
    let fraction = || cell.parse::<f64>().ok().filter(|part| cell.starts_with("0.") && *part < 1.0);
    read_time(cell).or_else(|| Some(SignedDuration::from_secs((fraction()? * 86_400.0).round() as i64)))
}

pub fn at_time(day: Date, time: Option<SignedDuration>) -> Option<When> {
    match time {
        Some(time) => When::Local(day.to_datetime(Time::midnight()).checked_add(time).ok()?).plausible(),
        None => When::Day(day).plausible(),
    }
}

fn day_of(year: i16, month: i16, day: i16) -> Option<Date> {
    Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
}

fn full_year(year: i16) -> i16 {
    match year {
        0..70 => 2000 + year,
        70..100 => 1900 + year,
        _ => year,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn known(iso: &str) -> Option<DateCell> {
        Some(DateCell::Known(iso.parse().unwrap()))
    }

    #[test]
    fn a_day_is_read_however_it_is_spelled() {
        let spellings = "2026-01-10|2026/1/10|2026.1.10|20260110|2026年1月10日(土)|２０２６年１月１０日（土）|2026年1月10日 土曜日|\
            令和8年1月10日|令和八年一月十日|R8.1.10|r08/01/10|㋿8年1月10日|H38.1.10|10 Jan 2026|10-Jan-26|10th January, 2026|\
            Sat, 10 Jan 2026|Jan 10, 2026|Saturday, January 10, 2026|46032|2026-01-10 00:00:00|2026/1/10 0:00|2026. 1. 10.|2026년 1월 10일";
        for spelling in spellings.split('|') {
            assert_eq!(read(spelling), known("2026-01-10"), "{spelling}");
        }
        assert_eq!([read("令和元年5月1日"), read("S45.3.2")], [known("2019-05-01"), known("1970-03-02")]);
    }

    #[test]
    fn a_time_is_kept_with_its_zone_if_it_has_one() {
        for spelling in [
            "2026/1/10 14:05",
            "2026-01-10T14:05:00",
            "2026年1月10日14時05分",
            "Jan 10, 2026 2:05 PM",
            "R8.1.10 午後2:05",
        ] {
            assert_eq!(read(spelling), known("2026-01-10T14:05"), "{spelling}");
        }
        assert_eq!(read("2026-01-10 14:05:00 +0900"), known("2026-01-10T05:05Z"));
        assert_eq!([read("2026/1/10 25:30"), read("46032.5")], [known("2026-01-11T01:30"), known("2026-01-10T12:00")]);
    }

    #[test]
    fn a_forms_timestamp_is_read_in_each_language() {
        for spelling in [
            "2026/01/10 2:05:33 午後 GMT+9",
            "2026/01/10 2:05:33 PM GMT+9",
            "2026/01/10 1:05:33 下午 GMT+8",
            "2026. 1. 10 오후 2:05:33 GMT+9",
            "2026/01/10 10:35:33 AM GMT+5:30",
            "2026/01/09 9:05:33 PM GMT-8",
        ] {
            assert_eq!(read(spelling), known("2026-01-10T05:05:33Z"), "{spelling}");
        }
    }

    #[test]
    fn a_day_alone_and_a_spreadsheets_day_zero_are_not_whole() {
        for spelling in ["10", "10日(土)", "1900-01-10", "1899-12-30", "1899/12/30 0:00:00", "1900/1/0", "30/12/1899"]
        {
            assert_eq!(read(spelling), Some(DateCell::Partial), "{spelling}");
        }
    }

    #[test]
    fn day_and_month_are_never_guessed() {
        let cell = |text| read(text).unwrap();
        assert_eq!((cell("03/04/2026").readings().len(), cell("03/04/2026").evidence()), (2, None));
        assert_eq!((cell("04/04/2026").readings().len(), cell("13.04.2026").evidence()), (1, Some(DateOrder::Dmy)));
        assert_eq!((cell("26/1/10").readings().len(), cell("26/1/10").evidence()), (2, None));
        assert_eq!([cell("2026"), cell("2026-01"), cell("1月10日")], [DateCell::Partial; 3]);
        assert_eq!(
            ["2026/2/30", "13/13/2026", "soon", "令和0年1月1日", "2026/1/10 14:65", "0026-01-10"].map(read),
            [None; 6]
        );
    }
}

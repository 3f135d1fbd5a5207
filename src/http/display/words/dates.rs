//! Days, times and the club's years in words.

use jiff::civil::Date;

use crate::club::payments::PeriodPaid;
use crate::ledger::Context;
use crate::points::club_time::{ClubTime, DayOrTime};
use crate::text::{Language, text};

pub fn date(language: Language, date: &Date) -> String {
    let weekday = ["月", "火", "水", "木", "金", "土", "日"][date.weekday().to_monday_zero_offset() as usize];
    date.strftime(text!("%a %-d %b %Y", "%Y年%-m月%-d日（{weekday}）").get(language)).to_string()
}

pub fn short_date(language: Language, date: &Date) -> String {
    date.strftime(text!("%-d %b %Y", "%Y/%-m/%-d").get(language)).to_string()
}

pub fn month(language: Language, date: &Date) -> String {
    date.strftime(text!("%B %Y", "%Y年%-m月").get(language)).to_string()
}

pub fn clock(time: &ClubTime) -> String {
    time.on_the_clock().strftime("%H:%M").to_string()
}

pub fn moment(language: Language, time: &ClubTime) -> String {
    format!("{} {}", short_date(language, &time.on_the_clock().date()), clock(time))
}

pub fn day_or_time(language: Language, when: &DayOrTime) -> String {
    match when {
        DayOrTime::Day(day) => short_date(language, day),
        DayOrTime::Time(time) => moment(language, time),
    }
}

/// The time, with the date unless that is today.
pub fn time_if_today(context: &Context, date: &Date, time: &ClubTime) -> String {
    if *date == context.today() { clock(time) } else { moment(context.language(), time) }
}

/// The name of the club's year that begins in that calendar year.
pub fn year(context: &Context, number: &i64) -> String {
    PeriodPaid::Year(*number as i16).in_words(context).say(context.language())
}

/// This year and last year, each with its label.
pub fn years(context: &Context) -> [(String, (Date, Date)); 2] {
    let (this, last) = match context.club.settings.first_month() {
        1 => (text!("This year", "今年"), text!("Last year", "昨年")),
        _ => (text!("This year", "今年度"), text!("Last year", "昨年度")),
    };
    let (year, language) = (context.this_year(), context.language());
    [(this.say(language), year.days()), (last.say(language), year.before().days())]
}

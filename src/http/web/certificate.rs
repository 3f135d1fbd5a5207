//! A certificate, as it is printed.

use jiff::civil::Date;

use crate::text::{Language, text};

pub struct Certificate {
    pub title: String,
    /// Such as Aクラス 優勝.
    pub honour: String,
    /// A player's, or a team's.
    pub name: String,
    /// In phrases, within which no line breaks.
    pub citation: Vec<String>,
    pub day: String,
}

/// In Japanese it is by the era, as a certificate's is.
pub fn date(language: Language, day: Date) -> String {
    const REIWA_BEGAN: Date = Date::constant(2019, 5, 1);
    let year = if day >= REIWA_BEGAN { format!("令和{}", day.year() - 2018) } else { day.year().to_string() };
    let (in_english, month, day) = (day.strftime("%-d %B %Y"), day.month(), day.day());
    text!("{in_english}", "{year}年{month}月{day}日").say(language)
}

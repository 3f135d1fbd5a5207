//! The period that a page or a bulletin is about.

use jiff::civil::Date;

use crate::club::period::PeriodQuery;
use crate::http::display::words;
use crate::ledger::Context;
use crate::points::calendar::{When, days_after};
use crate::points::year::ClubYear;
use crate::text::text;

pub struct Span {
    pub title: String,
    pub query: PeriodQuery,
    /// The first and the last, if it is given in whole days.
    days: Option<(Date, Date)>,
}

impl Span {
    /// The use case that takes the query says what is wrong with it.
    pub fn of(context: &Context, query: PeriodQuery) -> Self {
        let [from, to] = [&query.from, &query.to].map(|bound| bound.as_deref().and_then(|text| text.parse().ok()));
        let days =
            if let (Some(When::Day(first)), Some(When::Day(last))) = (from, to) { Some((first, last)) } else { None };
        let (calendar, language) = (&context.club.calendar, context.language());
        let year_of = |day| ClubYear::containing(day, context.club.settings.first_month());
        let in_words = |when: Option<When>| {
            when.map(|when| words::day_or_time(language, &calendar.show_moment(calendar.beginning(when))))
                .unwrap_or_default()
        };
        let title = match days {
            Some((first, last)) if first == last => words::date(language, &first),
            Some(days) if days == month_of(days.0) => words::month(language, &days.0),
            Some(days) if days == year_of(days.0).days() => words::year(context, &year_of(days.0).number()),
            _ if from.is_none() && to.is_none() => text!("All time", "全期間").say(language),
            _ => format!("{} – {}", in_words(from), in_words(to)),
        };
        Self { title, query, days }
    }

    pub fn is(&self, days: &(Date, Date)) -> bool {
        self.days == Some(*days)
    }

    pub fn is_one_day(&self) -> bool {
        self.days.is_some_and(|(first, last)| first == last)
    }

    /// If it is a month: the one before and the one after, as the field takes them.
    pub fn neighbours(&self) -> Option<(String, String)> {
        let (first, last) = self.days.filter(|&days| days == month_of(days.0))?;
        let named = |day: Date| day.strftime("%Y-%m").to_string();
        Some((named(days_after(first, -1)), named(days_after(last, 1))))
    }
}

/// Its first day and its last.
pub fn month_of(day: Date) -> (Date, Date) {
    (day.first_of_month(), day.last_of_month())
}

//! The period that a page is about, from its field `month`, or from `from` and `to`.

use jiff::civil::Date;

use super::visit::Visit;
use crate::club::period::PeriodQuery;
use crate::error::{Error, Result};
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
    /// `usual` has the first day and the last, for an address that names no period.
    pub fn read(visit: &Visit, usual: (Date, Date)) -> Result<Self> {
        let fields = &visit.fields;
        if fields.has("from") || fields.has("to") {
            return Ok(Self::of(visit, PeriodQuery { from: fields.text("from"), to: fields.text("to") }));
        }
        let (first, last) = match fields.text("month").map(|month| format!("{month}-01").parse()) {
            None => usual,
            Some(Ok(When::Day(day))) => (day, day.last_of_month()),
            Some(_) => {
                let message = text!("Give a month such as 2026-01.", "2026-01 のように年と月を指定してください。");
                return Err(Error::invalid("month", message));
            }
        };
        Ok(Self::of(visit, PeriodQuery::days(first, last)))
    }

    /// The use case that takes the query says what is wrong with it.
    pub fn of(visit: &Visit, query: PeriodQuery) -> Self {
        let [from, to] = [&query.from, &query.to].map(|bound| bound.as_deref().and_then(|text| text.parse().ok()));
        let days =
            if let (Some(When::Day(first)), Some(When::Day(last))) = (from, to) { Some((first, last)) } else { None };
        let calendar = &visit.club().calendar;
        let in_words = |when: Option<When>| {
            when.map(|when| visit.day_or_time(&calendar.show_moment(calendar.beginning(when)))).unwrap_or_default()
        };
        let title = match days {
            Some((first, last)) if first == last => visit.date(&first),
            Some(days) if days == month_of(days.0) => visit.month(&days.0),
            Some(days) if days == visit.year_of(days.0).days() => visit.year(&visit.year_of(days.0).number()),
            _ if from.is_none() && to.is_none() => visit.t("All time", "全期間").to_owned(),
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

impl Visit {
    fn year_of(&self, day: Date) -> ClubYear {
        ClubYear::containing(day, self.settings().first_month())
    }

    pub fn this_year(&self) -> ClubYear {
        self.year_of(self.today())
    }

    /// The name of the club's year that begins in that calendar year.
    pub fn year(&self, number: &i64) -> String {
        match self.settings().first_month() {
            1 => self.fill("{}", "{}年", number),
            _ => self.language.pick(format!("{number}–{:02}", (number + 1) % 100), format!("{number}年度")),
        }
    }

    /// This year and last year, each with its label.
    pub fn years(&self) -> [(&'static str, (Date, Date)); 2] {
        let (this, last) =
            if self.settings().first_month() == 1 { ("今年", "昨年") } else { ("今年度", "昨年度") };
        let year = self.this_year();
        [(self.t("This year", this), year.days()), (self.t("Last year", last), year.before().days())]
    }

    /// This page's address for other days.
    pub fn for_days(&self, (first, last): &(Date, Date)) -> String {
        self.with_all(&[("month", ""), ("from", &first.to_string()), ("to", &last.to_string())])
    }

    pub fn for_month(&self, month: &str) -> String {
        self.with_all(&[("month", month), ("from", ""), ("to", "")])
    }
}

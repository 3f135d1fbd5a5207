//! The day, the month or the year that a payment is for.

use std::fmt;

use jiff::civil::Date;

use crate::ledger::Context;
use crate::limits;
use crate::model::Per;
use crate::names;
use crate::points::calendar::parse_day;
use crate::points::year::ClubYear;
use crate::store::payments::Payment;
use crate::text::{Text, text};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PeriodPaid {
    Day(Date),
    /// By its first day.
    Month(Date),
    /// By the calendar year in which it begins, so it stays when the club's year is moved.
    Year(i16),
}

impl PeriodPaid {
    /// `None` for a price that is paid once.
    pub fn containing(context: &Context, per: Per, day: Date) -> Option<Self> {
        match per {
            Per::Visit => Some(Self::Day(day)),
            Per::Month => Some(Self::Month(day.first_of_month())),
            Per::Year => {
                Some(Self::Year(ClubYear::containing(day, context.club.settings.first_month()).first_day.year()))
            }
            Per::Once => None,
        }
    }

    pub fn year(context: &Context, number: i64) -> Result<Self, Text> {
        limits::within(1900..=context.this_year().number() + 10)(number).map(|number| Self::Year(number as i16))
    }

    /// From its own spelling, or from any day in it.
    pub fn read(context: &Context, per: Per, typed: &str) -> Result<Self, Text> {
        let plain = names::key(typed);
        if let (Per::Year, Ok(number)) = (per, plain.trim_end_matches(['年', '度']).parse()) {
            return Self::year(context, number);
        }
        let first_of_a_month = || {
            let (year, month) = plain.trim_end_matches('月').split_once(['-', '年', '/', '.'])?;
            Date::new(year.parse().ok().filter(|&year| year >= 1900)?, month.parse().ok()?, 1).ok()
        };
        let day =
            first_of_a_month().filter(|_| per != Per::Visit).map_or_else(|| parse_day(typed), Ok).map_err(|cause| {
                match per {
                    Per::Month => text!(
                        "Give one month, such as 2026-04.",
                        "2026年4月 のように、西暦で1か月ずつ指定してください。"
                    ),
                    Per::Year => text!("Give one year, such as 2026.", "2026年度 のように、西暦で指定してください。"),
                    Per::Visit | Per::Once => cause,
                }
            })?;
        Self::year(context, day.year().into())?;
        Self::containing(context, per, day)
            .ok_or_else(|| text!("This price is for no period.", "この料金には、何月分などの期間はありません。"))
    }

    pub(super) fn of(payment: &Payment) -> Option<Self> {
        match payment.per {
            Per::Visit => payment.period.map(Self::Day),
            Per::Month => payment.period.map(Self::Month),
            Per::Year => payment.period.map(|first| Self::Year(first.year())),
            Per::Once => None,
        }
    }

    pub fn per(self) -> Per {
        match self {
            Self::Day(_) => Per::Visit,
            Self::Month(_) => Per::Month,
            Self::Year(_) => Per::Year,
        }
    }

    pub fn as_stored(self) -> Date {
        match self {
            Self::Day(day) | Self::Month(day) => day,
            Self::Year(number) => Date::constant(number, 1, 1),
        }
    }

    /// Its first and its last.
    pub fn days(self, context: &Context) -> (Date, Date) {
        match self {
            Self::Day(day) => (day, day),
            Self::Month(first) => (first, first.last_of_month()),
            Self::Year(number) => {
                ClubYear { first_day: Date::constant(number, context.club.settings.first_month(), 1) }.days()
            }
        }
    }

    /// The one before and the one after.
    pub fn neighbours(self, context: &Context) -> Option<(Self, Self)> {
        let ((first, last), containing) = (self.days(context), |day| Self::containing(context, self.per(), day));
        containing(first.yesterday().ok()?).zip(containing(last.tomorrow().ok()?))
    }

    /// What is paid late costs what it did then.
    pub fn day_of_its_price(self, context: &Context, paid_on: Date) -> Date {
        paid_on.min(self.days(context).1)
    }

    pub fn in_words(self, context: &Context) -> Text {
        match self {
            Self::Day(day) => Text::new(format_args!("{day}"), format_args!("{}", day.strftime("%Y年%-m月%-d日"))),
            Self::Month(first) => {
                Text::new(format_args!("{}", first.strftime("%B %Y")), format_args!("{}", first.strftime("%Y年%-m月")))
            }
            Self::Year(number) if context.club.settings.first_month() == 1 => text!("{number}", "{number}年"),
            Self::Year(number) => {
                let next = (number + 1) % 100;
                text!("{number}–{next:02}", "{number}年度")
            }
        }
    }
}

impl fmt::Display for PeriodPaid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Day(day) => day.fmt(f),
            Self::Month(first) => first.strftime("%Y-%m").fmt(f),
            Self::Year(number) => number.fmt(f),
        }
    }
}

//! The club's year, which begins in a month of its choice.

use jiff::civil::Date;

use super::calendar::days_after;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ClubYear {
    pub first_day: Date,
}

impl ClubYear {
    /// `first_month` is from 1 to 12.
    pub fn containing(day: Date, first_month: i8) -> Self {
        let number = if day.month() < first_month { day.year() - 1 } else { day.year() };
        Self { first_day: Date::constant(number, first_month, 1) }
    }

    /// The calendar year in which it begins.
    pub fn number(self) -> i64 {
        self.first_day.year().into()
    }

    /// Its first and its last.
    pub fn days(self) -> (Date, Date) {
        (self.first_day, days_after(Date::constant(self.first_day.year() + 1, self.first_day.month(), 1), -1))
    }

    pub fn before(self) -> Self {
        Self::containing(days_after(self.first_day, -1), self.first_day.month())
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn march_ends_a_year_that_begins_in_april() {
        let year = ClubYear::containing(date(2027, 3, 31), 4);
        assert_eq!((year.number(), year.days().1), (2026, date(2027, 3, 31)));
        assert_eq!(ClubYear::containing(date(2027, 4, 1), 4).before(), year);
        assert_eq!(ClubYear::containing(date(2027, 3, 1), 3).days().1, date(2028, 2, 29));
    }
}

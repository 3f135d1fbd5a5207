//! A club's days, and where in them an entry stands.

use std::str::FromStr;

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::club_time::{ClubTime, DayOrTime};
use crate::text::{Text, excerpt, text};

/// The finest step of time that is stored.
pub const TICK: SignedDuration = SignedDuration::from_micros(1);

/// The start of 2026, before which there was no teai. A clock that says an earlier time has lost its setting.
pub const EARLIEST_CLOCK: Timestamp = Timestamp::constant(1_767_225_600, 0);
/// A clock that is out by less than this may only be in another zone.
pub const CLOCK_SLACK: SignedDuration = SignedDuration::from_hours(24);

/// A date or time as someone gave it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum When {
    Day(Date),
    /// On the club's wall clock.
    Local(DateTime),
    Instant(Timestamp),
}

impl When {
    /// As it was written, or for an instant in UTC.
    pub fn date(self) -> Date {
        match self {
            Self::Day(day) => day,
            Self::Local(local) => local.date(),
            Self::Instant(instant) => Offset::UTC.to_datetime(instant).date(),
        }
    }

    /// Refuses years that can only be slips of the hand.
    pub fn plausible(self) -> Option<Self> {
        (1000..3000).contains(&self.date().year()).then_some(self)
    }
}

impl FromStr for When {
    type Err = Text;

    fn from_str(input: &str) -> Result<Self, Text> {
        let mut plain = input.trim().to_owned();
        // In a query string the `+` of an offset arrives as a space.
        if let Some(space) = plain.rfind(' ').filter(|&at| plain[..at].contains(':') && plain[at..].len() == 6) {
            plain.replace_range(space..=space, "+");
        }
        let read = match plain.parse() {
            Ok(instant) => Some(Self::Instant(instant)),
            // A zone in brackets would be read past without being used.
            Err(_) if plain.contains('[') => None,
            Err(_) if plain.contains(['T', 't', ' ']) => plain.parse().ok().map(Self::Local),
            Err(_) => plain.parse().ok().map(Self::Day),
        };
        read.and_then(Self::plausible).ok_or_else(|| {
            let input = excerpt(input);
            text!(
                "\"{input}\" is not a date or time. Write it as 2026-01-10, 2026-01-10T14:05 or 2026-01-10T14:05:00+09:00.",
                "「{input}」を日時として読めません。2026-01-10、2026-01-10T14:05、2026-01-10T14:05:00+09:00 の形で指定してください。"
            )
        })
    }
}

/// A place in time, fixed when it is written: no later change of zone moves it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moment {
    pub at: Timestamp,
    pub day: Date,
    /// False when only the date is known, and `at` merely gives the order.
    pub timed: bool,
}

/// A club's time zone, and the hour at which its day turns.
#[derive(Debug, Clone)]
pub struct Calendar {
    pub zone: TimeZone,
    pub day_starts_at: Time,
}

impl Calendar {
    pub fn day_of(&self, at: Timestamp) -> Date {
        let date = self.zone.to_datetime(at).date();
        if at < self.start_of(date) { days_after(date, -1) } else { date }
    }

    pub fn start_of(&self, day: Date) -> Timestamp {
        self.instant(day.to_datetime(self.day_starts_at))
    }

    pub fn end_of(&self, day: Date) -> Timestamp {
        self.start_of(days_after(day, 1)) - TICK
    }

    fn instant(&self, local: DateTime) -> Timestamp {
        self.zone.to_timestamp(local).expect("dates are read only between the years 1000 and 2999")
    }

    pub fn moment(&self, at: Timestamp) -> Moment {
        let at = Timestamp::from_microsecond(at.as_microsecond()).unwrap_or(at);
        Moment { at, day: self.day_of(at), timed: true }
    }

    /// The moment from which something holds: a bare date is the start of that day.
    pub fn beginning(&self, when: When) -> Moment {
        match when {
            When::Day(day) => Moment { at: self.start_of(day), day, timed: false },
            When::Local(local) => self.moment(self.instant(local)),
            When::Instant(at) => self.moment(at),
        }
    }

    /// Where an entry stands. With a bare date that is when it was entered, if on that day, else the day's end.
    pub fn place(&self, when: When, entered_at: Timestamp) -> Moment {
        match when {
            When::Day(day) if self.day_of(entered_at) == day => Moment { at: entered_at, day, timed: false },
            When::Day(day) => Moment { at: self.end_of(day), day, timed: false },
            timed => self.beginning(timed),
        }
    }

    /// Refuses a moment more than a day ahead. The day's grace is for other zones and wrong clocks.
    pub fn check_not_ahead(&self, moment: Moment, now: Timestamp) -> Result<Moment, Text> {
        let too_far = if moment.timed {
            moment.at > now + SignedDuration::from_hours(24)
        } else {
            moment.day > days_after(self.day_of(now), 1)
        };
        let day = moment.day;
        if too_far {
            Err(text!("{day} is more than a day ahead.", "{day} は未来の日付です。入力できるのは翌日までです。"))
        } else {
            Ok(moment)
        }
    }

    pub fn show(&self, at: Timestamp) -> ClubTime {
        ClubTime::new(at, self.zone.to_offset(at))
    }

    /// The time if it is known, else the date.
    pub fn show_moment(&self, moment: Moment) -> DayOrTime {
        if moment.timed { DayOrTime::Time(self.show(moment.at)) } else { DayOrTime::Day(moment.day) }
    }
}

pub fn parse_day(input: &str) -> Result<Date, Text> {
    match input.parse()? {
        When::Day(day) => Ok(day),
        _ => Err(text!(
            "Give a date with no time, such as 2026-01-10.",
            "2026-01-10 のように、時刻のない日付を指定してください。"
        )),
    }
}

pub fn days_after(day: Date, days: i64) -> Date {
    day.saturating_add(SignedDuration::from_hours(24 * days))
}

#[cfg(test)]
mod tests {
    use jiff::civil::{date, time};

    use super::*;

    fn late_night_club(zone: &str) -> Calendar {
        Calendar { zone: TimeZone::get(zone).unwrap(), day_starts_at: time(4, 0, 0, 0) }
    }

    #[test]
    fn the_small_hours_belong_to_the_day_before() {
        let day = |when: &str| late_night_club("Asia/Tokyo").beginning(when.parse().unwrap()).day;
        assert_eq!(day("2026-02-01T03:59"), date(2026, 1, 31));
        assert_eq!(day("2026-02-01 04:00"), date(2026, 2, 1));
        assert_eq!(day("2026-01-31T18:59:59Z"), date(2026, 1, 31));
        assert_eq!(day("2026-02-01T03:00:00 08:00"), date(2026, 2, 1));
        assert_eq!(day("2026-02-01"), date(2026, 2, 1));
    }

    #[test]
    fn every_instant_lies_within_its_own_day_when_the_clocks_change() {
        let calendar = Calendar { day_starts_at: time(2, 30, 0, 0), ..late_night_club("Europe/Paris") };
        for start in ["2026-03-28T22:00Z", "2026-10-24T22:00Z"] {
            for quarter in 0..24 {
                let at = start.parse::<Timestamp>().unwrap() + SignedDuration::from_mins(15 * quarter);
                let day = calendar.day_of(at);
                assert!((calendar.start_of(day)..=calendar.end_of(day)).contains(&at), "{at}");
            }
        }
    }

    #[test]
    fn what_is_no_date_is_refused() {
        for input in ["", "2026-02-30", "0026-01-10", "9999-12-31", "10/1/2026", "2026-01-10T14:05[Asia/Tokyo]"] {
            assert!(input.parse::<When>().is_err(), "{input}");
        }
    }
}

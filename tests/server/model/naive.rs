//! A club that keeps only facts.

use std::collections::BTreeSet;

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp, ToSpan};

pub const MEMBERS: usize = 7;
/// The others seldom play, so that they can be removed.
pub const REGULARS: usize = 5;
/// More than a board that the desk starts ever has.
pub const MANY_STONES: i64 = 50;
pub const HOUR: i64 = 3600;
pub const DAY: i64 = 24 * HOUR;

/// Times are seconds on the club's wall clock, from the start of 2026-05-30.
#[derive(Debug, Clone, Copy)]
pub enum Time {
    Now,
    HoursAgo(i64),
    DaysAgo(i64),
}

#[derive(Debug, Clone, Copy)]
pub struct Settings {
    pub step: i64,
    pub step_below: bool,
    pub provisional: bool,
    pub jigo: &'static str,
    pub settlement: &'static str,
    pub pair_limit: Option<usize>,
    pub small_boards: bool,
    pub lowest_points: Option<i64>,
    /// Its games. Its step is 4.
    pub run: Option<usize>,
    pub unrated_from_stones: Option<i64>,
}

pub const DEFAULTS: Settings = Settings {
    step: 1,
    step_below: false,
    provisional: false,
    jigo: "no_change",
    settlement: "game",
    pair_limit: None,
    small_boards: false,
    lowest_points: None,
    run: None,
    unrated_from_stones: None,
};

#[derive(Debug, Clone, Copy)]
pub struct Stand {
    pub at: i64,
    pub day: i64,
    pub timed: bool,
}

#[derive(Debug, Clone)]
pub enum Fact {
    Game { pair: [usize; 2], result: &'static str, rated: bool, board: i64, stones: i64 },
    Adjustment { member: usize, sets: bool, amount: i64 },
}

pub struct Entry {
    pub fact: Fact,
    pub stand: Stand,
    pub entered: i64,
    pub voided: bool,
}

impl Entry {
    pub fn players(&self) -> Option<[usize; 2]> {
        match self.fact {
            Fact::Game { pair, .. } => Some(pair),
            Fact::Adjustment { .. } => None,
        }
    }
}

pub struct Board {
    /// Black first.
    pub pair: [usize; 2],
    pub started: Stand,
    pub is_cancelled: bool,
    /// The entry that finished it.
    pub game: Option<usize>,
    pub undone_game: Option<usize>,
}

pub struct Merge {
    pub from: usize,
    pub into: usize,
    /// With `boards`: what moved.
    pub entries: Vec<usize>,
    pub boards: Vec<usize>,
}

#[derive(Default)]
pub struct Model {
    pub now: i64,
    pub day_starts: i64,
    pub openings: Vec<(i64, Option<Stand>)>,
    /// In the order of entry.
    pub entries: Vec<Entry>,
    /// With `None` for a deleted version.
    pub rules: Vec<Option<(i64, Settings)>>,
    pub boards: Vec<Board>,
    pub merges: Vec<Merge>,
    pub removed: Vec<usize>,
    /// The kinds of thing that have happened.
    pub events: BTreeSet<&'static str>,
}

pub fn date(day: i64) -> Date {
    jiff::civil::date(2026, 5, 30) + day.days()
}

pub fn instant(seconds: i64) -> String {
    ("2026-05-30T00:00+09:00".parse::<Timestamp>().unwrap() + SignedDuration::from_secs(seconds)).to_string()
}

impl Model {
    pub fn day_of(&self, at: i64) -> i64 {
        (at - self.day_starts).div_euclid(DAY)
    }

    /// The time as it is sent, and where it starts.
    pub fn start(&self, time: Time) -> (String, Stand) {
        let timed = |at| (instant(at), Stand { at, day: self.day_of(at), timed: true });
        match time {
            Time::Now => timed(self.now),
            Time::HoursAgo(hours) => timed((self.now / HOUR - hours) * HOUR),
            Time::DaysAgo(days) => {
                let day = self.day_of(self.now) - days;
                (date(day).to_string(), Stand { at: day * DAY + self.day_starts, day, timed: false })
            }
        }
    }

    pub fn place(&self, time: Time, entered: i64) -> (String, Stand) {
        let (text, start) = self.start(time);
        let at = if start.timed {
            start.at
        } else if self.day_of(entered) == start.day {
            entered
        } else {
            start.at + DAY - 1
        };
        (text, Stand { at, ..start })
    }

    pub fn is_listed(&self, member: usize) -> bool {
        self.merges.iter().all(|merge| merge.from != member) && !self.removed.contains(&member)
    }

    pub fn listed(&self) -> impl Iterator<Item = usize> {
        (0..MEMBERS).filter(|&member| self.is_listed(member))
    }

    /// With their indexes.
    pub fn open_boards(&self) -> impl Iterator<Item = (usize, &Board)> {
        self.boards.iter().enumerate().filter(|(_, board)| !board.is_cancelled && board.game.is_none())
    }

    pub fn is_playing_today(&self, member: usize) -> bool {
        self.open_boards().any(|(_, board)| board.started.day == self.day_of(self.now) && board.pair.contains(&member))
    }
}

//! A club that keeps only facts, and works every card out from scratch.

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp, ToSpan};

pub const MEMBERS: usize = 5;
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
}

pub const DEFAULTS: Settings = Settings {
    step: 1,
    step_below: false,
    provisional: false,
    jigo: "no_change",
    settlement: "game",
    pair_limit: None,
    small_boards: false,
};

#[derive(Debug, Clone, Copy)]
pub struct Stand {
    pub at: i64,
    pub day: i64,
    pub timed: bool,
}

#[derive(Debug, Clone)]
pub enum Fact {
    Game { pair: [usize; 2], result: &'static str, rated: bool, board: i64 },
    Adjustment { member: usize, sets: bool, amount: i64 },
}

pub struct Entry {
    pub fact: Fact,
    pub stand: Stand,
    pub entered: i64,
    pub voided: bool,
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
    /// Who went into whom, and the entries that moved.
    pub merges: Vec<(usize, usize, Vec<usize>)>,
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
        self.merges.iter().all(|(merged, ..)| *merged != member)
    }

    /// Points, pending, wins, losses and jigo.
    pub fn card(&self, member: usize) -> [i64; 5] {
        let (mut base, as_of) = self.openings[member];
        // Each change since the base was set, with the day from which it is settled.
        let mut changes: Vec<(i64, i64)> = Vec::new();
        let settled = |base: i64, changes: &[(i64, i64)], day| {
            base + changes.iter().filter(|(_, due)| *due <= day).map(|(change, _)| change).sum::<i64>()
        };
        let (mut record, mut met, mut rated_games) = ([0; 3], Vec::new(), 0);
        let mut entries: Vec<&Entry> = self.entries.iter().filter(|entry| !entry.voided).collect();
        entries.sort_by_key(|entry| entry.stand.at);

        for Entry { fact, stand, .. } in entries {
            let is_history = as_of.is_some_and(|as_of| {
                if !as_of.timed {
                    stand.day < as_of.day
                } else if stand.timed {
                    stand.at < as_of.at
                } else {
                    stand.day <= as_of.day
                }
            });
            let rules = self
                .rules
                .iter()
                .flatten()
                .filter(|(from, _)| *from <= stand.at)
                .max_by_key(|(from, _)| *from)
                .map_or(DEFAULTS, |(_, rules)| *rules);
            match *fact {
                Fact::Adjustment { member: own, sets: true, amount } if own == member && !is_history => {
                    (base, changes) = (amount, Vec::new())
                }
                Fact::Adjustment { member: own, amount, .. } if own == member && !is_history => base += amount,
                Fact::Game { pair, result, rated, board }
                    if pair.contains(&member) && ["B", "W", "jigo"].contains(&result) =>
                {
                    let (color, opponent) = if pair[0] == member { ("B", pair[1]) } else { ("W", pair[0]) };
                    record[if result == "jigo" { 2 } else { usize::from(result != color) }] += 1;
                    if !rated || (board != 19 && !rules.small_boards) {
                        continue;
                    }
                    met.push((stand.day, opponent));
                    let meetings = met.iter().filter(|&&meeting| meeting == (stand.day, opponent)).count();
                    if is_history || rules.pair_limit.is_some_and(|limit| meetings > limit) {
                        continue;
                    }
                    rated_games += 1;
                    let is_new = rules.provisional && member.is_multiple_of(2) && rated_games <= 3;
                    let step = if is_new {
                        7
                    } else if rules.step_below && settled(base, &changes, stand.day) < 2 {
                        5
                    } else {
                        rules.step
                    };
                    let winner = match (result, rules.jigo) {
                        ("jigo", "no_change") => continue,
                        ("jigo", rule) => &rule[..1].to_uppercase(),
                        _ => result,
                    };
                    let due = match rules.settlement {
                        "game" => i64::MIN,
                        "day" => stand.day + 1,
                        _ => (stand.day..).find(|&day| date(day).month() != date(stand.day).month()).unwrap(),
                    };
                    changes.push((if winner == color { step } else { -step }, due));
                }
                _ => {}
            }
        }
        let points = settled(base, &changes, self.day_of(self.now));
        [points, settled(base, &changes, i64::MAX) - points, record[0], record[1], record[2]]
    }
}

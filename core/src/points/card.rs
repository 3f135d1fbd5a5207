//! The one fold from a member's entries to points. Recording, correcting, importing and verifying all call it.
//!
//! A card never looks at an opponent's points, so a correction re-reads only the cards that it is on.

use crate::points::ranks::Rescaling;
use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};
use utoipa::ToSchema;

use super::balance::{Balance, Unsettled, long_before};
use super::calendar::Moment;
use super::result::Outcome;
use super::rules::{JigoRule, Rules, RulesHistory};
use crate::handicap::{Color, Stones};
use crate::text::{Text, text};

/// How a card starts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Opening {
    pub points: i64,
    /// Entries before this are already in the opening points.
    pub as_of: Option<Moment>,
    pub newcomer: bool,
    pub carried: Carried,
}

/// What a card starts with besides its points: what an exported one had, and what had counted before it got its date.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Carried {
    pub pending: Option<Unsettled>,
    pub rated_games: i64,
    /// Entries up to this place in the order of entry count, though they are from before the opening's date.
    #[serde(default)]
    pub counted_through: i64,
    /// See [`Card::run`].
    #[serde(default)]
    pub run: i64,
}

impl Opening {
    pub fn balance(&self) -> Balance {
        let mut balance = Balance::settled_at(self.points);
        if let Some(Unsettled { due, net }) = self.carried.pending {
            balance.add(net, Some(due));
        }
        balance
    }
    fn has_already(&self, entry: &Entry) -> bool {
        self.includes(entry.when) && !(1..=self.carried.counted_through).contains(&entry.seq)
    }

    pub fn includes(&self, entry: Moment) -> bool {
        self.as_of.is_some_and(|as_of| match (as_of.timed, entry.timed) {
            (false, _) => entry.day < as_of.day,
            (true, false) => entry.day <= as_of.day,
            (true, true) => entry.at < as_of.at,
        })
    }
}

#[derive(Debug, Clone)]
pub struct Entry {
    pub when: Moment,
    /// The order of entry, which breaks ties in time.
    pub seq: i64,
    pub kind: EntryKind,
}

impl Entry {
    pub fn order(&self) -> (Timestamp, i64) {
        (self.when.at, self.seq)
    }
}

#[derive(Debug, Clone)]
pub enum EntryKind {
    Game(Played),
    Add(i64),
    Set(i64),
    /// It goes by the points as they stand by then, so an earlier game can still be corrected.
    Rescale(Rescaling),
}

/// A game as one of its players had it.
#[derive(Debug, Clone, Copy)]
pub struct Played {
    /// Any number that tells one opponent from another.
    pub opponent: i64,
    pub color: Option<Color>,
    pub outcome: Outcome,
    pub won: bool,
    pub board: i64,
    /// If they are on record.
    pub stones: Option<Stones>,
    pub rated: bool,
    pub teaching: bool,
}

/// Why an entry moved nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum NotCounted {
    Voided,
    Unrated,
    Forfeit,
    NoResult,
    Board,
    PairLimit,
    BeforeOpening,
    Jigo,
    Teaching,
    Stones,
}

impl NotCounted {
    pub fn reason(self) -> Text {
        match self {
            Self::Voided => text!("The game is voided.", "取り消された対局です。"),
            Self::Unrated => {
                text!("An unrated game moves no points.", "点数に数えない対局のため、持ち点は動きません。")
            }
            Self::Forfeit => text!("A forfeit moves no points.", "不戦勝・不戦敗のため、持ち点は動きません。"),
            Self::NoResult => text!("A game with no result moves no points.", "無勝負のため、持ち点は動きません。"),
            Self::Board => text!("Games on this board move no points.", "対象外の碁盤のため、持ち点は動きません。"),
            Self::PairLimit => text!(
                "The pair had reached the day's limit of rated games, so no points move.",
                "同じ相手との1日の上限局数を超えたため、持ち点は動きません。"
            ),
            Self::BeforeOpening => text!(
                "The game is from before a player's opening points, which already include it.",
                "持ち点の基準日より前の対局のため、その会員の持ち点は動きません。"
            ),
            Self::Teaching => text!("A teaching game moves no points.", "指導碁のため、持ち点は動きません。"),
            Self::Stones => {
                text!("A game with so many stones moves no points.", "置石が多い対局のため、持ち点は動きません。")
            }
            Self::Jigo => text!("Jigo moves no points.", "持碁のため、持ち点は動きません。"),
        }
    }
}

/// What one entry did.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Line {
    pub points_before: i64,
    pub after: Balance,
    pub not_counted: Option<NotCounted>,
}

/// Rated games against one opponent on one day.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "(Date, i64, i64)")]
pub struct Meeting {
    pub day: Date,
    pub opponent: i64,
    pub games: i64,
}

/// A busy day's card is written with every game, so it is stored without the names of the fields.
impl From<Meeting> for (Date, i64, i64) {
    fn from(meeting: Meeting) -> Self {
        (meeting.day, meeting.opponent, meeting.games)
    }
}

/// All that the next entry needs to know of the earlier ones, so a new game costs the same on any card.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Card {
    pub balance: Balance,
    pub wins: i64,
    pub losses: i64,
    pub jigo: i64,
    pub rated_games: i64,
    /// The wins in a row that count towards the rules' `run`, or if negative the losses.
    pub run: i64,
    pub recent_meetings: Vec<Meeting>,
    pub last_entry_at: Option<Timestamp>,
}

impl Card {
    pub fn open(opening: &Opening) -> Self {
        let Carried { rated_games, run, .. } = opening.carried;
        Self { balance: opening.balance(), rated_games, run, ..Self::default() }
    }

    /// Takes the next entry. Entries must come in their [`Entry::order`].
    pub fn enter(&mut self, entry: &Entry, opening: &Opening, rules: &RulesHistory) -> Line {
        let points_before = self.balance.total;
        self.last_entry_at = Some(entry.when.at);
        self.balance.forget_settled(entry.when.day);
        let counted = match entry.kind {
            EntryKind::Game(game) => self.play(&game, entry, opening, rules.at(entry.when.at)),
            _ if opening.has_already(entry) => Err(NotCounted::BeforeOpening),
            EntryKind::Add(delta) => {
                self.balance.add(delta, None);
                Ok(())
            }
            EntryKind::Rescale(ref rescaling) => {
                // What is pending is on the old scale, and so settles now.
                let points = rescaling.apply(self.balance.total);
                if points != self.balance.total {
                    self.balance = Balance::settled_at(points);
                }
                Ok(())
            }
            EntryKind::Set(points) => {
                self.balance = Balance::settled_at(points);
                Ok(())
            }
        };
        Line { points_before, after: self.balance.as_read_from(entry.when.day), not_counted: counted.err() }
    }

    fn play(&mut self, game: &Played, entry: &Entry, opening: &Opening, rules: &Rules) -> Result<(), NotCounted> {
        let when = entry.when;
        if game.teaching {
            return Err(NotCounted::Teaching);
        }
        match game.outcome {
            Outcome::Win if game.won => self.wins += 1,
            Outcome::Win => self.losses += 1,
            Outcome::Jigo => self.jigo += 1,
            Outcome::Forfeit => return Err(NotCounted::Forfeit),
            Outcome::NoResult => return Err(NotCounted::NoResult),
        }
        if !game.rated {
            return Err(NotCounted::Unrated);
        }
        if !rules.rated_boards.contains(&game.board) {
            return Err(NotCounted::Board);
        }
        if rules.unrated_from_stones.zip(game.stones).is_some_and(|(least, stones)| stones.count() >= least) {
            return Err(NotCounted::Stones);
        }
        // Before the opening is looked at, so that both players reach the limit at the same game.
        let meetings = self.meet(game.opponent, when.day);
        if rules.max_games_per_pair_per_day.is_some_and(|limit| meetings > limit) {
            return Err(NotCounted::PairLimit);
        }
        if opening.has_already(entry) {
            return Err(NotCounted::BeforeOpening);
        }

        let step = self.step(when.day, opening, rules) + self.extend_run(game, rules);
        self.rated_games += 1;
        let won = match (game.outcome, rules.jigo, game.color) {
            (Outcome::Win, ..) => game.won,
            (_, JigoRule::WhiteWins, Some(color)) => color == Color::White,
            (_, JigoRule::BlackWins, Some(color)) => color == Color::Black,
            _ => return Err(NotCounted::Jigo),
        };
        let ((lowest, highest), total) = (rules.bounds(), self.balance.total);
        let room = if won { highest.map(|highest| highest - total) } else { lowest.map(|lowest| total - lowest) };
        let step = room.map_or(step, |room| room.clamp(0, step));
        self.balance.add(if won { step } else { -step }, rules.settlement.due(when.day));
        Ok(())
    }

    fn step(&self, day: Date, opening: &Opening, rules: &Rules) -> i64 {
        let provisional = rules.provisional.filter(|first| opening.newcomer && self.rated_games < first.games);
        let below = rules.step_below.filter(|below| self.balance.points(day) < below.points);
        provisional.map(|first| first.step).or(below.map(|below| below.step)).unwrap_or(rules.step)
    }

    /// Gives the further step, if this game completes a run.
    fn extend_run(&mut self, game: &Played, rules: &Rules) -> i64 {
        let Some(run) = rules.run.filter(|_| game.outcome == Outcome::Win) else {
            self.run = 0;
            return 0;
        };
        self.run = if game.won { self.run.max(0) + 1 } else { self.run.min(0) - 1 };
        if self.run.abs() < run.games {
            return 0;
        }
        self.run = 0;
        run.step
    }

    /// Counts a game against this opponent, and says which of the day it is.
    fn meet(&mut self, opponent: i64, day: Date) -> i64 {
        let forgotten = long_before(day);
        self.recent_meetings.retain(|meeting| meeting.day > forgotten);
        match self.recent_meetings.iter_mut().find(|meeting| (meeting.day, meeting.opponent) == (day, opponent)) {
            Some(meeting) => {
                meeting.games += 1;
                meeting.games
            }
            None => {
                self.recent_meetings.push(Meeting { day, opponent, games: 1 });
                1
            }
        }
    }
}

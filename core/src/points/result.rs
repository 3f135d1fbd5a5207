//! How a game ended.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};
use utoipa::ToSchema;

use crate::handicap::{Color, Komi};
use crate::text::{Language, Text, excerpt, term, text};

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    ToSchema,
    EnumString,
    IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    Win,
    Jigo,
    Forfeit,
    NoResult,
}

impl Outcome {
    pub fn has_winner(self) -> bool {
        matches!(self, Self::Win | Self::Forfeit)
    }
}

/// How a win came about. It prints as what follows the `+` in SGF.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Margin {
    Resignation,
    Time,
    Points(Komi),
}

impl Margin {
    /// A score that a board can hold.
    pub fn score(points: f64) -> Option<Self> {
        Komi::try_from(points).ok().filter(|_| points > 0.0 && points < 1000.0).map(Self::Points)
    }
}

impl fmt::Display for Margin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Resignation => f.write_str("R"),
            Self::Time => f.write_str("T"),
            Self::Points(points) => points.fmt(f),
        }
    }
}

impl FromStr for Margin {
    type Err = Text;

    fn from_str(input: &str) -> Result<Self, Text> {
        match input.to_ascii_lowercase().as_str() {
            "r" | "resign" => Ok(Self::Resignation),
            "t" | "time" => Ok(Self::Time),
            number => number.parse().ok().and_then(Self::score).ok_or_else(|| {
                let input = excerpt(input);
                text!(
                    "\"{input}\" is not a margin. Write R, T, F, or a multiple of 0.5 between 0 and 1000.",
                    "「{input}」を勝ち方として読めません。R、T、F、または1000未満の0.5刻みの目数で指定してください。"
                )
            }),
        }
    }
}

/// A result, with the winner named as a `W`: a colour, a seat or a member.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GameResult<W> {
    Win(W, Option<Margin>),
    Forfeit(W),
    Jigo,
    NoResult,
}

impl<W: Copy> GameResult<W> {
    /// `None` if the outcome needs a winner and has none, or the other way round.
    pub fn from_parts(outcome: Outcome, winner: Option<W>, margin: Option<Margin>) -> Option<Self> {
        match (outcome, winner) {
            (Outcome::Win, Some(winner)) => Some(Self::Win(winner, margin)),
            (Outcome::Forfeit, Some(winner)) => Some(Self::Forfeit(winner)),
            (Outcome::Jigo, None) => Some(Self::Jigo),
            (Outcome::NoResult, None) => Some(Self::NoResult),
            _ => None,
        }
    }

    pub fn outcome(self) -> Outcome {
        match self {
            Self::Win(..) => Outcome::Win,
            Self::Forfeit(_) => Outcome::Forfeit,
            Self::Jigo => Outcome::Jigo,
            Self::NoResult => Outcome::NoResult,
        }
    }

    pub fn winner(self) -> Option<W> {
        match self {
            Self::Win(winner, _) | Self::Forfeit(winner) => Some(winner),
            Self::Jigo | Self::NoResult => None,
        }
    }

    pub fn margin(self) -> Option<Margin> {
        if let Self::Win(_, margin) = self { margin } else { None }
    }

    /// What goes with "won" or 勝ち: " by resignation", 中押し.
    pub fn manner(self, language: Language) -> String {
        match self {
            Self::Forfeit(_) => text!(" by forfeit", "不戦").say(language),
            Self::Win(_, Some(Margin::Resignation)) => text!(" by resignation", "中押し").say(language),
            Self::Win(_, Some(Margin::Time)) => text!(" on time", "時間切れ").say(language),
            Self::Win(_, Some(Margin::Points(points))) => {
                let in_japanese = points.in_japanese();
                text!(" by {points}", "{in_japanese}").say(language)
            }
            Self::Win(_, None) | Self::Jigo | Self::NoResult => String::new(),
        }
    }

    /// "won by resignation", 中押し勝ち.
    pub fn in_words(self, language: Language) -> String {
        let manner = self.manner(language);
        match self {
            Self::Win(..) => text!("won{manner}", "{manner}勝ち").say(language),
            Self::Forfeit(_) => text!("won{manner}", "{manner}勝").say(language),
            Self::Jigo => term::JIGO.say(language),
            Self::NoResult => term::NO_RESULT.say(language),
        }
    }

    pub fn won_by(self, winner: &str, language: Language) -> String {
        let result = self.in_words(language);
        text!("{winner} {result}", "{winner}さんの{result}").say(language)
    }

    /// The same result with the winner named another way.
    pub fn map<V>(self, rename: impl FnOnce(W) -> V) -> GameResult<V> {
        match self {
            Self::Win(winner, margin) => GameResult::Win(rename(winner), margin),
            Self::Forfeit(winner) => GameResult::Forfeit(rename(winner)),
            Self::Jigo => GameResult::Jigo,
            Self::NoResult => GameResult::NoResult,
        }
    }
}

impl fmt::Display for GameResult<Color> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |color| if color == Color::Black { 'B' } else { 'W' };
        match *self {
            Self::Win(color, None) => write!(f, "{}", letter(color)),
            Self::Win(color, Some(margin)) => write!(f, "{}+{margin}", letter(color)),
            Self::Forfeit(color) => write!(f, "{}+F", letter(color)),
            Self::Jigo => f.write_str("jigo"),
            Self::NoResult => f.write_str("no_result"),
        }
    }
}

impl FromStr for GameResult<Color> {
    type Err = Text;

    fn from_str(input: &str) -> Result<Self, Text> {
        let plain = input.trim().to_ascii_lowercase();
        let (head, margin) = plain.split_once('+').unwrap_or((&plain, ""));
        let color = match (head, margin) {
            ("b", _) => Color::Black,
            ("w", _) => Color::White,
            ("jigo", "") => return Ok(Self::Jigo),
            ("no_result", "") => return Ok(Self::NoResult),
            _ => {
                let input = excerpt(input);
                return Err(text!(
                    "\"{input}\" is not a result. Write B, W, B+R, W+3.5, B+T, W+F, jigo or no_result.",
                    "「{input}」を結果として読めません。B、W、B+R、W+3.5、B+T、W+F、jigo、no_result の形で指定してください。"
                ));
            }
        };
        match margin {
            "" => Ok(Self::Win(color, None)),
            "f" | "forfeit" => Ok(Self::Forfeit(color)),
            margin => Ok(Self::Win(color, Some(margin.parse()?))),
        }
    }
}

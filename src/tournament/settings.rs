//! What an organiser may choose, and what holds where they have not.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};
use utoipa::ToSchema;

use super::Strength;
use crate::handicap::{Komi, Rank};

/// `league` is all-play-all, `season` counts the club's ordinary games over a period, and `match` is between two teams.
#[derive(
    Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, Display, EnumString, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = TournamentFormat)]
pub enum Format {
    League,
    Swiss,
    Knockout,
    Match,
    Season,
    Mcmahon,
}

impl Format {
    /// Whether its rounds are paired by score.
    pub fn is_swiss(self) -> bool {
        matches!(self, Self::Swiss | Self::Mcmahon)
    }
}

/// `sos` sums the opponents' scores, `sosos` their `sos`, and `sodos` the scores of those beaten. `direct` is the wins
/// among those who are level, if they have all met.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, Display, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Tiebreak {
    Score,
    Wins,
    WinsLessLosses,
    WinRate,
    Sos,
    Sosos,
    Sodos,
    Direct,
}

impl Tiebreak {
    /// Whether it measures a player's own results, as the first in an order must.
    pub fn can_lead(self) -> bool {
        matches!(self, Self::Score | Self::Wins | Self::WinsLessLosses | Self::WinRate)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = TournamentJigo)]
pub enum Jigo {
    Half,
    WhiteWins,
    BlackWins,
}

/// Whether the terms go by each entrant's strength when play began, or by the card as it is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum PointsBasis {
    #[default]
    Frozen,
    Live,
}

/// A class, and the least that it takes. Whoever reaches no band is in the last.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = ClassBand)]
pub struct Band {
    pub name: String,
    #[schema(value_type = Option<String>, example = "1d")]
    pub from_rank: Option<Rank>,
    pub from_points: Option<i64>,
}

impl Band {
    fn takes(&self, strength: Strength) -> bool {
        self.from_rank <= Some(strength.rank) && self.from_points <= Some(strength.points)
    }
}

/// It is stored as JSON. What is `None` has a default, which may depend on the format.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub rounds: Option<i64>,
    pub games_per_pair: Option<i64>,
    pub starts_on: Option<Date>,
    pub ends_on: Option<Date>,
    pub min_games: Option<i64>,
    pub third_place: bool,
    /// The strongest first.
    pub classes: Vec<Band>,
    pub tiebreaks: Vec<Tiebreak>,
    pub jigo: Option<Jigo>,
    pub system: Option<String>,
    pub board: Option<i64>,
    pub max_stones: Option<i64>,
    pub komi: Option<Komi>,
    pub points: PointsBasis,
    pub is_unrated: bool,
    pub prizes: Vec<i64>,
    pub bar: Option<Rank>,
    pub floor: Option<Rank>,
    pub no_handicap_from: Option<Rank>,
    pub handicap_less: Option<i64>,
    pub country: Option<String>,
    pub city: Option<String>,
    pub thinking_minutes: Option<i64>,
}

impl Settings {
    /// `None` for as many as the field allows.
    pub fn rounds(&self, format: Format) -> Option<i64> {
        self.rounds.or(format.is_swiss().then_some(4))
    }

    /// `None` for any number.
    pub fn games_per_pair(&self, format: Format) -> Option<i64> {
        self.games_per_pair.or((format == Format::League).then_some(1))
    }

    pub fn max_stones(&self, format: Format) -> Option<i64> {
        self.max_stones.or((format == Format::Mcmahon).then_some(9))
    }

    /// The order of finish. A knockout and a match have their own.
    pub fn tiebreaks(&self, format: Format) -> Vec<Tiebreak> {
        use Tiebreak::{Direct, Score, Sodos, Sos, Sosos, Wins, WinsLessLosses};
        let usual: &[Tiebreak] = match format {
            Format::League => &[Score, Direct, Sodos],
            Format::Season => &[WinsLessLosses, Wins],
            Format::Swiss => &[Score, Sos, Sosos, Direct],
            Format::Mcmahon => &[Score, Sos, Sosos],
            Format::Knockout | Format::Match => return Vec::new(),
        };
        match self.tiebreaks.as_slice() {
            [] => usual.to_vec(),
            chosen if chosen.iter().any(|tiebreak| tiebreak.can_lead()) => chosen.to_vec(),
            chosen => [&usual[..1], chosen].concat(),
        }
    }

    pub fn board(&self) -> i64 {
        self.board.unwrap_or(19)
    }

    /// Of an even game.
    pub fn komi(&self) -> Komi {
        self.komi.unwrap_or(Komi::EVEN)
    }

    pub fn bar(&self) -> Rank {
        self.bar.unwrap_or(Rank::from_level(0))
    }

    pub fn floor(&self) -> Rank {
        self.floor.unwrap_or(Rank::from_level(-20))
    }

    pub fn no_handicap_from(&self) -> Rank {
        self.no_handicap_from.unwrap_or(Rank::from_level(0))
    }

    pub fn handicap_less(&self) -> i64 {
        self.handicap_less.unwrap_or(1)
    }

    pub fn class_for(&self, strength: Strength) -> Option<&str> {
        let band = self.classes.iter().find(|band| band.takes(strength)).or(self.classes.last())?;
        Some(&band.name)
    }
}

//! What an organiser may choose, and what holds where they have not.

use crate::points::ranks::{ClubRank, Ranks};
use jiff::civil::Date;
use serde::{Deserialize, Deserializer, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};
use utoipa::ToSchema;

use super::{DrawnMatch, Margins, PromotionRow, Scores, Strength, Tiebreak};
use crate::handicap::{Komi, Rank};
use crate::points::calendar::parse_day;
use crate::points::rules::CLUB_SYSTEM;
use crate::points::rules::JigoRule;
use crate::text::Text;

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
    pub fn takes_a_team_size(self) -> bool {
        matches!(self, Self::League | Self::Swiss | Self::Knockout)
    }

    /// Whether its rounds are paired by score.
    pub fn is_swiss(self) -> bool {
        matches!(self, Self::Swiss | Self::Mcmahon)
    }
}

/// The rules of play, which a report to the AGA names.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum RuleSet {
    Japanese,
    Aga,
    Chinese,
    Ing,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, Display, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = TournamentJigo)]
pub enum Jigo {
    Half,
    WhiteWins,
    BlackWins,
}

impl From<JigoRule> for Jigo {
    fn from(rule: JigoRule) -> Self {
        match rule {
            JigoRule::NoChange => Self::Half,
            JigoRule::WhiteWins => Self::WhiteWins,
            JigoRule::BlackWins => Self::BlackWins,
        }
    }
}

/// Whether the terms go by each entrant's strength when play began, or by the card as it is.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum PointsBasis {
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
    pub from_rank: Option<ClubRank>,
    pub from_points: Option<i64>,
}

impl Band {
    fn takes(&self, strength: Strength, ranks: &Ranks) -> bool {
        self.from_rank.is_none_or(|least| !ranks.is_above(least, strength.rank))
            && self.from_points <= Some(strength.points)
    }
}

/// All that an organiser may choose. This one struct is what is stored, what a request changes and what an answer shows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
#[schema(as = TournamentSettings)]
pub struct Settings {
    /// By default 4 in Swiss and McMahon. With null, a league and a match have as many as their field allows.
    pub rounds: Option<i64>,
    /// By default 1 in a league. With null, a season has no limit.
    pub games_per_pair: Option<i64>,
    /// With `ends_on`: the days of which a season counts the games.
    #[serde(deserialize_with = "any_day")]
    pub starts_on: Option<Date>,
    #[serde(deserialize_with = "any_day")]
    pub ends_on: Option<Date>,
    /// Whoever has fewer gets no place.
    pub min_games: Option<i64>,
    /// Whether a knockout has a game for third place.
    pub third_place: bool,
    /// Bands of rank or points, the strongest first, for entrants who are given no class by hand.
    pub classes: Vec<Band>,
    /// In a league, a Swiss or a knockout: it is played by teams, on so many boards.
    pub team_size: Option<i64>,
    pub drawn_match: DrawnMatch,
    pub scores: Scores,
    /// The order of finish. If none of it counts a player's own wins, the format's first comes before it. It is empty
    /// in a knockout and a match, which have their own order.
    pub tiebreaks: Vec<Tiebreak>,
    pub margins: Margins,
    /// By default as the club's rules have it.
    #[schema(nullable = false)]
    pub jigo: Option<Jigo>,
    /// A handicap system. McMahon has its own handicap, unless this is `even`.
    pub system: String,
    /// 19, 13 or 9.
    pub board: i64,
    /// By default 9 under McMahon, and otherwise the system's own.
    pub max_stones: Option<i64>,
    /// Of an even game, under McMahon and the rank systems.
    #[schema(value_type = f64)]
    pub komi: Komi,
    pub points: PointsBasis,
    /// False if its games are to move no points.
    pub rated: bool,
    /// Points for the first places of each class, given at the finish. Only an administrator changes them.
    pub prizes: Vec<i64>,
    /// Ranks that are given at the finish. Only an administrator changes them.
    pub promotions: Vec<PromotionRow>,
    /// With `floor`: McMahon's starting scores are held between these ranks.
    #[schema(value_type = String)]
    pub bar: ClubRank,
    #[schema(value_type = String)]
    pub floor: ClubRank,
    /// McMahon counts a score above this rank as no more than it.
    #[schema(value_type = String)]
    pub no_handicap_from: ClubRank,
    /// McMahon's handicap is the gap in score less this.
    pub handicap_less: i64,
    /// With `city` and `thinking_minutes`, which each player has: for the EGD file.
    pub country: Option<String>,
    pub city: Option<String>,
    pub thinking_minutes: Option<i64>,
    /// For each move, once those minutes are used. It raises the event's class in the EGD.
    pub byoyomi_seconds: Option<i64>,
    pub rule_set: RuleSet,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rounds: None,
            games_per_pair: None,
            starts_on: None,
            ends_on: None,
            min_games: None,
            third_place: false,
            classes: Vec::new(),
            team_size: None,
            drawn_match: DrawnMatch::Half,
            scores: Scores::default(),
            tiebreaks: Vec::new(),
            margins: Margins::default(),
            jigo: None,
            system: CLUB_SYSTEM.to_owned(),
            board: 19,
            max_stones: None,
            komi: Komi::EVEN,
            points: PointsBasis::Frozen,
            rated: true,
            prizes: Vec::new(),
            promotions: Vec::new(),
            bar: Rank::from_level(0).into(),
            floor: Rank::from_level(-20).into(),
            no_handicap_from: Rank::from_level(0).into(),
            handicap_less: 1,
            country: None,
            city: None,
            thinking_minutes: None,
            byoyomi_seconds: None,
            rule_set: RuleSet::Japanese,
        }
    }
}

/// In any spelling that teai reads.
fn any_day<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Date>, D::Error> {
    let day = Option::<String>::deserialize(deserializer)?;
    day.map(|day| parse_day(&day).map_err(Text::into_serde_error)).transpose()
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
        use Tiebreak::{Boards, Direct, Score, Sodos, Sos, Sosos, TopBoards, Wins, WinsLessLosses};
        let usual: &[Tiebreak] = match format {
            Format::League | Format::Swiss if self.team_size.is_some() => &[Score, Boards, TopBoards],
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

    /// With the defaults that depend on the format filled in.
    pub fn in_force(&self, format: Format) -> Self {
        Self {
            rounds: self.rounds(format),
            games_per_pair: self.games_per_pair(format),
            max_stones: self.max_stones(format),
            scores: self.scores.in_force(),
            tiebreaks: self.tiebreaks(format),
            ..self.clone()
        }
    }

    pub fn counts_margins(&self, format: Format) -> bool {
        self.tiebreaks(format).contains(&Tiebreak::Margin)
    }

    pub fn class_for(&self, strength: Strength, ranks: &Ranks) -> Option<&str> {
        let band = self.classes.iter().find(|band| band.takes(strength, ranks)).or(self.classes.last())?;
        Some(&band.name)
    }
}

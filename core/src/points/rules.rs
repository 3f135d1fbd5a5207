//! A club's rules, and which version of them holds at a given time.

use super::handicaps::Handicaps;
use super::promotion::period::PeriodRule;
use super::ranks::{KnownTables, RankRow, RankTable, Ranks};
use std::num::NonZeroU32;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::calendar::days_after;
use super::promotion::window::{self, WindowBand};
use crate::handicap::{Formula, Komi, Order, RankBands, SmallBoards, System, Table, Tradition};

pub const DEFAULT_SYSTEM: &str = "ryokuseikai";
/// In place of a system's name: whichever the club's rules have.
pub const CLUB_SYSTEM: &str = "club";

/// The system of a club that gives its own rows.
pub const OWN_TABLE: &str = "table";

/// Every setting, resolved: a stored version never depends on a default.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Rules {
    /// A built-in system, or `table` for the club's own rows.
    pub system: String,
    /// Null unless the system is a formula.
    #[schema(value_type = Option<u32>)]
    pub points_per_stone: Option<NonZeroU32>,
    #[schema(value_type = Option<f64>)]
    pub komi_at_zero: Option<Komi>,
    #[schema(value_type = Option<u32>)]
    pub first_stone_at: Option<NonZeroU32>,
    #[schema(value_type = Option<u32>)]
    pub max_stones: Option<NonZeroU32>,
    /// Null unless the system is `table`.
    #[schema(value_type = Option<Vec<RowDraft>>)]
    pub rows: Option<Table>,
    /// The order of 先相先. Null unless the system has it.
    #[schema(value_type = Option<String>)]
    pub order: Option<Order>,
    #[schema(value_type = f64)]
    pub even_komi: Komi,
    #[schema(value_type = u32)]
    pub divisor_13x13: NonZeroU32,
    #[schema(value_type = u32)]
    pub divisor_9x9: NonZeroU32,
    pub shodan_points: i32,
    #[schema(value_type = u32)]
    pub points_per_rank: NonZeroU32,
    pub step: i64,
    pub step_below: Option<StepBelow>,
    pub provisional: Option<Provisional>,
    pub jigo: JigoRule,
    pub settlement: Settlement,
    pub max_games_per_pair_per_day: Option<i64>,
    pub rated_boards: Vec<i64>,
    pub promotion_window: Vec<WindowBand>,
    #[serde(default)]
    pub promotion_period: Option<PeriodRule>,
    /// The club's own ranks, weakest first. With null, the usual ones.
    #[serde(default)]
    #[schema(value_type = Option<Vec<RankRow>>)]
    pub rank_table: Option<RankTable>,
    #[serde(default)]
    #[schema(required = true)]
    pub rank_follows_points: bool,
    /// What `rows` go by.
    #[serde(default)]
    #[schema(required = true)]
    pub gap_in: GapIn,
    #[serde(default)]
    pub lowest_points: Option<i64>,
    #[serde(default)]
    pub run: Option<Run>,
    #[serde(default)]
    pub no_komi_from_stones: Option<u32>,
    #[serde(default)]
    pub unrated_from_stones: Option<u32>,
    #[serde(skip)]
    pub known_tables: KnownTables,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum GapIn {
    #[default]
    Points,
    Ranks,
}

/// So many wins in a row move a card a further `step` up, and as many losses down. The count then starts again.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Run {
    pub games: i64,
    pub step: i64,
}

/// A row of a club's own table, before it is checked. It holds until the next row.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = TableRow)]
pub struct RowDraft {
    pub from: i64,
    pub stones: i64,
    pub komi: f64,
    /// Draw the colours all along the row, and not only between equals.
    #[serde(default)]
    pub nigiri: bool,
}

/// Whoever has fewer settled points than `points` before a game moves by `step`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct StepBelow {
    pub points: i64,
    pub step: i64,
}

/// A newcomer's first `games` rated games move that member by `step`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Provisional {
    pub games: i64,
    pub step: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum JigoRule {
    NoChange,
    WhiteWins,
    BlackWins,
}

/// When a game's change joins the points.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Settlement {
    Game,
    Day,
    Month,
}

impl Settlement {
    /// The first day on which a game of `day` is settled, unless that is at once.
    pub fn due(self, day: Date) -> Option<Date> {
        match self {
            Self::Game => None,
            Self::Day => Some(days_after(day, 1)),
            Self::Month => Some(days_after(day.last_of_month(), 1)),
        }
    }
}

impl Rules {
    /// The defaults that go with a system.
    pub fn for_system(name: &str, system: &System) -> Self {
        let formula = if let System::Formula(formula) = system { Some(formula) } else { None };
        let (bands, boards) = (RankBands::default(), SmallBoards::default());
        Self {
            system: name.to_owned(),
            points_per_stone: formula.map(|formula| formula.points_per_stone),
            komi_at_zero: formula.map(|formula| formula.komi_at_zero),
            first_stone_at: formula.map(|formula| formula.first_stone_at),
            max_stones: formula.and_then(|formula| formula.max_stones),
            rows: if let System::Table(table) = system { Some(table.clone()) } else { None },
            order: match system {
                System::Ranks(ranks) if matches!(ranks.tradition, Tradition::Oteai | Tradition::Edo) => {
                    Some(ranks.order)
                }
                _ => None,
            },
            even_komi: Komi::EVEN,
            divisor_13x13: boards.thirteen,
            divisor_9x9: boards.nine,
            shodan_points: bands.shodan_points,
            points_per_rank: formula.map_or(bands.points_per_rank, |formula| formula.points_per_stone),
            step: 1,
            step_below: None,
            provisional: None,
            jigo: JigoRule::NoChange,
            settlement: Settlement::Game,
            max_games_per_pair_per_day: None,
            rated_boards: vec![19],
            promotion_window: window::default_bands(),
            promotion_period: None,
            rank_table: None,
            rank_follows_points: false,
            gap_in: GapIn::Points,
            lowest_points: None,
            run: None,
            no_komi_from_stones: None,
            unrated_from_stones: None,
            known_tables: KnownTables::default(),
        }
    }

    /// The club's own handicap system.
    pub fn own_system(&self) -> System {
        if let Some(table) = &self.rows {
            return System::Table(table.clone());
        }
        if let (Some(per_stone), Some(komi), Some(first)) =
            (self.points_per_stone, self.komi_at_zero, self.first_stone_at)
        {
            return System::Formula(Formula { max_stones: self.max_stones, ..Formula::new(per_stone, komi, first) });
        }
        self.preset(&self.system).expect("rules with neither rows nor a formula name a rank system")
    }

    /// A built-in system, with the club's even komi, and its order of 先相先 if that is the system it plays.
    pub fn preset(&self, name: &str) -> Option<System> {
        let mut system = System::preset(name)?;
        if let System::Ranks(ranks) = &mut system {
            ranks.even_komi = self.even_komi;
            ranks.order = self.order.filter(|_| name == self.system).unwrap_or(ranks.order);
        }
        Some(system)
    }

    pub fn ranks(&self) -> Ranks {
        Ranks {
            bands: RankBands { shodan_points: self.shodan_points, points_per_rank: self.points_per_rank },
            table: self.rank_table.clone(),
            known_tables: self.known_tables.clone(),
            follow_the_points: self.rank_follows_points,
            are_set_by_hand: !self.games_move_points(),
        }
    }

    pub fn games_move_points(&self) -> bool {
        self.step > 0 || self.run.is_some() || self.step_below.is_some() || self.provisional.is_some()
    }

    /// The least and the most to which a game takes a card. Where only ranks are seen, points past the table's ends would
    /// be a debt or a credit that nobody knows of.
    pub fn bounds(&self) -> (Option<i64>, Option<i64>) {
        let of_ranks = self.rank_table.as_ref().filter(|table| self.rank_follows_points && table.has_one_point_each());
        let (first, last) = of_ranks.map(RankTable::ends).unzip();
        (self.lowest_points.max(first), last)
    }

    /// Then a point is worth more in one rank than in another.
    pub fn plays_by_its_own_ranks(&self) -> bool {
        self.rank_table.is_some() && Handicaps::own(self).uses_ranks()
    }

    pub fn small_boards(&self) -> SmallBoards {
        SmallBoards { thirteen: self.divisor_13x13, nine: self.divisor_9x9 }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::for_system(DEFAULT_SYSTEM, &System::Formula(Formula::RYOKUSEIKAI))
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct RulesVersion {
    pub id: i64,
    /// `None` is the beginning.
    pub effective_at: Option<Timestamp>,
    pub rules: Rules,
}

/// Every version of a club's rules. Before the first, the defaults hold.
#[derive(Debug, Clone, Default)]
pub struct RulesHistory {
    versions: Vec<RulesVersion>,
    defaults: Rules,
}

impl RulesHistory {
    pub fn new(mut versions: Vec<RulesVersion>) -> Self {
        versions.sort_by_key(|version| (version.effective_at, version.id));
        let mut tables: Vec<RankTable> =
            versions.iter().rev().filter_map(|version| version.rules.rank_table.clone()).collect();
        tables.dedup();
        let known_tables = KnownTables(tables.into());
        for version in &mut versions {
            version.rules.known_tables = known_tables.clone();
        }
        Self { versions, defaults: Rules { known_tables, ..Rules::default() } }
    }

    /// Oldest first. Of two with the same start, the one made later holds.
    pub fn versions(&self) -> &[RulesVersion] {
        &self.versions
    }

    pub fn version_at(&self, at: Timestamp) -> Option<&RulesVersion> {
        self.versions.iter().rfind(|version| version.effective_at <= Some(at))
    }

    pub fn at(&self, at: Timestamp) -> &Rules {
        self.version_at(at).map_or(&self.defaults, |version| &version.rules)
    }
}

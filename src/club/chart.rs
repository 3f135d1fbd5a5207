//! One handicap system on one board, with no members involved.

use crate::points::handicaps::Handicaps;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::schemas::ColorSchema;
use crate::error::{Error, Faults, Result};
use crate::handicap::{Board, Color, Komi, Order, Stones, System, Terms};
use crate::limits;
use crate::points::rules::{CLUB_SYSTEM, Rules};
use crate::rating::RatingSystem;
use crate::text::{Language, Text, excerpt, text};

pub(super) const OTHER_SYSTEMS: &str = "egf, ogs, club";

const LARGEST_DIFFERENCE: i64 = 2 * limits::MOST_POINTS;

pub const LONGEST_TABLE: i64 = 1000;

/// The terms of one game, whoever plays it.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = Terms)]
pub struct TermsView {
    #[schema(value_type = u32)]
    pub stones: Stones,
    /// Added to White's score: positive when Black gives it.
    #[schema(value_type = f64)]
    pub komi: Komi,
    /// True when strength does not decide the colours.
    pub nigiri: bool,
    pub board: u32,
    /// Where the first nine stones go.
    pub placement: Vec<String>,
    /// The stones past the ninth, which Black places freely.
    pub free_stones: u32,
    #[schema(example = "三子")]
    pub name: String,
    pub name_from_stronger: String,
    /// The name in Latin letters.
    pub reading: String,
    /// The terms as a club calls them out.
    pub summary: String,
}

impl TermsView {
    pub fn new(terms: &Terms, board: Board, language: Language) -> Self {
        Self {
            stones: terms.stones,
            komi: terms.komi,
            nigiri: terms.nigiri,
            board: board.size(),
            placement: board.placement(terms.stones),
            free_stones: terms.stones.free(),
            name: terms.name.to_string(),
            name_from_stronger: terms.name.as_stronger_says(),
            reading: terms.name.reading(),
            summary: terms.summary(language),
        }
    }
}

/// The terms at a difference in points or ranks.
#[derive(Debug, Serialize, ToSchema)]
pub struct TermsAtDifference {
    pub system: String,
    pub difference: u32,
    /// Which game of the cycle this is, from 1.
    pub game: u32,
    pub cycle_length: u32,
    #[schema(value_type = ColorSchema)]
    pub weaker_plays: Color,
    #[serde(flatten)]
    pub terms: TermsView,
    pub text: String,
}

#[derive(Debug, Default, Clone, Deserialize, IntoParams, clap::Args)]
#[into_params(parameter_in = Query)]
pub struct Variation {
    /// 19, 13 or 9.
    #[arg(long)]
    pub board: Option<i64>,
    /// The order of 先相先: `BWB` or `BBW`.
    #[arg(long)]
    pub order: Option<String>,
}

#[derive(Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct DifferenceQuery {
    /// In points, or under a rank system in ranks.
    #[param(minimum = 0)]
    pub difference: i64,
    /// Which game of the cycle, from 1.
    pub game: Option<i64>,
}

#[derive(Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct TableQuery {
    /// By default 100 points, or 9 ranks.
    #[param(minimum = 0, maximum = 1000)]
    pub max_difference: Option<i64>,
}

/// A system as one query wants it: on a board, and perhaps in the other order.
#[derive(Debug, Clone)]
pub struct Chart {
    pub name: String,
    pub handicaps: Handicaps,
    pub board: Board,
    /// The ratings that the gap is taken from, if not from points or ranks.
    pub ratings: Option<RatingSystem>,
}

impl Chart {
    /// The system that a club plays under these rules.
    pub fn own(rules: &Rules, board: Board) -> Self {
        Self { name: rules.system.clone(), handicaps: Handicaps::own(rules), board, ratings: None }
    }

    /// A built-in system or `club`. With no name, the club's own.
    pub fn new(rules: &Rules, name: Option<&str>, variation: Variation) -> Result<Self> {
        let mut faults = Faults::default();
        let mut chart = Self::own(rules, faults.check("board", variation.board, Board::try_from).unwrap_or_default());
        if let Some(name) = name {
            chart.name = name.to_owned();
            chart.ratings = name.parse().ok();
            let preset = rules.preset(if chart.ratings.is_some() { "amateur" } else { name });
            if name != CLUB_SYSTEM && (name != rules.system || rules.rows.is_none()) {
                faults.set("system", &mut chart.handicaps, Some(name), |name| {
                    preset
                        .map(|system| Handicaps::other(rules, system))
                        .ok_or_else(|| unknown_system(name, OTHER_SYSTEMS))
                });
            }
        }
        if let (Some(order), System::Ranks(ranks)) =
            (faults.check("order", variation.order, |order| order.parse::<Order>()), &mut chart.handicaps.system)
        {
            ranks.order = order;
        }
        faults.finish().map(|()| chart)
    }

    pub fn cycle(&self, difference: u32) -> Vec<Terms> {
        let mut cycle = self.handicaps.cycle(difference, self.board);
        if self.ratings == Some(RatingSystem::Ogs) {
            for terms in cycle.iter_mut().filter(|terms| !terms.nigiri) {
                terms.komi = Komi::from_halves(1);
            }
        }
        cycle
    }

    pub fn terms_at(&self, query: &DifferenceQuery, language: Language) -> Result<TermsAtDifference> {
        let mut faults = Faults::default();
        let game = faults.check("game", query.game, games_before).unwrap_or(0);
        let difference = faults.check("difference", Some(query.difference), limits::within(0..=LARGEST_DIFFERENCE));
        let mut games = self.games_at(faults.finish_with(difference)? as u32, language);
        Ok(games.swap_remove(game % games.len()))
    }

    /// A row for each difference, and under a cycle for each of its games.
    pub fn table(&self, query: &TableQuery, language: Language) -> Result<Vec<TermsAtDifference>> {
        let last = query.max_difference.unwrap_or(self.usual_last_gap());
        let last =
            limits::within(0..=LONGEST_TABLE)(last).map_err(|message| Error::invalid("max_difference", message))?;
        Ok((0..=last as u32).flat_map(|difference| self.games_at(difference, language)).collect())
    }

    /// A club's own table by ranks is shown to its last row.
    pub fn usual_last_gap(&self) -> i64 {
        let usual = if self.handicaps.uses_ranks() { 9 } else { 100 };
        match &self.handicaps.system {
            System::Table(table) if self.handicaps.uses_ranks() => {
                table.rows().last().map_or(usual, |row| i64::from(row.from).clamp(usual, LONGEST_TABLE))
            }
            _ => usual,
        }
    }

    fn games_at(&self, difference: u32, language: Language) -> Vec<TermsAtDifference> {
        let cycle = self.cycle(difference);
        let game = |(terms, game): (&Terms, u32)| TermsAtDifference {
            system: self.name.clone(),
            difference,
            game,
            cycle_length: cycle.len() as u32,
            weaker_plays: terms.weaker_plays,
            terms: TermsView::new(terms, self.board, language),
            text: within_its_cycle(
                terms.place_in_cycle(game, cycle.len() as u32, language),
                terms.sentence_without_names(language),
                language,
            ),
        };
        cycle.iter().zip(1..).map(game).collect()
    }
}

pub(super) fn within_its_cycle(place: Option<String>, sentence: String, language: Language) -> String {
    match place {
        Some(place) => text!("{place}. {sentence}", "{place}です。{sentence}").say(language),
        None => sentence,
    }
}

/// From `game`, which counts from 1, to the games played before it.
pub(super) fn games_before(game: i64) -> Result<usize, Text> {
    limits::within(1..=1_000_000)(game).map(|game| game as usize - 1)
}

pub(super) fn unknown_system(name: &str, also: &str) -> Text {
    let known: Vec<&str> = System::presets().map(|(name, _)| name).chain([also]).collect();
    let (name, known) = (excerpt(name), known.join(", "));
    text!(
        "There is no system \"{name}\". The systems are {known}.",
        "「{name}」という方式はありません。{known} のいずれかを指定してください。"
    )
}

//! What a result is worth, and what parts those who are level.

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};
use utoipa::ToSchema;

use super::Score;
use crate::points::result::{Margin, Outcome};

/// What each result is worth. Among teams, the results are those of matches.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = TournamentScores)]
pub struct Scores {
    /// By default 1.
    #[schema(value_type = Option<f64>)]
    pub win: Option<Score>,
    /// By default midway between a win and a loss.
    #[schema(value_type = Option<f64>)]
    pub jigo: Option<Score>,
    /// By default 0.
    #[schema(value_type = Option<f64>)]
    pub loss: Option<Score>,
    /// By default as a win.
    #[schema(value_type = Option<f64>)]
    pub forfeit_win: Option<Score>,
    /// By default 0, or as a loss if that is less.
    #[schema(value_type = Option<f64>)]
    pub forfeit_loss: Option<Score>,
    /// In Swiss and McMahon. By default as a win.
    #[schema(value_type = Option<f64>)]
    pub bye: Option<Score>,
}

impl Scores {
    pub fn win(&self) -> Score {
        self.win.unwrap_or(Score::ONE)
    }

    pub fn jigo(&self) -> Score {
        self.jigo.unwrap_or(Score::from_halves((self.win() + self.loss()).rounded_down()))
    }

    pub fn loss(&self) -> Score {
        self.loss.unwrap_or(Score::ZERO)
    }

    pub fn forfeit_win(&self) -> Score {
        self.forfeit_win.unwrap_or(self.win())
    }

    pub fn forfeit_loss(&self) -> Score {
        self.forfeit_loss.unwrap_or(self.loss().min(Score::ZERO))
    }

    pub fn bye(&self) -> Score {
        self.bye.unwrap_or(self.win())
    }

    /// With the defaults filled in.
    pub fn in_force(&self) -> Self {
        Self {
            win: Some(self.win()),
            jigo: Some(self.jigo()),
            loss: Some(self.loss()),
            forfeit_win: Some(self.forfeit_win()),
            forfeit_loss: Some(self.forfeit_loss()),
            bye: Some(self.bye()),
        }
    }

    /// `result` is nothing, a half or one.
    pub(super) fn of(&self, outcome: Outcome, result: Score) -> Score {
        match (outcome, result) {
            (Outcome::NoResult, _) => Score::ZERO,
            (Outcome::Forfeit, Score::ONE) => self.forfeit_win(),
            (Outcome::Forfeit, _) => self.forfeit_loss(),
            (_, Score::ONE) => self.win(),
            (_, Score::HALF) => self.jigo(),
            _ => self.loss(),
        }
    }
}

/// For the tie-break `margin`: by how many points a game that was not counted is taken to be won.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = TournamentMargins)]
pub struct Margins {
    #[schema(value_type = f64)]
    pub resignation: Score,
    #[schema(value_type = f64)]
    pub time: Score,
    #[schema(value_type = f64)]
    pub forfeit: Score,
    /// No game counts for more.
    #[schema(value_type = Option<f64>)]
    pub most: Option<Score>,
}

impl Default for Margins {
    fn default() -> Self {
        Self { resignation: Score::whole(30), time: Score::whole(30), forfeit: Score::ZERO, most: None }
    }
}

impl Margins {
    /// Nothing for a game that does not say.
    pub(super) fn of(&self, outcome: Outcome, margin: Option<Margin>) -> Score {
        let points = match margin {
            _ if outcome == Outcome::Forfeit => self.forfeit,
            Some(Margin::Resignation) => self.resignation,
            Some(Margin::Time) => self.time,
            Some(Margin::Points(points)) => Score::from_halves(points.halves()),
            None => Score::ZERO,
        };
        points.min(self.most.unwrap_or(points))
    }
}

/// What becomes of a match in which the two teams win as many boards. In a knockout the top board always decides.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DrawnMatch {
    Half,
    TopBoard,
}

/// `sos` sums the opponents' scores, `sosos` their `sos`, and `sodos` the scores of those beaten. `direct` is the wins
/// among those who are level, if they have all met. `boards` and `top_boards` are for teams.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, Display, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Tiebreak {
    Score,
    Wins,
    WinsLessLosses,
    WinRate,
    WinsTimesRate,
    Boards,
    TopBoards,
    Direct,
    Margin,
    WinsByRound,
    Sos,
    Sosos,
    Sodos,
    Seed,
}

impl Tiebreak {
    /// Whether it counts a player's own wins, as the first in an order must.
    pub fn can_lead(self) -> bool {
        matches!(
            self,
            Self::Score | Self::Wins | Self::WinsLessLosses | Self::WinRate | Self::WinsTimesRate | Self::Boards
        )
    }

    pub fn suits(self, has_teams: bool) -> bool {
        match self {
            Self::Boards | Self::TopBoards => has_teams,
            Self::Margin => !has_teams,
            _ => true,
        }
    }
}

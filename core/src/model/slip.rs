//! A result slip: one game, as its two players and the desk have reported it.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};
use utoipa::ToSchema;

use super::contest::Contest;
use super::game::Game;
use super::ids::{BoardId, GameId, MemberId, SeriesId, SlipId, TournamentId};
use crate::handicap::{Color, Komi, Stones};
use crate::points::calendar::Moment;
use crate::points::result::{GameResult, Outcome};

/// A result from one player's side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum OwnResult {
    Won,
    Lost,
    Jigo,
}

impl OwnResult {
    /// `None` for a game with no result.
    pub fn of(member: MemberId, game: &Game) -> Option<Self> {
        match game.winner_id {
            Some(winner) if winner == member => Some(Self::Won),
            Some(_) => Some(Self::Lost),
            None => (game.outcome == Outcome::Jigo).then_some(Self::Jigo),
        }
    }

    pub fn for_the_opponent(self) -> Self {
        match self {
            Self::Won => Self::Lost,
            Self::Lost => Self::Won,
            Self::Jigo => Self::Jigo,
        }
    }

    /// As the first of the two says it.
    pub fn between(self, [member, opponent]: [MemberId; 2]) -> GameResult<MemberId> {
        match self {
            Self::Won => GameResult::Win(member, None),
            Self::Lost => GameResult::Win(opponent, None),
            Self::Jigo => GameResult::Jigo,
        }
    }
}

/// The slip's `member`, who began it; their `opponent`; or the `desk`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = SlipReporter)]
pub enum Reporter {
    Member,
    Opponent,
    Desk,
}

/// `waiting` for the opponent or the desk; `disputed`, for the desk to settle; `confirmed`; `rejected`; or `voided`,
/// if its game has been, or has been corrected to other players.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum SlipStatus {
    Waiting,
    Disputed,
    Confirmed,
    Rejected,
    /// Never stored, so that restoring the game brings back the status that the slip had.
    Voided,
}

impl SlipStatus {
    pub fn is_open(self) -> bool {
        matches!(self, Self::Waiting | Self::Disputed)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Slip {
    pub id: SlipId,
    pub member_id: MemberId,
    pub opponent_id: MemberId,
    pub result: OwnResult,
    /// From the opponent's own side.
    pub opponent_result: Option<OwnResult>,
    /// The desk's result is that of the game.
    pub desk_has_reported: bool,
    pub rejected_by: Option<Reporter>,
    pub status: SlipStatus,
    pub reported_at: Timestamp,
    pub day: Date,
    pub terms: SlipTerms,
    /// The board that it finishes.
    pub board_id: Option<BoardId>,
    pub game_id: Option<GameId>,
}

/// How the game was played, fixed when it was first reported. It is stored as JSON, so no field may be renamed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SlipTerms {
    /// Of the slip's member.
    pub color: Option<Color>,
    pub stones: Option<Stones>,
    pub komi: Option<Komi>,
    pub even: Option<bool>,
    pub are_assumed: bool,
    pub board: i64,
    pub rated: bool,
    /// As in a game.
    #[serde(default)]
    pub also_friendly: bool,
    /// With `tournament`: it may have ended since.
    pub series: Option<SeriesId>,
    pub tournament: Option<TournamentId>,
}

impl SlipTerms {
    pub fn of(member: MemberId, game: &Game) -> Self {
        Self {
            color: game.color_of(member),
            stones: game.stones,
            komi: game.komi,
            even: game.even,
            are_assumed: game.terms_assumed,
            board: game.board,
            rated: game.rated,
            also_friendly: game.also_friendly,
            series: game.series_id,
            tournament: game.tournament_id,
        }
    }
}

impl Slip {
    pub fn pair(&self) -> [MemberId; 2] {
        [self.member_id, self.opponent_id]
    }

    pub fn moment(&self) -> Moment {
        Moment { at: self.reported_at, day: self.day, timed: true }
    }

    /// `None` for someone who did not play.
    pub fn reporter(&self, member: MemberId) -> Option<Reporter> {
        match member {
            _ if member == self.member_id => Some(Reporter::Member),
            _ if member == self.opponent_id => Some(Reporter::Opponent),
            _ => None,
        }
    }

    pub fn has_been_reported_by(&self, member: MemberId) -> bool {
        member == self.member_id || self.opponent_result.is_some()
    }

    pub fn players_agree(&self) -> bool {
        self.opponent_result == Some(self.result.for_the_opponent())
    }

    /// Whether each player who has reported says what the game does.
    pub fn agrees_with(&self, game: &Game) -> bool {
        OwnResult::of(self.member_id, game) == Some(self.result)
            && (self.opponent_result.is_none() || self.players_agree())
    }

    /// Once the desk has recorded this game for it.
    pub fn status_against(&self, game: &Game) -> SlipStatus {
        if self.agrees_with(game) && self.rejected_by.is_none() { SlipStatus::Confirmed } else { SlipStatus::Disputed }
    }

    /// The game that it stands for, with this result for its member.
    pub fn game(&self, result: OwnResult, entered_at: Timestamp) -> Game {
        let mut contest = Contest { players: self.pair(), colors_known: false, result: result.between(self.pair()) };
        match self.terms.color {
            Some(Color::Black) => contest.give_black_to(self.member_id),
            Some(Color::White) => contest.give_black_to(self.opponent_id),
            None => {}
        }
        Game {
            stones: self.terms.stones,
            komi: self.terms.komi,
            even: self.terms.even,
            terms_assumed: self.terms.are_assumed,
            board: self.terms.board,
            rated: self.terms.rated,
            also_friendly: self.terms.also_friendly,
            series_id: self.terms.series,
            tournament_id: self.terms.tournament,
            ..Game::new(contest, self.moment(), entered_at)
        }
    }
}

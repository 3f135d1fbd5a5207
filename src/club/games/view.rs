//! A game as callers see it.

use std::collections::{BTreeSet, HashMap};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::club::schemas::ColorSchema;
use crate::club::{Result, Session};
use crate::handicap::{Color, Komi, Stones};
use crate::points::card::NotCounted;
use crate::points::result::{GameResult, Margin, Outcome};
use crate::store::audit::{Action, Subject};
use crate::store::cards::CardLine;
use crate::store::games::Game;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DecidedBy {
    Resignation,
    Time,
    Points,
}

impl From<Margin> for DecidedBy {
    fn from(margin: Margin) -> Self {
        match margin {
            Margin::Resignation => Self::Resignation,
            Margin::Time => Self::Time,
            Margin::Points(_) => Self::Points,
        }
    }
}

/// What is known of a game apart from its players.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct GameFacts {
    pub id: i64,
    /// Null when only the date is known.
    #[schema(format = DateTime)]
    pub played_at: Option<String>,
    /// The club day, fixed when the game was written.
    pub date: Date,
    pub outcome: Outcome,
    pub winner: Option<i64>,
    /// How the game was won, if that is known.
    pub decided_by: Option<DecidedBy>,
    /// The points won by, if the game was counted.
    #[schema(value_type = Option<f64>)]
    pub margin: Option<Komi>,
    /// In SGF's style, such as `B+R`. Null when there is a winner and the colours are unknown.
    pub result: Option<String>,
    #[schema(value_type = Option<u32>)]
    pub stones: Option<Stones>,
    /// Added to White's score: positive when Black gives it.
    #[schema(value_type = Option<f64>)]
    pub komi: Option<Komi>,
    /// Whether the terms were taken from the club's table or the series, and not given.
    pub terms_assumed: bool,
    pub board: i64,
    pub rated: bool,
    pub voided: bool,
    pub event: Option<String>,
    pub series: Option<i64>,
    pub note: Option<String>,
    /// The import that added it.
    pub import: Option<i64>,
}

impl GameFacts {
    pub fn game_result(&self) -> GameResult<i64> {
        let margin = match self.decided_by {
            Some(DecidedBy::Resignation) => Some(Margin::Resignation),
            Some(DecidedBy::Time) => Some(Margin::Time),
            Some(DecidedBy::Points) | None => self.margin.map(Margin::Points),
        };
        GameResult::from_parts(self.outcome, self.winner, margin).expect("a game's outcome and winner agree")
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = Game)]
pub struct GameView {
    #[serde(flatten)]
    pub facts: GameFacts,
    /// Black first, where the colours are known.
    pub players: [PlayerView; 2],
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = Player)]
pub struct PlayerView {
    pub id: i64,
    pub name: String,
    #[schema(value_type = Option<ColorSchema>)]
    pub color: Option<Color>,
    /// With what is pending. Null in a voided game.
    pub points_before: Option<i64>,
    pub points_after: Option<i64>,
    /// Why the game did not move this player.
    pub not_counted: Option<NotCounted>,
}

impl GameView {
    /// Why the game did not move one of its players.
    pub fn not_counted(&self) -> Option<NotCounted> {
        self.players.iter().find_map(|player| player.not_counted)
    }
}

/// A game in the audit log, which names no one.
#[derive(Serialize, Deserialize)]
pub struct LoggedGame {
    #[serde(flatten)]
    pub facts: GameFacts,
    pub players: [i64; 2],
    pub black: Option<i64>,
}

impl Session {
    pub(in crate::club) async fn game_view(&mut self, game: Game) -> Result<GameView> {
        Ok(self.game_views(&[game]).await?.remove(0))
    }

    pub(in crate::club) async fn game_views(&mut self, games: &[Game]) -> Result<Vec<GameView>> {
        let players = Vec::from_iter(games.iter().flat_map(Game::players).collect::<BTreeSet<_>>());
        let names = self.db.names(&players).await?;
        let lines = self.db.lines_of_games(games).await?;
        Ok(self.views_from(games, &names, &lines))
    }

    pub(super) fn views_from(&self, games: &[Game], names: &HashMap<i64, String>, lines: &[CardLine]) -> Vec<GameView> {
        let lines: HashMap<_, _> = lines.iter().map(|line| ((line.member_id, line.seq), line)).collect();
        let player = |game: &Game, id: i64| {
            let line = lines.get(&(id, game.seq));
            PlayerView {
                id,
                name: names[&id].clone(),
                color: game.color_of(id),
                points_before: line.map(|line| line.points_before),
                points_after: line.map(|line| line.points_after),
                not_counted: line.map_or(Some(NotCounted::Voided), |line| line.not_counted),
            }
        };
        let view =
            |game| GameView { facts: self.game_facts(game), players: Game::players(game).map(|id| player(game, id)) };
        games.iter().map(view).collect()
    }

    pub(in crate::club) fn audit_game(&mut self, action: Action, was: Option<&Game>, game: &Game) {
        let logged = |game: &Game| LoggedGame {
            facts: self.game_facts(game),
            players: game.players(),
            black: game.contest().black(),
        };
        self.audit(action, (Subject::Game, game.id), was.map(logged), logged(game));
    }

    fn game_facts(&self, game: &Game) -> GameFacts {
        GameFacts {
            id: game.id,
            played_at: game.timed.then(|| self.club.calendar.show(game.at)),
            date: game.day,
            outcome: game.outcome,
            winner: game.winner_id,
            decided_by: game.margin.map(DecidedBy::from),
            margin: if let Some(Margin::Points(points)) = game.margin { Some(points) } else { None },
            result: (game.colors_known || game.winner_id.is_none()).then(|| game.result_by_color().to_string()),
            stones: game.stones,
            komi: game.komi,
            terms_assumed: game.terms_assumed,
            board: game.board,
            rated: game.rated,
            voided: game.voided,
            event: game.event.clone(),
            series: game.series_id,
            note: game.note.clone(),
            import: game.import_id,
        }
    }
}

//! A game as callers see it.

use std::collections::HashMap;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::club::schemas::ColorSchema;
use crate::error::Result;
use crate::handicap::{Color, Komi, Stones};
use crate::ledger::{Context, Tx};
use crate::model::{Game, GameId, ImportId, MemberId, SeriesId, TournamentId};
use crate::points::card::NotCounted;
use crate::points::club_time::ClubTime;
use crate::points::result::{GameResult, Margin, Outcome};
use crate::store::cards::CardLine;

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

/// What anyone who may read the games is told of one, apart from its players.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct PublicGame {
    pub id: GameId,
    /// Null when only the date is known.
    pub played_at: Option<ClubTime>,
    /// The club day, fixed when the game was written.
    pub date: Date,
    pub outcome: Outcome,
    pub winner: Option<MemberId>,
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
    /// Whether these terms were called an even game. Null if they were given by hand or by a file.
    #[serde(default)]
    #[schema(required = true)]
    pub even: Option<bool>,
    /// Whether the terms were taken from the club's table or the series, and not given.
    pub terms_assumed: bool,
    pub board: i64,
    pub rated: bool,
    pub voided: bool,
    pub event: Option<String>,
    pub series: Option<SeriesId>,
    pub tournament: Option<TournamentId>,
    /// Of the tournament. Null for a league's game that was in no round.
    pub round: Option<i64>,
    /// A 指導碁: one of its players was a teacher on its day.
    #[serde(default)]
    #[schema(required = true)]
    pub teaching: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct PrivateGame {
    pub note: Option<String>,
    /// The import that added it.
    pub import: Option<ImportId>,
}

impl PublicGame {
    pub fn game_result(&self) -> GameResult<MemberId> {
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
    pub facts: PublicGame,
    #[serde(flatten)]
    pub private: Option<PrivateGame>,
    /// Black first, where the colours are known.
    pub players: [PlayerView; 2],
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = Player)]
pub struct PlayerView {
    pub id: MemberId,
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
    pub fn note(&self) -> Option<&str> {
        self.private.as_ref()?.note.as_deref()
    }

    /// Why the game did not move one of its players.
    pub fn not_counted(&self) -> Option<NotCounted> {
        self.players.iter().find_map(|player| player.not_counted)
    }
}

pub async fn game_view(tx: &mut Tx, game: &Game) -> Result<GameView> {
    let lines = tx.db.lines_of_games(std::slice::from_ref(game)).await?;
    Ok(game_view_from(tx, game, &lines))
}

pub async fn game_views(tx: &mut Tx, games: &[Game]) -> Result<Vec<GameView>> {
    let mut lines: HashMap<i64, Vec<CardLine>> = HashMap::new();
    for line in tx.db.lines_of_games(games).await? {
        lines.entry(line.seq).or_default().push(line);
    }
    Ok(games.iter().map(|game| game_view_from(tx, game, &lines.remove(&game.seq).unwrap_or_default())).collect())
}

/// `lines` are those that the game made on the two cards.
pub fn game_view_from(context: &Context, game: &Game, lines: &[CardLine]) -> GameView {
    let player = |id: MemberId| {
        let line = lines.iter().find(|line| line.member_id == id);
        PlayerView {
            id,
            name: context.club.member(id).name.clone(),
            color: game.color_of(id),
            points_before: line.map(|line| line.points_before),
            points_after: line.map(|line| line.points_after),
            not_counted: line.map_or(Some(NotCounted::Voided), |line| line.not_counted),
        }
    };
    GameView {
        facts: public_part(context, game),
        private: context.private(|| private_part(game)),
        players: game.players().map(player),
    }
}

pub(super) fn public_part(context: &Context, game: &Game) -> PublicGame {
    PublicGame {
        id: game.id,
        played_at: game.timed.then(|| context.club.calendar.show(game.at)),
        date: game.day,
        outcome: game.outcome,
        winner: game.winner_id,
        decided_by: game.margin.map(DecidedBy::from),
        margin: if let Some(Margin::Points(points)) = game.margin { Some(points) } else { None },
        result: (game.colors_known || game.winner_id.is_none()).then(|| game.result_by_color().to_string()),
        stones: game.stones,
        komi: game.komi,
        even: game.even,
        terms_assumed: game.terms_assumed,
        board: game.board,
        rated: game.rated,
        voided: game.voided,
        event: game.event.clone(),
        series: game.series_id,
        tournament: game.tournament_id,
        round: game.round,
        teaching: game.teaching,
    }
}

pub(super) fn private_part(game: &Game) -> PrivateGame {
    PrivateGame { note: game.note.clone(), import: game.import_id }
}

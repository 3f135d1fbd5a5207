//! Who is in the room, and the games under way.

use jiff::Timestamp;
use jiff::civil::Date;

use super::column::args;
use super::record::record;
use super::{Connection, Result};
use crate::handicap::{Komi, Stones};
use crate::model::{BoardId, ByColor, GameId, KeptApartId, MemberId, SeriesId, TournamentId};

record! {
    Attendance in "attendance" {
        member_id: MemberId,
        day: Date,
        resting: bool,
        /// When the member last began to wait or rest.
        since: Timestamp,
    }
}

record! {
    BoardRow in "boards" {
        id: BoardId,
        /// The lowest that was free, to call out in the room.
        number: i64,
        black_id: MemberId,
        white_id: MemberId,
        even: bool,
        stones: Stones,
        komi: Komi,
        size: i64,
        rated: bool,
        /// As in a game.
        also_friendly: bool,
        /// It may have been finished since.
        series_id: Option<SeriesId>,
        started_at: Timestamp,
        day: Date,
        /// Set once it is finished.
        game_id: Option<GameId>,
        /// The result that was taken back, which may yet be restored.
        undone_game_id: Option<GameId>,
        /// Whether the colours of an even game are drawn, and not taken in turn.
        nigiri: bool,
        /// The game of 先相先 in which the stronger player has Black.
        stronger_is_black: bool,
        /// The pair's game there may have been entered in another way since.
        tournament_id: Option<TournamentId>,
    }
}

impl BoardRow {
    pub fn players(&self) -> ByColor<MemberId> {
        ByColor { black: self.black_id, white: self.white_id }
    }

    pub fn pair(&self) -> [MemberId; 2] {
        self.players().black_first()
    }
}

record! {
    KeptApart in "kept_apart" {
        id: KeptApartId,
        first_id: MemberId,
        second_id: MemberId,
    }
}

impl KeptApart {
    pub fn pair(&self) -> [MemberId; 2] {
        [self.first_id, self.second_id]
    }
}

impl Connection {
    /// The longest wait first.
    pub async fn attendance(&mut self, day: Date) -> Result<Vec<Attendance>> {
        self.select("WHERE day = $1 ORDER BY since, member_id", args![day]).await
    }

    pub async fn open_boards(&mut self) -> Result<Vec<BoardRow>> {
        self.select("WHERE game_id IS NULL ORDER BY day, number", Vec::new()).await
    }

    /// The latest start, up to `now`, among the boards that were begun before this one.
    pub async fn latest_start_before(&mut self, board: BoardId, now: Timestamp) -> Result<Option<Timestamp>> {
        let sql = "SELECT MAX(started_at) FROM boards WHERE id < $1 AND started_at <= $2";
        Ok(self.optional(sql, args![board, now]).await?.flatten())
    }

    /// The latest first.
    pub async fn last_finished_boards(&mut self, limit: i64) -> Result<Vec<BoardRow>> {
        self.select("WHERE game_id IS NOT NULL ORDER BY game_id DESC LIMIT $1", args![limit]).await
    }

    pub async fn board_of_game(&mut self, game: GameId) -> Result<Option<BoardRow>> {
        Ok(self.select("WHERE game_id = $1", args![game]).await?.pop())
    }

    pub async fn boards_of_series(&mut self, series: SeriesId) -> Result<Vec<BoardRow>> {
        self.select("WHERE series_id = $1 ORDER BY id", args![series]).await
    }

    pub async fn boards_of_tournament(&mut self, tournament: TournamentId) -> Result<Vec<BoardRow>> {
        self.select("WHERE tournament_id = $1 ORDER BY id", args![tournament]).await
    }

    pub async fn kept_apart_from(&mut self, member: MemberId) -> Result<Vec<KeptApart>> {
        self.select("WHERE first_id = $1 OR second_id = $1 ORDER BY id", args![member]).await
    }
}

//! Who is in the room, and the games under way.

use jiff::Timestamp;
use jiff::civil::Date;

use super::column::args;
use super::record::record;
use super::{Connection, Result};
use crate::handicap::{Komi, Stones};

record! {
    Attendance in "attendance" {
        member_id: i64,
        day: Date,
        resting: bool,
        /// When the member last began to wait or rest.
        since: Timestamp,
    }
}

record! {
    BoardRow in "boards" {
        id: i64,
        /// The lowest that was free, to call out in the room.
        number: i64,
        black_id: i64,
        white_id: i64,
        even: bool,
        stones: Stones,
        komi: Komi,
        size: i64,
        rated: bool,
        /// It may have been finished since.
        series_id: Option<i64>,
        started_at: Timestamp,
        day: Date,
        /// Set once it is finished.
        game_id: Option<i64>,
        /// The result that was taken back, which may yet be restored.
        undone_game_id: Option<i64>,
    }
}

record! {
    KeptApart in "kept_apart" {
        id: i64,
        first_id: i64,
        second_id: i64,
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

    pub async fn board_of_game(&mut self, game: i64) -> Result<Option<BoardRow>> {
        Ok(self.select("WHERE game_id = $1", args![game]).await?.pop())
    }

    pub async fn take_boards_out_of_series(&mut self, series: i64) -> Result<()> {
        self.execute("UPDATE boards SET series_id = NULL WHERE series_id = $1", args![series]).await
    }
}

//! A game under way, as callers see it.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::MemberName;
use crate::club::teaching;
use crate::handicap::{Komi, Stones, Terms};
use crate::ledger::Context;
use crate::model::{BoardId, ByColor, SeriesId, TournamentId};
use crate::points::club_time::ClubTime;
use crate::store::room::BoardRow;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Board)]
pub struct BoardView {
    pub id: BoardId,
    /// The lowest that was free, to call out in the room.
    pub number: i64,
    pub black: MemberName,
    pub white: MemberName,
    #[schema(value_type = u32)]
    pub stones: Stones,
    #[schema(value_type = f64)]
    pub komi: Komi,
    pub nigiri: bool,
    pub summary: String,
    pub board: i64,
    pub rated: bool,
    /// Whether one of the two is a teacher.
    #[serde(default)]
    #[schema(required = true)]
    pub teaching: bool,
    pub series: Option<SeriesId>,
    pub tournament: Option<TournamentId>,
    pub date: Date,
    pub started_at: ClubTime,
}

pub fn board_view(context: &Context, board: &BoardRow) -> BoardView {
    let mut terms = if board.even { Terms::even(board.komi) } else { Terms::taking(board.stones, board.komi) };
    if board.stronger_is_black {
        terms = terms.as_the_stronger_players_turn();
    }
    let ByColor { black, white } = board.players().map(|id| super::member_name(context, id));
    BoardView {
        id: board.id,
        number: board.number,
        black,
        white,
        stones: board.stones,
        komi: board.komi,
        nigiri: board.nigiri,
        summary: terms.summary(context.language()),
        board: board.size,
        rated: board.rated,
        teaching: teaching::has_a_teacher(context, board.pair(), board.day),
        series: board.series_id,
        tournament: board.tournament_id,
        date: board.day,
        started_at: context.club.calendar.show(board.started_at),
    }
}

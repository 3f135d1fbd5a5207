//! The screen on the wall.

use askama::Template;

use super::standings::Period;
use super::visit::{Visit, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::club::room;
use crate::club::standings::Standing;
use crate::club::views::BoardView;

const MEMBERS_IN_A_TURN: usize = 14;
/// With more at once, the terms could not be read from across a room.
const BOARDS_IN_A_TURN: usize = 24;

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::ReadPublic, "/wall", wall);
}

#[derive(Template)]
#[template(path = "wall.html")]
struct Wall {
    visit: Visit,
    boards: Vec<BoardView>,
    period: Period,
    /// The script counts it up, and a long list shows its next part.
    turn: u32,
}

async fn wall(visit: Visit) -> Reply {
    let mut tx = visit.read().await?;
    let period = Period::read(&visit, &mut tx).await?;
    let mut boards = room::todays_boards(&mut tx).await?;
    boards.sort_by_key(|board| board.number);
    let turn = visit.fields.get("turn").parse().unwrap_or(0);
    show(&Wall { boards, period, turn, visit })
}

impl Wall {
    fn boards_shown(&self) -> &[BoardView] {
        self.in_turn(&self.boards, BOARDS_IN_A_TURN)
    }

    fn members_shown(&self) -> &[Standing] {
        self.in_turn(&self.period.standings, MEMBERS_IN_A_TURN)
    }

    fn in_turn<'a, T>(&self, all: &'a [T], at_once: usize) -> &'a [T] {
        all.chunks(at_once).nth(self.turn as usize % all.len().div_ceil(at_once).max(1)).unwrap_or_default()
    }

    /// The style sheet makes the type as large as this many boards allow.
    fn crowding(&self) -> &'static str {
        match self.boards.len() {
            0..=6 => "few",
            7..=14 => "many",
            _ => "crowded",
        }
    }
}

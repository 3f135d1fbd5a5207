//! Where each board stands at the desk, and how much room the desk has.

use crate::club::room::{FinishedBoard, RoomView};
use crate::club::views::BoardView;

/// The most that are few, and the most that are some.
const PEOPLE: [usize; 2] = [8, 16];
const BOARDS: [usize; 2] = [4, 8];

pub enum Place<'a> {
    Playing(&'a BoardView),
    Finished(&'a FinishedBoard),
    Vacant(i64),
}

/// By number. A board keeps its place when it or another ends, or a finger on its way would hit another game's winner.
pub fn of<'a>(room: &'a RoomView, finished: &'a [FinishedBoard]) -> Vec<Place<'a>> {
    let boards = room.boards.iter().chain(finished.iter().map(|finished| &finished.board));
    let mut places = Vec::new();
    for number in 1..=boards.map(|board| board.number).max().unwrap_or(0) {
        let before = places.len();
        // Earlier releases gave each day its own numbers.
        places.extend(room.boards.iter().filter(|board| board.number == number).map(Place::Playing));
        if places.len() == before {
            let result = finished.iter().find(|finished| finished.board.number == number);
            places.push(result.map_or(Place::Vacant(number), Place::Finished));
        }
    }
    places
}

/// The classes that set the size of the buttons. They go by all who are present and by all places, so no result changes them.
pub fn sizes(room: &RoomView, places: &[Place<'_>]) -> String {
    format!("{}-people {}-boards", how_many(room.present.len(), PEOPLE), how_many(places.len(), BOARDS))
}

fn how_many(count: usize, [few, some]: [usize; 2]) -> &'static str {
    if count <= few {
        "few"
    } else if count <= some {
        "some"
    } else {
        "many"
    }
}

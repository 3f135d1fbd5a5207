//! Where each board stands at the desk, and how much room the desk has.

use crate::club::room::{FinishedBoard, RoomView};
use crate::club::views::BoardView;

const FEW_PEOPLE: usize = 8;
const SOME_PEOPLE: usize = 16;
const FEW_BOARDS: usize = 4;
const SOME_BOARDS: usize = 8;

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
    let people = match room.present.len() {
        ..=FEW_PEOPLE => "few",
        ..=SOME_PEOPLE => "some",
        _ => "many",
    };
    let boards = match places.len() {
        ..=FEW_BOARDS => "few",
        ..=SOME_BOARDS => "some",
        _ => "many",
    };
    format!("{people}-people {boards}-boards")
}

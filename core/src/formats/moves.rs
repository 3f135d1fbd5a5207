//! A record's moves, kept only as far as they tell one game from another, whatever its format.

use std::hash::Hasher;

use fnv::FnvHasher;

use super::GameRow;
use crate::handicap::Color;

/// An opening can be played again move for move, but not a middle game.
const MOVES_THAT_TELL_A_GAME: usize = 30;

#[derive(Clone, Copy, Default)]
pub struct Moves {
    /// It is stored, so what goes into it must never change.
    hash: Option<u64>,
    pub count: usize,
    pub white_began: bool,
    /// How many moves Black made before White's first, which is one way to place a handicap.
    pub opening_run: i32,
    pub white_has_moved: bool,
}

impl Moves {
    /// The point is in SGF's letters.
    pub fn add(&mut self, color: Color, point: &[u8]) {
        let is_white = color == Color::White;
        let mut hasher = self.hash.map_or_else(FnvHasher::default, FnvHasher::with_key);
        hasher.write(if is_white { b"W" } else { b"B" });
        hasher.write(point);
        self.hash = Some(hasher.finish());
        self.white_began |= self.count == 0 && is_white;
        self.white_has_moved |= is_white;
        self.opening_run = self.opening_run.saturating_add((!self.white_has_moved).into());
        self.count += 1;
    }

    /// The column and the row count from 0 at the upper left. A point off the board is a pass, and is left out.
    pub fn add_at(&mut self, color: Color, point: [i32; 2], board: i32) {
        if point.iter().all(|line| (0..board.min(26)).contains(line)) {
            self.add(color, &point.map(|line| b'a' + line as u8));
        }
    }

    pub fn mark(self, game: &mut GameRow) {
        game.rare_mut().moves_hash = self.hash.map(u64::cast_signed);
        game.rare_mut().has_few_moves = self.count < MOVES_THAT_TELL_A_GAME;
    }
}

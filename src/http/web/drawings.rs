//! The geometry of a board with its handicap. A template turns it into SVG.

use crate::club::chart::TermsView;
use crate::handicap::{Board, Stones};

/// A board with its handicap stones, in units of one line.
pub struct Diagram {
    pub size: u32,
    pub stars: Vec<(u32, u32)>,
    pub stones: Vec<(u32, u32)>,
}

impl Diagram {
    pub fn new(terms: &TermsView) -> Self {
        let point = |name: &String| {
            let (column, row) = name.split_at(1);
            Some(("ABCDEFGHJKLMNOPQRST".find(column)? as u32 + 1, terms.board + 1 - row.parse::<u32>().ok()?))
        };
        let board = Board::try_from(i64::from(terms.board)).unwrap_or_default();
        let stars = board.placement(Stones::new(if terms.board == 19 { 9 } else { 5 }));
        Self {
            size: terms.board,
            stars: stars.iter().filter_map(point).collect(),
            stones: terms.placement.iter().filter_map(point).collect(),
        }
    }
}

//! What a handicap is worth in a club's points.

use super::PlayedGame;
use crate::handicap::{Board, SmallBoards, System, Table, Tradition};
use crate::points::rules::{GapIn, Rules};

/// Twice the fair komi.
const KOMI_PER_STONE: f64 = 13.0;

#[derive(Debug, Clone, Copy)]
pub struct Worth {
    pub points_per_stone: f64,
    komi_per_stone: f64,
    small_boards: SmallBoards,
}

impl Worth {
    /// A stone counts as the club's table counts it.
    pub fn under(rules: &Rules) -> Self {
        let per_rank = f64::from(rules.points_per_rank.get());
        let (points_per_stone, komi_per_stone) = match rules.own_system() {
            System::Formula(formula) => [f64::from(formula.points_per_stone.get()); 2].into(),
            System::Table(table) if rules.gap_in == GapIn::Ranks => {
                (slope(&table).unwrap_or(1.0) * per_rank, KOMI_PER_STONE)
            }
            System::Table(table) => (slope(&table).unwrap_or(per_rank), KOMI_PER_STONE),
            System::Ranks(ranks) if ranks.tradition == Tradition::Oteai => (3.0 * per_rank, KOMI_PER_STONE),
            System::Ranks(ranks) if ranks.tradition == Tradition::Edo => (2.0 * per_rank, KOMI_PER_STONE),
            System::Ranks(_) => (per_rank, KOMI_PER_STONE),
        };
        Self { points_per_stone, komi_per_stone, small_boards: rules.small_boards() }
    }

    /// Black's head start, in stones. Moving first is half a stone, and the first handicap stone is only that move.
    pub fn head_start(&self, played_game: &PlayedGame) -> f64 {
        played_game
            .terms
            .map_or(0.0, |(stones, komi)| f64::from(stones.count().max(1)) - 0.5 - komi.points() / self.komi_per_stone)
    }

    /// The part of a difference in strength that tells on this board.
    pub fn reach(&self, board: Board) -> f64 {
        1.0 / f64::from(self.small_boards.divisor(board))
    }
}

/// From where the table first gives two stones or more, to where it first gives its most.
fn slope(table: &Table) -> Option<f64> {
    let first = table.rows().iter().find(|row| row.stones.count() >= 2)?;
    let most = table.rows().iter().rev().max_by_key(|row| row.stones.count())?;
    (most.from > first.from)
        .then(|| f64::from(most.from - first.from) / f64::from(most.stones.count() - first.stones.count()))
}

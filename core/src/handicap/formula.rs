use std::num::NonZeroU32;

use super::{Komi, Stones, Terms};

/// A point system (点数制) in which each point of difference is one point of komi.
///
/// The difference is paid in komi until `first_stone_at`. From there a stone goes down every
/// `points_per_stone`, and the komi swings back by as much.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Formula {
    /// What one more stone is worth.
    pub points_per_stone: NonZeroU32,
    /// The komi between equals.
    pub komi_at_zero: Komi,
    /// The difference at which two stones go down.
    pub first_stone_at: NonZeroU32,
    /// The most stones ever given. The rest is paid in komi.
    pub max_stones: Option<NonZeroU32>,
}

impl Formula {
    /// 緑星会方式: 11 points a stone, and no komi between equals.
    pub const RYOKUSEIKAI: Self = Self::preset(11, Komi::ZERO, 6);
    /// 12 points a stone from komi 6, as at the Nihon Ki-in's Chubu branch.
    pub const POINTS_12: Self = Self::preset(12, Komi::from_halves(12), 12);
    /// 12 points a stone from komi 6.5, so that there is no jigo.
    pub const POINTS_12_HALF: Self = Self::preset(12, Komi::EVEN, 13);
    /// 13 points a stone from komi 6.
    pub const POINTS_13: Self = Self::preset(13, Komi::from_halves(12), 13);
    /// 15 points a stone from komi 6.5: the older Tokyo table.
    pub const POINTS_15: Self = Self::preset(15, Komi::EVEN, 15);

    /// A formula with no cap on the stones.
    pub const fn new(points_per_stone: NonZeroU32, komi_at_zero: Komi, first_stone_at: NonZeroU32) -> Self {
        Self { points_per_stone, komi_at_zero, first_stone_at, max_stones: None }
    }

    const fn preset(points_per_stone: u32, komi_at_zero: Komi, first_stone_at: u32) -> Self {
        Self::new(NonZeroU32::new(points_per_stone).unwrap(), komi_at_zero, NonZeroU32::new(first_stone_at).unwrap())
    }

    /// The terms at this difference in points.
    pub fn terms(&self, difference: u32) -> Terms {
        if difference == 0 {
            return Terms::even(self.komi_at_zero);
        }
        let past_first = difference.checked_sub(self.first_stone_at.get());
        let earned = past_first.map_or(0, |past| 1 + past / self.points_per_stone);
        let extra_stones = earned.min(self.max_stones.unwrap_or(NonZeroU32::MAX).get() - 1);
        let unpaid = i64::from(difference) - i64::from(extra_stones) * i64::from(self.points_per_stone.get());
        let komi = Komi::from_halves(self.komi_at_zero.halves().saturating_sub(2 * unpaid));
        Terms::taking(Stones::new(extra_stones + 1), komi)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(formula: Formula, difference: u32) -> (u32, f64) {
        let terms = formula.terms(difference);
        (terms.stones.count(), terms.komi.points())
    }

    #[test]
    fn ryokuseikai_gives_its_published_table() {
        let differences = [0, 1, 5, 6, 7, 10, 11, 12, 16, 17, 22, 88, 93, 94];
        let terms = differences.map(|difference| at(Formula::RYOKUSEIKAI, difference));
        assert_eq!(terms.map(|(stones, _)| stones), [0, 0, 0, 2, 2, 2, 2, 2, 2, 3, 3, 9, 9, 10]);
        assert_eq!(terms.map(|(_, komi)| komi), [0., -1., -5., 5., 4., 1., 0., -1., -5., 5., 0., 0., -5., 5.]);
    }

    #[test]
    fn the_other_presets_give_their_clubs_published_values() {
        assert_eq!(at(Formula::POINTS_12, 21), (2, -3.0));
        assert_eq!(at(Formula { max_stones: NonZeroU32::new(7), ..Formula::POINTS_12 }, 112), (7, -34.0));
        assert_eq!([12, 13, 97].map(|d| at(Formula::POINTS_12_HALF, d)), [(0, -5.5), (2, 5.5), (9, 5.5)]);
        assert_eq!([12, 13].map(|d| at(Formula::POINTS_13, d)), [(0, -6.0), (2, 6.0)]);
        assert_eq!(at(Formula::POINTS_15, 14), (0, -7.5));
    }
}

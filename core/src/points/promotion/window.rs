//! Promotion and demotion by the wins among a member's latest rated games.

use crate::points::ranks::{ClubRank, Ranks};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::handicap::Rank;

/// The thresholds for the ranks from `from` up to the next band. A null threshold never applies.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct WindowBand {
    #[schema(value_type = String, example = "10k")]
    pub from: ClubRank,
    /// How many of the latest games are looked at.
    pub games: usize,
    /// At least this many wins is two ranks up.
    pub up_2: Option<usize>,
    pub up_1: usize,
    /// At most this many wins is one rank down.
    pub down_1: Option<usize>,
    pub down_2: Option<usize>,
}

/// Tygem's thresholds.
pub fn default_bands() -> Vec<WindowBand> {
    let bands = [(-30, 10, [8, 6, 3, 1]), (-10, 15, [14, 10, 4, 1]), (0, 20, [18, 14, 6, 2]), (4, 20, [20, 15, 7, 3])];
    let band = |(level, games, [up_2, up_1, down_1, down_2]): (i64, usize, [usize; 4])| WindowBand {
        from: Rank::from_level(level).into(),
        games,
        up_2: Some(up_2),
        up_1,
        down_1: Some(down_1),
        down_2: Some(down_2),
    };
    bands.map(band).into()
}

/// The band that holds a rank. The bands rise, and the first also takes any rank below it.
pub fn band_of(bands: &[WindowBand], rank: ClubRank, ranks: &Ranks) -> WindowBand {
    *bands.iter().rfind(|band| !ranks.is_above(band.from, rank)).unwrap_or(&bands[0])
}

impl WindowBand {
    /// The wins in the window. `won` has a flag for each rated game, oldest first.
    pub fn wins(&self, won: &[bool]) -> usize {
        won.iter().rev().take(self.games).filter(|&&won| won).count()
    }

    /// Ranks up or down: none until the window is full.
    pub fn change(&self, won: &[bool]) -> i32 {
        let wins = self.wins(won);
        match () {
            () if won.len() < self.games => 0,
            () if self.up_2.is_some_and(|least| wins >= least) => 2,
            () if wins >= self.up_1 => 1,
            () if self.down_2.is_some_and(|most| wins <= most) => -2,
            () if self.down_1.is_some_and(|most| wins <= most) => -1,
            () => 0,
        }
    }

    /// The straight wins that would bring a promotion.
    pub fn wins_needed(&self, won: &[bool]) -> usize {
        let mut hoped = won.to_vec();
        while self.change(&hoped) < 1 {
            hoped.push(true);
        }
        hoped.len() - won.len()
    }

    /// Whether the thresholds lie in order within the window.
    pub fn is_coherent(&self) -> bool {
        let thresholds = [self.down_2, self.down_1, Some(self.up_1), self.up_2].into_iter().flatten();
        self.up_1 > 0 && thresholds.chain([self.games.saturating_add(1)]).is_sorted_by(|lower, higher| lower < higher)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The change for each number of wins in a full window: `2 1 .` up or none, `d D` down one or two.
    fn changes(rank: &str) -> String {
        let band = band_of(&default_bands(), rank.parse().unwrap(), &Ranks::default());
        let change = |wins| band.change(&(0..band.games).map(|game| game < wins).collect::<Vec<_>>());
        (0..=band.games).map(|wins| ['D', 'd', '.', '1', '2'][(change(wins) + 2) as usize]).collect()
    }

    #[test]
    fn the_default_thresholds_are_tygems() {
        assert_eq!([changes("5d"), changes("3p")], ["DDDDdddd.......111112"; 2]);
        assert_eq!([changes("1d"), changes("4d")], ["DDDdddd.......1111222"; 2]);
        assert_eq!([changes("10k"), changes("1k")], ["DDddd.....111122"; 2]);
        assert_eq!([changes("30k"), changes("11k")], ["DDdd..11222"; 2]);
    }

    #[test]
    fn nothing_changes_until_the_window_is_full() {
        let band = default_bands()[0];
        assert_eq!((band.change(&[true; 9]), band.wins_needed(&[true; 9])), (0, 1));
    }
}

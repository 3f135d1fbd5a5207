use std::num::NonZeroU32;

use super::Rank;

/// How a club reads points as ranks: bands of equal width, with 初段 starting at a set value.
///
/// ```
/// # use teai_core as teai;
/// use teai::handicap::RankBands;
///
/// let bands = RankBands::default();
/// assert_eq!(bands.rank(171).to_string(), "3k");
/// assert_eq!(bands.starting_points("1d".parse()?), 205);
/// # Ok::<(), teai::handicap::InvalidValue>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RankBands {
    /// The lowest points of 1d: 200 by default.
    pub shodan_points: i32,
    /// The width of a rank: 11 by default.
    pub points_per_rank: NonZeroU32,
}

impl Default for RankBands {
    fn default() -> Self {
        const { Self { shodan_points: 200, points_per_rank: NonZeroU32::new(11).unwrap() } }
    }
}

impl RankBands {
    /// The rank of the band that holds these points, within 30k to 9d.
    pub fn rank(self, points: i64) -> Rank {
        Rank::from_level(points.saturating_sub(self.shodan_points.into()).div_euclid(self.width()))
    }

    /// The lowest points of a rank's band.
    pub fn lowest_points(self, rank: Rank) -> i64 {
        i64::from(self.shodan_points) + i64::from(rank.level()) * self.width()
    }

    /// Where a newcomer of this rank starts: the middle of the band.
    pub fn starting_points(self, rank: Rank) -> i64 {
        self.lowest_points(rank) + self.width() / 2
    }

    fn width(self) -> i64 {
        self.points_per_rank.get().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newcomer_starts_in_the_middle_of_the_band() {
        let start = |bands: RankBands, rank: &str| bands.starting_points(rank.parse().unwrap());
        assert_eq!(["1d", "1k", "5k", "3p"].map(|rank| start(RankBands::default(), rank)), [205, 194, 150, 293]);
        let chubu = RankBands { shodan_points: 220, points_per_rank: NonZeroU32::new(12).unwrap() };
        assert_eq!(start(chubu, "3k"), 190);
    }

    #[test]
    fn bands_meet_without_a_gap_and_stop_at_the_ends() {
        let ranks =
            [-999, 188, 189, 199, 200, 210, 211, 999].map(|points| RankBands::default().rank(points).to_string());
        assert_eq!(ranks, ["30k", "2k", "1k", "1k", "1d", "1d", "2d", "9d"]);
    }
}

//! Promotion by the Nihon Ki-in's Oteai points, as they stood in about 1970.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::handicap::{Color, Stones};

/// What a win adds to a game's value, and a loss takes away.
pub const SWING: i64 = 30;

/// The score of a jigo against an opponent `higher` dan above, if a game on these terms counts.
pub fn value(higher: i32, color: Color, stones: Stones) -> Option<i64> {
    let as_black = |higher| match (higher, stones.count()) {
        (-1, 0) | (3, 2) => Some(40),
        (0, 0) => Some(45),
        (1, 0) => Some(50),
        (2, 0) => Some(60),
        (3, 0) => Some(70),
        _ => None,
    };
    match color {
        Color::Black => as_black(higher),
        // The two players of a game always share 120 points.
        Color::White => as_black(-higher).map(|black| 120 - black),
    }
}

/// One of the three ways to qualify, and how near a player is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = OteaiTarget)]
pub struct Target {
    /// The shortest run of consecutive games that will do.
    pub games: usize,
    /// What the run must average.
    pub average: f64,
    pub met: bool,
    /// The score of the latest `games` games, or of all if there are fewer.
    pub latest_score: i64,
    /// What those games lack of `games` times `average`.
    pub points_short: f64,
    pub games_short: usize,
}

/// The targets of a player of this dan, given the scores of the games that count, oldest first.
pub fn targets(dan: u32, scores: &[i64]) -> [Target; 3] {
    [(8, 75.0), (12, 70.0), (16, 67.5)].map(|(games_at_shodan, average)| {
        let games = games_at_shodan + 2 * (dan as usize - 1);
        let latest_score: i64 = scores.iter().rev().take(games).sum();
        let met = has_run(scores, games, average);
        let points_short = if met { 0.0 } else { (games as f64 * average - latest_score as f64).max(0.0) };
        Target { games, average, met, latest_score, points_short, games_short: games.saturating_sub(scores.len()) }
    })
}

/// The straight wins against equals, Black and White in turn, that would meet a target.
pub fn wins_needed(dan: u32, scores: &[i64]) -> usize {
    let mut hoped = scores.to_vec();
    let mut color = Color::Black;
    while !targets(dan, &hoped).iter().any(|target| target.met) {
        hoped.extend(value(0, color, Stones::NONE).map(|value| value + SWING));
        color = color.opposite();
    }
    hoped.len() - scores.len()
}

/// Whether some run of at least `games` scores reaches `average`.
fn has_run(scores: &[i64], games: usize, average: f64) -> bool {
    let mut surplus = vec![0.0];
    for &score in scores {
        surplus.push(surplus[surplus.len() - 1] + score as f64 - average);
    }
    let mut lowest_start = f64::INFINITY;
    surplus.iter().zip(surplus.iter().skip(games)).any(|(&start, &end)| {
        lowest_start = lowest_start.min(start);
        end >= lowest_start
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn games_are_worth_what_the_table_says() {
        let row = |color, stones| [-3, -2, -1, 0, 1, 2, 3, 4].map(|higher| value(higher, color, Stones::new(stones)));
        assert_eq!(row(Color::Black, 0), [None, None, Some(40), Some(45), Some(50), Some(60), Some(70), None]);
        assert_eq!(row(Color::White, 0), [Some(50), Some(60), Some(70), Some(75), Some(80), None, None, None]);
        assert_eq!(row(Color::Black, 2), [None, None, None, None, None, None, Some(40), None]);
        assert_eq!(row(Color::White, 2), [Some(80), None, None, None, None, None, None, None]);
    }

    #[test]
    fn six_wins_in_eight_among_equals_promote_a_shodan_but_not_a_nidan() {
        let scores = [75, 105, 15, 105, 75, 45, 75, 105];
        assert_eq!(
            targets(1, &scores).map(|target| (target.met, target.latest_score)),
            [(true, 600), (false, 600), (false, 600)]
        );
        assert_eq!(
            targets(2, &scores).map(|target| (target.met, target.games)),
            [(false, 10), (false, 14), (false, 18)]
        );
        assert_eq!([wins_needed(1, &scores), wins_needed(2, &scores), wins_needed(1, &[])], [0, 2, 8]);
    }

    #[test]
    fn a_run_may_lie_anywhere_and_be_longer_than_the_least() {
        assert!(has_run(&[15, 75, 75, 75, 15], 3, 75.0));
        assert!(has_run(&[105, 45, 45, 105], 3, 75.0));
        assert!(!has_run(&[105, 45, 45, 100], 3, 75.0));
    }
}

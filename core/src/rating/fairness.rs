//! How often Black wins at each handicap, and whether the table leans one way.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::PlayedGame;

/// For a 95% interval.
const Z: f64 = 1.96;
const FEWEST_GAMES: usize = 30;
/// A table is fair if Black's share is surely within this of a half.
const NEAR_ENOUGH: f64 = 0.05;
/// Larger handicaps are counted with this one.
pub const MOST_STONES: u32 = 9;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Lean {
    Black,
    White,
    Fair,
    CannotTell,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct BlackShare {
    pub games: usize,
    /// Jigo counts as a half.
    pub black_wins: f64,
    /// With `high`: the 95% interval of Black's share, from 0 to 1.
    pub low: f64,
    pub high: f64,
    pub lean: Lean,
}

impl BlackShare {
    /// Wilson's interval, which is sound for few games too.
    fn new((games, black_wins): (usize, f64)) -> Self {
        let total = games as f64;
        let centre = (black_wins + Z * Z / 2.0) / (total + Z * Z);
        let reach = Z / (total + Z * Z) * (black_wins * (total - black_wins) / total.max(1.0) + Z * Z / 4.0).sqrt();
        let (low, high) = ((centre - reach).max(0.0), (centre + reach).min(1.0));
        let lean = match (low - 0.5, high - 0.5) {
            _ if games < FEWEST_GAMES => Lean::CannotTell,
            (low, high) if low >= -NEAR_ENOUGH && high <= NEAR_ENOUGH => Lean::Fair,
            (low, _) if low > 0.0 => Lean::Black,
            (_, high) if high < 0.0 => Lean::White,
            _ => Lean::CannotTell,
        };
        Self { games, black_wins, low, high, lean }
    }

    /// A half while there are no games.
    pub fn share(&self) -> f64 {
        if self.games == 0 { 0.5 } else { self.black_wins / self.games as f64 }
    }
}

/// Of all the 19x19 games whose colours and terms are on record, and of those at each number of stones.
pub fn black_shares(played_games: &[PlayedGame]) -> (BlackShare, Vec<(u32, BlackShare)>) {
    let (mut all, mut by_stones) = ((0, 0.0), BTreeMap::<u32, (usize, f64)>::new());
    for played_game in
        played_games.iter().filter(|played_game| played_game.is_on_record && played_game.board.size() == 19)
    {
        let stones = played_game.terms.map_or(0, |(stones, _)| stones.count().min(MOST_STONES));
        for (games, wins) in [&mut all, by_stones.entry(stones).or_default()] {
            *games += 1;
            *wins += played_game.score;
        }
    }
    (BlackShare::new(all), by_stones.into_iter().map(|(stones, tally)| (stones, BlackShare::new(tally))).collect())
}

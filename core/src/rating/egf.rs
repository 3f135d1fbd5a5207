//! The European Go Federation's ratings, by its formula of 2021.

use super::{PlayedGame, logistic};
use crate::handicap::Rank;

const SHODAN: f64 = 2100.0;
const PER_RANK: f64 = 100.0;
const FLOOR: f64 = -900.0;
/// The formula has its pole at 3300.
const CEILING: f64 = 3299.0;

pub fn starting_rating(rank: Rank) -> f64 {
    SHODAN + PER_RANK * f64::from(rank.level())
}

pub fn rank(rating: f64) -> Rank {
    Rank::from_level(((rating - SHODAN) / PER_RANK).round() as i64)
}

/// In ranks, for the table of a stone to a rank.
pub fn gap(one: f64, other: f64) -> u32 {
    ((one - other).abs() / PER_RANK).round() as u32
}

/// A game with no stones is a handicap of 1 when its komi is nearer nothing than 6.5.
fn head_start(played_game: &PlayedGame) -> f64 {
    match played_game.terms {
        Some((stones, komi)) if stones.count() > 0 || komi.points() < 3.25 => {
            PER_RANK * (f64::from(stones.count().max(1)) - 0.5)
        }
        _ => 0.0,
    }
}

/// Black's, and White's.
pub fn expected_scores([black, white]: [f64; 2], played_game: &PlayedGame) -> [f64; 2] {
    let beta = |rating: f64| -7.0 * (3300.0 - rating.min(CEILING)).ln();
    let lead = beta(black + head_start(played_game)) - beta(white);
    [lead, -lead].map(logistic)
}

fn changes(ratings: [f64; 2], played_game: &PlayedGame) -> [f64; 2] {
    let (expected, scores) = (expected_scores(ratings, played_game), [played_game.score, 1.0 - played_game.score]);
    [0, 1].map(|seat| {
        let con = ((3300.0 - ratings[seat]) / 200.0).powf(1.6);
        con * (scores[seat] - expected[seat]) + ((2300.0 - ratings[seat]) / 80.0).exp().ln_1p() / 5.0
    })
}

/// Ratings stay fixed through a day. The federation rates only 19x19.
pub fn replay(ratings: &mut [f64], played_games: &[PlayedGame]) {
    for day in played_games.chunk_by(|one, other| one.day == other.day) {
        let change = |played_game: &PlayedGame| {
            played_game.players.into_iter().zip(changes(played_game.players.map(|member| ratings[member]), played_game))
        };
        let changes: Vec<(usize, f64)> =
            day.iter().filter(|played_game| played_game.board.size() == 19).flat_map(change).collect();
        for &(member, change) in &changes {
            ratings[member] += change;
        }
        for &(member, _) in &changes {
            ratings[member] = ratings[member].clamp(FLOOR, CEILING);
        }
    }
}

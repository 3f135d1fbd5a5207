//! The Online Go Server's ratings: Glicko-2 with one game to a period, and handicaps counted in ranks.

use super::PlayedGame;
use super::glicko::Glicko;
use crate::handicap::Rank;

const SHODAN: f64 = 30.0;
/// Wide of any rank, and within what the logarithm and the update can take.
const RATINGS: (f64, f64) = (100.0, 6000.0);
/// A rank that was turned into a rating must come back as itself.
const ROUNDING: f64 = 1e-9;

fn to_rank(rating: f64) -> f64 {
    23.15 * (rating / 525.0).ln()
}

fn to_rating(rank: f64) -> f64 {
    (525.0 * (rank / 23.15).exp()).clamp(RATINGS.0, RATINGS.1)
}

pub fn starting_rating(rank: Rank) -> Glicko {
    Glicko { rating: to_rating(SHODAN + f64::from(rank.level())), deviation: 350.0, volatility: 0.06 }
}

pub fn rank(rating: f64) -> Rank {
    Rank::from_level((to_rank(rating) - SHODAN + ROUNDING).floor() as i64)
}

/// In ranks, for the table of a stone to a rank.
pub fn gap(one: f64, other: f64) -> u32 {
    ((to_rank(one) - to_rank(other)).abs() + ROUNDING) as u32
}

/// What the terms are worth to Black, in ranks.
fn head_start(played_game: &PlayedGame) -> f64 {
    let Some((stones, komi)) = played_game.terms else { return 0.0 };
    let ranks = (6.0 - komi.points() + 12.0 * f64::from(stones.count().saturating_sub(1))) / 12.0;
    let times = match played_game.board.size() {
        13 => 3.0,
        9 => 6.0,
        _ => 1.0,
    };
    times * ranks
}

/// Black's opponent and White's, each as strong as the terms make them.
fn opponents([black, white]: [Glicko; 2], played_game: &PlayedGame) -> [Glicko; 2] {
    let moved = |player: Glicko, ranks: f64| Glicko { rating: to_rating(to_rank(player.rating) + ranks), ..player };
    [moved(white, -head_start(played_game)), moved(black, head_start(played_game))]
}

/// Black's, and White's.
pub fn expected_scores([black, white]: [Glicko; 2], played_game: &PlayedGame) -> [f64; 2] {
    let [of_black, of_white] = opponents([black, white], played_game);
    [black.expected_score(of_black), white.expected_score(of_white)]
}

pub fn replay(ratings: &mut [Glicko], played_games: &[PlayedGame]) {
    for played_game in played_games {
        let [black, white] = played_game.players.map(|member| ratings[member]);
        let [of_black, of_white] = opponents([black, white], played_game);
        let after =
            [black.after(&[(of_black, played_game.score)]), white.after(&[(of_white, 1.0 - played_game.score)])];
        for (member, after) in played_game.players.into_iter().zip(after) {
            ratings[member] = Glicko {
                rating: after.rating.clamp(RATINGS.0, RATINGS.1),
                deviation: after.deviation.clamp(30.0, 500.0),
                volatility: after.volatility.clamp(0.01, 0.15),
            };
        }
    }
}

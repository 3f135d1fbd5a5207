//! The adviser in simulated clubs, where everyone's true strength is known. `--nocapture` shows the figures.

use fastrand::Rng;
use teai::handicap::{Board, Formula};
use teai::internal::adviser::{self, Entrant};
use teai::internal::{PlayedGame, Rules, Worth};

const CLUBS: u64 = 100;
const MEMBERS: usize = 80;
const MISPLACED: usize = 12;
const GAMES_EACH: i32 = 24;
const POINTS_OFF: f64 = 33.0;
/// The deviation of everyone else's starting points from their strength.
const USUAL_ERROR: f64 = 4.0;

fn normal(rng: &mut Rng) -> f64 {
    (0..12).map(|_| rng.f64()).sum::<f64>() - 6.0
}

/// One game a week each, under Ryokuseikai, against someone near in points. The first members are the misplaced.
fn simulate(
    rng: &mut Rng,
    log_odds_per_stone: f64,
    weeks: i32,
    mut after_each_meeting: impl FnMut(&mut [Entrant], &[PlayedGame], i32),
) -> (Vec<f64>, Vec<Entrant>, Vec<PlayedGame>) {
    let strengths: Vec<f64> = (0..MEMBERS).map(|_| 180.0 + 35.0 * normal(rng)).collect();
    let place = |(index, strength): (usize, &f64)| {
        let error = if index < MISPLACED {
            POINTS_OFF * if rng.bool() { 1.0 } else { -1.0 }
        } else {
            USUAL_ERROR * normal(rng)
        };
        let points = (strength + error).round();
        Entrant { placed_at: points, points, advised: 0.0, is_active: true }
    };
    let (mut members, mut played_games): (Vec<Entrant>, _) =
        (strengths.iter().enumerate().map(place).collect(), Vec::new());
    for week in 0..weeks {
        let mut order: Vec<usize> = (0..MEMBERS).collect();
        order.sort_by_cached_key(|&index| (members[index].points + 20.0 * normal(rng)) as i64);
        for pair in order.chunks_mut(2) {
            pair.sort_by_key(|&index| members[index].points as i64);
            let (black, white) = (pair[0], pair[1]);
            let difference = members[white].points - members[black].points;
            let terms = Formula::RYOKUSEIKAI.terms(difference as u32);
            // The table makes up the difference in points, and Black moves first on top of that.
            let lead = (strengths[black] - strengths[white] + difference) / 11.0 + 0.5;
            let score = f64::from(rng.f64() < 1.0 / (1.0 + (-log_odds_per_stone * lead).exp()));
            members[black].points += 2.0 * score - 1.0;
            members[white].points -= 2.0 * score - 1.0;
            let terms = Some((terms.stones, terms.komi));
            played_games.push(PlayedGame {
                day: 7 * week,
                players: [black, white],
                score,
                terms,
                is_on_record: true,
                board: Board::default(),
            });
        }
        after_each_meeting(&mut members, &played_games, 7 * week);
    }
    (strengths, members, played_games)
}

/// Sums over one kind of member.
#[derive(Default)]
struct Tally {
    members: f64,
    points_error: f64,
    estimate_error: f64,
    advised: f64,
    rightly_advised: f64,
    covered: f64,
}

#[test]
fn the_adviser_finds_the_misplaced_and_leaves_the_rest_alone() {
    for log_odds_per_stone in [0.45, 0.6, 0.8] {
        let [mut misplaced, mut rest] = <[Tally; 2]>::default();
        for seed in 0..CLUBS {
            let (strengths, members, played_games) =
                simulate(&mut Rng::with_seed(seed), log_odds_per_stone, GAMES_EACH, |_, _, _| {});
            let estimates = adviser::advise(&members, &played_games, &Worth::under(&Rules::default()), 7 * GAMES_EACH);
            for (index, (estimate, truth)) in estimates.iter().zip(strengths).enumerate() {
                let (tally, needed) =
                    (if index < MISPLACED { &mut misplaced } else { &mut rest }, truth - members[index].points);
                tally.members += 1.0;
                tally.points_error += needed.abs();
                tally.estimate_error += (truth - estimate.strength).abs();
                tally.advised += f64::from(estimate.suggested_change != 0);
                tally.rightly_advised += f64::from(estimate.suggested_change as f64 * needed > 0.0);
                tally.covered += f64::from((estimate.low..=estimate.high).contains(&truth));
            }
        }
        let error_ratio = misplaced.estimate_error / misplaced.points_error;
        let extra_error = (rest.estimate_error - rest.points_error) / rest.members;
        let (found, disturbed) = (misplaced.rightly_advised / misplaced.members, rest.advised / rest.members);
        let coverage = (misplaced.covered + rest.covered) / (misplaced.members + rest.members);
        println!(
            "a stone worth {log_odds_per_stone}: error ratio {error_ratio:.2}, the rest's extra error {extra_error:+.1}, \
             found {found:.2}, the rest advised {disturbed:.3}, coverage {coverage:.2}"
        );
        assert!(error_ratio <= 0.75 && extra_error <= 1.0 && found >= 0.5 && disturbed <= 0.03 && coverage >= 0.85);
    }
}

#[test]
fn a_club_that_takes_all_advice_after_every_meeting_moves_few_who_were_well_placed() {
    let (clubs, meetings) = (20, 20);
    for log_odds_per_stone in [0.45, 0.6, 0.8] {
        let (mut moved, mut harmed, mut error_left) = (0, 0, 0.0);
        for seed in 0..clubs {
            let mut was_moved = [false; MEMBERS];
            let take_advice = |members: &mut [Entrant], played_games: &[PlayedGame], today: i32| {
                let estimates = adviser::advise(members, played_games, &Worth::under(&Rules::default()), today);
                for (index, estimate) in estimates.iter().enumerate() {
                    members[index].points += estimate.suggested_change as f64;
                    members[index].advised += estimate.suggested_change as f64;
                    was_moved[index] |= estimate.suggested_change != 0;
                }
            };
            let (strengths, members, _) =
                simulate(&mut Rng::with_seed(seed), log_odds_per_stone, meetings, take_advice);
            for index in (MISPLACED..MEMBERS).filter(|&index| was_moved[index]) {
                let error = strengths[index] - members[index].points;
                moved += 1;
                harmed += usize::from(error.abs() > (error + members[index].advised).abs());
            }
            error_left += (0..MISPLACED).map(|index| (strengths[index] - members[index].points).abs()).sum::<f64>();
        }
        let [moved, harmed] = [moved, harmed].map(|count| count as f64 / (clubs as f64 * (MEMBERS - MISPLACED) as f64));
        let error_left = error_left / (clubs as f64 * MISPLACED as f64);
        println!(
            "a stone worth {log_odds_per_stone}: the well placed ever moved {moved:.3}, for the worse {harmed:.3}, the misplaced left {error_left:.1} off"
        );
        assert!(moved <= 0.12 && error_left < 0.75 * POINTS_OFF);
    }
}

#[test]
fn a_junior_who_gains_stone_after_stone_is_never_told_to_go_down() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..10 {
        // Each opponent is placed rightly, at just the junior's points.
        let (mut members, mut played_games) =
            (vec![Entrant { placed_at: 0.0, points: 0.0, advised: 0.0, is_active: true }], Vec::new());
        for game in 0..500 {
            let (strength, points) = (0.35 * f64::from(game), members[0].points);
            let score = f64::from(rng.f64() < 1.0 / (1.0 + (-0.6 * (strength - points) / 11.0).exp()));
            members[0].points += 2.0 * score - 1.0;
            played_games.push(PlayedGame {
                day: 4 * game,
                players: [0, members.len()],
                score,
                terms: None,
                is_on_record: false,
                board: Board::default(),
            });
            members.push(Entrant { placed_at: points, points, advised: 0.0, is_active: true });
        }
        let junior = adviser::advise(&members, &played_games, &Worth::under(&Rules::default()), 2000)[0];
        assert!(junior.suggested_change >= 0 && (junior.strength - 175.0).abs() < 22.0, "{junior:?}");
    }
}

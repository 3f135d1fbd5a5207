//! The adviser in simulated clubs, where everyone's true strength is known. `--nocapture` shows the figures.

use fastrand::Rng;
use teai::handicap::{Board, Formula};
use teai::internal::adviser::{self, Entrant};
use teai::internal::{PlayedGame, Rules, Worth};

const CLUBS: u64 = 100;
const MEMBERS: usize = 80;
const MISPLACED: usize = 12;
/// The deviation of a newcomer's guessed points from their strength.
const GUESSING_ERROR: f64 = 28.0;
const GAMES_EACH: i32 = 24;
const POINTS_OFF: f64 = 33.0;
/// The deviation of everyone else's starting points from their strength.
const USUAL_ERROR: f64 = 4.0;

fn normal(rng: &mut Rng) -> f64 {
    (0..12).map(|_| rng.f64()).sum::<f64>() - 6.0
}

/// A club's first members are those whose points are guessed, and the next those who are far off.
#[derive(Clone, Copy)]
struct Club {
    guessed: usize,
    misplaced: usize,
}

/// One game a week each, under Ryokuseikai, against someone near in points.
fn simulate(
    rng: &mut Rng,
    club: Club,
    log_odds_per_stone: f64,
    weeks: i32,
    mut after_each_meeting: impl FnMut(&mut [Entrant], &[PlayedGame], i32),
) -> (Vec<f64>, Vec<Entrant>, Vec<PlayedGame>) {
    let strengths: Vec<f64> = (0..MEMBERS).map(|_| 180.0 + 35.0 * normal(rng)).collect();
    let place = |(index, strength): (usize, &f64)| {
        let is_guessed = index < club.guessed;
        let error = if is_guessed {
            GUESSING_ERROR * normal(rng)
        } else if index < club.guessed + club.misplaced {
            POINTS_OFF * if rng.bool() { 1.0 } else { -1.0 }
        } else {
            USUAL_ERROR * normal(rng)
        };
        let points = (strength + error).round();
        Entrant { placed_at: points, points, advised: 0.0, is_active: true, is_guessed }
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
            let (strengths, members, played_games) = simulate(
                &mut Rng::with_seed(seed),
                Club { guessed: 0, misplaced: MISPLACED },
                log_odds_per_stone,
                GAMES_EACH,
                |_, _, _| {},
            );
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
        assert!(error_ratio <= 0.8 && extra_error <= 1.0 && found >= 0.25 && disturbed <= 0.01 && coverage >= 0.85);
    }
}

/// How far off the newcomers and the misplaced end, and the share of the rest who were ever moved.
fn take_all_advice(log_odds_per_stone: f64, clubs: u64, meetings: i32) -> [f64; 3] {
    let club = Club { guessed: 8, misplaced: 2 };
    let rest = club.guessed + club.misplaced..MEMBERS;
    let mut sums = [0.0; 3];
    for seed in 0..clubs {
        let mut was_moved = [false; MEMBERS];
        let take_advice = |members: &mut [Entrant], played_games: &[PlayedGame], today: i32| {
            // Everyone has one game at each meeting, and a guess stops mattering after 30.
            members.iter_mut().for_each(|member| member.is_guessed &= today / 7 + 1 < 30);
            let estimates = adviser::advise(members, played_games, &Worth::under(&Rules::default()), today);
            for (index, estimate) in estimates.iter().enumerate() {
                members[index].points += estimate.suggested_change as f64;
                members[index].advised += estimate.suggested_change as f64;
                was_moved[index] |= estimate.suggested_change != 0;
            }
        };
        let (strengths, members, _) =
            simulate(&mut Rng::with_seed(seed), club, log_odds_per_stone, meetings, take_advice);
        let error = |index: usize| (strengths[index] - members[index].points).abs();
        sums[0] += (0..club.guessed).map(error).sum::<f64>() / club.guessed as f64;
        sums[1] += (club.guessed..rest.start).map(error).sum::<f64>() / club.misplaced as f64;
        sums[2] += rest.clone().filter(|&index| was_moved[index]).count() as f64 / rest.len() as f64;
    }
    let [newcomers, misplaced, moved] = sums.map(|sum| sum / clubs as f64);
    println!(
        "a stone worth {log_odds_per_stone}, {meetings} meetings: the newcomers end {newcomers:.1} off, \
         the misplaced {misplaced:.1}, and {moved:.3} of the rest were moved"
    );
    [newcomers, misplaced, moved]
}

#[test]
fn in_a_club_that_takes_all_advice_newcomers_find_their_level_and_the_rest_are_left_alone() {
    let [newcomers, misplaced, moved] = take_all_advice(0.6, 40, 20);
    assert!(newcomers <= 8.0 && misplaced <= 15.0 && moved <= 0.03);
}

#[test]
fn a_newcomer_is_not_sent_back_to_their_guess_when_it_stops_mattering() {
    let [before, after] = [29, 33].map(|meetings| take_all_advice(0.6, 10, meetings)[0]);
    assert!(after <= before + 0.3);
}

#[test]
#[ignore = "It gives the manual's figures, and is slow without --release."]
fn the_figures_of_many_clubs() {
    for log_odds_per_stone in [0.45, 0.6, 0.8] {
        let [.., moved] = take_all_advice(log_odds_per_stone, 500, 20);
        assert!(moved <= 0.04);
    }
}

#[test]
fn a_junior_who_gains_stone_after_stone_is_never_told_to_go_down() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..10 {
        // Each opponent is placed rightly, at just the junior's points.
        let (mut members, mut played_games) = (
            vec![Entrant { placed_at: 0.0, points: 0.0, advised: 0.0, is_active: true, is_guessed: false }],
            Vec::new(),
        );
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
            members.push(Entrant { placed_at: points, points, advised: 0.0, is_active: true, is_guessed: false });
        }
        let junior = adviser::advise(&members, &played_games, &Worth::under(&Rules::default()), 2000)[0];
        assert!(junior.suggested_change >= 0 && (junior.strength - 175.0).abs() < 22.0, "{junior:?}");
    }
}

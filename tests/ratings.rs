//! The rating formulas, against worked values and against the skillratings crate.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use skillratings::Outcomes;
use skillratings::egf::{EGFConfig, EGFRating};
use skillratings::glicko2::{Glicko2Config, Glicko2Rating};
use teai::handicap::{Board, Komi, Rank, Stones};
use teai::internal::adviser::{self, Entrant};
use teai::internal::fairness::{Lean, black_shares};
use teai::internal::glicko::Glicko;
use teai::internal::{PlayedGame, Rules, Worth, egf, ogs};

fn played_game(stones: u32, komi: f64, score: f64) -> PlayedGame {
    let terms = Some((Stones::new(stones), Komi::try_from(komi).unwrap()));
    PlayedGame { day: 0, players: [0, 1], score, terms, is_on_record: true, board: Board::default() }
}

fn egf_after(mut ratings: [f64; 2], played_games: &[PlayedGame]) -> [f64; 2] {
    egf::replay(&mut ratings, played_games);
    ratings
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, within: f64) {
    assert!((actual - expected).abs() <= within, "{actual} is not {expected}");
}

#[test]
fn the_worked_egf_values_hold() {
    assert_near(egf_after([1423.0, 1324.0], &[played_game(0, 6.5, 1.0)])[0] - 1423.0, 16.975, 0.002);
    assert_near(egf_after([1423.0, 1947.0], &[played_game(4, 0.0, 1.0)])[0] - 1423.0, 27.366, 0.002);
    assert_near(egf_after([1423.0, 1947.0], &[played_game(4, 0.0, 0.0)])[0] - 1423.0, -8.601, 0.002);
    assert_near(egf_after([782.0, 1423.0], &[played_game(7, 0.0, 0.0)])[1] - 1423.0, 20.478, 0.002);
}

#[test]
fn egf_ratings_stay_fixed_through_a_day_and_a_game_with_no_komi_is_half_a_rank() {
    let win = played_game(0, 6.5, 1.0);
    assert_near(egf_after([1423.0, 1324.0], &[win, win])[0] - 1423.0, 2.0 * 16.975, 0.004);
    assert!(egf_after([1423.0, 1324.0], &[win, PlayedGame { day: 1, ..win }])[0] - 1423.0 < 33.5);
    assert_eq!(egf::expected_scores([1950.0, 2000.0], &played_game(0, 0.0, 1.0)), [0.5; 2]);
}

#[test]
fn glickmans_example_holds() {
    let player = |rating, deviation| Glicko { rating, deviation, volatility: 0.06 };
    let after = player(1500.0, 200.0).after(&[
        (player(1400.0, 30.0), 1.0),
        (player(1550.0, 100.0), 0.0),
        (player(1700.0, 300.0), 0.0),
    ]);
    assert_near(after.rating, 1464.1, 0.06);
    assert_near(after.deviation, 151.5, 0.06);
}

#[test]
fn an_ogs_handicap_is_counted_in_ranks_and_every_rank_comes_back_as_itself() {
    let start = |rank: &str| ogs::starting_rating(rank.parse().unwrap());
    assert_near(ogs::expected_scores([start("3k"), start("1d")], &played_game(3, -6.0, 1.0))[0], 0.5, 1e-9);
    let on_nine = PlayedGame { board: Board::try_from(9).unwrap(), ..played_game(0, 0.0, 1.0) };
    assert_near(ogs::expected_scores([start("3k"), start("1d")], &on_nine)[0], 0.5, 1e-9);
    for rank in (-30..=8).map(Rank::from_level) {
        assert_eq!([ogs::rank(ogs::starting_rating(rank).rating), egf::rank(egf::starting_rating(rank))], [rank; 2]);
        assert_eq!(ogs::gap(ogs::starting_rating(rank).rating, start("1d").rating), rank.level().unsigned_abs());
    }
}

#[test]
fn a_table_is_said_to_lean_only_on_enough_games() {
    let lean = |wins: usize, losses: usize| {
        black_shares(&[vec![played_game(2, 0.0, 1.0); wins], vec![played_game(2, 0.0, 0.0); losses]].concat()).0.lean
    };
    let leans = [lean(0, 0), lean(12, 0), lean(55, 45), lean(65, 35), lean(35, 65), lean(505, 495)];
    assert_eq!(leans, [Lean::CannotTell, Lean::CannotTell, Lean::CannotTell, Lean::Black, Lean::White, Lean::Fair]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(19), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn even_games_agree_with_skillratings(ratings in [600.0..2900.0, 600.0..2900.0], deviations in [40.0..350.0, 40.0..350.0], result in 0..3_usize) {
        let (score, outcome) = [(1.0, Outcomes::WIN), (0.5, Outcomes::DRAW), (0.0, Outcomes::LOSS)][result];
        let [black, white] = ratings.map(|rating| EGFRating { rating });
        let (black, white) = skillratings::egf::egf(&black, &white, &outcome, &EGFConfig::new());
        for (ours, theirs) in egf_after(ratings, &[played_game(0, 6.5, score)]).into_iter().zip([black, white]) {
            assert_near(ours, theirs.rating, 1e-6);
        }

        let mut ours = [0, 1].map(|seat| Glicko { rating: ratings[seat], deviation: deviations[seat], volatility: 0.06 });
        let [black, white] = ours.map(|Glicko { rating, deviation, volatility }| Glicko2Rating { rating, deviation, volatility });
        let (black, white) = skillratings::glicko2::glicko2(&black, &white, &outcome, &Glicko2Config::new());
        ogs::replay(&mut ours, &[played_game(0, 6.0, score)]);
        for (ours, theirs) in ours.into_iter().zip([black, white]) {
            assert_near(ours.rating, theirs.rating, 1e-3);
            assert_near(ours.deviation, theirs.deviation, 1e-3);
        }
    }

    #[test]
    fn any_run_of_games_gives_numbers_and_expected_scores_that_are_chances(
        levels in [-30..=8_i64, -30..=8_i64], stones in 0..=40_u32, komi in -100..=100_i32, size in 0..3_usize, score in 0..2_u8, games in 0..300_i32, days_apart in 0..400_i32,
    ) {
        let game = PlayedGame { board: Board::try_from([19, 13, 9][size]).unwrap(), ..played_game(stones, komi.into(), score.into()) };
        let played_games: Vec<PlayedGame> = (0..games).map(|index| PlayedGame { day: index * days_apart, ..game }).collect();
        let ranks = levels.map(Rank::from_level);
        let mut glicko = ranks.map(ogs::starting_rating);
        ogs::replay(&mut glicko, &played_games);
        let [black, white] = egf::expected_scores(egf_after(ranks.map(egf::starting_rating), &played_games), &game);
        assert_near(black + white, 1.0, 1e-12);
        // OGS looks at a handicap from each side, so its two need not sum to one.
        prop_assert!(ogs::expected_scores(glicko, &game).iter().all(|score| (0.0..=1.0).contains(score)));
        let members = levels.map(|level| Entrant { placed_at: 1000.0 * level as f64, points: 0.0, advised: 0.0, is_active: true, is_guessed: false });
        for estimate in adviser::advise(&members, &played_games, &Worth::under(&Rules::default()), 0) {
            prop_assert!(estimate.low < estimate.high && estimate.strength.is_finite() && estimate.confidence.is_finite());
        }
    }
}

#[test]
fn advice_that_goes_on_from_earlier_advice_is_close_to_advice_from_scratch() {
    let (mut rng, worth) = (fastrand::Rng::with_seed(1), Worth::under(&Rules::default()));
    let entrant = Entrant { placed_at: 100.0, points: 100.0, advised: 0.0, is_active: true, is_guessed: false };
    // The last has no games until today, and then wins them all.
    let (members, strengths) = ([entrant; 101], [(); 100].map(|()| 2.0 * rng.f64()));
    let mut game = |day| {
        let black = rng.usize(..100);
        let players = [black, (black + rng.usize(1..100)) % 100];
        let chance = 1.0 / (1.0 + f64::exp(strengths[players[1]] - strengths[black]));
        PlayedGame { day, players, ..played_game(0, 6.5, (rng.f64() < chance).into()) }
    };
    let mut games = Vec::from_iter((0..5_200).map(|index| game(index / 10)));
    let mut advice = adviser::advise_after(None, &members, &games, &worth, 520);
    for opponent in 0..20 {
        games.extend([game(520), PlayedGame { day: 520, players: [100, opponent], ..played_game(0, 6.5, 1.0) }]);
        advice = adviser::advise_after(Some(&advice), &members, &games, &worth, 520);
    }
    let from_scratch = adviser::advise(&members, &games, &worth, 520);
    assert_ne!(advice.estimates, from_scratch);
    assert!(advice.estimates[100].suggested_change > 20);
    for (one, other) in advice.estimates.iter().zip(&from_scratch) {
        assert_near(one.strength, other.strength, 0.5);
    }
}

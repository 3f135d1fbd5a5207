//! Every format, played on a day when anything may happen, against a naive count.
//!
//! `TEAI_SEEDS=100..200` tries other days.

mod count;
mod day;

use self::day::Day;
use crate::support::*;

const KINDS: [(&str, Option<i64>); 9] = [
    ("swiss", None),
    ("mcmahon", None),
    ("league", None),
    ("knockout", None),
    ("match", None),
    ("season", None),
    ("swiss", Some(3)),
    ("league", Some(2)),
    ("knockout", Some(3)),
];

#[test]
fn whatever_happens_the_standings_are_those_of_a_naive_count() {
    for seed in seeds(0..36) {
        let (format, team_size) = KINDS[seed as usize % KINDS.len()];
        eprintln!("seed {seed}: {format}, teams of {team_size:?}");
        let mut day = Day::begin(seed, format, team_size);
        while day.play_a_round() {
            day.check_the_rounds();
            day.check_the_figures();
        }
        day.correct_a_result();
        let before = day.cards();
        for _ in 0..2 {
            day.club.post("/tournaments/1/finish", json!({})).ok();
            day.check_the_figures();
            day.check_the_places();
            assert_eq!(day.cards(), day.cards_with_the_honours(&before));
            day.club.post("/tournaments/1/reopen", json!({})).ok();
            assert_eq!(day.cards(), before);
            day.correct_a_result();
        }
    }
}

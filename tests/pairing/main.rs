//! Seeded properties of a tournament's pairing, which need no server.

mod brute_force;
mod day;

use std::collections::BTreeMap;

use fastrand::Rng;
use teai::internal::tournament::{EntrantId, Format, Impasse, Seated, next_round, standings};

use self::day::Day;

/// Plays a Swiss with jigo, absences, withdrawals and late entries. Gives how many rounds were checked.
fn check_a_swiss(seed: u64, entrants: usize, one_absence_in: u8) -> usize {
    let mut rng = Rng::with_seed(seed);
    let mut day = Day::new(Format::Swiss, entrants, seed);
    day.event.tournament.settings.rounds = Some(rng.i64(3..=6));
    for player in day.event.players.values_mut() {
        player.entrant.absent = (1..=6).filter(|_| rng.u8(..one_absence_in) == 0).collect();
        player.entrant.club = rng.choice([None, Some("east"), Some("west")]).unwrap().map(str::to_owned);
    }
    let mut checked = 0;
    while let Ok(seats) = next_round(&day.event, true) {
        brute_force::assert_is_best(&day, &seats, seed);
        checked += 1;
        day.play(&seats, &mut rng, true);
        match rng.u8(..8) {
            0 => day.enter(),
            1 => rng.choice(day.event.players.values_mut()).unwrap().entrant.withdrawn = true,
            _ => {}
        }
    }
    checked
}

#[test]
fn a_small_class_is_paired_best_by_each_aim_in_turn() {
    let checked: usize = (0..300).map(|seed| check_a_swiss(seed, 3 + seed as usize % 5, 8)).sum();
    assert!(checked > 900, "{checked}");
}

/// These go to the matching library. So many are absent that every pairing of the rest can still be tried.
#[test]
fn a_large_class_is_paired_best_by_each_aim_in_turn() {
    let checked: usize = (0..40).map(|seed| check_a_swiss(seed, 15, 2)).sum();
    assert!(checked > 140, "{checked}");
}

#[test]
fn a_field_that_is_paired_in_parts_has_no_repeat_and_only_the_gaps_that_it_must_have() {
    let (mut day, mut rng) = (Day::new(Format::Swiss, 803, 1), Rng::with_seed(1));
    for _ in 0..2 {
        let seats = next_round(&day.event, false).unwrap();
        day.play(&seats, &mut rng, false);
    }
    let (met, drawn) = (&day.history.met, &day.history.drawn);
    assert_eq!((met.len(), BTreeMap::from_iter(met.iter().map(|&meeting| (meeting, ()))).len()), (2 * 803, 2 * 803));
    // 402 have won and 401 have lost, one of whom has the bye.
    assert!(drawn.iter().all(|(_, lead)| *lead == 0));
}

fn play_to_the_end(format: Format, entrants: usize, seed: u64, prepare: impl FnOnce(&mut Day)) -> Day {
    let (mut day, mut rng) = (Day::new(format, entrants, seed), Rng::with_seed(seed));
    prepare(&mut day);
    loop {
        match next_round(&day.event, false) {
            Ok(seats) => day.play(&seats, &mut rng, format != Format::Knockout),
            Err(Impasse::AllPlayed(_) | Impasse::FieldExhausted) => return day,
            Err(impasse) => panic!("seed {seed}: {impasse:?}"),
        }
    }
}

fn assert_all_met(day: &Day, times: usize) {
    let mut meetings: BTreeMap<[EntrantId; 2], usize> = BTreeMap::new();
    for encounter in day.event.encounters() {
        *meetings.entry(encounter.pair()).or_default() += 1;
    }
    let entrants = day.event.players.len();
    assert_eq!(Vec::from_iter(meetings.into_values()), vec![times; entrants * (entrants - 1) / 2]);
}

#[test]
fn six_players_over_five_rounds_never_meet_twice() {
    for seed in 0..200 {
        assert_all_met(
            &play_to_the_end(Format::Swiss, 6, seed, |day| day.event.tournament.settings.rounds = Some(5)),
            1,
        );
    }
}

#[test]
fn a_league_gives_each_pair_its_games_in_the_fewest_rounds() {
    for (entrants, games) in (2..=13).flat_map(|entrants| [(entrants, 1), (entrants, 2)]) {
        let day = play_to_the_end(Format::League, entrants, 1, |day| {
            day.event.tournament.settings.games_per_pair = Some(games)
        });
        assert_all_met(&day, games as usize);
        assert_eq!(day.event.rounds_paired(), games * (entrants.next_multiple_of(2) as i64 - 1));
    }
}

#[test]
fn a_league_makes_up_the_games_that_absences_put_off() {
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        let day = play_to_the_end(Format::League, 5 + seed as usize % 4, seed, |day| {
            rng.choice(day.event.players.values_mut()).unwrap().entrant.absent = vec![1, rng.i64(2..4)];
        });
        assert_all_met(&day, 1);
    }
}

/// However its games are put off, and whatever colours the first round was played with.
#[test]
fn everyone_in_a_league_ends_within_one_of_equal_colours() {
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let day = play_to_the_end(Format::League, 3 + seed as usize % 9, seed, |day| {
            day.event.tournament.settings.games_per_pair = Some(rng.i64(1..=3));
            rng.choice(day.event.players.values_mut()).unwrap().entrant.absent = vec![rng.i64(1..4)];
            let mut seats = next_round(&day.event, false).unwrap();
            for seat in seats.iter_mut().filter(|_| rng.bool()) {
                if let Seated::Game(meeting) = &mut seat.who {
                    std::mem::swap(&mut meeting.players.black, &mut meeting.players.white);
                }
            }
            day.play(&seats, &mut rng, true);
        });
        let balances = &day.history.whites_less_blacks;
        assert!(balances.values().all(|balance| balance.abs() <= 1), "seed {seed}: {balances:?}");
    }
}

#[test]
fn a_knockout_has_one_winner_who_lost_no_game() {
    for seed in 0..160 {
        let entrants = 2 + seed as usize % 32;
        let day = play_to_the_end(Format::Knockout, entrants, seed, |_| {});
        let table = standings(&day.event);
        assert_eq!(day.event.games.len(), entrants - 1);
        assert_eq!((table[0].place, table[0].losses, table[1].place), (Some(1), 0, Some(2)), "seed {seed}");
        assert!(table[1..].iter().all(|row| row.losses == 1));
    }
}

#[test]
fn seeds_get_the_byes_and_the_first_two_are_in_different_halves() {
    for seed in 0..20 {
        let mut day = Day::new(Format::Knockout, 6, seed);
        for (rank, id) in [(1, 5), (2, 3)] {
            day.event.players.get_mut(&EntrantId(id)).unwrap().entrant.seed = Some(rank);
        }
        let seats = next_round(&day.event, false).unwrap();
        let byes: Vec<_> = seats
            .iter()
            .filter_map(|seat| match seat.who {
                Seated::Bye(entrant) => Some((seat.slot / 2, entrant)),
                Seated::Game(_) => None,
            })
            .collect();
        assert_eq!(byes, [(0, EntrantId(5)), (1, EntrantId(3))]);
    }
}

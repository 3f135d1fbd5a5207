//! The aims of a Swiss round, as the manual words them, tried on every pairing.

use teai::internal::tournament::{EntrantId, Seat, Seated};

use crate::day::Day;

/// With no opponent it is a bye.
type Table = (EntrantId, Option<EntrantId>);

pub fn assert_is_best(day: &Day, seats: &[Seat], seed: u64) {
    let round = day.event.rounds_paired() + 1;
    let table = |seat: &Seat| match seat.who {
        Seated::Game(meeting) => (meeting.players.black, Some(meeting.players.white)),
        Seated::Bye(bye) => (bye, None),
    };
    let given: Vec<Table> = seats.iter().map(table).collect();
    let mut seated: Vec<_> =
        given.iter().flat_map(|&(player, opponent)| opponent.into_iter().chain([player])).collect();
    seated.sort();
    assert_eq!(seated, there_for(day, round), "seed {seed}, round {round}");
    let best = every_pairing(&seated).iter().map(|pairing| faults(day, round, pairing)).min();
    assert_eq!(Some(faults(day, round, &given)), best, "seed {seed}, round {round}");
}

fn there_for(day: &Day, round: i64) -> Vec<EntrantId> {
    let entrants = day.event.players.values().map(|player| &player.entrant);
    entrants
        .filter(|entrant| !entrant.withdrawn && !entrant.absent.contains(&round))
        .map(|entrant| entrant.id)
        .collect()
}

fn every_pairing(players: &[EntrantId]) -> Vec<Vec<Table>> {
    let Some((&first, others)) = players.split_first() else { return vec![Vec::new()] };
    let bye = (players.len() % 2 == 1).then_some(None);
    let mut pairings = Vec::new();
    for opponent in others.iter().copied().map(Some).chain(bye) {
        let rest: Vec<_> = others.iter().copied().filter(|&other| Some(other) != opponent).collect();
        for mut pairing in every_pairing(&rest) {
            pairing.push((first, opponent));
            pairings.push(pairing);
        }
    }
    pairings
}

fn is_among(tables: &[Table], table @ (player, opponent): Table) -> bool {
    tables.contains(&table) || opponent.is_some_and(|opponent| tables.contains(&(opponent, Some(player))))
}

/// By each aim in its order. Less is better.
fn faults(day: &Day, round: i64, pairing: &[Table]) -> [i64; 9] {
    let history = &day.history;
    let [mut repeats, mut bye_score, mut gaps, mut clubmates, mut drawn_again, mut color_clashes] = [0; 6];
    let [mut byes_had, mut further_repeats] = [0; 2];
    for &(player, opponent) in pairing {
        let times = history.met.iter().filter(|&&table| table == (player, opponent)).count() as i64;
        let Some(opponent) = opponent else {
            byes_had = times;
            bye_score = history.half_points[&player];
            continue;
        };
        let gap = history.half_points[&player] - history.half_points[&opponent];
        let [own_club, their_club] = [player, opponent].map(|id| &day.event.entrant(id).club);
        repeats += times.min(1);
        further_repeats += (times - 1).max(0);
        gaps += gap * gap;
        clubmates += i64::from(own_club.is_some() && own_club == their_club);
        for draw in [(player, gap.signum()), (opponent, -gap.signum())] {
            drawn_again += i64::from(gap != 0 && history.drawn.contains(&draw));
        }
        color_clashes += i64::from(history.whites_less_blacks[&player] * history.whites_less_blacks[&opponent] > 0);
    }
    let is_small = day.event.players.values().filter(|player| !player.entrant.withdrawn).count() <= 12;
    let lost = if is_small { rounds_lost(day, round + 1, &[&history.met, pairing].concat()) } else { 0 };
    [repeats, byes_had, further_repeats, lost, bye_score, gaps, clubmates, drawn_again, color_clashes]
}

/// How many of the rounds from this one on are left once no more can be paired without a repeat.
fn rounds_lost(day: &Day, round: i64, met: &[Table]) -> i64 {
    let mut fewest = day.event.settings().rounds.unwrap() + 1 - round;
    if fewest <= 0 {
        return 0;
    }
    for pairing in every_pairing(&there_for(day, round)) {
        if fewest > 0 && !pairing.iter().any(|&table| is_among(met, table)) {
            fewest = fewest.min(rounds_lost(day, round + 1, &[met, &pairing].concat()));
        }
    }
    fewest
}

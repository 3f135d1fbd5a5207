//! Each player's figures, before anyone is placed.

use std::collections::BTreeMap;

use super::Standing;
use crate::handicap::Color;
use crate::model::EntrantId;
use crate::tournament::{Encounter, Event, Format, Score, Tiebreak};

pub fn of(event: &Event, results: &[Encounter<'_>]) -> BTreeMap<EntrantId, Standing> {
    let scores = event.scores_after(event.rounds_paired());
    let blank = |(&entrant, &score)| {
        let board_wins = event.board_wins.as_ref().map(|wins| wins[&entrant].clone()).unwrap_or_default();
        (entrant, Standing { entrant, score, board_wins, seed: event.entrant(entrant).seed, ..Standing::default() })
    };
    let mut figures: BTreeMap<EntrantId, Standing> = scores.iter().map(blank).collect();
    count_own_results(event, results, &mut figures);
    count_the_opponents(event, results, &scores, &mut figures);
    figures
}

/// For `wins_by_round`.
fn worth_of_a_win_in(round: i64) -> Score {
    Score::whole(9 + round)
}

fn count_own_results(event: &Event, results: &[Encounter<'_>], figures: &mut BTreeMap<EntrantId, Standing>) {
    let settings = event.settings();
    for (encounter, game) in results.iter().filter_map(|encounter| Some((encounter, encounter.game?))) {
        let margin = settings.margins.of(game.outcome, game.margin);
        for (player, color, opponent) in encounter.sides() {
            let (row, result) = (figures.entry(player).or_default(), encounter.results[color]);
            // With no rounds, each player's games are their own rounds.
            let by_round = worth_of_a_win_in(encounter.round().unwrap_or(row.games() + 1)).times(result);
            let margin = if game.winner == Some(player) { margin } else { -margin };
            let worth = settings.scores.of(game.outcome, result);
            row.parts.extend([(Tiebreak::Score, worth), (Tiebreak::WinsByRound, by_round), (Tiebreak::Margin, margin)]);
            row.wins_by_round += by_round;
            row.wins += i64::from(result == Score::ONE);
            row.jigo += i64::from(result == Score::HALF);
            row.losses += i64::from(encounter.winner() == Some(opponent));
            row.margin += margin;
        }
    }
    for walkover in event.walkovers() {
        let row = figures.entry(walkover.pairing.black_id).or_default();
        match walkover.is_of_an_empty_seat {
            true => row.wins += 1,
            false if settings.scores.bye() > Score::ZERO => row.byes += 1,
            false => continue,
        }
        let by_round = worth_of_a_win_in(walkover.pairing.round);
        row.parts.extend([(Tiebreak::Score, walkover.worth), (Tiebreak::WinsByRound, by_round)]);
        row.wins_by_round += by_round;
    }
}

fn count_the_opponents(
    event: &Event,
    results: &[Encounter<'_>],
    scores: &BTreeMap<EntrantId, Score>,
    figures: &mut BTreeMap<EntrantId, Standing>,
) {
    let mut opponents: BTreeMap<EntrantId, Vec<EntrantId>> = BTreeMap::new();
    for encounter in results {
        let handicap = if event.format() == Format::Mcmahon { encounter.handicap() } else { 0 };
        for (player, color, opponent) in encounter.sides() {
            let row = figures.entry(player).or_default();
            let term = scores[&opponent] + Score::whole(if color == Color::White { handicap } else { -handicap });
            row.parts.extend([(Tiebreak::Sos, term), (Tiebreak::Sodos, term.times(encounter.results[color]))]);
            row.sos += term;
            row.sodos += term.times(encounter.results[color]);
            opponents.entry(player).or_default().push(opponent);
        }
    }
    // A round with no opponent counts as one against a copy of the player who never scored.
    let rounds = event.rounds_paired();
    let opponents_of = |player| opponents.get(&player).map_or(&[][..], Vec::as_slice);
    let for_empty_rounds = |player, times: i64| {
        let empty_rounds = (rounds - opponents_of(player).len() as i64).max(0);
        Score::from_quarters(event.start_score(player).quarters() * empty_rounds * times)
    };
    for (&player, row) in figures.iter_mut() {
        row.sos += for_empty_rounds(player, 1);
    }
    let sos: BTreeMap<EntrantId, Score> = figures.iter().map(|(&player, row)| (player, row.sos)).collect();
    for (&player, row) in figures {
        row.parts.extend(opponents_of(player).iter().map(|opponent| (Tiebreak::Sosos, sos[opponent])));
        row.sosos =
            opponents_of(player).iter().map(|opponent| sos[opponent]).sum::<Score>() + for_empty_rounds(player, rounds);
    }
}

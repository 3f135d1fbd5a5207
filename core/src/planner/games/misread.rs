//! Rows that an earlier release misread or passed over. A person decides each, once.

use std::collections::{HashMap, HashSet};

use super::Matched;
use super::earlier::{Earlier, bind, pair_off};
use super::row::{GameFacts, Row};
use crate::model::ImportId;
use crate::planner::{EarlierRelease, Reason};

pub(super) fn hold_rows_read_differently(Matched { rows, earlier, earlier_release, file, .. }: &mut Matched) {
    let Some(report) = &earlier_release.last_report else { return };
    hold_misread_rows(rows, earlier, earlier_release);

    let is_its = |earlier: &&Earlier| earlier_release.made(&earlier.known_row);
    let records: HashSet<_> = earlier.iter().filter(is_its).filter_map(|earlier| record(earlier.facts?)).collect();
    // A table's rows each gain a game with every round, and JSON or records may all stand on the first line.
    let is_in_a_list = |row: &Row| row.read.players[0].entry.is_none() && row.read.rare().moves_hash.is_none();
    let was_read = |row: &&Row| is_in_a_list(row) && row.earlier.is_some_and(|index| is_its(&&earlier[index]));
    let lines_read: HashSet<_> = rows.iter().filter(was_read).map(|row| row.read.place.clone()).collect();
    let has_had_games = earlier.iter().any(|earlier| is_its(&earlier));
    for row in rows.iter_mut().filter(|row| row.is_unmatched() && row.problem.is_none()) {
        let place = &row.read.place;
        let was_passed_over = report.passed_over(place)
            || (place.line > 1 && lines_read.contains(place))
            || (report.was_a_roster && !has_had_games && file.from_cards && row.read.players[0].entry.is_some())
            || row.facts().and_then(record).is_some_and(|record| records.contains(&record));
        if was_passed_over {
            row.decision = Reason::ReadDifferently(None).into();
        }
    }
}

fn record(facts: GameFacts) -> Option<impl Eq + std::hash::Hash> {
    Some((facts.pair, facts.moves_hash?))
}

/// Pairs new rows with that release's rows that have gone: by their moves, by pair and result where that accounts for
/// most of what is missing of one import, by the day and one player, and by the day alone.
fn hold_misread_rows(rows: &mut [Row], earlier: &mut [Earlier], release: &EarlierRelease) {
    let missed = |earlier: &Earlier| earlier.facts.filter(|_| earlier.is_missed() && release.made(&earlier.known_row));
    let by_moves = pair_off(rows, earlier, |row| row.read.rare().moves_hash, |earlier| missed(earlier)?.moves_hash);
    hold(rows, earlier, &by_moves);

    let by_result = |facts: GameFacts| (facts.pair, facts.result);
    let mut redated =
        pair_off(rows, earlier, |row| row.facts().map(by_result), |earlier| missed(earlier).map(by_result));
    let mut balance: HashMap<ImportId, i64> = HashMap::new();
    for gone in earlier.iter().filter(|earlier| missed(earlier).is_some()) {
        *balance.entry(gone.known_row.import_id).or_default() -= 1;
    }
    for &(_, index) in &redated {
        *balance.entry(earlier[index].known_row.import_id).or_default() += 2;
    }
    redated.retain(|&(_, index)| balance[&earlier[index].known_row.import_id] > 0);
    hold(rows, earlier, &redated);

    for (own, theirs) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let of_row = |row: &Row| row.facts().map(|facts| (facts.day, facts.pair[own]));
        let renamed =
            pair_off(rows, earlier, of_row, |earlier| missed(earlier).map(|facts| (facts.day, facts.pair[theirs])));
        hold(rows, earlier, &renamed);
    }
    let both_renamed = pair_off(rows, earlier, |row| row.day, |earlier| missed(earlier)?.day);
    hold(rows, earlier, &both_renamed);
}

fn hold(rows: &mut [Row], earlier: &mut [Earlier], pairs: &[(usize, usize)]) {
    bind(rows, earlier, pairs);
    for &(row, index) in pairs {
        rows[row].is_only_like = true;
        rows[row].decision = rows[row].or_its_problem(Reason::ReadDifferently(earlier[index].known_row.game_id));
    }
}

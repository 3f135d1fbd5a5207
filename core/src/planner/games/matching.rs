//! Which of a file's rows the source has had before.

use super::identity::hash_without_its_date;
use super::undated;
use std::collections::HashMap;

use super::earlier::{Earlier, Moves, bind, pair_off};
use super::row::{GameFacts, Row};
use crate::planner::{Mode, Reason};

/// From the surest sign to the least, so that a weak likeness never takes a row that has a strong one.
pub(super) fn match_earlier_rows(rows: &mut [Row], earlier: &mut [Earlier], mode: Mode) {
    let by_id = pair_off(rows, earlier, |row| row.identity.key_hash, |earlier| earlier.known_row.key_hash);
    bind(rows, earlier, &by_id);

    let has_undated_rows = rows.iter().any(|row| row.read.is_undated);
    let round = move |round: Option<i32>| round.filter(|_| mode == Mode::Sync || has_undated_rows);
    match_by_words(rows, earlier, round, |row| !has_a_shared_name(row));
    let by_moves = |facts: GameFacts| Some((facts.pair, facts.moves_hash?));
    match_by(
        rows,
        earlier,
        |row| by_moves(row.facts().filter(|_| !row.read.rare().has_few_moves)?),
        |earlier| by_moves(earlier.facts?),
    );
    match_by_facts(rows, earlier, |facts| (facts.day, facts.pair, facts.result, round(facts.round)));
    // A name that has been spelled out in one of two like rows says which is which, so these come after.
    if rows.iter().any(has_a_shared_name) {
        forget_words_in_doubt(rows, earlier);
        match_by_words(rows, earlier, round, has_a_shared_name);
    }
    if mode == Mode::Sync {
        match_by_facts(rows, earlier, |facts| (facts.day, facts.round, facts.pair));
        match_by_facts(rows, earlier, |facts| (facts.day.filter(|_| facts.round.is_none()), facts.round, facts.pair));
    }
    // A game's date may have been written in since.
    let without_its_date =
        |row: &Row| (!row.read.is_undated).then(|| (hash_without_its_date(&row.read), row.read.round.map(i32::from)));
    match_by(rows, earlier, without_its_date, |earlier| {
        earlier.is_missed().then_some((earlier.known_row.row_hash, earlier.known_row.round))
    });
    if has_undated_rows {
        undated::match_earlier_rows(rows, earlier, mode);
    }
}

/// Whether the same words may mean one member in this row and another in the next.
fn has_a_shared_name(row: &Row) -> bool {
    let is_shared = |reason: &Reason| {
        reason.people().len() > 1 || matches!(reason, Reason::BrokenName(_) | Reason::TwoOfOneName { .. })
    };
    row.players.is_none() && row.problem.as_deref().is_some_and(is_shared)
}

fn match_by<K: Ord>(
    rows: &mut [Row],
    earlier: &mut [Earlier],
    of_row: impl Fn(&Row) -> Option<K>,
    of_earlier: impl Fn(&Earlier) -> Option<K>,
) {
    // Rows with different ids are different games, however alike.
    for (row_has_id, earlier_has_id) in [(false, false), (false, true), (true, false)] {
        let pairs = pair_off(
            rows,
            earlier,
            |row| (row.identity.key_hash.is_some() == row_has_id).then(|| of_row(row))?,
            |earlier| (earlier.known_row.key_hash.is_some() == earlier_has_id).then(|| of_earlier(earlier))?,
        );
        bind(rows, earlier, &pairs);
    }
}

fn match_by_facts<K: Ord>(rows: &mut [Row], earlier: &mut [Earlier], key: impl Fn(GameFacts) -> K) {
    for moves in Moves::ALL {
        let key = |facts: GameFacts, is_earlier| Some((key(facts), moves.key(facts, is_earlier)?));
        match_by(
            rows,
            earlier,
            |row| key(row.facts().filter(|_| !row.read.is_undated)?, false),
            |earlier| key(earlier.facts?, true),
        );
    }
}

/// By all that a row says and its turn among like rows, then without the turn, then by date, pair and result alone.
fn match_by_words(
    rows: &mut [Row],
    earlier: &mut [Earlier],
    round: impl Fn(Option<i32>) -> Option<i32>,
    takes: impl Fn(&Row) -> bool,
) {
    for (is_whole, has_turn) in [(true, true), (true, false), (false, false)] {
        let key = |content_hash, row_hash, own_round, turn: i32| {
            (if is_whole { content_hash } else { row_hash }, round(own_round), has_turn.then_some(turn))
        };
        let of_row = |row: &Row| {
            let identity = row.identity;
            takes(row)
                .then(|| key(identity.content_hash, identity.row_hash, row.read.round.map(i32::from), identity.turn))
        };
        let of_earlier = |Earlier { known_row, .. }: &Earlier| {
            Some(key(known_row.content_hash, known_row.row_hash, known_row.round, known_row.turn))
        };
        match_by(rows, earlier, of_row, of_earlier);
    }
}

/// Where like rows were settled for different members and fewer are left, their words do not say which.
/// They are asked about again, and the new rulings take the words over.
fn forget_words_in_doubt(rows: &[Row], earlier: &mut [Earlier]) {
    let mut alike: HashMap<i64, (usize, Vec<&mut Earlier>)> = HashMap::new();
    for row in rows.iter().filter(|row| has_a_shared_name(row) && row.identity.key_hash.is_none() && row.is_unmatched())
    {
        alike.entry(row.identity.row_hash).or_default().0 += 1;
    }
    for absent in earlier
        .iter_mut()
        .filter(|earlier| !earlier.is_present && !earlier.is_passed_over && earlier.known_row.key_hash.is_none())
    {
        if let Some((_, like_it)) = alike.get_mut(&absent.known_row.row_hash) {
            like_it.push(absent);
        }
    }
    for (rows, like_them) in alike.into_values() {
        let pair = |earlier: &Earlier| earlier.facts.map(|facts| facts.pair);
        if like_them.len() > rows && like_them.iter().any(|earlier| pair(earlier) != pair(like_them[0])) {
            for earlier in like_them {
                earlier.known_row.row_hash = 0;
                earlier.known_row.content_hash = 0;
                earlier.is_changed = true;
            }
        }
    }
}

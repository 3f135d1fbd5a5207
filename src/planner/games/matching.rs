//! Which of a file's rows the source has had before.

use std::collections::HashMap;

use super::earlier::{Earlier, Moves, bind, pair_off};
use super::row::{Gist, Row};
use crate::planner::{Mode, Reason};

/// From the surest sign to the least, so that a weak likeness never takes a row that has a strong one.
pub(super) fn match_earlier_rows(rows: &mut [Row], earlier: &mut [Earlier], mode: Mode) {
    let by_id = pair_off(rows, earlier, |row| row.identity.key_hash, |earlier| earlier.binding.key_hash);
    bind(rows, earlier, &by_id);

    let round = move |round: Option<i32>| round.filter(|_| mode == Mode::Sync);
    bind_by_words(rows, earlier, round, |row| !has_a_shared_name(row));
    let by_moves = |gist: Gist| Some((gist.pair, gist.moves_hash?));
    bind_by(
        rows,
        earlier,
        |row| by_moves(row.gist().filter(|_| !row.read.rare().has_few_moves)?),
        |earlier| by_moves(earlier.gist?),
    );
    bind_by_gist(rows, earlier, |gist| (gist.day, gist.pair, gist.result, round(gist.round)));
    // A name that has been spelled out in one of two like rows says which is which, so these come after.
    if rows.iter().any(has_a_shared_name) {
        forget_words_in_doubt(rows, earlier);
        bind_by_words(rows, earlier, round, has_a_shared_name);
    }
    if mode == Mode::Sync {
        bind_by_gist(rows, earlier, |gist| (gist.day, gist.round, gist.pair));
        bind_by_gist(rows, earlier, |gist| (gist.day.filter(|_| gist.round.is_none()), gist.round, gist.pair));
    }
}

/// Whether the same words may mean one member in this row and another in the next.
fn has_a_shared_name(row: &Row) -> bool {
    let is_shared = |reason: &Reason| {
        reason.people().len() > 1 || matches!(reason, Reason::BrokenName(_) | Reason::TwoOfOneName { .. })
    };
    row.players.is_none() && row.problem.as_deref().is_some_and(is_shared)
}

fn bind_by<K: Ord>(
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
            |earlier| (earlier.binding.key_hash.is_some() == earlier_has_id).then(|| of_earlier(earlier))?,
        );
        bind(rows, earlier, &pairs);
    }
}

fn bind_by_gist<K: Ord>(rows: &mut [Row], earlier: &mut [Earlier], key: impl Fn(Gist) -> K) {
    for moves in Moves::ALL {
        let key = |gist: Gist, is_earlier| Some((key(gist), moves.key(gist, is_earlier)?));
        bind_by(rows, earlier, |row| key(row.gist()?, false), |earlier| key(earlier.gist?, true));
    }
}

/// By all that a row says and its turn among like rows, then without the turn, then by date, pair and result alone.
fn bind_by_words(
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
        let of_earlier = |Earlier { binding, .. }: &Earlier| {
            Some(key(binding.content_hash, binding.row_hash, binding.round, binding.turn))
        };
        bind_by(rows, earlier, of_row, of_earlier);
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
    for absent in earlier.iter_mut().filter(|earlier| !earlier.is_present && earlier.binding.key_hash.is_none()) {
        if let Some((_, like_it)) = alike.get_mut(&absent.binding.row_hash) {
            like_it.push(absent);
        }
    }
    for (rows, like_them) in alike.into_values() {
        let pair = |earlier: &Earlier| earlier.gist.map(|gist| gist.pair);
        if like_them.len() > rows && like_them.iter().any(|earlier| pair(earlier) != pair(like_them[0])) {
            for earlier in like_them {
                earlier.binding.row_hash = 0;
                earlier.binding.content_hash = 0;
                earlier.is_changed = true;
            }
        }
    }
}

//! In `append`, a new row that is much like one that has gone may be that row, corrected. Other rows that have gone are listed.

use std::collections::{HashMap, HashSet};

use jiff::civil::Date;

use super::Matched;
use super::earlier::{Earlier, Moves, pair_off};
use super::row::{Decision, GameFacts, Row};
use super::stored::StoredGames;
use crate::model::{GameId, ImportId};
use crate::planner::{Directory, Mode, Person, Reason};

/// One player has only so many games in a day.
const REACH: usize = 100;

/// A player on a day, or in a round of a table that has no dates.
type Appearance = (Option<Date>, Option<i32>, Person);

pub(super) fn hold_corrections(Matched { rows, earlier, setting, directory, .. }: &mut Matched, stored: &StoredGames) {
    if setting.policy.mode == Mode::Sync || !earlier.iter().any(Earlier::is_missed) {
        return;
    }
    // A row that was undone, or is back, is a new one again, and is asked what it was asked the first time.
    let undone: Vec<(usize, usize)> = rows
        .iter_mut()
        .enumerate()
        .filter(|(_, row)| row.decision == Decision::Add)
        .filter_map(|(index, row)| Some((index, row.earlier.take()?)))
        .collect();
    let in_the_file = games_in_the_file(rows, earlier);
    for one in earlier.iter_mut().filter(|earlier| earlier.is_missed()) {
        one.is_passed_over =
            one.known_row.game_id.is_none_or(|game| in_the_file.contains(&game) || stored.is_voided(game));
    }
    let open = || earlier.iter().filter(|earlier| earlier.known_row.stands());
    let has_most_earlier_rows = 2 * open().filter(|earlier| earlier.is_present).count() > open().count();
    hold_by(rows, earlier, Earlier::is_missed, |facts| (facts.day, facts.pair));
    // A file that is replaced each week has lost all its rows, and corrected none.
    if has_most_earlier_rows {
        hold_by(rows, earlier, Earlier::is_newly_missed, |facts| (facts.pair, facts.result));
    }
    hold_by_one_player(rows, earlier, directory);
    for (row, index) in undone {
        if *rows[row].earlier.get_or_insert(index) != index && stored.has_gone_with_its_row(&earlier[index].known_row) {
            earlier[index].forget();
        }
    }
}

/// Those that correct no other row.
pub(super) fn hold_rows_that_are_back(Matched { rows, earlier, .. }: &mut Matched, stored: &StoredGames) {
    for row in rows.iter_mut().filter(|row| row.decision == Decision::Add) {
        let known_row =
            row.earlier.map(|index| &earlier[index].known_row).filter(|row| stored.has_gone_with_its_row(row));
        if let Some(game) = known_row.and_then(|known_row| known_row.game_id) {
            row.decision = row.or_its_problem(Reason::IsBack(game));
        }
    }
}

/// A game stands while any row of the file is that game.
pub(super) fn games_in_the_file(rows: &[Row], earlier: &[Earlier]) -> HashSet<GameId> {
    if !earlier.iter().any(Earlier::is_missed) {
        return HashSet::new();
    }
    let present = earlier.iter().filter(|earlier| earlier.is_present).filter_map(|earlier| earlier.known_row.game_id);
    present.chain(rows.iter().filter_map(Row::game)).collect()
}

fn hold_by<K: Ord>(
    rows: &mut [Row],
    earlier: &mut [Earlier],
    has_gone: fn(&Earlier) -> bool,
    key: impl Fn(GameFacts) -> K,
) {
    for moves in Moves::ALL {
        let key = |facts: GameFacts, is_earlier| Some((key(facts), moves.key(facts, is_earlier)?));
        let of_row = |row: &Row| key(row.facts().filter(|_| row.may_correct())?, false);
        for (row, index) in
            pair_off(rows, earlier, of_row, |earlier| key(earlier.facts.filter(|_| has_gone(earlier))?, true))
        {
            hold(&mut rows[row], earlier, index);
        }
    }
}

fn hold(row: &mut Row, earlier: &mut [Earlier], index: usize) {
    earlier[index].is_present = true;
    (row.earlier, row.is_only_like) = (Some(index), true);
    row.decision = row.unless_it_has_a_problem_but_its_date(earlier[index].as_a_row_that_has_gone());
}

/// One name was mended. Any of that player's new games may be the one, so each is held.
fn hold_by_one_player(rows: &mut [Row], earlier: &mut [Earlier], directory: &Directory) {
    let mut gone: HashMap<Appearance, Vec<usize>> = HashMap::new();
    for (index, one) in earlier.iter().enumerate().filter(|(_, earlier)| earlier.is_missed() && !earlier.is_passed_over)
    {
        let Some(facts) = one.facts else { continue };
        for player in facts.pair {
            gone.entry((facts.day, None, player)).or_default().push(index);
            if one.known_row.missed_by.is_none() {
                gone.entry((None, facts.round, player)).or_default().push(index);
            }
        }
    }
    for (needs_the_same_fate, needs_a_free_one) in [(true, true), (false, true), (false, false)] {
        for row in rows.iter_mut().filter(|row| !gone.is_empty() && row.is_unmatched() && row.may_correct()) {
            let like = (0..2).find_map(|seat| {
                let player = row.player(seat, directory)?;
                let appearance = if row.read.is_undated {
                    (None, row.read.round.map(i32::from), player)
                } else {
                    (Some(row.day?), None, player)
                };
                let has_won = row.read.result.winner() == Some(Some(seat as u8));
                gone.get(&appearance)?.iter().take(REACH).copied().find(|&index| {
                    let (other, had_won) =
                        (&earlier[index], earlier[index].facts.is_some_and(|facts| facts.result.1 == Some(player)));
                    let is_taken = needs_a_free_one && other.is_present;
                    !is_taken && (!needs_the_same_fate || has_won == had_won) && !is_told_apart(row, other)
                })
            });
            like.into_iter().for_each(|index| hold(row, earlier, index));
        }
    }
}

/// Two ids, or two records' moves, are two games.
fn is_told_apart(row: &Row, Earlier { known_row, .. }: &Earlier) -> bool {
    row.identity.key_hash.and(known_row.key_hash).is_some()
        || row.read.rare().moves_hash.and(known_row.moves_hash).is_some()
}

/// The games whose rows this file is the first to lack. They stand, and each is mentioned once.
pub(super) fn note_rows_that_have_gone(
    Matched { rows, earlier, setting, .. }: &mut Matched,
    stored: &StoredGames,
) -> Vec<GameId> {
    if setting.policy.mode == Mode::Sync {
        return Vec::new();
    }
    let (in_the_file, mut gone) = (games_in_the_file(rows, earlier), Vec::new());
    for one in earlier.iter_mut().filter(|earlier| earlier.is_newly_missed()) {
        one.known_row.missed_by = Some(ImportId::default());
        one.is_changed = true;
        gone.extend(one.known_row.game_id.filter(|game| !in_the_file.contains(game) && !stored.is_voided(*game)));
    }
    gone
}

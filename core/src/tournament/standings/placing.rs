//! Putting a class in its order: by the tie-breaks or the bracket, and then by lot.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::Standing;
use crate::model::{EntrantId, shared_places};
use crate::tournament::{Encounter, Event, Format, Tiebreak, knockout};

pub fn place(
    event: &Event,
    results: &[Encounter<'_>],
    class: &[EntrantId],
    rows: &mut [Standing],
    is_counted_in: impl Fn(EntrantId) -> bool,
) {
    let has_a_bracket = event.format() == Format::Knockout;
    let least_games = event.settings().min_games.filter(|_| !has_a_bracket && event.format() != Format::Match);
    let has_a_place = |row: &Standing| least_games <= Some(row.games()) && is_counted_in(row.entrant);
    rows.sort_by_cached_key(|row| !has_a_place(row));
    let (placed, unplaced) = rows.split_at_mut(rows.partition_point(has_a_place));
    let (order, first_unplaced) = (event.order_of_finish(), placed.len() + 1);
    let progress = if has_a_bracket { knockout::progress(event, class) } else { Default::default() };
    for (rows, first) in [(&mut *placed, 1), (unplaced, first_unplaced)] {
        let reached = |row: &Standing| progress.get(&row.entrant).copied();
        rows.sort_by_key(|row| Reverse(reached(row)));
        for (place, level) in shared_places(rows, reached) {
            break_ties(event, results, level, first + place - 1, &order);
        }
    }
    for row in placed.iter_mut() {
        row.place = Some(row.order);
    }
    if has_a_bracket && (event.is_finished() || knockout::is_over(event, class)) {
        withhold_a_title_not_won(event, class, placed);
    }
    for row in rows {
        row.ahead_by.take_if(|tiebreak| Some(&*tiebreak) == order.first());
    }
}

/// More is better.
fn measure(row: &Standing, tiebreak: Tiebreak) -> Vec<i64> {
    // Fine enough to part any two records, and coarse enough that equal fractions are equal.
    let fraction = |fraction: f64| (fraction * 1e9).round() as i64;
    vec![match tiebreak {
        Tiebreak::Score => row.score.quarters(),
        Tiebreak::Wins => row.wins_and_byes(),
        Tiebreak::WinsLessLosses => row.wins_less_losses(),
        Tiebreak::WinRate => fraction(row.win_rate()),
        Tiebreak::WinsTimesRate => fraction(row.wins_times_rate()),
        Tiebreak::Boards => row.boards().quarters(),
        Tiebreak::TopBoards => return row.board_wins.iter().map(|wins| wins.quarters()).collect(),
        Tiebreak::Direct => row.direct.unwrap_or_default().quarters(),
        Tiebreak::Margin => row.margin.quarters(),
        Tiebreak::WinsByRound => row.wins_by_round.quarters(),
        Tiebreak::Sos => row.sos.quarters(),
        Tiebreak::Sosos => row.sosos.quarters(),
        Tiebreak::Sodos => row.sodos.quarters(),
        Tiebreak::Seed => -row.seed.unwrap_or(i64::MAX),
    }]
}

/// Orders those who are level so far, from `place` on.
fn break_ties(event: &Event, results: &[Encounter<'_>], level: &mut [Standing], mut place: usize, order: &[Tiebreak]) {
    let (Some((&tiebreak, later)), 2..) = (order.split_first(), level.len()) else {
        return part_by_lot(event, level, place);
    };
    if tiebreak == Tiebreak::Direct {
        count_direct(level, results);
    }
    level.sort_by_cached_key(|row| Reverse(measure(row, tiebreak)));
    let end = place + level.len();
    for still_level in level.chunk_by_mut(|one, other| measure(one, tiebreak) == measure(other, tiebreak)) {
        break_ties(event, results, still_level, place, later);
        place += still_level.len();
        if let Some(last) = still_level.last_mut().filter(|_| place < end) {
            last.ahead_by = Some(tiebreak);
        }
    }
}

/// Those with no lot come after, and share their place.
fn part_by_lot(event: &Event, level: &mut [Standing], first: usize) {
    let (lot, count) = (|row: &Standing| event.entrant(row.entrant).lot.unwrap_or(i64::MAX), level.len());
    level.sort_by_key(lot);
    for (place, equals) in shared_places(level, lot) {
        let is_by_lot = equals.len() < count;
        for row in equals {
            (row.order, row.is_by_lot) = (first + place - 1, is_by_lot);
        }
    }
}

fn count_direct(level: &mut [Standing], results: &[Encounter<'_>]) {
    let players: HashSet<EntrantId> = level.iter().map(|row| row.entrant).collect();
    let is_among_them = |game: &&Encounter<'_>| game.pair().iter().all(|player| players.contains(player));
    let games: Vec<&Encounter<'_>> = results.iter().filter(is_among_them).collect();
    let pairs: HashSet<_> = games.iter().map(|game| game.pair()).collect();
    if 2 * pairs.len() < players.len() * (players.len() - 1) {
        return;
    }
    for row in level {
        let own = games.iter().flat_map(|game| game.sides().map(|(player, color, _)| (player, game.results[color])));
        row.direct = Some(own.filter(|(player, _)| *player == row.entrant).map(|(_, result)| result).sum());
    }
}

/// In a bracket that has ended with no winner, those who were left stand as if they had all lost their next game.
fn withhold_a_title_not_won(event: &Event, class: &[EntrantId], placed: &mut [Standing]) {
    let leaders = placed.iter().take_while(|row| row.order == 1).count();
    let Some(first) = placed.first() else { return };
    if leaders == 1 && (first.is_by_lot || knockout::has_won_their_last_match(event, class, first.entrant)) {
        return;
    }
    let best = leaders.max(2).next_power_of_two() / 2 + 1;
    for row in placed {
        row.place = Some(if row.order == 1 { best } else { row.order.max(best + 1) });
    }
}

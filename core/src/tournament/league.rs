//! A league's rounds, by the circle method: one player stays put, and the others move on a place each round.

use std::collections::{BTreeSet, HashMap};

use super::rounds::Tie;
use super::{Event, Format};
use crate::model::{EntrantId, unordered};

/// In which a field can meet all round once.
fn rounds_for(players: usize) -> usize {
    players.next_multiple_of(2).saturating_sub(1)
}

/// Takes the games that are still owed in the circle's order. Where all are there, that is the circle's next round.
/// Where some are not, or have played ahead, later games fill the gaps.
pub fn pair(event: &Event, class: &[EntrantId], round: i64) -> Vec<Tie> {
    let mut waiting: BTreeSet<_> = class.iter().copied().filter(|&id| event.entrant(id).is_there_for(round)).collect();
    let (scheduled, mut ties) = (games_scheduled(event), Vec::new());
    for lap in 0..games_per_pair(event) {
        for [one, other] in circle(class) {
            let is_due = || scheduled.get(&unordered([one, other])).copied().unwrap_or(0) == lap;
            if waiting.contains(&one) && waiting.contains(&other) && is_due() {
                waiting.remove(&one);
                waiting.remove(&other);
                ties.push((one, Some(other)));
            }
        }
    }
    ties.extend(waiting.into_iter().map(|player| (player, None)));
    ties
}

pub fn is_all_scheduled(event: &Event, class: &[EntrantId]) -> bool {
    games_left(event, class).next().is_none()
}

/// The pairs who have games that are not paired yet, and how many. Whoever has withdrawn has none.
pub fn games_left(event: &Event, class: &[EntrantId]) -> impl Iterator<Item = ([EntrantId; 2], i64)> {
    let scheduled = games_scheduled(event);
    let left = move |pair| (pair, games_per_pair(event) - scheduled.get(&unordered(pair)).unwrap_or(&0));
    let staying = circle(class).filter(|pair| pair.iter().all(|&id| !event.entrant(id).withdrawn));
    staying.map(left).filter(|&(_, games)| games > 0)
}

fn games_per_pair(event: &Event) -> i64 {
    event.settings().games_per_pair(Format::League).unwrap_or(1)
}

/// A pairing that was cancelled is not made again, though its game may still be played.
fn games_scheduled(event: &Event) -> HashMap<[EntrantId; 2], i64> {
    let cancelled = event.pairings.iter().filter(|pairing| pairing.cancelled).filter_map(|pairing| pairing.players());
    let (mut scheduled, mut played_outside) = (HashMap::new(), HashMap::<_, i64>::new());
    for encounter in event.encounters() {
        *scheduled.entry(encounter.pair()).or_default() += 1;
        *played_outside.entry(encounter.pair()).or_default() += i64::from(encounter.pairing.is_none());
    }
    for pair in cancelled.map(|players| unordered(players.black_first())) {
        match played_outside.get_mut(&pair) {
            Some(made_up @ 1..) => *made_up -= 1,
            _ => *scheduled.entry(pair).or_default() += 1,
        }
    }
    scheduled
}

/// Every pair once, round after round. If the first of each takes Black, everyone's colours alternate.
fn circle(players: &[EntrantId]) -> impl Iterator<Item = [EntrantId; 2]> {
    let moving = rounds_for(players.len());
    let turned =
        |[one, other]: [usize; 2], times: usize| if times.is_multiple_of(2) { [one, other] } else { [other, one] };
    let tables = (0..moving).flat_map(move |round| {
        // In an odd field nobody has the place that stays put, and whoever is across from it rests.
        let across = move |step| turned([(round + step) % moving, (round + moving - step) % moving], step + 1);
        std::iter::once(turned([round, moving], round)).chain((1..=moving / 2).map(across))
    });
    tables.filter_map(|[one, other]| Some([*players.get(one)?, *players.get(other)?]))
}

//! A match between two teams.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::rounds::Tie;
use super::{Event, Impasse, Score};
use crate::model::EntrantId;

/// Board by board, with the second team shifted by one in each further round. The larger team's spare players rest.
pub(super) fn pair(event: &Event, class: &[EntrantId], round: i64) -> Result<Vec<Tie>, Impasse> {
    let is_there = |id: &EntrantId| event.entrant(*id).is_there_for(round);
    let mut teams = line_ups(event, class);
    // Whoever has played keeps their board, or the others would shift onto opponents whom they have had.
    for line_up in teams.values_mut() {
        line_up.retain(|id| is_there(id) || event.has_taken_part(*id));
    }
    if teams.get(&None).is_some_and(|teamless| !teamless.is_empty()) {
        return Err(Impasse::NotTwoTeams);
    }
    teams.remove(&None);
    let [first, second] = <[_; 2]>::try_from(Vec::from_iter(teams.into_values())).map_err(|_| Impasse::NotTwoTeams)?;
    let boards = first.len().max(second.len());
    let mut ties = Vec::new();
    for board in 0..boards {
        let shifted = (board + round as usize - 1) % boards;
        let mut seated = first.get(board).into_iter().chain(second.get(shifted)).copied().filter(is_there);
        ties.extend(seated.next().map(|player| (player, seated.next())));
    }
    ties.sort_by_key(|(_, opponent)| opponent.is_none());
    Ok(ties)
}

/// After these, each has met all of the other team.
pub(super) fn most_rounds(event: &Event, class: &[EntrantId]) -> i64 {
    let has_a_board = |id: &&EntrantId| !event.entrant(**id).withdrawn || event.has_taken_part(**id);
    line_ups(event, class).values().map(|team| team.iter().filter(has_a_board).count()).max().unwrap_or(0) as i64
}

/// Each team's players: the seeded in their order, and then the strongest first.
pub fn line_ups<'a>(event: &'a Event, class: &[EntrantId]) -> BTreeMap<Option<&'a str>, Vec<EntrantId>> {
    let mut teams: BTreeMap<_, Vec<EntrantId>> = BTreeMap::new();
    for &id in class {
        teams.entry(event.entrant(id).team.as_deref()).or_default().push(id);
    }
    for line_up in teams.values_mut() {
        line_up.sort_by_key(|id| {
            let player = &event.players[id];
            let rank = event.handicaps.uses_ranks().then(|| event.handicaps.ranks.order(player.on_entry.rank));
            (player.entrant.seed.unwrap_or(i64::MAX), Reverse((rank, player.on_entry.points)))
        });
    }
    teams
}

/// What each team has won in all, and then by each player from the top board down. Compared, that is their order of finish.
pub(super) fn records<'a>(event: &'a Event, class: &[EntrantId]) -> BTreeMap<Option<&'a str>, Vec<Score>> {
    let mut won: BTreeMap<EntrantId, Score> = BTreeMap::new();
    for encounter in event.encounters() {
        for (player, color, _) in encounter.sides() {
            *won.entry(player).or_default() += encounter.results[color];
        }
    }
    let record = |line_up: Vec<EntrantId>| {
        let mut by_board: Vec<Score> = line_up.iter().map(|id| won.get(id).copied().unwrap_or_default()).collect();
        by_board.resize(class.len(), Score::ZERO);
        [vec![by_board.iter().copied().sum()], by_board].concat()
    };
    line_ups(event, class).into_iter().map(|(team, line_up)| (team, record(line_up))).collect()
}

//! The rounds of a `match`, in which the same two teams meet each time, and one shifts by a board.

use super::boards::alternating;
use super::line_ups;
use crate::handicap::Color;
use crate::model::EntrantId;
use crate::tournament::{Event, Impasse, Meeting, Referee, Seat, Seated};

/// The larger team's spare players rest.
pub fn pair(event: &Event, referee: &Referee<'_>, class: &[EntrantId], round: i64) -> Result<Vec<Seat>, Impasse> {
    let is_there = |id: &EntrantId| event.entrant(*id).is_there_for(round);
    let mut teams = line_ups(event, class);
    // Whoever has played keeps their board, or the others would shift onto opponents whom they have had.
    for line_up in teams.values_mut() {
        line_up.retain(|id| is_there(id) || event.has_been_seated(*id));
    }
    if teams.remove(&None).is_some_and(|teamless| !teamless.is_empty()) {
        return Err(Impasse::NotTwoTeams);
    }
    let [first, second] = <[_; 2]>::try_from(Vec::from_iter(teams.into_values())).map_err(|_| Impasse::NotTwoTeams)?;
    let (boards, mut tables, mut resting) = (first.len().max(second.len()), Vec::new(), Vec::new());
    for board in 0..boards {
        let shifted = (board + round as usize - 1) % boards;
        let seated: Vec<_> =
            first.get(board).into_iter().chain(second.get(shifted)).copied().filter(is_there).collect();
        match seated[..] {
            [one, other] => tables.push([one, other]),
            _ => resting.extend(seated),
        }
    }
    let ways = [Color::Black, Color::White].map(|color| alternating(referee, &tables, color));
    let games = ways.into_iter().min_by_key(|games| imbalance(referee, &first, games)).unwrap_or_default();
    let seated = games.into_iter().map(Seated::Game).chain(resting.into_iter().map(Seated::Bye));
    Ok(seated.map(|who| Seat { slot: 0, third_place: false, who }).collect())
}

/// How far from even the colours would be after these games: the teams', and then the players'.
fn imbalance(referee: &Referee<'_>, team: &[EntrantId], games: &[Meeting]) -> (i64, i64) {
    let even = games.iter().filter(|game| game.even);
    let changes: Vec<_> = even.flat_map(|game| [(game.players.black, -1), (game.players.white, 1)]).collect();
    let so_far: i64 = team.iter().map(|&player| referee.balance(player)).sum();
    let now: i64 = changes.iter().filter(|(player, _)| team.contains(player)).map(|(_, change)| change).sum();
    ((so_far + now).abs(), changes.iter().map(|&(player, change)| (referee.balance(player) + change).pow(2)).sum())
}

/// After these, each has met all of the other team.
pub fn most_rounds(event: &Event, class: &[EntrantId]) -> i64 {
    let has_a_board = |id: &&EntrantId| !event.entrant(**id).withdrawn || event.has_been_seated(**id);
    line_ups(event, class).values().map(|team| team.iter().filter(has_a_board).count()).max().unwrap_or(0) as i64
}

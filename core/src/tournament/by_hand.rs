//! A round as the organiser changes it: who sits where after a swap, where that stands in a bracket, and what a format
//! cannot count.

use std::collections::HashSet;

use jiff::civil::Date;

use super::{Event, Format, Pairing, Seat, Seated, Teams, knockout};
use crate::model::{EntrantId, other_than};

/// For a new pairing, until [`give_slots`] has been called.
pub const NO_SLOT: i64 = -1;

/// The round once each of two has taken the other's seat. Two who have no opponent play each other, and two at one
/// table change colours. Players of different matches stand for their teams. New pairings have no ids.
///
/// `None` if a result stands in the way.
pub fn swapped(event: &Event, round: i64, pair: [EntrantId; 2], today: Date) -> Option<Vec<Pairing>> {
    let Some(teams) = event.paired_teams() else { return swap_seats(event, round, pair, today) };
    let [Some(one), Some(other)] = pair.map(|player| teams.team(player)) else {
        return swap_seats(event, round, pair, today);
    };
    if one == other || teams.event.round(round).any(|of_teams| of_teams.has(one) && of_teams.has(other)) {
        return swap_seats(event, round, pair, today);
    }
    swap_teams(event, &teams, round, [one, other], today)
}

fn swap_teams(event: &Event, teams: &Teams, round: i64, pair: [EntrantId; 2], today: Date) -> Option<Vec<Pairing>> {
    let is_theirs = |of_teams: &Pairing| pair.iter().any(|&team| of_teams.has(team));
    let mut boards = Vec::new();
    for of_teams in swap_seats(&teams.event, round, pair, today)? {
        let old = teams.boards_of(event, of_teams.id);
        if !is_theirs(&of_teams) {
            boards.extend(old.cloned());
        } else if old.into_iter().all(|board| board.game_id.is_none()) {
            let seats = event.at_their_boards(round, vec![of_teams.seat()]);
            boards.extend(seats.into_iter().map(|seat| Pairing::new(event.tournament.id, round, seat, today)));
        } else {
            return None;
        }
    }
    Some(boards)
}

fn swap_seats(event: &Event, round: i64, pair @ [one, other]: [EntrantId; 2], today: Date) -> Option<Vec<Pairing>> {
    let (referee, mut pairings) = (event.referee(round), Vec::from_iter(event.round(round).cloned()));
    let is_theirs = |pairing: &Pairing| pairing.has(one) || pairing.has(other);
    let theirs: Vec<&Pairing> = event.round(round).filter(|pairing| is_theirs(pairing)).collect();
    if theirs.iter().any(|pairing| pairing.game_id.is_some()) {
        return None;
    }
    let are_team_mates =
        event.has_teams() && event.team_of(one).is_some() && event.team_of(one) == event.team_of(other);
    let are_free = theirs.iter().all(|pairing| pairing.white_id.is_none()) && !are_team_mates;
    if are_free && (event.format() != Format::Knockout || theirs.len() < 2) {
        let slot = theirs.first().map_or(NO_SLOT, |bye| bye.slot);
        let seat = Seat { slot, third_place: false, who: Seated::Game(referee.meeting(pair)) };
        pairings.retain(|pairing| !is_theirs(pairing));
        pairings.push(Pairing::new(event.tournament.id, round, seat, today));
        return Some(pairings);
    }
    let swapped = |player| if pair.contains(&player) { other_than(player, pair) } else { player };
    for pairing in pairings.iter_mut().filter(|pairing| is_theirs(pairing)) {
        let keeps_its_colors = |players| are_team_mates && pairing.even && referee.meeting(players).even;
        match pairing.players().map(|players| players.map(swapped)) {
            Some(players) if (pairing.has(one) && pairing.has(other)) || keeps_its_colors(players.black_first()) => {
                pairing.set_meeting(referee.given(players, None, None));
            }
            Some(players) => pairing.set_meeting(referee.meeting(players.black_first())),
            None => pairing.black_id = swapped(pairing.black_id),
        }
        pairing.cancelled = false;
    }
    // Someone who is away gains nothing by being moved out of a game.
    pairings.retain(|bye| bye.white_id.is_some() || !is_theirs(bye) || event.entrant(bye.black_id).is_there_for(round));
    Some(pairings)
}

/// In a bracket a new pairing stands where its players' last games lead. Otherwise it takes the first free slot.
pub fn give_slots(event: &Event, round: i64, pairings: &mut [Pairing]) {
    let Some(teams) = event.with_round(round, pairings).paired_teams() else {
        return give_own_slots(event, round, pairings);
    };
    let mut matches: Vec<Pairing> = teams.event.round(round).cloned().collect();
    for of_teams in &mut matches {
        let is_alike =
            |board: &&Pairing| board.white_id.is_some() == of_teams.white_id.is_some() && board.slot != NO_SLOT;
        let kept = pairings.iter().filter(|board| teams.match_of(board.id) == Some(of_teams.id)).find(is_alike);
        (of_teams.slot, of_teams.third_place) = kept.map_or((NO_SLOT, false), |board| (board.slot, board.third_place));
    }
    give_own_slots(&teams.event, round, &mut matches);
    for board in pairings {
        if let Some(of_teams) = matches.iter().find(|of_teams| teams.match_of(board.id) == Some(of_teams.id)) {
            (board.slot, board.third_place) = (of_teams.slot, of_teams.third_place);
        }
    }
}

fn give_own_slots(event: &Event, round: i64, pairings: &mut [Pairing]) {
    let classes = if event.format() == Format::Knockout { event.classes() } else { Vec::new() };
    let mut last_matches: Vec<_> = classes.iter().flat_map(|(_, class)| knockout::matches(event, class)).collect();
    last_matches.retain(|bracket_match| bracket_match.first().round == round - 1);
    for index in 0..pairings.len() {
        let pairing = &pairings[index];
        if pairing.slot != NO_SLOT {
            continue;
        }
        let has_lost = |player| last_matches.iter().any(|bracket_match| bracket_match.loser() == Some(player));
        let third_place = pairing.white_id.is_some() && pairing.seated().all(has_lost);
        let last_match = last_matches.iter().find(|bracket_match| bracket_match.first().has(pairing.black_id));
        let led_to = last_match.map(|bracket_match| bracket_match.first().slot / 2);
        let taken = slots_taken(event, pairings, pairing.black_id);
        let slot = led_to.into_iter().chain(0..).find(|slot| third_place || !taken.contains(slot));
        pairings[index].third_place = third_place;
        pairings[index].slot = slot.expect("some slot is free");
    }
}

fn slots_taken(event: &Event, pairings: &[Pairing], by_class_of: EntrantId) -> HashSet<i64> {
    let is_of_the_class = |pairing: &&Pairing| event.class_of(pairing.black_id) == event.class_of(by_class_of);
    pairings.iter().filter(|pairing| !pairing.third_place).filter(is_of_the_class).map(|pairing| pairing.slot).collect()
}

/// A pairing that its format could not count, with the players whom it concerns.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Misfit {
    OfTwoClasses([EntrantId; 2]),
    OfOneTeam([EntrantId; 2]),
    NoGameLeft([EntrantId; 2]),
    NoTeam(EntrantId),
    /// Their team is in another match of this round too.
    SecondMatch(EntrantId),
    TooManyBoards(EntrantId),
}

pub fn misfit(event: &Event, round: i64, pairings: &[Pairing]) -> Option<Misfit> {
    let crosses_classes_freely = event.format().is_swiss() && !event.has_teams();
    let is_waiting_already = |pair| event.round(round).any(|own| own.is_open() && own.pair() == Some(pair));
    let of_a_game = |pair @ [one, other]: [EntrantId; 2]| match event.format() {
        _ if crosses_classes_freely => None,
        _ if event.class_of(one) != event.class_of(other) => Some(Misfit::OfTwoClasses(pair)),
        _ if event.has_teams() => (event.team_of(one) == event.team_of(other)).then_some(Misfit::OfOneTeam(pair)),
        Format::League if !is_waiting_already(pair) && event.games_owed(pair) == 0 => Some(Misfit::NoGameLeft(pair)),
        _ => None,
    };
    let of_the_teams =
        event.with_round(round, pairings).paired_teams().and_then(|teams| among_teams(&teams, round, pairings));
    of_the_teams
        .or_else(|| pairings.iter().filter(|pairing| pairing.is_open()).filter_map(Pairing::pair).find_map(of_a_game))
}

fn among_teams(teams: &Teams, round: i64, boards: &[Pairing]) -> Option<Misfit> {
    let (event, encounters) = (&teams.event, teams.event.encounters());
    let most_meetings = event.settings().games_per_pair(event.format()).filter(|_| event.format() == Format::League);
    for board in boards {
        for player in board.seated() {
            let Some(team) = teams.team(player) else { return Some(Misfit::NoTeam(player)) };
            if event.round(round).filter(|of_teams| of_teams.has(team)).count() > 1 {
                return Some(Misfit::SecondMatch(player));
            }
        }
        if teams.position(board.id) > event.settings().team_size {
            return Some(Misfit::TooManyBoards(board.black_id));
        }
        let Some(pair) = board.pair().filter(|_| board.is_open()) else { continue };
        let is_theirs = |sides: [EntrantId; 2]| {
            pair.iter().all(|&player| teams.team(player).is_some_and(|team| sides.contains(&team)))
        };
        let meetings = encounters.iter().filter(|encounter| is_theirs(encounter.pair())).count() as i64;
        if teams.team(pair[0]) != teams.team(pair[1]) && most_meetings.is_some_and(|most| meetings > most) {
            return Some(Misfit::NoGameLeft(pair));
        }
    }
    None
}

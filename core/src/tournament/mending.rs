//! What a bracket needs once a result in it has been entered, corrected or taken back, or its settings have changed.

use super::knockout::{self, BracketMatch, main_matches, matches};
use super::{Event, Format, Pairing, Seat, Teams};
use crate::model::{EntrantId, PairingId, other_than};

#[derive(Debug, Default)]
pub struct Mending {
    /// They have no ids yet.
    pub added: Vec<Pairing>,
    pub needless: Vec<PairingId>,
    pub reseated: Vec<Pairing>,
}

pub fn after_a_result(event: &Event, changed: PairingId) -> Mending {
    let Some(teams) = event.teams() else { return among_competitors(event, changed) };
    let Some(of_teams) = teams.match_of(changed) else { return Mending::default() };
    let boards: Vec<&Pairing> = teams.boards_of(event, of_teams).collect();
    let has_a_winner = teams.has_a_decided_board(of_teams);
    let mut mending =
        replays(boards.iter().copied().filter(|board| board.pair() == top_pair(&boards)).collect(), has_a_winner);
    // Only a match with no winner on any board is played on, at its top board.
    mending.added.retain(|_| boards.iter().all(|board| !board.is_open()));

    let reseated = among_competitors(&teams.event, of_teams).reseated;
    let is_unplayed = |pairing: &&Pairing| teams.boards_of(event, pairing.id).all(|board| board.game_id.is_none());
    let has_begun_the_way_on = reseated.iter().any(|pairing| !pairing.third_place && !is_unplayed(&pairing));
    for pairing in reseated.iter().filter(is_unplayed).filter(|_| !has_begun_the_way_on) {
        reseat_the_boards(event, &teams, pairing, &mut mending);
    }
    mending
}

fn top_pair(boards: &[&Pairing]) -> Option<[EntrantId; 2]> {
    boards.iter().find(|board| board.game_id.is_some()).or(boards.first())?.pair()
}

/// The new boards take the tables of the old.
fn reseat_the_boards(event: &Event, teams: &Teams, of_teams: &Pairing, mending: &mut Mending) {
    let old: Vec<&Pairing> = teams.boards_of(event, of_teams.id).collect();
    let taken =
        event.round(of_teams.round).chain(&mending.added).map(|pairing| pairing.table_number).max().unwrap_or(0);
    let mut tables = old.iter().map(|board| board.table_number).filter(|&table| table > 0).chain(taken + 1..);
    for seat in event.at_their_boards(of_teams.round, vec![of_teams.seat()]) {
        let mut board = Pairing::new(of_teams.tournament_id, of_teams.round, seat, of_teams.paired_on);
        board.table_number = board.white_id.and_then(|_| tables.next()).unwrap_or(0);
        mending.added.push(board);
    }
    mending.needless.extend(old.iter().map(|board| board.id));
}

/// A game that decides nothing is played again, and a replay goes once it is not called for.
fn replays(mut pairings: Vec<&Pairing>, has_a_winner: bool) -> Mending {
    pairings.sort_by_key(|pairing| pairing.id);
    let open = pairings.iter().enumerate().filter(|(_, pairing)| pairing.is_open());
    let needless = open.skip(usize::from(!has_a_winner)).filter(|&(index, _)| index > 0 || pairings.len() > 1);
    let is_undecided = !has_a_winner && pairings.iter().all(|pairing| pairing.game_id.is_some());
    let again = pairings.last().filter(|_| is_undecided).map(|&last| Pairing { game_id: None, ..last.clone() });
    Mending {
        added: Vec::from_iter(again),
        needless: needless.map(|(_, pairing)| pairing.id).collect(),
        reseated: Vec::new(),
    }
}

fn among_competitors(event: &Event, changed: PairingId) -> Mending {
    for (_, class) in event.classes() {
        let matches = matches(event, &class);
        let is_changed = |own: &&BracketMatch<'_>| own.pairings.iter().any(|pairing| pairing.id == changed);
        let Some(own) = matches.iter().find(is_changed) else { continue };
        // A game that is taken back may have stood in the way of a correction to the round before.
        let earlier = main_matches(&matches, own.first().round - 1);
        let feeders =
            earlier.into_iter().filter(|feeder| own.first().seated().any(|player| feeder.first().has(player)));
        let mut decided = std::iter::once(own).filter(|own| !own.first().third_place).chain(feeders);
        let reseated = decided.find_map(|decided| reseat(event, &matches, decided)).unwrap_or_default();
        return Mending { reseated, ..replays(own.pairings.clone(), own.winner.is_some()) };
    }
    Mending::default()
}

/// Gives the winner the seats that the loser was given since, unless a game has been played from one of them. The loser
/// gets the winner's seat in a game for third place, if that has not been played.
fn reseat(event: &Event, matches: &[BracketMatch<'_>], decided: &BracketMatch<'_>) -> Option<Vec<Pairing>> {
    let (round, winner, loser) = (decided.first().round, decided.winner?, decided.loser()?);
    let seats_of = |player, third_place| {
        let is_theirs =
            move |pairing: &Pairing| pairing.round > round && pairing.third_place == third_place && pairing.has(player);
        matches.iter().filter(move |later| is_theirs(later.first()))
    };
    let is_blocked = seats_of(loser, false).any(|later| !later.is_unplayed());
    if is_blocked || !event.entrant(winner).is_there_for(round + 1) {
        return None;
    }
    let going_on = seats_of(loser, false).filter(|_| seats_of(winner, false).next().is_none());
    let for_third_place =
        seats_of(winner, true).filter(|later| later.first().round == round + 1 && later.is_unplayed());
    let changed = |later: &BracketMatch<'_>, leaving: EntrantId, coming: EntrantId| {
        let mut pairing = later.first().clone();
        match pairing.pair() {
            Some(pair) => {
                pairing.set_meeting(event.referee(pairing.round).meeting([coming, other_than(leaving, pair)]))
            }
            None => pairing.black_id = coming,
        }
        pairing
    };
    let mut reseated: Vec<Pairing> = going_on.map(|later| changed(later, loser, winner)).collect();
    reseated
        .extend(for_third_place.filter(|later| !later.first().has(loser)).map(|later| changed(later, winner, loser)));
    (!reseated.is_empty()).then_some(reseated)
}

/// The games for third place that the settings call for and that are not there, each with its round.
pub fn missing_games_for_third_place(event: &Event) -> Vec<(i64, Seat)> {
    let (competitors, mut missing) = (event.competitors(), Vec::new());
    for (_, class) in competitors.classes().into_iter().filter(|_| event.format() == Format::Knockout) {
        let matches = matches(&competitors, &class);
        let Some(last) = matches.last().map(BracketMatch::first).filter(|last| last.round > 1 && !last.third_place)
        else {
            continue;
        };
        let is_free = |player| competitors.round(last.round).all(|pairing| !pairing.has(player));
        let mut places = knockout::pair(&competitors, &class, last.round);
        places.retain(|place| place.third_place && is_free(place.player) && place.opponent.is_some_and(is_free));
        let seats = places.into_iter().map(|place| place.seat(&competitors.referee(last.round))).collect();
        missing.extend(event.at_their_boards(last.round, seats).into_iter().map(|seat| (last.round, seat)));
    }
    missing
}

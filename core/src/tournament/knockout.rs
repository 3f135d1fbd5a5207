//! A bracket. The winners of slots 0 and 1 meet in the next round's slot 0, those of 2 and 3 in slot 1, and so on.

use std::collections::{BTreeMap, HashMap};

use super::rounds::Place;
use super::{Event, Format, Pairing};
use crate::model::{EntrantId, PairingId, other_than};
use crate::text::{Text, text};

/// One place in the bracket: a bye, or a game with any replays of it.
#[derive(Debug)]
pub struct BracketMatch<'a> {
    /// In the order made.
    pub pairings: Vec<&'a Pairing>,
    pub winner: Option<EntrantId>,
}

impl<'a> BracketMatch<'a> {
    pub fn first(&self) -> &'a Pairing {
        self.pairings[0]
    }

    pub fn loser(&self) -> Option<EntrantId> {
        Some(other_than(self.winner?, self.first().players()?.black_first()))
    }

    pub(super) fn is_unplayed(&self) -> bool {
        self.pairings.iter().all(|pairing| pairing.game_id.is_none())
    }
}

/// A class's matches by round and slot, with that for third place after the final.
pub fn matches<'a>(event: &'a Event, class: &[EntrantId]) -> Vec<BracketMatch<'a>> {
    let encounters = event.encounters();
    let winners: HashMap<PairingId, EntrantId> =
        encounters.iter().filter_map(|encounter| Some((encounter.pairing?.id, encounter.winner()?))).collect();
    let mut places: BTreeMap<_, Vec<&Pairing>> = BTreeMap::new();
    for pairing in event.pairings.iter().filter(|pairing| class.binary_search(&pairing.black_id).is_ok()) {
        places.entry((pairing.round, pairing.third_place, pairing.slot)).or_default().push(pairing);
    }
    let bracket_match = |mut pairings: Vec<&'a Pairing>| {
        pairings.sort_by_key(|pairing| pairing.id);
        let by_a_bye = pairings[0].white_id.is_none().then_some(pairings[0].black_id);
        let by_play = pairings.iter().rev().find_map(|pairing| winners.get(&pairing.id).copied());
        BracketMatch { pairings, winner: by_a_bye.or(by_play) }
    };
    places.into_values().map(bracket_match).collect()
}

/// Those of a round that lead on towards the final.
pub(super) fn main_matches<'a, 'b>(matches: &'b [BracketMatch<'a>], round: i64) -> Vec<&'b BracketMatch<'a>> {
    matches
        .iter()
        .filter(|bracket_match| bracket_match.first().round == round && !bracket_match.first().third_place)
        .collect()
}

/// Whether the last round that was paired has the class's final, or came after it.
pub(super) fn has_come_to_the_final(event: &Event, class: &[EntrantId]) -> bool {
    main_matches(&matches(event, class), event.rounds_paired()).len() <= 1
}

pub(super) fn is_decided(event: &Event, class: &[EntrantId]) -> bool {
    let matches = matches(event, class);
    let last = main_matches(&matches, event.rounds_paired());
    event.rounds_paired() > 0 && (last.len() <= 1 || last.iter().all(|bracket_match| bracket_match.winner.is_none()))
}

/// Whether it is decided, and waits for no result on the way to its title.
pub(super) fn is_over(event: &Event, class: &[EntrantId]) -> bool {
    let is_of_the_class = |pairing: &Pairing| !pairing.third_place && class.binary_search(&pairing.black_id).is_ok();
    is_decided(event, class) && !event.open_pairings().any(is_of_the_class)
}

pub(super) fn has_won_their_last_match(event: &Event, class: &[EntrantId], player: EntrantId) -> bool {
    let is_theirs =
        |bracket_match: &&BracketMatch<'_>| !bracket_match.first().third_place && bracket_match.first().has(player);
    matches(event, class).iter().rfind(is_theirs).is_some_and(|last| last.winner == Some(player))
}

/// The round in which a class has its final, going by its draw or else by its field.
fn round_of_the_final(event: &Event, class: &[EntrantId]) -> i64 {
    let drawn = event.round(1).filter(|pairing| class.binary_search(&pairing.black_id).is_ok());
    let lines = drawn.map(|pairing| 2 * (pairing.slot as usize + 1)).max();
    let field = class.iter().filter(|&&id| event.entrant(id).is_there_for(1)).count();
    lines.unwrap_or(field).max(2).next_power_of_two().ilog2().into()
}

pub(super) fn pair(event: &Event, class: &[EntrantId], round: i64) -> Vec<Place> {
    let is_there = |player: &EntrantId| event.entrant(*player).is_there_for(round);
    if round == 1 {
        return draw(event, class.iter().copied().filter(is_there).collect());
    }
    let matches = matches(event, class);
    let earlier = main_matches(&matches, round - 1);
    let mut places = Vec::new();
    for feeders in earlier.chunk_by(|one, other| one.first().slot / 2 == other.first().slot / 2) {
        let slot = feeders[0].first().slot / 2;
        let mut winners = feeders.iter().filter_map(|bracket_match| bracket_match.winner).filter(is_there);
        places.extend(winners.next().map(|player| Place {
            slot,
            third_place: false,
            player,
            opponent: winners.next(),
        }));

        let is_the_final = feeders.len() == earlier.len();
        let losers: Vec<_> =
            feeders.iter().filter_map(|bracket_match| bracket_match.loser()).filter(is_there).collect();
        if let (true, &[player, opponent]) = (is_the_final && event.settings().third_place, losers.as_slice()) {
            places.push(Place { slot, third_place: true, player, opponent: Some(opponent) });
        }
    }
    places
}

/// From the top of the bracket down: 0 1, or 0 3 1 2, or 0 7 3 4 1 6 2 5.
pub(super) fn seeds_by_line(players: usize) -> Vec<usize> {
    let mut lines = vec![0, 1];
    while lines.len() < players {
        let last = 2 * lines.len() - 1;
        lines = lines.into_iter().flat_map(|line| [line, last - line]).collect();
    }
    lines
}

/// Seeds meet as late as they can, and have the first claim to a bye.
fn draw(event: &Event, mut players: Vec<EntrantId>) -> Vec<Place> {
    event.lot(1).shuffle(&mut players);
    players.sort_by_key(|&player| event.entrant(player).seed.unwrap_or(i64::MAX));
    let lines = seeds_by_line(players.len());
    let place = |(slot, lines): (i64, &[usize])| {
        Some(Place {
            slot,
            third_place: false,
            player: *players.get(lines[0])?,
            opponent: players.get(lines[1]).copied(),
        })
    };
    (0..).zip(lines.chunks(2)).filter_map(place).collect()
}

/// How far each player who was seated has come: three for each round that they reached, and one more for third place.
pub(super) fn progress(event: &Event, class: &[EntrantId]) -> HashMap<EntrantId, i64> {
    let matches = matches(event, class);
    let last_round = matches.last().map_or(0, |bracket_match| bracket_match.first().round);
    let (for_third_place, main): (Vec<_>, Vec<_>) =
        matches.iter().partition(|bracket_match| bracket_match.first().third_place);
    let mut progress = HashMap::new();
    for bracket_match in main {
        let round = bracket_match.first().round;
        for player in bracket_match.first().seated() {
            let reached = match bracket_match.winner == Some(player) {
                false => 3 * round,
                true if round == last_round => 3 * (round + 1),
                // This stands only if they are not seated in the next round: above those who lost, below those who are.
                true => 3 * round + 2,
            };
            progress.insert(player, reached);
        }
    }
    let third = for_third_place.iter().find_map(|bracket_match| bracket_match.winner);
    let has_had_its_final = main_matches(&matches, last_round).len() == 1;
    for (&player, reached) in progress.iter_mut().filter(|(_, reached)| **reached == 3 * (last_round - 1)) {
        // With no such game played, whoever stayed for it is above whoever went home.
        let has_stayed = event.settings().third_place && has_had_its_final && !event.entrant(player).withdrawn;
        *reached += i64::from(third.map_or(has_stayed, |third| third == player));
    }
    progress
}

impl Event {
    /// Such as 2回戦 or 決勝: for one player's class, or else for all that play in it.
    pub fn round_name(&self, round: i64, in_the_class_of: Option<EntrantId>) -> Text {
        let mut to_go = Vec::new();
        if self.format() == Format::Knockout {
            let event = self.competitors();
            let is_meant = |name: Option<&str>| in_the_class_of.is_none_or(|player| self.class_of(player) == name);
            let classes = event.classes().into_iter().filter(|&(name, _)| is_meant(name));
            to_go.extend(
                classes.map(|(_, class)| round_of_the_final(&event, &class) - round).filter(|&rounds| rounds >= 0),
            );
            to_go.dedup();
        }
        match to_go[..] {
            [0] => text!("Final", "決勝"),
            [1] if round > 1 || self.rounds_paired() > 0 => text!("Semi-finals", "準決勝"),
            [2] if round > 1 => text!("Quarter-finals", "準々決勝"),
            _ => text!("Round {round}", "{round}回戦"),
        }
    }

    /// The competitors who are seated in a match that the round before does not entitle them to, as after a late
    /// correction.
    pub fn conflicts(&self) -> Vec<(PairingId, EntrantId)> {
        if self.format() != Format::Knockout {
            return Vec::new();
        }
        let event = self.competitors();
        event.classes().iter().flat_map(|(_, class)| conflicts_among(&matches(&event, class))).collect()
    }
}

fn conflicts_among(matches: &[BracketMatch<'_>]) -> Vec<(PairingId, EntrantId)> {
    let mut conflicts = Vec::new();
    for pairing in matches.iter().map(BracketMatch::first).filter(|pairing| pairing.round > 1) {
        let earlier = main_matches(matches, pairing.round - 1);
        let entitled = |bracket_match: &&BracketMatch<'_>| {
            if pairing.third_place { bracket_match.loser() } else { bracket_match.winner }
        };
        let intruders = pairing.seated().filter(|&player| !earlier.iter().filter_map(entitled).any(|id| id == player));
        conflicts.extend(intruders.map(|player| (pairing.id, player)));
    }
    conflicts
}

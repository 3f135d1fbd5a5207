//! A bracket. The winners of slots 0 and 1 meet in the next round's slot 0, those of 2 and 3 in slot 1, and so on.

use std::collections::{BTreeMap, HashMap};

use super::rounds::Place;
use super::{Event, Format, Pairing};
use crate::model::{EntrantId, PairingId, other_than};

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

    fn is_unplayed(&self) -> bool {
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
fn main_matches<'a, 'b>(matches: &'b [BracketMatch<'a>], round: i64) -> Vec<&'b BracketMatch<'a>> {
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

/// Seeds meet as late as they can, and have the first claim to a bye.
fn draw(event: &Event, mut players: Vec<EntrantId>) -> Vec<Place> {
    event.lot(1).shuffle(&mut players);
    players.sort_by_key(|&player| event.entrant(player).seed.unwrap_or(i64::MAX));
    // From the top of the bracket down: 0 1, then 0 3 1 2, then 0 7 3 4 1 6 2 5.
    let mut lines = vec![0, 1];
    while lines.len() < players.len() {
        let last = 2 * lines.len() - 1;
        lines = lines.into_iter().flat_map(|line| [line, last - line]).collect();
    }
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
    let mut progress = HashMap::new();
    for bracket_match in &matches {
        let Pairing { round, third_place, .. } = *bracket_match.first();
        for player in bracket_match.first().seated() {
            let reached = match (third_place, bracket_match.winner == Some(player)) {
                (true, has_won) => 3 * (round - 1) + i64::from(has_won),
                (false, false) => 3 * round,
                (false, true) if round == last_round => 3 * (round + 1),
                // This stands only if they are not seated in the next round: above those who lost, below those who are.
                (false, true) => 3 * round + 2,
            };
            progress.insert(player, reached);
        }
    }
    progress
}

impl Event {
    /// Those who are seated in a match that the round before does not entitle them to, as after a late correction.
    pub fn conflicts(&self) -> Vec<(PairingId, EntrantId)> {
        if self.format() != Format::Knockout {
            return Vec::new();
        }
        self.classes().iter().flat_map(|(_, class)| conflicts_among(&matches(self, class))).collect()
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

/// What a bracket needs once a result in it has been entered, corrected or taken back.
#[derive(Debug, Default)]
pub struct Mending {
    /// An undecided game's pairing, of which there is to be another.
    pub replay: Option<Pairing>,
    /// Replays that are no longer called for.
    pub needless: Vec<PairingId>,
    pub reseated: Vec<Pairing>,
}

pub fn mend(event: &Event, changed: PairingId) -> Mending {
    let mut mending = Mending::default();
    for (_, class) in event.classes() {
        let matches = matches(event, &class);
        let Some(bracket_match) =
            matches.iter().find(|bracket_match| bracket_match.pairings.iter().any(|pairing| pairing.id == changed))
        else {
            continue;
        };
        let open = bracket_match.pairings.iter().filter(|pairing| pairing.is_open()).map(|pairing| pairing.id);
        mending.needless = open.skip(usize::from(bracket_match.winner.is_none())).collect();
        if bracket_match.winner.is_none() && bracket_match.pairings.iter().all(|pairing| pairing.game_id.is_some()) {
            mending.replay = bracket_match.pairings.last().copied().cloned();
        }
        // A game that is taken back may have stood in the way of a correction to the round before.
        let earlier = main_matches(&matches, bracket_match.first().round - 1);
        let feeders = earlier
            .into_iter()
            .filter(|feeder| bracket_match.first().seated().any(|player| feeder.first().has(player)));
        for decided in
            std::iter::once(bracket_match).chain(feeders).filter(|bracket_match| !bracket_match.first().third_place)
        {
            if let Some((winner, loser)) = decided.winner.zip(decided.loser()).filter(|_| mending.reseated.is_empty()) {
                mending.reseated = reseat(event, &matches, decided.first().round, winner, loser);
            }
        }
    }
    mending
}

/// Gives the winner the seats that the loser was given since, unless a game has been played from one of them.
fn reseat(
    event: &Event,
    matches: &[BracketMatch<'_>],
    round: i64,
    winner: EntrantId,
    loser: EntrantId,
) -> Vec<Pairing> {
    let later = || matches.iter().filter(|bracket_match| bracket_match.first().round > round);
    let seats_of = |player, third_place| {
        later().filter(move |bracket_match| {
            bracket_match.first().third_place == third_place && bracket_match.first().has(player)
        })
    };
    let (going_on, for_third_place) = (
        seats_of(loser, false),
        seats_of(winner, true).filter(|bracket_match| bracket_match.first().round == round + 1),
    );
    let in_the_way = going_on.clone().chain(for_third_place.clone()).any(|bracket_match| !bracket_match.is_unplayed());
    if in_the_way || !event.entrant(winner).is_there_for(round + 1) || seats_of(winner, false).next().is_some() {
        return Vec::new();
    }
    let changes = going_on
        .map(|bracket_match| (bracket_match, loser, winner))
        .chain(for_third_place.map(|bracket_match| (bracket_match, winner, loser)));
    let changed = |(bracket_match, leaving, coming): (&BracketMatch<'_>, EntrantId, EntrantId)| {
        let mut pairing = bracket_match.first().clone();
        match pairing.players() {
            Some(players) => {
                let opponent = other_than(leaving, players.black_first());
                pairing.set_meeting(event.referee(pairing.round).meeting([coming, opponent]));
            }
            None => pairing.black_id = coming,
        }
        pairing
    };
    changes.map(changed).collect()
}

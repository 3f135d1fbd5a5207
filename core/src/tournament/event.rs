//! A tournament with all that has happened in it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use jiff::civil::Date;

use super::{Entrant, Format, Handicaps, Jigo, Pairing, Score, Settings, Strength, Tournament};
use crate::handicap::{Color, Komi, Stones};
use crate::model::{ByColor, EntrantId, GameId, MemberId, unordered};
use crate::points::ranks::ClubRank;
use crate::points::result::{GameResult, Outcome};

#[derive(Debug, Clone, PartialEq)]
pub struct Event {
    pub tournament: Tournament,
    pub players: BTreeMap<EntrantId, Player>,
    /// By round, then table.
    pub pairings: Vec<Pairing>,
    /// Those that count, in the order played.
    pub games: Vec<Played>,
    pub handicaps: Handicaps,
    /// The tournament's own rule, or else the club's.
    pub jigo: Jigo,
    /// Each pair has the lower id first.
    pub kept_apart: HashSet<[MemberId; 2]>,
}

/// An entrant, with what follows from the settings and the card.
#[derive(Debug, Clone, PartialEq)]
pub struct Player {
    pub entrant: Entrant,
    pub class: Option<String>,
    /// What the class and the starting score go by. Once play has begun it stays.
    pub on_entry: Strength,
    /// What the terms go by.
    pub strength: Strength,
}

/// A game, as its tournament sees it.
#[derive(Debug, Clone, PartialEq)]
pub struct Played {
    pub id: GameId,
    pub day: Date,
    pub players: ByColor<EntrantId>,
    pub colors_known: bool,
    pub outcome: Outcome,
    pub winner: Option<EntrantId>,
    pub stones: Option<Stones>,
    pub komi: Option<Komi>,
    pub even: Option<bool>,
}

/// Two who have played, or are at a table to.
#[derive(Debug, Clone, Copy)]
pub struct Encounter<'a> {
    pub pairing: Option<&'a Pairing>,
    pub game: Option<&'a Played>,
    /// The colours and terms are the game's, as far as it has them.
    pub players: ByColor<EntrantId>,
    pub stones: Stones,
    pub komi: Option<Komi>,
    /// What each got for it.
    pub results: ByColor<Score>,
}

impl Encounter<'_> {
    pub fn round(&self) -> Option<i64> {
        self.pairing.map(|pairing| pairing.round)
    }

    pub fn pair(&self) -> [EntrantId; 2] {
        unordered(self.players.black_first())
    }

    /// Each player with their colour and their opponent.
    pub fn sides(&self) -> [(EntrantId, Color, EntrantId); 2] {
        let ByColor { black, white } = self.players;
        [(black, Color::Black, white), (white, Color::White, black)]
    }

    pub fn winner(&self) -> Option<EntrantId> {
        let won = [Color::Black, Color::White].into_iter().find(|&color| self.results[color] == Score::ONE)?;
        Some(self.players[won])
    }

    /// As it happened, whatever the tournament makes of a jigo.
    pub fn result(&self) -> Option<GameResult<Color>> {
        let game = self.game?;
        let winner = game.winner.map(|winner| if winner == self.players.black { Color::Black } else { Color::White });
        GameResult::from_parts(game.outcome, winner, None)
    }

    /// The stones. With none, it is 1 if Black gives next to no komi.
    pub fn handicap(&self) -> i64 {
        match self.stones {
            Stones::NONE => self.komi.is_some_and(|komi| komi <= Komi::from_halves(1)).into(),
            stones => stones.count().into(),
        }
    }
}

impl Event {
    pub fn format(&self) -> Format {
        self.tournament.format
    }

    pub fn settings(&self) -> &Settings {
        &self.tournament.settings
    }

    pub fn entrant(&self, id: EntrantId) -> &Entrant {
        &self.players[&id].entrant
    }

    pub fn entrant_of(&self, member: MemberId) -> Option<&Entrant> {
        self.players.values().map(|player| &player.entrant).find(|entrant| entrant.member_id == member)
    }

    pub fn class_of(&self, id: EntrantId) -> Option<&str> {
        self.players[&id].class.as_deref()
    }

    pub fn has_begun(&self) -> bool {
        !self.pairings.is_empty() || !self.games.is_empty()
    }

    /// Whether an entrant has been paired, or has played.
    pub fn has_taken_part(&self, id: EntrantId) -> bool {
        let has_played = self.games.iter().any(|game| game.players.black_first().contains(&id));
        has_played || self.pairings.iter().any(|pairing| pairing.has(id))
    }

    /// Whether their place is worth a prize or a certificate: they took part, and their class has had a game.
    pub fn may_be_honoured(&self, id: EntrantId) -> bool {
        self.has_taken_part(id) && self.games.iter().any(|game| self.class_of(game.players.black) == self.class_of(id))
    }

    pub fn rounds_paired(&self) -> i64 {
        self.pairings.iter().map(|pairing| pairing.round).max().unwrap_or(0)
    }

    pub fn round(&self, round: i64) -> impl Iterator<Item = &Pairing> {
        self.pairings.iter().filter(move |pairing| pairing.round == round)
    }

    /// Each class with its players. Those of the bands come first, in their order, and the others by name.
    pub fn classes(&self) -> Vec<(Option<&str>, Vec<EntrantId>)> {
        let bands = &self.settings().classes;
        let mut classes: BTreeMap<_, Vec<EntrantId>> = BTreeMap::new();
        for (&id, player) in &self.players {
            let class = player.class.as_deref();
            let band = bands.iter().position(|band| Some(band.name.as_str()) == class).unwrap_or(bands.len());
            classes.entry((band, class.is_none(), class)).or_default().push(id);
        }
        classes.into_iter().map(|((.., class), players)| (class, players)).collect()
    }

    /// By round and table, and then the games outside any round. A cancelled pairing is none.
    pub fn encounters(&self) -> Vec<Encounter<'_>> {
        let mut unpaired: HashMap<GameId, &Played> = self.games.iter().map(|game| (game.id, game)).collect();
        let mut encounters = Vec::new();
        for pairing in self.pairings.iter().filter(|pairing| !pairing.cancelled) {
            let Some(players) = pairing.players() else { continue };
            let game = pairing.game_id.and_then(|id| unpaired.remove(&id));
            encounters.push(self.encounter(Some(pairing), game, players));
        }
        for game in self.games.iter().filter(|game| unpaired.contains_key(&game.id)) {
            encounters.push(self.encounter(None, Some(game), game.players));
        }
        encounters
    }

    fn encounter<'a>(
        &self,
        pairing: Option<&'a Pairing>,
        game: Option<&'a Played>,
        seated: ByColor<EntrantId>,
    ) -> Encounter<'a> {
        let players = game.filter(|game| game.colors_known).map_or(seated, |game| game.players);
        let as_paired = pairing.filter(|_| players == seated);
        let stones = game.and_then(|game| game.stones).or(as_paired.map(|pairing| pairing.stones)).unwrap_or_default();
        let komi = game.and_then(|game| game.komi).or(as_paired.map(|pairing| pairing.komi));
        let results = game.map(|game| players.map(|player| self.result_for(player, game))).unwrap_or_default();
        Encounter { pairing, game, players, stones, komi, results }
    }

    fn result_for(&self, player: EntrantId, game: &Played) -> Score {
        let winner = match (game.outcome, self.jigo) {
            (Outcome::Jigo, Jigo::WhiteWins) if game.colors_known => Some(game.players.white),
            (Outcome::Jigo, Jigo::BlackWins) if game.colors_known => Some(game.players.black),
            (Outcome::Jigo, _) => return Score::HALF,
            _ => game.winner,
        };
        if winner == Some(player) { Score::ONE } else { Score::ZERO }
    }

    /// Nothing, but under McMahon.
    pub fn start_score(&self, id: EntrantId) -> Score {
        if self.format() != Format::Mcmahon {
            return Score::ZERO;
        }
        let (player, settings) = (&self.players[&id], self.settings());
        let [own, floor, bar] =
            [player.on_entry.rank, settings.floor, settings.bar].map(|rank| self.steps_above_30k(rank));
        player.entrant.start_score.unwrap_or(Score::whole(own.max(floor).min(bar)))
    }

    /// McMahon's scale, on which 1 dan is 30.
    pub(super) fn steps_above_30k(&self, rank: ClubRank) -> i64 {
        i64::from(self.handicaps.ranks.usual(rank).level()) + 30
    }

    /// Everyone's score as it stood once a round had been played. Games outside any round count.
    pub fn scores_after(&self, last_round: i64) -> BTreeMap<EntrantId, Score> {
        let mut scores: BTreeMap<_, _> = self.players.keys().map(|&id| (id, self.start_score(id))).collect();
        for encounter in self.encounters().iter().filter(|encounter| encounter.round() <= Some(last_round)) {
            for (player, color, _) in encounter.sides() {
                *scores.entry(player).or_default() += encounter.results[color];
            }
        }
        if self.format().is_swiss() {
            for (player, score) in self.for_rounds_not_played(last_round) {
                *scores.entry(player).or_default() += score;
            }
        }
        scores
    }

    /// What byes and absences have given each player.
    fn for_rounds_not_played(&self, last_round: i64) -> Vec<(EntrantId, Score)> {
        let (mut byes, mut seated) = (HashMap::<EntrantId, i64>::new(), HashMap::<EntrantId, BTreeSet<i64>>::new());
        for pairing in self.pairings.iter().filter(|pairing| pairing.round <= last_round) {
            *byes.entry(pairing.black_id).or_default() += i64::from(pairing.white_id.is_none());
            for player in pairing.seated() {
                seated.entry(player).or_default().insert(pairing.round);
            }
        }
        let score = |player: EntrantId| {
            let absences = last_round - seated.get(&player).map_or(0, |rounds| rounds.len() as i64);
            let for_absences = if self.format() == Format::Mcmahon { absences / 2 } else { 0 };
            Score::whole(byes.get(&player).unwrap_or(&0) + for_absences)
        };
        self.players.keys().map(|&player| (player, score(player))).collect()
    }

    /// How many more games a pair owes in a league, not counting those that they are at a table for.
    pub fn games_owed(&self, pair: [EntrantId; 2]) -> i64 {
        if self.format() != Format::League || self.class_of(pair[0]) != self.class_of(pair[1]) {
            return 0;
        }
        let met = self.encounters().iter().filter(|encounter| encounter.pair() == unordered(pair)).count();
        (self.settings().games_per_pair(Format::League).unwrap_or(1) - met as i64).max(0)
    }

    pub fn owes_a_game(&self, pair: [EntrantId; 2]) -> bool {
        self.open_pairing(pair).is_some() || self.games_owed(pair) > 0
    }

    /// The earliest.
    pub fn open_pairing(&self, [one, other]: [EntrantId; 2]) -> Option<&Pairing> {
        self.pairings.iter().find(|pairing| pairing.is_open() && pairing.has(one) && pairing.has(other))
    }

    /// The same for every draw of one round.
    pub(super) fn lot(&self, round: i64) -> fastrand::Rng {
        fastrand::Rng::with_seed((self.tournament.seed as u64).wrapping_add(round as u64))
    }
}

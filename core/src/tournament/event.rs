//! A tournament with all that has happened in it.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::civil::Date;

use super::{Entrant, Format, Handicaps, Jigo, Pairing, Score, Settings, Strength, Tournament};
use crate::handicap::{Color, Komi, Stones};
use crate::model::{ByColor, EntrantId, GameId, MemberId, unordered};
use crate::points::ranks::ClubRank;
use crate::points::result::{GameResult, Margin, Outcome};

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
    /// Only in the event that [`super::Teams`] makes, whose players are teams: what each has won on each board.
    pub board_wins: Option<BTreeMap<EntrantId, Vec<Score>>>,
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
    pub margin: Option<Margin>,
    pub stones: Option<Stones>,
    pub komi: Option<Komi>,
    pub even: Option<bool>,
}

impl Played {
    /// Its players, but for one who lost by forfeit.
    pub fn those_who_came(&self) -> impl Iterator<Item = EntrantId> {
        let has_come = |player: &EntrantId| self.outcome != Outcome::Forfeit || self.winner == Some(*player);
        self.players.black_first().into_iter().filter(has_come)
    }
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
    /// One for a win and a half for a jigo, whatever those are worth.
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
        GameResult::from_parts(game.outcome, winner, game.margin)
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

    pub fn is_finished(&self) -> bool {
        self.tournament.finished_at.is_some()
    }

    /// As it would stand if it were finished now.
    pub fn as_finished(&self) -> Self {
        let mut event = self.clone();
        event.tournament.finished_at.get_or_insert(self.tournament.created_at);
        event
    }

    pub fn has_begun(&self) -> bool {
        !self.pairings.is_empty() || !self.games.is_empty()
    }

    /// Whether an entrant has been paired, or has played.
    pub fn has_been_seated(&self, id: EntrantId) -> bool {
        let has_played = self.games.iter().any(|game| game.players.black_first().contains(&id));
        has_played || self.pairings.iter().any(|pairing| pairing.has(id))
    }

    pub fn rounds_paired(&self) -> i64 {
        self.pairings.iter().map(|pairing| pairing.round).max().unwrap_or(0)
    }

    pub fn round(&self, round: i64) -> impl Iterator<Item = &Pairing> {
        self.pairings.iter().filter(move |pairing| pairing.round == round)
    }

    pub fn byes(&self) -> impl Iterator<Item = &Pairing> {
        self.pairings.iter().filter(|pairing| pairing.white_id.is_none())
    }

    pub fn open_pairings(&self) -> impl Iterator<Item = &Pairing> {
        self.pairings.iter().filter(|pairing| pairing.is_open())
    }

    /// The encounters that have a game. Nothing else counts in the standings.
    pub fn results(&self) -> Vec<Encounter<'_>> {
        let mut encounters = self.encounters();
        encounters.retain(|encounter| encounter.game.is_some());
        encounters
    }

    /// The pairs who had met before a round.
    pub fn met_before(&self, round: i64) -> HashSet<[EntrantId; 2]> {
        self.encounters().iter().filter(|earlier| earlier.round() < Some(round)).map(Encounter::pair).collect()
    }

    /// The competitors who meet in a round, and not for the first time.
    pub fn repeats_in(&self, round: i64) -> HashSet<[EntrantId; 2]> {
        let event = self.competitors();
        let met = event.met_before(round);
        event.round(round).filter_map(Pairing::pair).filter(|pair| met.contains(pair)).collect()
    }

    /// With these pairings in place of a round's own.
    pub fn with_round(&self, round: i64, pairings: &[Pairing]) -> Self {
        let mut event = self.clone();
        event.pairings.retain(|pairing| pairing.round != round);
        event.pairings.extend_from_slice(pairings);
        event.pairings.sort_by_key(|pairing| pairing.round);
        event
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

    /// How many more games a pair owes in a league, not counting those that they are at a table for.
    pub fn games_owed(&self, pair: [EntrantId; 2]) -> i64 {
        if self.format() != Format::League || self.has_teams() || self.class_of(pair[0]) != self.class_of(pair[1]) {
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

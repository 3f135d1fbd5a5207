//! Who has taken part, and what each has scored. Only a game, a forfeit or a bye counts: a pairing alone does not.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Event, Format, Pairing, Score};
use crate::model::EntrantId;

/// A win with nobody across the board.
#[derive(Clone, Copy)]
pub struct Walkover<'a> {
    pub pairing: &'a Pairing,
    /// The other team was a player short, which is a forfeit. Otherwise it is a bye.
    pub is_of_an_empty_seat: bool,
    pub worth: Score,
}

impl Event {
    /// A rest in a league is none, nor is a bye in a bracket. An empty seat is one once the team is seen to be there.
    pub fn walkovers(&self) -> Vec<Walkover<'_>> {
        let (mut in_a_match, mut turned_up) = (HashSet::new(), HashSet::new());
        if self.has_teams() && self.format() != Format::Match {
            let of_team = |round: i64, player| (round, self.team_of(player));
            let mut forfeits = HashMap::new();
            for pairing in self.pairings.iter().filter(|pairing| pairing.white_id.is_some()) {
                in_a_match.extend(pairing.seated().map(|player| of_team(pairing.round, player)));
            }
            for (pairing, game) in self.results().iter().filter_map(|result| result.pairing.zip(result.game)) {
                turned_up.extend(game.those_who_came().map(|player| of_team(pairing.round, player)));
                for player in pairing.seated().filter(|&player| game.those_who_came().all(|came| came != player)) {
                    *forfeits.entry(of_team(pairing.round, player)).or_insert(0) += 1;
                }
            }
            // A team is taken to have stayed away only if most of it did.
            for bye in self.byes() {
                forfeits.entry(of_team(bye.round, bye.black_id)).and_modify(|forfeits| *forfeits -= 1);
            }
            turned_up.extend(forfeits.into_iter().filter(|&(_, forfeits)| forfeits <= 0).map(|(team, _)| team));
        }
        let mut walkovers = Vec::new();
        for pairing in self.byes() {
            let team = (pairing.round, self.team_of(pairing.black_id));
            let is_of_an_empty_seat = in_a_match.contains(&team);
            let counts = if is_of_an_empty_seat { turned_up.contains(&team) } else { self.format().is_swiss() };
            let worth =
                if is_of_an_empty_seat { self.settings().scores.forfeit_win() } else { self.settings().scores.bye() };
            walkovers.extend(counts.then_some(Walkover { pairing, is_of_an_empty_seat, worth }));
        }
        walkovers
    }

    /// A bye alone shows that someone came only while nothing says otherwise.
    pub fn those_who_took_part(&self) -> HashSet<EntrantId> {
        let mut came: HashSet<EntrantId> = self.walkovers().iter().map(|walkover| walkover.pairing.black_id).collect();
        came.extend(self.byes().filter(|_| self.format() == Format::Knockout).map(|bye| bye.black_id));
        let missed = self.those_known_to_be_away();
        came.retain(|player| !missed.contains(player));
        came.extend(self.games.iter().flat_map(|game| game.those_who_came()));
        came
    }

    /// Whoever has withdrawn, or lost by forfeit.
    pub(super) fn those_known_to_be_away(&self) -> HashSet<EntrantId> {
        let mut away: HashSet<EntrantId> =
            self.players.keys().copied().filter(|&id| self.entrant(id).withdrawn).collect();
        for game in &self.games {
            away.extend(
                game.players.black_first().into_iter().filter(|&id| game.those_who_came().all(|came| came != id)),
            );
        }
        away
    }

    /// Everyone's score as it stood once a round had been played. Games outside any round count.
    pub fn scores_after(&self, last_round: i64) -> BTreeMap<EntrantId, Score> {
        let worth = &self.settings().scores;
        let mut scores: BTreeMap<_, _> = self.players.keys().map(|&id| (id, self.start_score(id))).collect();
        for encounter in self.encounters().iter().filter(|encounter| encounter.round() <= Some(last_round)) {
            let Some(game) = encounter.game else { continue };
            for (player, color, _) in encounter.sides() {
                *scores.entry(player).or_default() += worth.of(game.outcome, encounter.results[color]);
            }
        }
        for walkover in self.walkovers().iter().filter(|walkover| walkover.pairing.round <= last_round) {
            *scores.entry(walkover.pairing.black_id).or_default() += walkover.worth;
        }
        if self.format() == Format::Mcmahon {
            let seated = self.rounds_seated(last_round);
            for (player, score) in &mut scores {
                let absences = last_round - seated.get(player).map_or(0, |rounds| rounds.len() as i64);
                *score += Score::whole(absences / 2);
            }
        }
        scores
    }

    fn rounds_seated(&self, last_round: i64) -> HashMap<EntrantId, HashSet<i64>> {
        let mut seated = HashMap::<_, HashSet<_>>::new();
        for pairing in self.pairings.iter().filter(|pairing| pairing.round <= last_round) {
            for player in pairing.seated() {
                seated.entry(player).or_default().insert(pairing.round);
            }
        }
        seated
    }
}

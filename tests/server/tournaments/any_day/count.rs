//! What the manual says of a day, worked out from the organiser's notes.

use std::collections::{BTreeMap, BTreeSet};

use super::day::{Day, End, Note, PRIZES, items, players_of};
use crate::support::*;

/// A side's figures, the most important first. More is better.
type Figures = Vec<f64>;

fn worth(note: &Note, member: i64) -> f64 {
    if note.end == End::Jigo { 0.5 } else { f64::from(u8::from(note.players[0] == member)) }
}

fn byes_of(round: &Value) -> Vec<i64> {
    items(&round["byes"]).iter().map(|bye| bye["id"].as_i64().unwrap()).collect()
}

impl Day {
    fn is_swiss(&self) -> bool {
        matches!(self.format, "swiss" | "mcmahon")
    }

    fn games_of(&self, member: i64) -> impl Iterator<Item = &Note> {
        self.notes.iter().filter(move |note| note.players.contains(&member))
    }

    fn side(&self, member: i64) -> &str {
        &self.sides[&member]
    }

    fn have_met_before(&self, round: i64, mut sides: [&str; 2]) -> bool {
        sides.sort_unstable();
        let is_theirs = |note: &&Note| BTreeSet::from(note.players.map(|member| self.side(member))).iter().eq(&sides);
        self.notes.iter().filter(is_theirs).any(|note| note.round < round)
    }

    /// Whether these sides can all be paired anew, but for one if they are odd.
    fn can_pair(&self, sides: &[&str]) -> bool {
        let without = |gone: &[&str]| Vec::from_iter(sides.iter().copied().filter(|side| !gone.contains(side)));
        let Some(&first) = sides.first() else { return true };
        let is_new = |other: &&&str| !self.have_met_before(i64::MAX, [first, other]);
        (sides.len() % 2 == 1 && self.can_pair(&without(&[first])))
            || sides[1..].iter().filter(is_new).any(|other| self.can_pair(&without(&[first, other])))
    }

    fn sides_there(&self) -> Vec<&str> {
        let there = self.sides.keys().filter(|&&member| self.is_there(member, self.rounds + 1));
        Vec::from_iter(BTreeSet::from_iter(there.map(|&member| self.side(member))))
    }

    pub fn check_that_a_repeat_is_needed(&self) {
        let there = self.sides_there();
        assert!(there.len() < 2 || !self.can_pair(&there));
    }

    /// Of a round that teai has just paired by itself.
    pub fn check_the_pairing(&self, round: &Value) {
        let tables: Vec<[i64; 2]> = items(&round["pairings"]).iter().map(players_of).collect();
        assert!(tables.concat().into_iter().chain(byes_of(round)).all(|member| self.is_there(member, self.rounds + 1)));
        if self.has_teams() {
            for (index, pairing) in items(&round["pairings"]).iter().enumerate() {
                let is_top = pairing["position"] == 1;
                assert!(is_top || self.side(tables[index - 1][0]) == self.side(tables[index][1]), "colours alternate");
            }
        }
        if !self.is_swiss() {
            return;
        }
        assert!(items(&round["pairings"]).iter().all(|pairing| pairing["repeat"] == false));
        if let ([bye], false) = (&byes_of(round)[..], self.has_teams()) {
            let earlier: Vec<i64> = (1..=self.rounds).flat_map(|round| byes_of(&self.round(round))).collect();
            let had = |side: &str| earlier.iter().filter(|&&member| self.side(member) == side).count();
            let there = self.sides_there();
            for &other in there.iter().filter(|&&other| had(other) < had(self.side(*bye))) {
                let rest: Vec<&str> = there.iter().copied().filter(|&side| side != other).collect();
                assert!(!self.can_pair(&rest), "{other} has had fewer byes than {bye}");
            }
        }
    }

    pub fn check_the_rounds(&self) {
        for round in 1..=self.rounds {
            for pairing in items(&self.round(round)["pairings"]) {
                let players = players_of(pairing);
                let have_met = match self.format {
                    "match" => {
                        self.games_of(players[0]).any(|note| note.round < round && note.players.contains(&players[1]))
                    }
                    _ => self.have_met_before(round, players.map(|member| self.side(member))),
                };
                assert_eq!(pairing["repeat"], have_met, "round {round}: {players:?}");
            }
        }
    }

    /// Of a player of their own, without McMahon's starting score.
    fn score(&self, rounds: &[Value], member: i64) -> f64 {
        let byes = rounds.iter().filter(|round| self.is_swiss() && byes_of(round).contains(&member)).count();
        let is_seated = |round: &&Value| {
            byes_of(round).contains(&member)
                || items(&round["pairings"]).iter().any(|table| players_of(table).contains(&member))
        };
        let absences = rounds.len() - rounds.iter().filter(is_seated).count();
        let start = if self.format == "mcmahon" { 25 + absences / 2 } else { 0 };
        self.games_of(member).map(|note| worth(note, member)).sum::<f64>() + (byes + start) as f64
    }

    /// Score, SOS and margin.
    fn players_figures(&self, rounds: &[Value], member: i64) -> Figures {
        let opponent = |note: &Note| note.players[usize::from(note.players[0] == member)];
        let mut sos: f64 = self.games_of(member).map(|note| self.score(rounds, opponent(note))).sum();
        if self.format == "mcmahon" {
            sos += 25.0 * (rounds.len() - self.games_of(member).count()) as f64;
        }
        let margin =
            |note: &Note| if let End::Won(by) = note.end { by as f64 * (2.0 * worth(note, member) - 1.0) } else { 0.0 };
        vec![self.score(rounds, member), sos, self.games_of(member).map(margin).sum()]
    }

    /// The boards that a team won in one round. An empty seat counts unless most of the team has stayed away.
    fn boards(&self, round: &Value, team: &str) -> f64 {
        let is_ours = |member: &i64| self.side(*member) == team;
        let games = self.notes.iter().filter(|note| round["round"] == note.round);
        let ours: Vec<(&Note, i64)> =
            games.filter_map(|note| Some((note, note.players.into_iter().find(is_ours)?))).collect();
        let is_outnumbered = (1..=byes_of(round).into_iter().filter(is_ours).count()).contains(&ours.len());
        let has_turned_up = is_outnumbered
            || ours.iter().any(|(note, member)| note.end != End::Forfeited || note.players[0] == *member);
        let has_a_match = items(&round["pairings"]).iter().any(|table| players_of(table).iter().any(is_ours));
        let counts_byes = if has_a_match { has_turned_up && self.format != "match" } else { self.is_swiss() };
        let unopposed = byes_of(round).into_iter().filter(|member| counts_byes && is_ours(member)).count();
        ours.iter().map(|(note, member)| worth(note, *member)).sum::<f64>() + unopposed as f64
    }

    /// Matches and boards.
    fn teams_figures(&self, rounds: &[Value], team: &str) -> Figures {
        let of_a_round = |round: &Value| {
            let mut tables =
                items(&round["pairings"]).iter().map(|table| players_of(table).map(|member| self.side(member)));
            let Some(teams) = tables.find(|teams| teams.contains(&team)) else {
                return f64::from(u8::from(self.boards(round, team) > 0.0));
            };
            let is_played = self
                .notes
                .iter()
                .any(|note| round["round"] == note.round && teams.contains(&self.side(note.players[0])));
            let lead = self.boards(round, team) - self.boards(round, teams[usize::from(teams[0] == team)]);
            if is_played { 0.5 + lead.clamp(-0.5, 0.5) } else { 0.0 }
        };
        vec![rounds.iter().map(of_a_round).sum(), rounds.iter().map(|round| self.boards(round, team)).sum()]
    }

    fn all_rounds(&self) -> Vec<Value> {
        (1..=self.rounds).map(|round| self.round(round)).collect()
    }

    pub fn check_the_figures(&self) {
        let rounds = self.all_rounds();
        let figure = |row: &Value, field: &str| row[field].as_f64().unwrap();
        if self.has_teams() {
            for row in items(&self.club.list("/tournaments/1/team-standings")) {
                let expected = self.teams_figures(&rounds, row["team"].as_str().unwrap());
                assert_eq!(figure(row, "boards"), expected[1], "{row}");
                assert!(self.format == "knockout" || figure(row, "score") == expected[0], "{row} {expected:?}");
            }
            return;
        }
        for row in items(&self.club.list("/tournaments/1/standings")) {
            let expected = self.players_figures(&rounds, row["member"]["id"].as_i64().unwrap());
            assert_eq!([figure(row, "score"), figure(row, "sos")], expected[..2], "{row}");
            assert!(self.format == "knockout" || figure(row, "margin") == expected[2], "{row} {expected:?}");
        }
    }

    fn has_taken_part(&self, rounds: &[Value], member: i64) -> bool {
        let has_turned_up = self.games_of(member).any(|note| note.end != End::Forfeited || note.players[0] == member);
        let is_known_to_be_away = self.withdrawn.contains(&member) || self.games_of(member).next().is_some();
        let had_a_bye = rounds.iter().any(|round| byes_of(round).contains(&member));
        has_turned_up
            || (had_a_bye
                && !is_known_to_be_away
                && (self.is_swiss() || self.format == "knockout" || self.team_size.is_some()))
    }

    fn places(&self) -> BTreeMap<i64, Option<usize>> {
        let place =
            |row: &Value| (row["member"]["id"].as_i64().unwrap(), row["place"].as_u64().map(|place| place as usize));
        items(&self.club.list("/tournaments/1/standings")).iter().map(place).collect()
    }

    pub fn check_the_places(&self) {
        let (rounds, places) = (self.all_rounds(), self.places());
        let placed = || places.iter().filter_map(|(&member, &place)| Some((member, place?)));
        for (&member, place) in &places {
            let has_taken_part = self.has_taken_part(&rounds, member);
            assert!(has_taken_part || place.is_none(), "{member} is placed, and never came");
            assert!(self.has_teams() || has_taken_part == place.is_some(), "{member} came, and has no place");
        }
        if self.format == "knockout" {
            let winners =
                BTreeSet::from_iter(placed().filter(|&(_, place)| place == 1).map(|(member, _)| self.side(member)));
            return assert!(winners.len() <= 1, "{winners:?}");
        }
        let figures = |member| match self.format {
            "match" => self.teams_figures(&rounds, self.side(member))[1..].to_vec(),
            _ if self.has_teams() => self.teams_figures(&rounds, self.side(member)),
            _ => self.players_figures(&rounds, member),
        };
        let all: Vec<(usize, Figures)> = placed().map(|(member, place)| (place, figures(member))).collect();
        for (place, own) in &all {
            let ahead: Vec<usize> = all.iter().filter(|(_, other)| other > own).map(|(place, _)| *place).collect();
            assert!(ahead.iter().all(|other| other < place), "{all:?}");
            assert!(self.has_teams() || *place == ahead.len() + 1, "{all:?}");
        }
    }

    /// Everyone entered as 5 kyu.
    pub fn cards_with_the_honours(&self, before: &[(i64, String)]) -> Vec<(i64, String)> {
        let mut cards = before.to_vec();
        for row in items(&self.club.list("/tournaments/1/standings")).iter().filter(|_| !self.notes.is_empty()) {
            let Some(place) = row["place"].as_u64() else { continue };
            let (points, rank) = &mut cards[row["member"]["id"].as_u64().unwrap() as usize - 1];
            *points += PRIZES.get(place as usize - 1).unwrap_or(&0);
            let wins = row["wins"].as_i64().unwrap() + row["byes"].as_i64().unwrap();
            *rank = format!("{}k", if wins >= 3 { 3 } else { 5 - i32::from(place <= 2) });
        }
        cards
    }
}

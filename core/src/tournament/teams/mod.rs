//! Teams. An event of teams is paired and placed as an ordinary one whose players are the teams, and whose games are
//! their matches. This module makes that event, and seats its pairings at the boards.

mod boards;
mod matches;
pub(super) mod shifting;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Entrant, Event, Format, Pairing, Player, Score};
use crate::handicap::System;
use crate::model::{ByColor, EntrantId, PairingId};

/// A team has the id of its first entrant, and a match that of its first board.
#[derive(Debug, Clone)]
pub struct Teams {
    pub event: Event,
    /// Each team's players, from the top board down to the reserves.
    pub line_ups: BTreeMap<EntrantId, Vec<EntrantId>>,
    team_of: HashMap<EntrantId, EntrantId>,
    /// For each of the players' pairings: its match, and its position there from 1. A bye of a whole team has positions too.
    boards: HashMap<PairingId, (PairingId, i64)>,
    /// In each match so far.
    won: HashMap<PairingId, ByColor<Score>>,
    /// The matches that have a board with a winner.
    decided: HashSet<PairingId>,
}

impl Event {
    /// Whether its entrants play for teams.
    pub fn has_teams(&self) -> bool {
        self.board_wins.is_none() && (self.format() == Format::Match || self.settings().team_size.is_some())
    }

    /// Its class and its name: two classes may each have a team of one name.
    pub fn team_of(&self, id: EntrantId) -> Option<(Option<&str>, &str)> {
        Some((self.class_of(id), self.entrant(id).team.as_deref()?))
    }

    pub fn teams(&self) -> Option<Teams> {
        self.has_teams().then(|| Teams::of(self))
    }

    /// The event of those who are paired: the teams, or else the players. A `match` pairs players, as its boards shift.
    pub fn competitors(&self) -> Cow<'_, Self> {
        self.paired_teams().map_or(Cow::Borrowed(self), |teams| Cow::Owned(teams.event))
    }

    pub fn paired_teams(&self) -> Option<Teams> {
        (self.has_teams() && self.format() != Format::Match).then(|| Teams::of(self))
    }

    /// A team is in one class. Those of it who were given none are in a team-mate's, or else in the band of its top board.
    pub fn keep_teams_in_one_class(&mut self) {
        if self.settings().team_size.is_none() {
            return;
        }
        let everyone: Vec<EntrantId> = self.players.keys().copied().collect();
        let mut changes = Vec::new();
        for line_up in line_ups(self, &everyone).into_iter().filter_map(|(team, line_up)| team.and(Some(line_up))) {
            let (given, others): (Vec<_>, Vec<_>) = line_up.iter().partition(|&&id| self.entrant(id).class.is_some());
            // A latecomer must not move a team that has been paired.
            let leader = given
                .first()
                .or(others.iter().find(|&&&id| self.has_been_seated(id)))
                .unwrap_or(&&line_up[0])
                .to_owned();
            changes.extend(others.iter().map(|&&id| (id, self.players[leader].class.clone())));
        }
        for (id, class) in changes {
            self.players.entry(id).and_modify(|player| player.class = class);
        }
    }
}

/// Each team's players among these: the seeded in their order, and then the strongest first.
pub fn line_ups<'a>(event: &'a Event, players: &[EntrantId]) -> BTreeMap<Option<&'a str>, Vec<EntrantId>> {
    let mut teams: BTreeMap<_, Vec<EntrantId>> = BTreeMap::new();
    for &id in players {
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

impl Teams {
    fn of(players: &Event) -> Self {
        let classes = players.classes();
        let named = classes.iter().flat_map(|(_, class)| line_ups(players, class)).filter(|(name, _)| name.is_some());
        let line_ups: BTreeMap<_, _> =
            named.filter_map(|(_, line_up)| Some((*line_up.iter().min()?, line_up))).collect();
        let mut handicaps = players.handicaps.clone();
        handicaps.system = System::preset("even").expect("it is built in");
        let event = Event {
            tournament: players.tournament.clone(),
            players: line_ups.iter().map(|(&team, line_up)| (team, as_one_player(players, team, line_up))).collect(),
            pairings: Vec::new(),
            games: Vec::new(),
            handicaps,
            jigo: super::Jigo::Half,
            kept_apart: HashSet::new(),
            board_wins: None,
        };
        let team_of = line_ups.iter().flat_map(|(&team, line_up)| line_up.iter().map(move |&id| (id, team))).collect();
        let mut teams =
            Self { event, line_ups, team_of, boards: HashMap::new(), won: HashMap::new(), decided: HashSet::new() };
        matches::gather(players, &mut teams);
        teams
    }

    pub fn team(&self, player: EntrantId) -> Option<EntrantId> {
        self.team_of.get(&player).copied()
    }

    pub fn name(&self, team: EntrantId) -> &str {
        self.event.entrant(team).team.as_deref().unwrap_or_default()
    }

    /// From 0.
    pub fn place_in_line_up(&self, player: EntrantId) -> Option<usize> {
        self.line_ups[&self.team(player)?].iter().position(|&id| id == player)
    }

    pub fn match_of(&self, board: PairingId) -> Option<PairingId> {
        self.boards.get(&board).map(|&(of_teams, _)| of_teams)
    }

    /// 1 for the top board.
    pub fn position(&self, board: PairingId) -> Option<i64> {
        self.boards.get(&board).map(|&(_, position)| position)
    }

    /// The pairings of `players` that make up a match, or a team's bye.
    pub fn boards_of<'a>(&self, players: &'a Event, of_teams: PairingId) -> impl Iterator<Item = &'a Pairing> {
        players.pairings.iter().filter(move |board| self.match_of(board.id) == Some(of_teams))
    }

    /// By the team that has Black in the match, and by the other.
    pub fn boards_won(&self, of_teams: PairingId) -> ByColor<Score> {
        self.won.get(&of_teams).copied().unwrap_or_default()
    }

    pub(super) fn has_a_decided_board(&self, of_teams: PairingId) -> bool {
        self.decided.contains(&of_teams)
    }
}

/// A team is there while any of it is.
fn as_one_player(players: &Event, team: EntrantId, line_up: &[EntrantId]) -> Player {
    let (first, members) = (&players.players[&team], || line_up.iter().map(|&id| players.entrant(id)));
    let mut absent: Vec<i64> = members().flat_map(|member| member.absent.clone()).collect();
    absent.retain(|&round| members().all(|member| !member.is_there_for(round)));
    let entrant = Entrant {
        club: members().find_map(|member| member.club.clone()),
        seed: members().filter_map(|member| member.team_seed).min(),
        lot: members().filter_map(|member| member.lot).min(),
        absent,
        withdrawn: members().all(|member| member.withdrawn),
        unplaced: members().all(|member| member.unplaced),
        ..first.entrant.clone()
    };
    Player { entrant, ..first.clone() }
}

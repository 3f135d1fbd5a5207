//! The order of finish, as a fold over the games.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::{Encounter, Event, Format, Score, Tiebreak, knockout, teams};
use crate::handicap::Color;
use crate::model::{EntrantId, Tally, shared_places};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Standing {
    pub entrant: EntrantId,
    /// `None` for someone with fewer games than earn a place, or who never came.
    pub place: Option<usize>,
    pub score: Score,
    pub wins: i64,
    pub losses: i64,
    pub jigo: i64,
    pub sos: Score,
    pub sosos: Score,
    pub sodos: Score,
    /// Only where it was looked at: among those who were level until then, and had all met.
    pub direct: Option<Score>,
    /// In a match, what the whole team has won.
    pub team_score: Option<Score>,
    /// What put them ahead of the next in the list, if that was not the first in the order.
    pub ahead_by: Option<Tiebreak>,
}

impl Standing {
    pub fn games(&self) -> i64 {
        self.wins + self.losses + self.jigo
    }

    pub fn win_rate(&self) -> f64 {
        Tally { games: self.games(), wins: self.wins, losses: self.losses, jigo: self.jigo }.win_rate()
    }

    /// More is better.
    fn measure(&self, tiebreak: Tiebreak) -> i64 {
        match tiebreak {
            Tiebreak::Score => self.score.quarters(),
            Tiebreak::Wins => self.wins,
            Tiebreak::WinsLessLosses => self.wins - self.losses,
            Tiebreak::WinRate => (self.win_rate() * 1e12) as i64,
            Tiebreak::Sos => self.sos.quarters(),
            Tiebreak::Sosos => self.sosos.quarters(),
            Tiebreak::Sodos => self.sodos.quarters(),
            Tiebreak::Direct => self.direct.unwrap_or_default().quarters(),
        }
    }
}

/// By class, and then by place.
pub fn standings(event: &Event) -> Vec<Standing> {
    let encounters = event.encounters();
    let mut figures = figures(event, &encounters);
    let mut standings = Vec::new();
    for (_, class) in event.classes() {
        let mut rows: Vec<Standing> = class.iter().filter_map(|id| figures.remove(id)).collect();
        match event.format() {
            Format::Knockout => {
                let progress = knockout::progress(event, &class);
                place_by(&mut rows, |row| progress.get(&row.entrant).copied());
            }
            Format::Match => place_by_team(event, &class, &mut rows),
            _ => place_by_tiebreaks(event, &encounters, &mut rows),
        }
        standings.extend(rows);
    }
    standings
}

fn figures(event: &Event, encounters: &[Encounter<'_>]) -> BTreeMap<EntrantId, Standing> {
    let rounds = event.rounds_paired();
    let scores = event.scores_after(rounds);
    let blank = |(&entrant, &score)| (entrant, Standing { entrant, score, ..Standing::default() });
    let mut figures: BTreeMap<EntrantId, Standing> = scores.iter().map(blank).collect();
    let mut opponents: BTreeMap<EntrantId, Vec<EntrantId>> = BTreeMap::new();
    for encounter in encounters {
        let handicap = if event.format() == Format::Mcmahon { encounter.handicap() } else { 0 };
        for (player, color, opponent) in encounter.sides() {
            let (row, result) = (figures.entry(player).or_default(), encounter.results[color]);
            let term = scores[&opponent] + Score::whole(if color == Color::White { handicap } else { -handicap });
            row.sos += term;
            row.sodos += term.times(result);
            row.wins += i64::from(result == Score::ONE);
            row.jigo += i64::from(result == Score::HALF);
            row.losses += i64::from(encounter.winner() == Some(opponent));
            opponents.entry(player).or_default().push(opponent);
        }
    }
    // A round with no opponent counts as one against a copy of the player who never scored.
    let opponents_of = |player| opponents.get(&player).map_or(&[][..], Vec::as_slice);
    let for_empty_rounds = |player, times: i64| {
        let empty_rounds = (rounds - opponents_of(player).len() as i64).max(0);
        Score::from_quarters(event.start_score(player).quarters() * empty_rounds * times)
    };
    for (&player, row) in &mut figures {
        row.sos += for_empty_rounds(player, 1);
    }
    let sos: BTreeMap<EntrantId, Score> = figures.iter().map(|(&player, row)| (player, row.sos)).collect();
    for (&player, row) in &mut figures {
        row.sosos =
            opponents_of(player).iter().map(|opponent| sos[opponent]).sum::<Score>() + for_empty_rounds(player, rounds);
    }
    figures
}

/// Sorts the best first. Equals share a place.
fn place_by<K: Ord>(rows: &mut [Standing], key: impl Fn(&Standing) -> K) {
    rows.sort_by_key(|row| Reverse(key(row)));
    for (place, level) in shared_places(rows, key) {
        share(level, place);
    }
}

fn share(level: &mut [Standing], place: usize) {
    for row in level {
        row.place = Some(place);
    }
}

/// Each player has their team's place.
fn place_by_team(event: &Event, class: &[EntrantId], rows: &mut [Standing]) {
    let (records, line_ups) = (teams::records(event, class), teams::line_ups(event, class));
    let team_of = |row: &Standing| event.entrant(row.entrant).team.as_deref();
    for row in rows.iter_mut() {
        let own = &records[&team_of(row)];
        row.team_score = Some(own[0]);
        row.place = team_of(row).map(|_| 1 + records.values().filter(|&other| other > own).count());
    }
    rows.sort_by_key(|row| {
        let board = line_ups[&team_of(row)].iter().position(|&player| player == row.entrant);
        (row.place.is_none(), row.place, team_of(row), board)
    });
}

fn place_by_tiebreaks(event: &Event, encounters: &[Encounter<'_>], rows: &mut [Standing]) {
    let least_games = event.settings().min_games.unwrap_or(0);
    let never_came = |row: &Standing| {
        let may_yet_come = event.tournament.finished_at.is_none() && !event.entrant(row.entrant).withdrawn;
        !may_yet_come && row.games() == 0 && !event.has_taken_part(row.entrant)
    };
    let has_a_place = |row: &Standing| row.games() >= least_games && !never_came(row);
    rows.sort_by_cached_key(|row| !has_a_place(row));
    let (placed, unplaced) = rows.split_at_mut(rows.partition_point(has_a_place));
    let order = event.settings().tiebreaks(event.format());
    break_ties(placed, 1, &order, encounters);
    break_ties(unplaced, 1, &order, encounters);
    for row in unplaced {
        row.place = None;
    }
    for row in rows {
        row.ahead_by.take_if(|tiebreak| Some(&*tiebreak) == order.first());
    }
}

/// Places those who are level so far, from `place` on.
fn break_ties(level: &mut [Standing], mut place: usize, order: &[Tiebreak], encounters: &[Encounter<'_>]) {
    let (Some((&tiebreak, later)), 2..) = (order.split_first(), level.len()) else { return share(level, place) };
    if tiebreak == Tiebreak::Direct {
        count_direct(level, encounters);
    }
    level.sort_by_key(|row| Reverse(row.measure(tiebreak)));
    let end = place + level.len();
    for still_level in level.chunk_by_mut(|one, other| one.measure(tiebreak) == other.measure(tiebreak)) {
        break_ties(still_level, place, later, encounters);
        place += still_level.len();
        if let Some(last) = still_level.last_mut().filter(|_| place < end) {
            last.ahead_by = Some(tiebreak);
        }
    }
}

fn count_direct(level: &mut [Standing], encounters: &[Encounter<'_>]) {
    let players: HashSet<EntrantId> = level.iter().map(|row| row.entrant).collect();
    let is_among_them = |encounter: &&Encounter<'_>| {
        encounter.game.is_some() && encounter.pair().iter().all(|player| players.contains(player))
    };
    let games: Vec<&Encounter<'_>> = encounters.iter().filter(is_among_them).collect();
    let pairs: HashSet<_> = games.iter().map(|game| game.pair()).collect();
    if 2 * pairs.len() < players.len() * (players.len() - 1) {
        return;
    }
    for row in level {
        let own = games.iter().flat_map(|game| game.sides().map(|(player, color, _)| (player, game.results[color])));
        row.direct = Some(own.filter(|(player, _)| *player == row.entrant).map(|(_, result)| result).sum());
    }
}

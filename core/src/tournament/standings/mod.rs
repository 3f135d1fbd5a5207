//! The order of finish, as a fold over the games.

mod figures;
mod placing;

use std::collections::{HashMap, HashSet};

use super::{Event, Format, Score, Teams, Tiebreak};
use crate::model::{EntrantId, Tally};

/// Of a player, or in the event of the teams, of a team.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Standing {
    pub entrant: EntrantId,
    /// `None` for someone who never came, has fewer games than earn a place, or was left unplaced.
    pub place: Option<usize>,
    /// Like the place, and counted on through those who have none.
    pub order: usize,
    /// Whether they may get a prize, a rank or a certificate: they took part, and their class has had a game.
    pub may_be_honoured: bool,
    pub score: Score,
    pub wins: i64,
    pub losses: i64,
    pub jigo: i64,
    /// Those that scored.
    pub byes: i64,
    pub sos: Score,
    pub sosos: Score,
    pub sodos: Score,
    pub margin: Score,
    pub wins_by_round: Score,
    /// Only where it was looked at: among those who were level until then, and had all met.
    pub direct: Option<Score>,
    pub seed: Option<i64>,
    /// A team's, from the top board down.
    pub board_wins: Vec<Score>,
    /// A player's team's: its boards in a match, and otherwise its score.
    pub team_score: Option<Score>,
    /// What put them ahead of the next in the list, if that was not the first in the order.
    pub ahead_by: Option<Tiebreak>,
    /// Whether the lot parted them from others.
    pub is_by_lot: bool,
    /// What each figure that is a sum is made of, in the order played.
    pub parts: Vec<(Tiebreak, Score)>,
}

impl Standing {
    pub fn games(&self) -> i64 {
        self.wins + self.losses + self.jigo
    }

    /// What an order of finish counts as wins. Or a bye, which nobody chooses, would be worse than a loss.
    pub fn wins_and_byes(&self) -> i64 {
        self.wins + self.byes
    }

    pub fn wins_less_losses(&self) -> i64 {
        self.wins_and_byes() - self.losses
    }

    pub fn win_rate(&self) -> f64 {
        Tally { games: self.games() + self.byes, wins: self.wins_and_byes(), losses: self.losses, jigo: self.jigo }
            .win_rate()
    }

    pub fn wins_times_rate(&self) -> f64 {
        self.wins_and_byes() as f64 * self.win_rate()
    }

    pub fn boards(&self) -> Score {
        self.board_wins.iter().copied().sum()
    }

    /// The place that earns a prize or a certificate.
    pub fn honoured_place(&self) -> Option<usize> {
        self.place.filter(|_| self.may_be_honoured)
    }
}

impl Event {
    /// Empty in a knockout. Where there are teams, it is theirs.
    pub fn order_of_finish(&self) -> Vec<Tiebreak> {
        match self.format() {
            Format::Match => vec![Tiebreak::Boards, Tiebreak::TopBoards],
            format => self.settings().tiebreaks(format),
        }
    }
}

/// By class, and then by place.
pub fn standings(event: &Event) -> Vec<Standing> {
    let (results, teams) = (event.results(), event.teams());
    let of_teams = teams.as_ref().map(|teams| standings(&teams.event)).unwrap_or_default();
    let mut figures = figures::of(event, &results);
    let (took_part, away) = (event.those_who_took_part(), event.those_known_to_be_away());
    let is_counted_in = |id: EntrantId| {
        let may_yet_come = !event.is_finished() && !away.contains(&id);
        (took_part.contains(&id) || may_yet_come) && !event.entrant(id).unplaced
    };
    let classes_with_a_game: HashSet<_> =
        event.games.iter().flat_map(|game| game.players.black_first()).map(|id| event.class_of(id)).collect();
    let mut standings = Vec::new();
    for (name, class) in event.classes() {
        let mut rows: Vec<Standing> = class.iter().filter_map(|id| figures.remove(id)).collect();
        for row in &mut rows {
            row.may_be_honoured = took_part.contains(&row.entrant) && classes_with_a_game.contains(&name);
        }
        match &teams {
            Some(teams) => place_by_team(event, teams, &of_teams, &mut rows, is_counted_in),
            None => placing::place(event, &results, &class, &mut rows, is_counted_in),
        }
        standings.extend(rows);
    }
    standings
}

/// Each player who counts has their team's place.
fn place_by_team(
    event: &Event,
    teams: &Teams,
    of_teams: &[Standing],
    rows: &mut [Standing],
    is_counted_in: impl Fn(EntrantId) -> bool,
) {
    let listed: HashMap<EntrantId, usize> = of_teams.iter().map(|team| team.entrant).zip(0..).collect();
    let index_of_team = |row: &Standing| teams.team(row.entrant).map(|team| listed[&team]);
    for row in rows.iter_mut() {
        let Some(team) = index_of_team(row).map(|index| &of_teams[index]) else { continue };
        row.team_score = Some(if event.format() == Format::Match { team.boards() } else { team.score });
        row.place = team.place.filter(|_| is_counted_in(row.entrant));
        row.order = team.order;
    }
    rows.sort_by_cached_key(|row| (index_of_team(row).unwrap_or(usize::MAX), teams.place_in_line_up(row.entrant)));
}

/// Each set of those who share a place, in standings that are not of teams' players.
pub fn shared_places<'a>(event: &Event, standings: &'a [Standing]) -> Vec<&'a [Standing]> {
    let position = |row: &Standing| (event.class_of(row.entrant), row.order);
    standings.chunk_by(|one, next| position(one) == position(next)).filter(|level| level.len() > 1).collect()
}

//! Seating two teams at their boards.

use std::collections::HashMap;

use crate::handicap::Color;
use crate::model::{ByColor, EntrantId};
use crate::tournament::{Event, Meeting, Referee, Seat, Seated};

impl Event {
    /// Turns the competitors' seats into the players'. Whoever is there moves up to fill a gap, so an empty seat is
    /// always at the bottom.
    pub fn at_their_boards(&self, round: i64, seats: Vec<Seat>) -> Vec<Seat> {
        let (Some(teams), Some(size)) = (self.paired_teams(), self.settings().team_size) else { return seats };
        // A team that changes its opponent keeps the order in which it sits.
        let seated_at: HashMap<EntrantId, Option<i64>> = self
            .round(round)
            .flat_map(|board| board.seated().map(|player| (player, teams.position(board.id))))
            .collect();
        let playing = |team: EntrantId| -> Vec<EntrantId> {
            let mut there = teams.line_ups[&team].clone();
            there.retain(|&id| self.entrant(id).is_there_for(round));
            there.sort_by_key(|id| seated_at.get(id).copied().flatten().unwrap_or(i64::MAX));
            there.truncate(size as usize);
            there
        };
        let (referee, mut boards) = (self.referee(round), Vec::new());
        for seat in seats {
            let [first, second] = match seat.who {
                Seated::Game(meeting) => meeting.players.black_first().map(playing),
                Seated::Bye(team) => [playing(team), Vec::new()],
            };
            let tables: Vec<[EntrantId; 2]> = first.iter().zip(&second).map(|(&one, &other)| [one, other]).collect();
            let unopposed = first[tables.len()..].iter().chain(&second[tables.len()..]).map(|&id| Seated::Bye(id));
            let games = alternating(&referee, &tables, Color::Black).into_iter().map(Seated::Game);
            boards.extend(games.chain(unopposed).map(|who| Seat { who, ..seat }));
        }
        boards
    }
}

/// Each table has one team's player first. That team has `color` in the first even game, and then each colour in turn.
pub fn alternating(referee: &Referee<'_>, tables: &[[EntrantId; 2]], mut color: Color) -> Vec<Meeting> {
    let meeting = |&[ours, theirs]: &[EntrantId; 2]| {
        let mut meeting = referee.meeting([ours, theirs]);
        if meeting.even {
            meeting.players = ByColor::giving(color, ours, theirs);
            color = color.opposite();
        }
        meeting
    };
    tables.iter().map(meeting).collect()
}

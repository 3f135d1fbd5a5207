//! The screen on the wall.

use askama::Template;
use serde::Deserialize;

use super::request::{PageRequest, show};
use super::standings::PeriodStandings;
use super::{Pages, Reply};
use crate::club::standings::Standing;
use crate::club::views::BoardView;
use crate::club::{room, tournaments};
use crate::http::display::tournament::{Overview, Table};
use crate::http::web::prelude::*;
use crate::model::TournamentId;
use crate::tournament;

in_the_requests_language!(Wall);

const MEMBERS_IN_A_TURN: usize = 14;
/// With more at once, the terms could not be read from across a room.
const BOARDS_IN_A_TURN: usize = 24;

pub fn add_to(pages: &mut Pages) {
    pages.get_heavy(Permission::ReadPublic, path::WALL, wall);
}

#[derive(Template)]
#[template(path = "wall.html")]
struct Wall {
    request: PageRequest,
    boards: Vec<BoardView>,
    period: PeriodStandings,
    /// The script counts it up, and a long list shows its next part.
    turn: u32,
    /// How many things take turns on the screen: each of today's tournaments, and the club's own games.
    screens: u32,
    /// In its turn.
    tournament: Option<Overview>,
}

#[derive(Deserialize)]
struct WallQuery {
    turn: Option<u32>,
    /// To show this one alone.
    tournament: Option<TournamentId>,
}

async fn wall(request: PageRequest) -> Reply {
    let mut tx = request.read().await?;
    let period = PeriodStandings::read(&request, &mut tx).await?;
    let mut boards = room::todays_boards(&mut tx).await?;
    boards.sort_by_key(|board| board.number);
    let query: WallQuery = request.form()?;
    let turn = query.turn.unwrap_or(0);

    let mut screens: Vec<Option<TournamentId>> = vec![query.tournament];
    if screens == [None] && request.uses(Feature::Tournaments) {
        screens = tournaments::of_today(&mut tx).await?.iter().map(|tournament| Some(tournament.id)).collect();
        if screens.is_empty() || boards.iter().any(|board| board.tournament.is_none()) {
            screens.push(None);
        }
    }
    let tournament = match screens[turn as usize % screens.len()] {
        Some(id) => Some(Overview::read(&mut tx, id).await?.telling_namesakes_apart()),
        None => None,
    };
    show(&Wall { boards, period, turn, screens: screens.len() as u32, tournament, request })
}

impl Wall {
    fn boards_shown(&self) -> &[BoardView] {
        self.in_turn(&self.boards, BOARDS_IN_A_TURN)
    }

    fn members_shown(&self) -> &[Standing] {
        self.in_turn(&self.period.standings, MEMBERS_IN_A_TURN)
    }

    /// Of the tournament's last round, unless that was on another day and is over.
    fn tables(&self) -> Vec<Table<'_>> {
        let Some(overview) = &self.tournament else { return Vec::new() };
        let tables = overview.tables(overview.event.rounds_paired());
        let is_current =
            |table: &Table<'_>| table.pairing.is_open() || table.pairing.paired_on == self.request.context().today();
        if tables.iter().any(is_current) { tables } else { Vec::new() }
    }

    /// Of players, or of teams.
    fn byes(&self) -> Vec<&str> {
        let classes =
            self.tournament.iter().flat_map(|overview| overview.round_by_class(overview.event.rounds_paired()));
        classes.flat_map(|class| class.byes).collect()
    }

    fn tables_shown<'a, 'b>(&self, tables: &'a [Table<'b>]) -> &'a [Table<'b>] {
        self.in_turn(tables, self.tables_at_once())
    }

    /// A table of two teams has a third line.
    fn tables_at_once(&self) -> usize {
        let has_teams = self.tournament.as_ref().is_some_and(|overview| overview.event.has_teams());
        if has_teams { BOARDS_IN_A_TURN / 2 } else { BOARDS_IN_A_TURN }
    }

    /// One class at a time, and a long one in parts.
    fn places_shown<'a>(&self, overview: &'a Overview) -> &'a [tournament::Standing] {
        let parts: Vec<_> = overview.standings_by_class().flat_map(|class| class.chunks(MEMBERS_IN_A_TURN)).collect();
        self.in_turn(&parts, 1).first().copied().unwrap_or_default()
    }

    fn in_turn<'a, T>(&self, all: &'a [T], at_once: usize) -> &'a [T] {
        all.chunks(at_once)
            .nth((self.turn / self.screens) as usize % all.len().div_ceil(at_once).max(1))
            .unwrap_or_default()
    }

    /// The style sheet makes the type as large as this many boards allow.
    fn crowding(&self, boards: usize) -> &'static str {
        match boards {
            0..=6 => "few",
            7..=14 => "many",
            _ => "crowded",
        }
    }
}

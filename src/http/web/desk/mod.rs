//! The desk.

mod actions;
mod directory;
mod pairing;

pub use self::actions::{NewPresence, PresenceForm};

use askama::Template;
use serde::{Deserialize, Serialize};

use self::directory::Directory;
use self::pairing::Pairing;
use super::games::open_slips;
use super::request::{PageRequest, go_to, show};
use super::troubles::{self, Trouble};
use super::{Pages, Reply, payments};
use crate::club::games;
use crate::club::members::{self, MemberQuery};
use crate::club::page::{Page, Paging};
use crate::club::payments::FeesView;
use crate::club::room::{self, Attendee, Presence, RoomView};
use crate::club::views::{BoardView, GameView, MemberView};
use crate::error::Result;
use crate::http::web::address::Address;
use crate::http::web::prelude::*;
use crate::ledger::Tx;
use crate::model::{BoardId, GameId, MemberId, Role};

in_the_requests_language!(Desk);

const SEARCH_RESULTS: i64 = 12;

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::ReadPublic, path::DESK, desk);
    pages.get(Permission::ReadPublic, path::REVISION, async |request: PageRequest| {
        request.club().revision.seq.to_string()
    });
    actions::add_to(pages);
}

/// The desk's address holds all its state.
#[derive(Default, Serialize, Deserialize)]
pub struct DeskQuery {
    /// With `b`: the names that were tapped.
    a: Option<MemberId>,
    b: Option<MemberId>,
    /// The size for which their terms are shown.
    board: Option<i64>,
    /// The board whose sheet is open.
    playing: Option<BoardId>,
    /// The sheet for a newcomer is open.
    newcomer: bool,
    /// A search.
    q: Option<String>,
    /// A part of the directory.
    list: Option<String>,
    /// On a phone, which has room for the people or the boards: the boards.
    view: bool,
    /// With `started`, `arrived` and `left`: what was just done.
    game: Option<GameId>,
    started: Option<BoardId>,
    pub arrived: Option<MemberId>,
    left: Option<MemberId>,
}

impl DeskQuery {
    pub fn address(&self) -> Address {
        path::DESK.showing(self)
    }
}

#[derive(Template)]
#[template(path = "desk/desk.html")]
struct Desk {
    request: PageRequest,
    query: DeskQuery,
    room: RoomView,
    found: Option<Page<MemberView>>,
    directory: Option<Directory>,
    pairing: Option<Pairing>,
    status: Status,
    troubles: Vec<Trouble>,
    fees: Option<FeesView>,
    /// How many reported results wait, or are disputed.
    open_slips: usize,
}

/// What the strip at the foot of the desk says.
enum Status {
    Idle,
    /// The first name tapped.
    Chosen(MemberView),
    /// The strip tells which from the room as it is now.
    ArrivedOrLeft(MemberView),
    Finished(GameView),
}

async fn desk(request: PageRequest) -> Reply {
    if !request.is_signed_in() {
        return go_to(match request.caller().actor.role {
            Some(Role::Wall) => path::WALL,
            Some(Role::Member) => path::ME,
            _ => path::STANDINGS,
        });
    }
    if request.may(Permission::SetUpClub) && !request.club().has_members() {
        return go_to(path::WELCOME);
    }
    let (mut tx, query) = (request.read().await?, request.form::<DeskQuery>()?);
    let room = room::get(&mut tx).await?;
    let status = Status::read(&mut tx, &query).await?;
    let troubles = troubles::all(&request, &mut tx).await?;
    let fees = payments::fees_if_taken(&mut tx, room.date).await?;
    let open_slips = open_slips(&mut tx).await?.len();
    let search =
        |q| members::list(&tx, MemberQuery { q: Some(q), ..MemberQuery::default() }, Paging::first(SEARCH_RESULTS));
    let found = query.q.clone().map(search).transpose()?;
    let directory =
        query.list.as_ref().filter(|_| request.may(Permission::KeepRoom)).map(|part| Directory::new(&tx, part));
    let pairing = match query.a.zip(query.b) {
        Some((a, b)) => Some(Pairing::new(&mut tx, a.into(), b.into(), query.board).await?),
        None => None,
    };
    show(&Desk { request, query, room, found, directory, pairing, status, troubles, fees, open_slips })
}

impl Status {
    async fn read(tx: &mut Tx, query: &DeskQuery) -> Result<Self> {
        if let Some(game) = query.game {
            return Ok(Self::Finished(games::get(tx, game).await?));
        }
        // The desk stays open, and must go on following the room when this member is deleted elsewhere.
        let member = |id: Option<MemberId>| members::get(tx, &id?.into()).ok();
        Ok(match (member(query.a), member(query.arrived).or(member(query.left))) {
            (Some(chosen), _) if query.b.is_none() => Self::Chosen(chosen),
            (_, Some(member)) => Self::ArrivedOrLeft(member),
            _ => Self::Idle,
        })
    }
}

impl Desk {
    fn those(&self, state: &Presence) -> Vec<&Attendee> {
        self.room.present.iter().filter(|attendee| attendee.state == *state && !self.is_a_teacher(attendee)).collect()
    }

    /// They stay on the list while they play, for the next pupil.
    fn teachers(&self) -> Vec<&Attendee> {
        self.room.present.iter().filter(|attendee| self.is_a_teacher(attendee)).collect()
    }

    fn is_a_teacher(&self, attendee: &Attendee) -> bool {
        attendee.teacher && self.request.uses(Feature::Teachers)
    }

    fn boards_of(&self, id: &MemberId) -> usize {
        self.room.boards.iter().filter(|board| [board.black.id, board.white.id].contains(id)).count()
    }

    /// A board keeps its place when one above it ends, or a finger on its way would hit another game's winner.
    fn places(&self) -> Vec<(i64, Option<&BoardView>)> {
        let (todays, earlier): (Vec<_>, Vec<_>) =
            self.room.boards.iter().partition(|board| board.date == self.room.date);
        let last = todays.iter().map(|board| board.number).max().unwrap_or(0);
        let places = (1..=last).map(|number| (number, todays.iter().find(|board| board.number == number).copied()));
        // Those left from earlier days come first, where a new game cannot push them down.
        earlier.into_iter().map(|board| (board.number, Some(board))).chain(places).collect()
    }

    /// While it is under way.
    fn board(&self, id: &Option<BoardId>) -> Option<&BoardView> {
        self.room.boards.iter().find(|board| Some(board.id) == *id)
    }

    fn shows_boards(&self) -> bool {
        self.query.view || self.query.game.is_some() || self.query.playing.is_some()
    }

    fn presence(&self, id: &MemberId) -> Option<Presence> {
        self.room.present.iter().find(|attendee| attendee.member.id == *id).map(|attendee| attendee.state)
    }

    fn chosen(&self) -> Option<MemberId> {
        if let Status::Chosen(chosen) = &self.status { Some(chosen.facts.id) } else { None }
    }

    /// Where a tap on this name leads.
    fn tap(&self, id: &MemberId) -> Address {
        let (a, b) = match self.chosen() {
            Some(chosen) if chosen == *id => (None, None),
            Some(chosen) => (Some(chosen), Some(*id)),
            None => (Some(*id), None),
        };
        DeskQuery { a, b, ..DeskQuery::default() }.address()
    }
}

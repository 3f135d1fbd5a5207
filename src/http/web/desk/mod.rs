//! The desk. Its address holds all its state:
//!
//! - `a` and `b` are the names tapped, `playing` is a board whose sheet is open, and `newcomer` opens that sheet.
//! - `game`, `started`, `arrived` or `left` is what was just done.
//! - `q` is a search, `list` a part of the directory, and `view=boards` turns a phone to the boards.

mod actions;
mod directory;
mod pairing;

use askama::Template;

use self::directory::Directory;
use self::pairing::Pairing;
use super::fields::Fields;
use super::games::open_slips;
use super::troubles::Trouble;
use super::visit::{Visit, go_to, show};
use super::{Pages, Reply, payments, troubles};
use crate::access::Permission;
use crate::club::members::MemberQuery;
use crate::club::page::{Page, Paging};
use crate::club::payments::FeesView;
use crate::club::room::{Attendee, Presence, RoomView};
use crate::club::views::{BoardView, GameView, MemberView};
use crate::club::{games, members, room};
use crate::error::Result;
use crate::ledger::Tx;
use crate::model::{MemberId, Role};

const SEARCH_RESULTS: i64 = 12;

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::ReadPublic, "/", desk);
    pages.get(Permission::ReadPublic, "/revision", async |visit: Visit| visit.club().revision.seq.to_string());
    actions::add_to(pages);
}

#[derive(Template)]
#[template(path = "desk/desk.html")]
struct Desk {
    visit: Visit,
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

async fn desk(visit: Visit) -> Reply {
    if !visit.is_signed_in() {
        return go_to(match visit.caller.actor.role {
            Some(Role::Wall) => "/wall",
            Some(Role::Member) => "/me",
            _ => "/standings",
        });
    }
    if visit.may(Permission::SetUpClub) && !visit.club().has_members() {
        return go_to("/welcome");
    }
    let (mut tx, fields) = (visit.read().await?, &visit.fields);
    let room = room::get(&mut tx).await?;
    let status = Status::read(&mut tx, fields).await?;
    let troubles = troubles::all(&visit, &mut tx).await?;
    let fees = payments::fees_if_taken(&mut tx, room.date).await?;
    let open_slips = open_slips(&mut tx).await?.len();
    let mut desk = Desk {
        room,
        fees,
        open_slips,
        found: None,
        directory: None,
        pairing: None,
        status,
        troubles,
        visit: visit.clone(),
    };
    if fields.has("q") {
        let query = MemberQuery { q: fields.text("q"), ..MemberQuery::default() };
        desk.found = Some(members::list(&tx, query, Paging::first(SEARCH_RESULTS))?);
    }
    if fields.has("list") && visit.may(Permission::KeepRoom) {
        desk.directory = Some(Directory::new(&tx, fields.get("list")));
    }
    if let (Some(a), Some(b)) = (fields.member_id("a")?, fields.member_id("b")?) {
        desk.pairing = Some(Pairing::new(&mut tx, fields, a, b).await?);
    }
    show(&desk)
}

impl Status {
    async fn read(tx: &mut Tx, fields: &Fields) -> Result<Self> {
        if let Some(game) = fields.id("game")? {
            return Ok(Self::Finished(games::get(tx, game).await?));
        }
        // The desk stays open, and must go on following the room when this member is deleted elsewhere.
        let member = |name| -> Result<_> { Ok(fields.member_id(name)?.and_then(|id| members::get(tx, &id).ok())) };
        Ok(match (member("a")?, member("arrived")?.or(member("left")?)) {
            (Some(chosen), _) if !fields.has("b") => Self::Chosen(chosen),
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
        attendee.teacher && self.visit.settings().uses_teachers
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

    /// The board that a field names, while it is under way.
    fn board_in(&self, field: &str) -> Option<&BoardView> {
        self.room.boards.iter().find(|board| self.visit.fields.is(field, &board.id.to_string()))
    }

    /// On a phone, which has room for the people or the boards.
    fn shows_boards(&self) -> bool {
        ["view", "game", "playing"].iter().any(|field| self.visit.fields.has(field))
    }

    fn presence(&self, id: &MemberId) -> Option<Presence> {
        self.room.present.iter().find(|attendee| attendee.member.id == *id).map(|attendee| attendee.state)
    }

    fn chosen(&self) -> Option<MemberId> {
        if let Status::Chosen(chosen) = &self.status { Some(chosen.facts.id) } else { None }
    }

    /// Where a tap on this name leads.
    fn tap(&self, id: &MemberId) -> String {
        match self.chosen() {
            Some(chosen) if chosen == *id => "/".to_owned(),
            Some(chosen) => format!("/?a={chosen}&b={id}"),
            None => format!("/?a={id}"),
        }
    }
}

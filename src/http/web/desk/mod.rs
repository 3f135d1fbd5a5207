//! The desk. Its address holds all its state: `a` and `b` are the names tapped, `game` the result just entered.

mod actions;

use askama::Template;

use super::drawings::Diagram;
use super::fields::Fields;
use super::games::komi_fields;
use super::series::series_between;
use super::visit::{Visit, go_to, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::club::handicap::HandicapView;
use crate::club::members::MemberQuery;
use crate::club::page::{Page, Paging};
use crate::club::room::{Attendee, Presence, RoomView};
use crate::club::series::SeriesView;
use crate::club::views::{BoardView, GameView, MemberView};
use crate::club::{games, handicap, members, room};
use crate::error::Result;
use crate::http::events;
use crate::ledger::Tx;
use crate::model::{MemberId, MemberRef};

const SEARCH_RESULTS: i64 = 12;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadPublic, "/", desk)
        .get(Permission::ReadPublic, "/events", async |visit: Visit| events::follow(&visit.app, &visit.context()));
    actions::add_to(pages);
}

#[derive(Template)]
#[template(path = "desk/desk.html")]
struct Desk {
    visit: Visit,
    room: RoomView,
    found: Option<Page<MemberView>>,
    /// The first name tapped.
    chosen: Option<MemberView>,
    pairing: Option<Pairing>,
    result: Option<GameView>,
}

struct Pairing {
    due: HandicapView,
    diagram: Diagram,
    /// The terms, as the form starts out.
    form: Fields,
    /// A series that the two are in the middle of.
    series: Option<SeriesView>,
}

async fn desk(visit: Visit) -> Reply {
    if !visit.is_signed_in() {
        return go_to("/standings");
    }
    if visit.may(Permission::SetUpClub) && visit.club().listed().next().is_none() {
        return go_to("/welcome");
    }
    let (mut tx, fields) = (visit.read().await?, &visit.fields);
    let room = room::get(&mut tx).await?;
    let mut desk = Desk { room, found: None, chosen: None, pairing: None, result: None, visit: visit.clone() };
    if fields.has("q") {
        let query = MemberQuery { q: fields.text("q"), active: None };
        desk.found = Some(members::list(&tx, query, Paging::first(SEARCH_RESULTS))?);
    }
    match (fields.member_id("a")?, fields.member_id("b")?, fields.id("game")?) {
        (Some(a), Some(b), _) => desk.pairing = Some(Pairing::new(&mut tx, fields, a, b).await?),
        (Some(a), None, _) => desk.chosen = Some(members::get(&tx, &a)?),
        (None, _, Some(game)) => desk.result = Some(games::get(&mut tx, game).await?),
        (None, _, None) => {}
    }
    show(&desk)
}

impl Pairing {
    async fn new(tx: &mut Tx, fields: &Fields, a: MemberRef, b: MemberRef) -> Result<Self> {
        let due = handicap::between(tx, a, b, fields.whole("board")?).await?;
        let series =
            series_between(tx, [due.black.id, due.white.id]).await?.into_iter().find(|series| !series.finished);
        let form = Fields::of(
            [("stones", due.terms.stones.to_string()), ("friendly", fields.get("friendly").to_owned())]
                .into_iter()
                .chain(komi_fields(Some(due.terms.komi))),
        );
        Ok(Self { diagram: Diagram::new(&due.terms), form, series, due })
    }
}

impl Desk {
    fn those(&self, state: &Presence) -> Vec<&Attendee> {
        self.room.present.iter().filter(|attendee| attendee.state == *state).collect()
    }

    /// A board keeps its place when one above it ends, or a finger on its way would hit another game's winner.
    fn places(&self) -> Vec<(i64, Option<&BoardView>)> {
        let (todays, earlier): (Vec<_>, Vec<_>) =
            self.room.boards.iter().partition(|board| board.date == self.room.date);
        let last = todays.iter().map(|board| board.number).max().unwrap_or(0);
        let places = (1..=last).map(|number| (number, todays.iter().find(|board| board.number == number).copied()));
        places.chain(earlier.into_iter().map(|board| (board.number, Some(board)))).collect()
    }

    fn presence(&self, id: &MemberId) -> Option<Presence> {
        self.room.present.iter().find(|attendee| attendee.member.id == *id).map(|attendee| attendee.state)
    }

    fn is_chosen(&self, id: &MemberId) -> bool {
        self.chosen.as_ref().is_some_and(|chosen| chosen.facts.id == *id)
    }

    /// Where a tap on this name leads.
    fn tap(&self, id: &MemberId) -> String {
        match &self.chosen {
            Some(_) if self.is_chosen(id) => "/".to_owned(),
            Some(chosen) => format!("/?a={}&b={id}", chosen.facts.id),
            None => format!("/?a={id}"),
        }
    }
}

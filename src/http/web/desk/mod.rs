//! The desk. Its address holds all its state: `a` and `b` are the names tapped, `game` the result just entered.

mod actions;

use askama::Template;
use axum::routing::get;

use super::charts::Diagram;
use super::fields::Fields;
use super::games::komi_fields;
use super::series::series_between;
use super::visit::{go_to, show};
use super::{Pages, Reply, Visit};
use crate::club::chart::Variation;
use crate::club::games::GameView;
use crate::club::handicap::{HandicapQuery, HandicapView};
use crate::club::members::{MemberQuery, MemberRef, MemberView};
use crate::club::room::{Attendee, BoardView, Presence, RoomView};
use crate::club::series::SeriesView;
use crate::club::{Page, Paging, Result};
use crate::http::Access;

const SEARCH_RESULTS: i64 = 12;

pub fn add_to(pages: &mut Pages) {
    pages.add(Access::Public, "/", get(desk)).add(Access::Public, "/events", get(async |v: Visit| v.app.events()));
    actions::add_to(pages);
}

#[derive(Template)]
#[template(path = "desk/desk.html")]
struct Desk {
    v: Visit,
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

async fn desk(v: Visit) -> Reply {
    if !v.is_signed_in() {
        return go_to("/standings");
    }
    let (club, caller, fields) = (&v.club, &v.caller, &v.fields);
    if v.is_admin() && club.members(caller, MemberQuery::default(), Paging::first(1)).await?.items.is_empty() {
        return go_to("/welcome");
    }
    let mut desk =
        Desk { room: club.room(caller).await?, found: None, chosen: None, pairing: None, result: None, v: v.clone() };
    if fields.has("q") {
        let query = MemberQuery { q: fields.text("q"), active: None };
        desk.found = Some(club.members(caller, query, Paging::first(SEARCH_RESULTS)).await?);
    }
    match (fields.id("a")?, fields.id("b")?, fields.whole("game")?) {
        (Some(a), Some(b), _) => desk.pairing = Some(Pairing::new(&v, a, b).await?),
        (Some(a), None, _) => desk.chosen = Some(club.member(caller, &a).await?),
        (None, _, Some(game)) => desk.result = Some(club.game(caller, game).await?),
        (None, _, None) => {}
    }
    show(&desk)
}

impl Pairing {
    async fn new(v: &Visit, a: MemberRef, b: MemberRef) -> Result<Self> {
        let variation = Variation { board: v.fields.whole("board")?, order: None };
        let due = v.club.handicap(&v.caller, HandicapQuery::between(a, b), variation).await?;
        let series = series_between(v, [due.black.id, due.white.id]).await?.into_iter().find(|series| !series.finished);
        let form = Fields::of(
            [("stones", due.terms.stones.to_string()), ("friendly", v.fields.get("friendly").to_owned())]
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

    fn presence(&self, id: &i64) -> Option<Presence> {
        self.room.present.iter().find(|attendee| attendee.member.id == *id).map(|attendee| attendee.state)
    }

    fn is_chosen(&self, id: &i64) -> bool {
        self.chosen.as_ref().is_some_and(|chosen| chosen.facts.id == *id)
    }

    /// Where a tap on this name leads.
    fn tap(&self, id: &i64) -> String {
        match &self.chosen {
            Some(_) if self.is_chosen(id) => "/".to_owned(),
            Some(chosen) => format!("/?a={}&b={id}", chosen.facts.id),
            None => format!("/?a={id}"),
        }
    }
}

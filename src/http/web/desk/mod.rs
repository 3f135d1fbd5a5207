//! The desk.

mod actions;
mod directory;
mod pairing;
mod places;

pub use self::actions::{NewPresence, PresenceForm};
pub use self::pairing::in_a_tournament;

use crate::club::ratings::{self, AdviceView};
use crate::club::room::SuggestedPair;
use crate::text::text;
use askama::Template;
use serde::{Deserialize, Serialize};
use std::time::Duration;

use self::directory::Directory;
use self::pairing::{Occasion, Pairing};
use self::places::Place;
use super::games::ToSettle;
use super::request::{PageRequest, back_if_it_is_gone, go_to, show};
use super::troubles::{self, Trouble};
use super::{Pages, Reply};
use crate::club::games;
use crate::club::members::{self, MemberQuery};
use crate::club::page::{Page, Paging};
use crate::club::payments::{self, Account, Owing, PaymentQuery, PaymentView};
use crate::club::period::PeriodQuery;
use crate::club::room::{self, Attendee, FinishedBoard, Presence, RoomView};
use crate::club::tournaments;
use crate::club::views::{BoardView, GameView, MemberView};
use crate::error::Result;
use crate::http::web::address::Address;
use crate::http::web::prelude::*;
use crate::ledger::Tx;
use crate::model::{Amount, BoardId, GameId, MemberId, Per, Price, Role, SeriesId, TournamentId};

in_the_requests_language!(Desk);

const SEARCH_RESULTS: i64 = 12;
/// In a very large club the desk does not wait for the adviser, whose offer joins it when it next renews itself.
const ADVICE_PATIENCE: Duration = Duration::from_millis(200);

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
    /// With `series` and `ordinary`: which of their games is shown.
    tournament: Option<TournamentId>,
    series: Option<SeriesId>,
    ordinary: bool,
    /// The sheet's boxes for other terms come with the address, and those are the terms to show.
    typed: bool,
    black: Option<MemberId>,
    /// The board whose sheet is open.
    playing: Option<BoardId>,
    /// The sheet for a newcomer is open.
    newcomer: bool,
    /// The sheet of every price is open, for whoever has `arrived`.
    paying: bool,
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
    finished: Vec<FinishedBoard>,
    found: Option<Page<MemberView>>,
    directory: Option<Directory>,
    pairing: Option<Pairing>,
    status: Status,
    troubles: Vec<Trouble>,
    /// For each kind of period that the club charges for.
    owing: Vec<Owing>,
    taken_today: Vec<PaymentView>,
    to_settle: ToSettle,
    /// For an administrator: those who are here, and whose guessed points the games have shown to be off.
    corrections: Vec<AdviceView>,
    /// The tournament that counts the margin of the game just finished.
    wants_a_margin: Option<TournamentId>,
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
    as_addressed(request).await.or_else(|error| back_if_it_is_gone(error, path::DESK.into()))
}

async fn as_addressed(request: PageRequest) -> Reply {
    let (mut tx, query) = (request.read().await?, request.form::<DeskQuery>()?);
    let (room, finished) = (room::get(&mut tx).await?, room::just_finished(&mut tx).await?);
    let status = Status::read(&mut tx, &query).await?;
    let wants_a_margin = match &status {
        Status::Finished(game) if request.uses(Feature::Tournaments) => {
            tournaments::wanting_a_margin(&mut tx, &game.facts).await?
        }
        _ => None,
    };
    let troubles = troubles::all(&request, &mut tx).await?;
    let owing = Owing::of_today(&mut tx).await?;
    let taken_today = match web::payments::shows_any(&request) {
        true => payments::all(&mut tx, &PeriodQuery::days(room.date, room.date), &PaymentQuery::default()).await?,
        false => Vec::new(),
    };
    let to_settle = ToSettle::read(&mut tx).await?;
    let search =
        |q| members::list(&tx, MemberQuery { q: Some(q), ..MemberQuery::default() }, Paging::first(SEARCH_RESULTS));
    let found = query.q.clone().map(search).transpose()?;
    let directory =
        query.list.as_ref().filter(|_| request.may(Permission::KeepRoom)).map(|part| Directory::new(&tx, part));
    let mut pairing = None;
    if let Some((a, b)) = query.a.zip(query.b) {
        let sheet = Pairing::new(&mut tx, [a, b], &query).await?;
        pairing = Some(if query.typed {
            sheet.with_typed_terms(&tx, query.black, actions::terms(&request)?)?
        } else {
            sheet
        });
    }
    // The adviser may need a connection of its own.
    drop(tx);
    let corrections = corrections(&request, &room).await?;
    show(&Desk {
        request,
        corrections,
        wants_a_margin,
        query,
        room,
        finished,
        found,
        directory,
        pairing,
        status,
        troubles,
        owing,
        taken_today,
        to_settle,
    })
}

async fn corrections(request: &PageRequest, room: &RoomView) -> Result<Vec<AdviceView>> {
    let has_begun_to_find_a_level = |id: &MemberId| {
        let entry = request.club().get(*id);
        entry.is_some_and(|entry| entry.is_finding_their_level() && entry.card.rated_games > 0)
    };
    let newcomers: Vec<MemberId> =
        room.present.iter().map(|here| here.member.id).filter(has_begun_to_find_a_level).collect();
    if newcomers.is_empty() || !request.may(Permission::ChangePoints) || !words::club_shows_points(request.context()) {
        return Ok(Vec::new());
    }
    let advice = ratings::advice(&request.app.ratings, request.context());
    let mut advice = tokio::time::timeout(ADVICE_PATIENCE, advice).await.unwrap_or(Ok(Vec::new()))?;
    advice.retain(|advice| advice.suggested_change != 0 && newcomers.contains(&advice.member.id));
    Ok(advice)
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

    fn accounts(&self, id: &MemberId) -> Vec<Account> {
        self.owing.iter().filter_map(|owing| owing.account(self.request.context(), *id)).collect()
    }

    fn has_yet_to_pay(&self, id: &MemberId) -> bool {
        self.accounts(id).iter().any(|account| !account.is_paid())
    }

    /// None for a visitor who may not see payments.
    fn prices(&self) -> Vec<&Price> {
        self.request.club().settings.prices.asked().filter(|_| self.request.may(Permission::ReadDetails)).collect()
    }

    fn has_paid_for(&self, id: &MemberId, per: &Per) -> bool {
        self.accounts(id).iter().any(|account| account.period.per() == *per && account.is_paid())
    }

    fn takings_of_today(&self) -> Amount {
        self.taken_today.iter().filter_map(|payment| payment.amount).sum()
    }

    fn sheet_of_prices(&self, id: &MemberId) -> Address {
        DeskQuery { arrived: Some(*id), paying: true, list: self.query.list.clone(), ..DeskQuery::default() }.address()
    }

    /// They stay on the list while they play, for the next pupil.
    fn teachers(&self) -> Vec<&Attendee> {
        self.room.present.iter().filter(|attendee| self.is_a_teacher(attendee)).collect()
    }

    fn is_a_teacher(&self, attendee: &Attendee) -> bool {
        attendee.teacher && self.request.uses(Feature::Teachers)
    }

    fn suggested(&self, pair: &SuggestedPair) -> String {
        let context = self.request.context();
        if words::club_shows_points(context) && !context.rules().plays_by_its_own_ranks() {
            return text!("Suggested: {} apart", "おすすめ・{}点差", pair.difference).say(self.lang());
        }
        let gap = context.ranks().steps_above(context.strength_of(pair.a.id).rank, context.strength_of(pair.b.id).rank);
        text!("Suggested: {} rank apart|Suggested: {} ranks apart", "おすすめ・段級差{}", gap.abs()).say(self.lang())
    }

    fn boards_of(&self, id: &MemberId) -> usize {
        self.room.boards.iter().filter(|board| [board.black.id, board.white.id].contains(id)).count()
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

    /// Where a tap on this name leads. One that is chosen stays so.
    fn tap(&self, id: &MemberId) -> Address {
        let (a, b) = match self.chosen() {
            Some(chosen) if chosen != *id => (Some(chosen), Some(*id)),
            _ => (Some(*id), None),
        };
        DeskQuery { a, b, ..DeskQuery::default() }.address()
    }
}

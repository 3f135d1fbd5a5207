//! A member's terms against one opponent, and reporting a game with them.

use crate::http::web::desk::in_a_tournament;
use askama::Template;
use serde::{Deserialize, Serialize};

use crate::club::handicap::{self, HandicapView};
use crate::club::me;
use crate::club::members::{self};
use crate::club::page::Page;
use crate::club::reporting::{self, Meant, NewSlip};
use crate::club::slips::KnownGame;
use crate::club::tournaments::{self, GameDue};
use crate::club::views::{BoardView, MemberName, MemberView};
use crate::error::{Code, Error, Result};
use crate::http::web::members::Search;
use crate::http::web::prelude::*;
use crate::http::web::problem::ask_first;
use crate::http::web::request::{Ids, PageRequest, go_to, show};
use crate::http::web::{Pages, Reply, sorting};
use crate::input::field;
use crate::model::{GameId, MemberId, MemberResults, OwnResult, SlipId, TournamentId};
use crate::points::club_time::ClubTime;
use crate::text::text;
use crate::tournament::Format;

in_the_requests_language!(List, Opponent);

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadOwnPage, path::MY_OPPONENTS, list)
        .get(Permission::ReadOwnPage, path::MY_OPPONENT, page)
        .post(Permission::ReportOwnGames, path::MY_OPPONENT, report);
}

#[derive(Template)]
#[template(path = "me/opponents.html")]
struct List {
    request: PageRequest,
    page: Page<MemberView>,
}

async fn list(request: PageRequest) -> Reply {
    let context = request.context();
    let own = context.require_a_member(Permission::ReadOwnPage)?;
    let mut others = members::all(context, &Search::among_the_active(&request)?)?;
    others.retain(|member| member.facts.id != own);
    others.sort_by_cached_key(|member| sorting::by_name(request.club(), member.facts.id));
    show(&List { page: request.paging(200).slice(others)?, request })
}

#[derive(Template)]
#[template(path = "me/opponent.html")]
struct Opponent {
    request: PageRequest,
    opponent: MemberName,
    due: HandicapView,
    /// Its terms hold, whatever is due.
    board: Option<BoardView>,
    /// The games that the two owe each other in tournaments.
    owed: Vec<GameDue>,
    today: Vec<GameOfToday>,
    /// A result that was sent, and is to be placed among today's games.
    sent: Option<OwnResult>,
}

struct GameOfToday {
    /// `None` if only its day is known.
    at: Option<ClubTime>,
    /// A slip that still waits may be of an earlier day.
    is_of_today: bool,
    /// Among today's, from 1.
    place: usize,
    result: Option<OwnResult>,
    counts: bool,
    is_reported: bool,
    /// The field and the value that say that this one is meant.
    choice: (&'static str, i64),
}

/// A result that was sent, and waits for the member to say which game it is.
#[derive(Serialize, Deserialize)]
struct Question {
    result: Option<OwnResult>,
    tournament: Option<TournamentId>,
    /// How many of the pair's games the member had reported by then.
    reported: Option<usize>,
}

async fn page(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    let mut tx = request.read().await?;
    let own = tx.require_a_member(Permission::ReadOwnPage)?;
    let opponent = members::get(&tx, &id.into())?.facts;
    let opponent = MemberName { id: opponent.id, name: words::told_apart(&tx, &opponent.id) };
    let mut due = handicap::between(&mut tx, own.into(), opponent.id.into(), None).await?;
    let mut owed = tournaments::games_due(&mut tx, [own, opponent.id]).await?;
    // A report is for the pair's table in a round, without being asked.
    if let Some(paired) = owed.iter().position(|game| game.format != Format::League) {
        due = in_a_tournament(&tx, due, &owed.remove(paired));
    }
    let known = reporting::games_to_choose_from(&mut tx, opponent.id).await?;
    let mut today: Vec<_> = known.iter().map(|known| GameOfToday::new(&request, known, own)).collect();
    for (place, game) in (1..).zip(today.iter_mut().filter(|game| game.is_of_today)) {
        game.place = place;
    }
    let mut boards = me::own_boards(&mut tx).await?.into_iter();
    let board = boards.find(|board| [board.black.id, board.white.id].contains(&opponent.id));
    // The browser's Back button must not put a question again that has been answered.
    let question: Question = request.form()?;
    let sent = question.result.filter(|_| question.reported == Some(count_reported(&known, own)));
    show(&Opponent { opponent, due, board, owed, today, sent, request })
}

fn count_reported(known: &[KnownGame], own: MemberId) -> usize {
    known.iter().filter(|known| known.has_been_reported_by(own)).count()
}

impl Opponent {
    fn place_of_a_new_game(&self) -> usize {
        self.today.iter().filter(|game| game.is_of_today).count() + 1
    }

    /// Those to choose from, unless the pair's board is for a tournament already.
    fn leagues(&self) -> Vec<&GameDue> {
        let is_settled = self.board.as_ref().is_some_and(|board| board.tournament.is_some());
        self.owed.iter().filter(|game| game.format == Format::League && !is_settled).collect()
    }
}

impl GameOfToday {
    fn new(request: &PageRequest, known: &KnownGame, own: MemberId) -> Self {
        let is_timed = known.game().is_none_or(|game| game.timed);
        Self {
            at: is_timed.then(|| request.club().calendar.show(known.at())),
            is_of_today: known.slip().is_none_or(|slip| slip.day == request.context().today()),
            place: 0,
            result: known.result_for(own),
            counts: known.game().is_some(),
            is_reported: known.has_been_reported_by(own),
            choice: match known {
                KnownGame::Recorded(game) => (field!(Report.game), game.id.into()),
                KnownGame::Reported(slip) | KnownGame::Both(slip, _) => (field!(Report.slip), slip.id.into()),
            },
        }
    }
}

#[derive(Deserialize)]
struct Report {
    result: OwnResult,
    tournament: Option<TournamentId>,
    game: Option<GameId>,
    slip: Option<SlipId>,
    /// It is none of the games that were shown, which were this many.
    none_of: Option<usize>,
}

impl Report {
    fn meant(&self) -> Meant {
        match (self.game, self.slip, self.none_of) {
            (Some(game), ..) => Meant::Game(game),
            (_, Some(slip), _) => Meant::Slip(slip),
            (.., Some(shown)) => Meant::Another(shown),
            _ => Meant::Unknown,
        }
    }
}

async fn report(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    let report @ Report { result, tournament, .. } = request.form()?;
    if would_count_unasked(&request, id).await? {
        let name = words::told_apart(request.context(), &members::get(request.context(), &id.into())?.facts.id);
        let words = words::own_report(request.language, &result);
        let question = text!(
            "Record your game with {name} as \"{words}\"?",
            "{name}さんとの対局を、あなたの「{words}」で記録しますか？"
        );
        return ask_first(&request, question, text!("Yes, record it", "記録する"));
    }

    let (new, meant) = (NewSlip { opponent: id.into(), result, tournament, again: false }, report.meant());
    match request.write(async |tx| reporting::report_as_meant(tx, new, meant).await).await {
        Err(Error::Refused(refusal)) if refusal.code == Code::WhichGame => ask_which_game(&request, id, &report).await,
        Err(error) => Err(error),
        Ok(slip) => super::show_slip(slip.id, tournament.is_some() && slip.tournament != tournament),
    }
}

async fn ask_which_game(request: &PageRequest, opponent: MemberId, report: &Report) -> Reply {
    let own = request.context().require_a_member(Permission::ReadOwnPage)?;
    let reported = count_reported(&games_with(request, opponent).await?, own);
    let question = Question { result: Some(report.result), tournament: report.tournament, reported: Some(reported) };
    go_to(path::MY_OPPONENT.of(opponent).showing(&question))
}

/// Where results count at once, only the desk could undo a slip of the finger.
async fn would_count_unasked(request: &PageRequest, opponent: MemberId) -> Result<bool> {
    if request.club().settings.member_results != MemberResults::Trusted || request.answers().sure {
        return Ok(false);
    }
    Ok(games_with(request, opponent).await?.is_empty())
}

async fn games_with(request: &PageRequest, opponent: MemberId) -> Result<Vec<KnownGame>> {
    let opponent = members::get(request.context(), &opponent.into())?.facts.id;
    reporting::games_to_choose_from(&mut request.read().await?, opponent).await
}

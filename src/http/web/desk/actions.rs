//! What the desk's buttons do.

use crate::http::display::words;
use serde::Deserialize;

use super::DeskQuery;
use crate::access::Permission;
use crate::club::games::{self, GameDraft};
use crate::club::members;
use crate::club::room::{self, BoardResult, CheckIn, NewBoard, RoomView};
use crate::club::views::BoardView;
use crate::error::Result;
use crate::http::web::games::{TypedTerms, undo_or_ask};
use crate::http::web::members::{ask_about_odd_points, new_member};
use crate::http::web::problem::ask_first;
use crate::http::web::request::{Ids, PageRequest, go_to};
use crate::http::web::{Pages, Reply, path};
use crate::input::TypedMember;
use crate::ledger::WriteTx;
use crate::model::{BoardId, GameId, MemberId, MemberRef, SeriesId, TournamentId};
use crate::points::result::Outcome;
use crate::text::text;

pub fn add_to(pages: &mut Pages) {
    pages
        .post(Permission::KeepRoom, path::DESK_CHECK_IN, check_in_by_name)
        .post(Permission::KeepRoom, path::DESK_NEWCOMER, add_newcomer)
        .post(Permission::KeepRoom, path::DESK_PRESENCE, set_presence)
        .post(Permission::KeepRoom, path::START_BOARD, start)
        .post(Permission::KeepRoom, path::FINISH_BOARD, finish)
        .post(Permission::KeepRoom, path::CANCEL_BOARD, cancel)
        .post(Permission::KeepGames, path::RECORD_AT_THE_DESK, record)
        .post(Permission::KeepGames, path::UNDO_AT_THE_DESK, undo);
}

#[derive(Deserialize)]
struct Lookup {
    q: TypedMember,
}

/// Anything short of one member's whole name or number is a search, and so is looking for an opponent.
async fn check_in_by_name(request: PageRequest) -> Reply {
    let (Lookup { q: TypedMember(member) }, search) = (request.form()?, request.form::<DeskQuery>()?);
    let (None, Ok(found)) = (search.a, members::get(request.context(), &member)) else {
        return go_to(search.address());
    };
    request.write(async |tx| room::check_in(tx, &member, CheckIn::default()).await).await?;
    go_to(DeskQuery { arrived: Some(found.facts.id), ..DeskQuery::default() }.address())
}

async fn add_newcomer(request: PageRequest) -> Reply {
    let new = new_member(&request)?;
    if let Some(question) = ask_about_odd_points(&request, &new) {
        return question;
    }
    let member = request.write(async |tx| room::add_and_check_in(tx, new).await).await?;
    go_to(DeskQuery { arrived: Some(member.facts.id), ..DeskQuery::default() }.address())
}

#[derive(Deserialize)]
pub struct PresenceForm {
    /// With none, the member is checked in.
    pub state: Option<NewPresence>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NewPresence {
    Waiting,
    Resting,
    Gone,
    NeverCame,
}

async fn set_presence(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    let (member, PresenceForm { state }) = (id.into(), request.form()?);
    let desk: DeskQuery = request.form()?;
    let change = async |tx: &mut WriteTx| match state {
        Some(NewPresence::NeverCame) => room::undo_check_in(tx, &member).await,
        Some(NewPresence::Gone) => room::check_out(tx, &member).await.map(drop),
        _ => room::check_in(tx, &member, CheckIn { resting: state == Some(NewPresence::Resting) }).await.map(drop),
    };
    request.write(change).await?;
    let done = match state {
        Some(NewPresence::Gone | NewPresence::NeverCame) => DeskQuery { left: Some(id), ..desk },
        _ => DeskQuery { arrived: Some(id), ..desk },
    };
    go_to(done.address())
}

/// The sheet that shows two members their terms.
#[derive(Deserialize)]
struct PairingForm {
    a: MemberId,
    b: MemberId,
    board: Option<i64>,
    series: Option<SeriesId>,
    tournament: Option<TournamentId>,
}

/// What a pair's sheet or a board says of the game.
#[derive(Deserialize)]
struct GameBoxes {
    winner: Option<MemberId>,
    outcome: Option<Outcome>,
    black: Option<MemberId>,
    friendly: bool,
}

/// The boxes start out filled, so one that has been emptied means none.
pub(super) fn terms(request: &PageRequest) -> Result<(i64, f64)> {
    let terms: TypedTerms = request.form()?;
    Ok((terms.stones().unwrap_or(0), terms.komi()?.unwrap_or(0.0)))
}

async fn start(request: PageRequest) -> Reply {
    let PairingForm { a, b, board, series, tournament } = request.form()?;
    let GameBoxes { black, friendly, .. } = request.form()?;
    let (board, rated) = (board.filter(|_| tournament.is_none()), Some(!friendly));
    let mut new =
        NewBoard { a: a.into(), b: b.into(), black: None, stones: None, komi: None, board, rated, series, tournament };
    // A series or a tournament has its own terms.
    if series.is_none() && tournament.is_none() {
        let (stones, komi) = terms(&request)?;
        new.stones = Some(stones);
        new.komi = Some(komi);
        new.black = black.map(MemberRef::Id);
    }
    let board = request.write(async |tx| room::start_board(tx, new).await).await?;
    go_to(DeskQuery { started: Some(board.id), ..DeskQuery::default() }.address())
}

async fn finish(request: PageRequest, Ids(id): Ids<BoardId>) -> Reply {
    let form: GameBoxes = request.form()?;
    let result = BoardResult {
        winner: form.winner.map(MemberRef::Id),
        outcome: form.outcome,
        black: form.black.map(MemberRef::Id),
        rated: Some(!form.friendly),
        ..request.answers().board_result()
    };
    let game = request.write(async |tx| room::finish_board(tx, id, result).await).await?;
    show_result(game.facts.id)
}

async fn cancel(request: PageRequest, Ids(id): Ids<BoardId>) -> Reply {
    if !request.answers().sure
        && let RoomView { boards, .. } = room::get(&mut request.read().await?).await?
        && let Some(BoardView { number, black, white, .. }) = boards.iter().find(|board| board.id == id)
    {
        let [black, white] = [black, white].map(|player| words::told_apart(request.context(), &player.id));
        let question = text!(
            "Cancel the game of {black} and {white} on board {number}? No result is recorded.",
            "{number}番の盤、{black}さんと{white}さんの対局を取りやめますか？結果は記録されません。"
        );
        return ask_first(&request, question, text!("Yes, cancel it", "対局を取りやめる"));
    }
    request.write(async |tx| room::cancel_board(tx, id).await).await?;
    go_to(path::DESK)
}

/// A result with no board. It takes the terms that the page showed.
async fn record(request: PageRequest) -> Reply {
    let (pairing, form) = (request.form::<PairingForm>()?, request.form::<GameBoxes>()?);
    let mut draft = GameDraft {
        players: Some(vec![pairing.a.into(), pairing.b.into()]),
        winner: form.winner.map(MemberRef::Id),
        outcome: form.outcome.or(Some(Outcome::Win)),
        rated: Some(!form.friendly),
        series: pairing.series.map(Some),
        tournament: pairing.tournament.map(Some),
        board: pairing.board.filter(|_| pairing.series.is_some()),
        ..request.answers().new_game()
    };
    // A game that a player has reported keeps its own, for the page may be showing those of the pair's next.
    if !draft.is_reported && pairing.series.is_none() && pairing.tournament.is_none() {
        let (stones, komi) = terms(&request)?;
        draft.black = form.black.map(MemberRef::Id);
        draft.stones = Some(Some(stones));
        draft.komi = Some(Some(komi));
        draft.board = pairing.board;
    }
    let game = request.write(async |tx| games::record(tx, draft).await).await?;
    show_result(game.facts.id)
}

async fn undo(request: PageRequest, Ids(id): Ids<GameId>) -> Reply {
    undo_or_ask(&request, id).await?.map_or_else(|| show_result(id), Ok)
}

fn show_result(game: GameId) -> Reply {
    go_to(DeskQuery { game: Some(game), ..DeskQuery::default() }.address())
}

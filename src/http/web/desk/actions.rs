//! What the desk's buttons do.

use crate::access::Permission;
use crate::club::games::GameDraft;
use crate::club::room::{BoardResult, CheckIn, NewBoard, RoomView};
use crate::club::views::BoardView;
use crate::club::{games, members, room};
use crate::error::Result;
use crate::http::web::fields::{Fields, required};
use crate::http::web::members::{ask_about_odd_points, new_member};
use crate::http::web::problem::ask_first;
use crate::http::web::visit::{Ids, Visit, address, go_to};
use crate::http::web::{Pages, Reply};
use crate::ledger::WriteTx;
use crate::model::{BoardId, GameId, MemberId, MemberRef};
use crate::points::result::Outcome;
use crate::text::text;

pub fn add_to(pages: &mut Pages) {
    pages
        .post(Permission::KeepRoom, "/desk/check-in", check_in_by_name)
        .post(Permission::KeepRoom, "/desk/newcomer", add_newcomer)
        .post(Permission::KeepRoom, "/desk/present/{id}", set_presence)
        .post(Permission::KeepRoom, "/desk/boards", start)
        .post(Permission::KeepRoom, "/desk/boards/{id}/finish", finish)
        .post(Permission::KeepRoom, "/desk/boards/{id}/cancel", cancel)
        .post(Permission::KeepGames, "/desk/games", record)
        .post(Permission::KeepGames, "/desk/games/{id}/undo", undo);
}

/// Anything short of one member's whole name or number is a search, and so is looking for an opponent.
async fn check_in_by_name(visit: Visit) -> Reply {
    let member = required("q", visit.fields.member("q"))?;
    if visit.fields.has("a") || members::get(&visit.context(), &member).is_err() {
        return back_to_the_desk(&[("a", visit.fields.get("a")), ("q", visit.fields.get("q"))]);
    }
    visit.write(async |tx| room::check_in(tx, &member, CheckIn::default()).await).await?;
    go_to(format!("/?arrived={}", members::get(&visit.context(), &member)?.facts.id))
}

fn back_to_the_desk(state: &[(&str, &str)]) -> Reply {
    go_to(address("/", state.iter().copied()))
}

async fn add_newcomer(visit: Visit) -> Reply {
    let new = new_member(&visit)?;
    if let Some(question) = ask_about_odd_points(&visit, &new) {
        return question;
    }
    let member = visit.write(async |tx| room::add_and_check_in(tx, new).await).await?;
    go_to(format!("/?arrived={}", member.facts.id))
}

async fn set_presence(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    let (member, state) = (id.into(), visit.fields.get("state"));
    let change = async |tx: &mut WriteTx| match state {
        "never_came" => room::undo_check_in(tx, &member).await,
        "gone" => room::check_out(tx, &member).await.map(drop),
        _ => room::check_in(tx, &member, CheckIn { resting: state == "resting" }).await.map(drop),
    };
    visit.write(change).await?;
    let done = if matches!(state, "gone" | "never_came") { "left" } else { "arrived" };
    back_to_the_desk(&[("list", visit.fields.get("list")), (done, &id.to_string())])
}

fn pair(fields: &Fields) -> Result<[MemberRef; 2]> {
    Ok([required("a", fields.member_id("a")?)?, required("b", fields.member_id("b")?)?])
}

/// The boxes start out filled, so one that has been emptied means none.
fn terms(fields: &Fields) -> Result<(i64, f64)> {
    Ok((fields.stones("stones")?.unwrap_or(0), fields.komi()?.unwrap_or(0.0)))
}

async fn start(visit: Visit) -> Reply {
    let (fields, [a, b]) = (&visit.fields, pair(&visit.fields)?);
    let rated = Some(!fields.has("friendly"));
    let (series, tournament) = (fields.id("series")?, fields.id("tournament")?);
    let board = fields.whole("board")?.filter(|_| tournament.is_none());
    let mut new = NewBoard { a, b, black: None, stones: None, komi: None, board, rated, series, tournament };
    // A series or a tournament has its own terms, and the boxes hold the table's.
    if series.is_none() && tournament.is_none() {
        let (stones, komi) = terms(fields)?;
        new.stones = Some(stones);
        new.komi = Some(komi);
        new.black = fields.member_id("black")?;
    }
    let board = visit.write(async |tx| room::start_board(tx, new).await).await?;
    go_to(format!("/?started={}", board.id))
}

async fn finish(visit: Visit, Ids(id): Ids<BoardId>) -> Reply {
    let result = BoardResult {
        winner: visit.fields.member_id("winner")?,
        outcome: visit.fields.choice("outcome")?,
        black: visit.fields.member_id("black")?,
        rated: Some(!visit.fields.has("friendly")),
        ..visit.fields.board_result()
    };
    let game = visit.write(async |tx| room::finish_board(tx, id, result).await).await?;
    go_to(format!("/?game={}", game.facts.id))
}

async fn cancel(visit: Visit, Ids(id): Ids<BoardId>) -> Reply {
    if !visit.is_sure()
        && let RoomView { boards, .. } = room::get(&mut visit.read().await?).await?
        && let Some(BoardView { number, black, white, .. }) = boards.iter().find(|board| board.id == id)
    {
        let (black, white) = (&black.name, &white.name);
        let question = text!(
            "Cancel the game of {black} and {white} on board {number}? No result is recorded.",
            "{number}番の盤、{black}さんと{white}さんの対局を取りやめますか？結果は記録されません。"
        );
        return ask_first(&visit, question, text!("Yes, cancel it", "対局を取りやめる"));
    }
    visit.write(async |tx| room::cancel_board(tx, id).await).await?;
    go_to("/")
}

/// A result with no board. It takes the terms that the page showed.
async fn record(visit: Visit) -> Reply {
    let fields = &visit.fields;
    let mut draft = GameDraft {
        players: Some(pair(fields)?.into()),
        winner: fields.member_id("winner")?,
        outcome: fields.choice("outcome")?.or(Some(Outcome::Win)),
        rated: Some(!fields.has("friendly")),
        ..fields.new_game()
    };
    // A game that a player has reported keeps its own, for the page may be showing those of the pair's next.
    if !fields.has("same") {
        let (stones, komi) = terms(fields)?;
        draft.black = fields.member_id("black")?;
        draft.stones = Some(Some(stones));
        draft.komi = Some(Some(komi));
        draft.board = fields.whole("board")?;
    }
    let game = visit.write(async |tx| games::record(tx, draft).await).await?;
    go_to(format!("/?game={}", game.facts.id))
}

async fn undo(visit: Visit, Ids(id): Ids<GameId>) -> Reply {
    visit.write(async |tx| games::undo(tx, id).await).await?;
    go_to(format!("/?game={id}"))
}

//! What the desk's buttons do.

use crate::access::Permission;
use crate::club::games::GameDraft;
use crate::club::room::{BoardResult, CheckIn, NewBoard};
use crate::club::{games, room};
use crate::error::{Error, Result};
use crate::http::web::fields::{Fields, required};
use crate::http::web::members::new_member;
use crate::http::web::visit::{Ids, Visit, go_to};
use crate::http::web::{Pages, Reply};
use crate::model::{BoardId, GameId, MemberId, MemberRef};
use crate::points::result::Outcome;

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

/// Anything short of one member's whole name or number is a search.
async fn check_in_by_name(visit: Visit) -> Reply {
    let member = required("q", visit.fields.member("q"))?;
    match visit.write(async |tx| room::check_in(tx, &member, CheckIn::default()).await).await {
        Err(Error::Refused(_)) => {
            go_to(format!("/?{}", serde_urlencoded::to_string([("q", visit.fields.get("q"))]).unwrap_or_default()))
        }
        Err(failure) => Err(failure),
        Ok(_) => go_to("/"),
    }
}

async fn add_newcomer(visit: Visit) -> Reply {
    visit.write(async |tx| room::add_and_check_in(tx, new_member(&visit.fields)?).await).await?;
    go_to("/")
}

async fn set_presence(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    match visit.fields.get("state") {
        "gone" => visit.write(async |tx| room::check_out(tx, &id.into()).await).await?,
        state => {
            visit
                .write(async |tx| room::check_in(tx, &id.into(), CheckIn { resting: state == "resting" }).await)
                .await?
        }
    };
    go_to("/")
}

fn pair(fields: &Fields) -> Result<[MemberRef; 2]> {
    Ok([required("a", fields.member_id("a")?)?, required("b", fields.member_id("b")?)?])
}

/// The boxes start out filled, so one that has been emptied means none.
fn terms(fields: &Fields) -> Result<(i64, f64)> {
    Ok((fields.whole("stones")?.unwrap_or(0), fields.komi()?.unwrap_or(0.0)))
}

async fn start(visit: Visit) -> Reply {
    let (fields, [a, b]) = (&visit.fields, pair(&visit.fields)?);
    let rated = Some(!fields.has("friendly"));
    let series = fields.id("series")?;
    let mut new =
        NewBoard { a, b, black: None, stones: None, komi: None, board: fields.whole("board")?, rated, series };
    // A series has its own terms, and the boxes hold the table's.
    if series.is_none() {
        let (stones, komi) = terms(fields)?;
        new.stones = Some(stones);
        new.komi = Some(komi);
        new.black = fields.member_id("black")?;
    }
    visit.write(async |tx| room::start_board(tx, new).await).await?;
    go_to("/")
}

async fn finish(visit: Visit, Ids(id): Ids<BoardId>) -> Reply {
    let result = BoardResult {
        winner: visit.fields.member_id("winner")?,
        outcome: visit.fields.choice("outcome")?,
        black: visit.fields.member_id("black")?,
        rated: Some(!visit.fields.has("friendly")),
        ask_if_repeated: !visit.fields.has("confirmed"),
        result: None,
    };
    let game = visit.write(async |tx| room::finish_board(tx, id, result).await).await?;
    go_to(format!("/?game={}", game.facts.id))
}

async fn cancel(visit: Visit, Ids(id): Ids<BoardId>) -> Reply {
    visit.write(async |tx| room::cancel_board(tx, id).await).await?;
    go_to("/")
}

/// A result with no board. It takes the terms that the page showed.
async fn record(visit: Visit) -> Reply {
    let fields = &visit.fields;
    let (stones, komi) = terms(fields)?;
    let draft = GameDraft {
        players: Some(pair(fields)?.into()),
        winner: fields.member_id("winner")?,
        outcome: fields.choice("outcome")?.or(Some(Outcome::Win)),
        black: fields.member_id("black")?,
        stones: Some(Some(stones)),
        komi: Some(Some(komi)),
        board: fields.whole("board")?,
        rated: Some(!fields.has("friendly")),
        ask_if_repeated: !fields.has("confirmed"),
        ..GameDraft::default()
    };
    let game = visit.write(async |tx| games::record(tx, draft).await).await?;
    go_to(format!("/?game={}", game.facts.id))
}

async fn undo(visit: Visit, Ids(id): Ids<GameId>) -> Reply {
    visit.write(async |tx| games::undo(tx, id).await).await?;
    go_to(format!("/?game={id}"))
}

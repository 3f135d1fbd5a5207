//! What the desk's buttons do.

use axum::routing::post;

use crate::club::games::GameDraft;
use crate::club::members::MemberRef;
use crate::club::room::{BoardResult, CheckIn, NewBoard};
use crate::club::{Error, Result};
use crate::http::Access;
use crate::http::web::fields::{Fields, required};
use crate::http::web::members::new_member;
use crate::http::web::visit::{Ids, go_to};
use crate::http::web::{Pages, Reply, Visit};
use crate::points::result::Outcome;

pub fn add_to(pages: &mut Pages) {
    pages
        .add(Access::Desk, "/desk/check-in", post(check_in_by_name))
        .add(Access::Desk, "/desk/newcomer", post(add_newcomer))
        .add(Access::Desk, "/desk/present/{id}", post(set_presence))
        .add(Access::Desk, "/desk/boards", post(start))
        .add(Access::Desk, "/desk/boards/{id}/finish", post(finish))
        .add(Access::Desk, "/desk/boards/{id}/cancel", post(cancel))
        .add(Access::Desk, "/desk/games", post(record))
        .add(Access::Desk, "/desk/games/{id}/undo", post(undo));
}

/// Anything short of one member's whole name or number is a search.
async fn check_in_by_name(v: Visit) -> Reply {
    let member = required("q", v.fields.member("q"))?;
    match v.club.check_in(&v.caller, &member, CheckIn::default()).await {
        Err(Error::Refused(_)) => {
            go_to(format!("/?{}", serde_urlencoded::to_string([("q", v.fields.get("q"))]).unwrap_or_default()))
        }
        other => other.and_then(|_| go_to("/")),
    }
}

async fn add_newcomer(v: Visit) -> Reply {
    v.club.add_and_check_in(&v.caller, new_member(&v.fields)?).await.and_then(|_| go_to("/"))
}

async fn set_presence(v: Visit, Ids(id): Ids) -> Reply {
    match v.fields.get("state") {
        "gone" => v.club.check_out(&v.caller, &MemberRef::Id(id)).await?,
        state => v.club.check_in(&v.caller, &MemberRef::Id(id), CheckIn { resting: state == "resting" }).await?,
    };
    go_to("/")
}

fn pair(fields: &Fields) -> Result<[MemberRef; 2]> {
    Ok([required("a", fields.id("a")?)?, required("b", fields.id("b")?)?])
}

/// The boxes start out filled, so one that has been emptied means none.
fn terms(fields: &Fields) -> Result<(i64, f64)> {
    Ok((fields.whole("stones")?.unwrap_or(0), fields.komi()?.unwrap_or(0.0)))
}

async fn start(v: Visit) -> Reply {
    let (fields, [a, b]) = (&v.fields, pair(&v.fields)?);
    let (rated, series) = (Some(!fields.has("friendly")), fields.whole("series")?);
    let mut new =
        NewBoard { a, b, black: None, stones: None, komi: None, board: fields.whole("board")?, rated, series };
    // A series has its own terms, and the boxes hold the table's.
    if series.is_none() {
        (new.stones, new.komi) = Some(terms(fields)?).unzip();
        new.black = fields.id("black")?;
    }
    v.club.start_board(&v.caller, new).await.and_then(|_| go_to("/"))
}

async fn finish(v: Visit, Ids(id): Ids) -> Reply {
    let result = BoardResult {
        winner: v.fields.id("winner")?,
        outcome: v.fields.choice("outcome")?,
        black: v.fields.id("black")?,
        rated: Some(!v.fields.has("friendly")),
        ask_if_repeated: !v.fields.has("confirmed"),
        result: None,
    };
    go_to(format!("/?game={}", v.club.finish_board(&v.caller, id, result).await?.facts.id))
}

async fn cancel(v: Visit, Ids(id): Ids) -> Reply {
    v.club.cancel_board(&v.caller, id).await.and_then(|()| go_to("/"))
}

/// A result with no board. It takes the terms that the page showed.
async fn record(v: Visit) -> Reply {
    let fields = &v.fields;
    let (stones, komi) = terms(fields)?;
    let draft = GameDraft {
        players: Some(pair(fields)?.into()),
        winner: fields.id("winner")?,
        outcome: fields.choice("outcome")?.or(Some(Outcome::Win)),
        black: fields.id("black")?,
        stones: Some(Some(stones)),
        komi: Some(Some(komi)),
        board: fields.whole("board")?,
        rated: Some(!fields.has("friendly")),
        ask_if_repeated: !fields.has("confirmed"),
        ..GameDraft::default()
    };
    go_to(format!("/?game={}", v.club.record_game(&v.caller, draft).await?.facts.id))
}

async fn undo(v: Visit, Ids(id): Ids) -> Reply {
    v.club.undo_result(&v.caller, id).await.and_then(|_| go_to(format!("/?game={id}")))
}

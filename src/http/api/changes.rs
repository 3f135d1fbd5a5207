//! The log of changes, for a program to follow.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use utoipa::IntoParams;

use super::events::POLL;
use super::extract::Params;
use super::routes::{Routes, described};
use crate::access::{Permission, unknown_token};
use crate::club::changes;
use crate::club::changes::{ChangePage, ChangeQuery};
use crate::error::{Error, Result};
use crate::http::App;
use crate::input::field;
use crate::ledger::Context;
use crate::limits;
use crate::model::Revision;

pub fn add_to(routes: &mut Routes) {
    routes.add(Permission::ReadPrivate, described!(list_changes));
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Patience {
    /// How many seconds to wait for a change, if there is none yet.
    #[param(minimum = 0, maximum = 60)]
    wait: Option<i64>,
}

/// Follow what changes, in the order committed
///
/// Ask again with the answer's `next_after`, and you miss nothing and see nothing twice. Once a backup has been
/// restored, a number from before that is 410 `restored`.
#[utoipa::path(
    get, path = "/api/v1/changes", tag = "club",
    params(ChangeQuery, Patience),
    responses((status = 200, body = ChangePage)),
)]
async fn list_changes(
    State(app): State<App>,
    context: Context,
    Params(mut query): Params<ChangeQuery>,
    Params(Patience { wait }): Params<Patience>,
) -> Result<Json<ChangePage>> {
    let seconds =
        limits::within(0..=60)(wait.unwrap_or(0)).map_err(|message| Error::invalid(field!(Patience.wait), message))?;
    let deadline = Instant::now() + Duration::from_secs(seconds.unsigned_abs());
    loop {
        let mut tx = app.ledger.read(&context.caller).await?;
        if !tx.club.still_admits(&context.caller.actor) {
            return Err(unknown_token());
        }
        let (page, seen) = (changes::list(&mut tx, query).await?, tx.club.revision);
        // No connection is held through the wait.
        drop(tx);
        if !page.items.is_empty() || !comes_a_commit(&app, seen, deadline).await? {
            return Ok(Json(page));
        }
        query.after = Some(page.next_after);
    }
}

/// False if the deadline comes first, or the server stops.
async fn comes_a_commit(app: &App, seen: Revision, deadline: Instant) -> Result<bool> {
    while Instant::now() < deadline && !app.is_stopping.load(Ordering::Relaxed) {
        let _place = app.places_to_follow.try_acquire().map_err(|_| Error::busy())?;
        tokio::time::sleep(POLL).await;
        if app.ledger.snapshot().await?.revision != seen {
            return Ok(true);
        }
    }
    Ok(false)
}

//! The stream of changes.

use std::convert::Infallible;
use std::sync::atomic::Ordering;
use std::time::Duration;

use axum::extract::State;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use tokio::sync::OwnedSemaphorePermit;

use super::routes::{Routes, described};
use crate::access::{Actor, Permission};
use crate::error::{Error, Result};
use crate::http::App;
use crate::ledger::Context;
use crate::model::Revision;

/// Any process on the database may add to the log of changes, so it is polled.
pub(super) const POLL: Duration = Duration::from_millis(200);

struct Follower {
    app: App,
    actor: Actor,
    seen: Option<Revision>,
    _place: OwnedSemaphorePermit,
}

pub fn add_to(routes: &mut Routes) {
    routes.add(Permission::ReadPublic, described!(follow_events));
}

/// Follow changes as server-sent events
///
/// Each event's data is the club's revision: at once, and then whenever anything changes. Read what you show again.
/// A browser's `EventSource` cannot send a token, so without `--public-read` read the stream with `fetch`.
#[utoipa::path(
    get, path = "/api/v1/events", tag = "room",
    responses((status = 200, body = String, content_type = "text/event-stream")),
)]
async fn follow_events(State(app): State<App>, context: Context) -> Result<Response> {
    context.require(Permission::ReadPublic)?;
    let place = app.places_to_follow.clone().try_acquire_owned().map_err(|_| Error::busy())?;
    let follower = Follower { app: app.clone(), actor: context.caller.actor.clone(), seen: None, _place: place };
    let events = futures_util::stream::unfold(follower, next_event).map(Ok::<_, Infallible>);
    // The header keeps nginx from holding events back.
    Ok(([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default())).into_response())
}

/// `None` ends the stream: the server is stopping, the database is away, or the token has been revoked.
async fn next_event(mut follower: Follower) -> Option<(Event, Follower)> {
    while !follower.app.is_stopping.load(Ordering::Relaxed) {
        let club = follower.app.ledger.snapshot().await.ok()?;
        if follower.seen.replace(club.revision) != Some(club.revision) {
            let event = Event::default().data(club.revision.seq.to_string()).retry(Duration::from_secs(1));
            return club.still_admits(&follower.actor).then_some((event, follower));
        }
        tokio::time::sleep(POLL).await;
    }
    None
}

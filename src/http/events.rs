//! The stream that tells live pages and clients of a change.

use std::convert::Infallible;
use std::sync::atomic::Ordering;
use std::time::Duration;

use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use tokio::sync::OwnedSemaphorePermit;

use super::App;
use crate::club::{Error, Result};

const POLL: Duration = Duration::from_millis(200);

/// Well under the cap on connections, so that screens never crowd out results.
pub const MOST_EVENT_STREAMS: usize = 300;

impl App {
    /// The revision, now and whenever it changes. It is polled, as any process on the database may have changed it.
    pub fn events(&self) -> Result<Response> {
        let place = self.places_to_follow.clone().try_acquire_owned().map_err(|_| Error::busy())?;
        let next = async |(app, place, seen): (Self, OwnedSemaphorePermit, Option<i64>)| {
            while !app.is_stopping.load(Ordering::Relaxed) {
                let revision = app.club.memory().await.ok()?.revision;
                if Some(revision) != seen {
                    let event = Event::default().data(revision.to_string()).retry(Duration::from_secs(1));
                    return Some((event, (app, place, Some(revision))));
                }
                tokio::time::sleep(POLL).await;
            }
            None
        };
        let events = futures_util::stream::unfold((self.clone(), place, None), next).map(Ok::<_, Infallible>);
        // The header keeps nginx from holding events back.
        Ok(([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default())).into_response())
    }
}

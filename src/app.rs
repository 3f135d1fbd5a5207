//! What the HTTP doors share.

use std::convert::Infallible;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::extract::FromRef;
use axum::http::HeaderValue;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::club::tokens::{Role, hash_of};
use crate::club::{Actor, Club, Memory, Result};
use crate::jobs::Sources;
use crate::metrics::Metrics;
use crate::store;

const POLL: Duration = Duration::from_millis(200);
/// Well under the cap on connections, so that screens never crowd out results.
const MOST_EVENT_STREAMS: usize = 300;

#[derive(Debug, Default, Clone)]
pub struct Options {
    pub public_read: bool,
    pub cors_origins: Vec<HeaderValue>,
    /// Of the operator's own admin token, which is never stored.
    pub admin_token_hash: Option<String>,
    /// The address that other devices use.
    pub public_url: Option<String>,
    /// For the demo: the pages need no sign-in.
    pub open_desk: bool,
}

/// What every handler can reach.
#[derive(Clone)]
pub struct App(Arc<Parts>);

pub struct Parts {
    pub club: Club,
    pub options: Options,
    pub sources: Sources,
    pub metrics: Metrics,
    /// Set when the server is stopping, which ends the event streams.
    pub is_stopping: AtomicBool,
    places_to_follow: Arc<Semaphore>,
}

impl Deref for App {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}

impl FromRef<App> for Club {
    fn from_ref(app: &App) -> Self {
        app.club.clone()
    }
}

impl App {
    pub fn new(club: Club, options: Options, sources: Sources) -> Self {
        Self(Arc::new(Parts {
            club,
            options,
            sources,
            metrics: Metrics::default(),
            is_stopping: AtomicBool::new(false),
            places_to_follow: Arc::new(Semaphore::new(MOST_EVENT_STREAMS)),
        }))
    }

    /// Whose token this is, unless it is unknown or revoked.
    pub async fn holder_of(&self, secret: &str, memory: &Memory) -> Result<Option<Actor>> {
        let hash = hash_of(secret);
        if Some(&hash) == self.options.admin_token_hash.as_ref() {
            return Ok(Some(Actor {
                name: "TEAI_ADMIN_TOKEN".to_owned(),
                role: Some(Role::Admin),
                ..Actor::default()
            }));
        }
        self.club.authenticate(hash, memory).await
    }

    /// The revision, now and whenever it changes. It is polled, as any process on the database may have changed it.
    pub fn events(&self) -> Result<Response> {
        let place = self.places_to_follow.clone().try_acquire_owned().map_err(|_| store::Error::Busy)?;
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

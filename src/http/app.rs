//! What every handler of the API and the pages can reach.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use axum::extract::FromRef;
use axum::http::HeaderValue;
use tokio::sync::Semaphore;

use super::events::MOST_EVENT_STREAMS;
use super::metrics::Metrics;
use crate::club::tokens::{Role, hash_of};
use crate::club::{Actor, Club, Memory, Result};
use crate::jobs::Sources;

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

#[derive(Clone)]
pub struct App(Arc<Parts>);

pub struct Parts {
    pub club: Club,
    pub options: Options,
    pub sources: Sources,
    pub metrics: Metrics,
    /// Set when the server is stopping, which ends the event streams.
    pub is_stopping: AtomicBool,
    pub(super) places_to_follow: Arc<Semaphore>,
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
    pub async fn authenticate(&self, secret: &str, memory: &Memory) -> Result<Option<Actor>> {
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
}

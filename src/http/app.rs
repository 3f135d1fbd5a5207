//! What every handler of the API and the pages can reach.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use axum::extract::FromRef;
use axum::http::HeaderValue;
use tokio::sync::Semaphore;

use super::capacity::Capacity;
use super::lane::Lane;
use super::metrics::Metrics;
use super::network::NetworkListeners;
use crate::club::imports::Importer;
use crate::club::ratings::Ratings;
use crate::club::standings::StandingsCache;
use crate::club::tournaments::rounds::Pairer;
use crate::desktop::Desktop;
use crate::jobs::{Backups, Source, Sources};
use crate::ledger::Ledger;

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
pub struct App(Arc<Services>);

pub struct Services {
    pub ledger: Ledger,
    pub importer: Importer,
    pub ratings: Ratings,
    pub standings: StandingsCache,
    pub sources: Sources,
    pub backups: Arc<Backups>,
    /// Only under `teai open`.
    pub desktop: Option<Desktop>,
    pub options: Options,
    pub(super) metrics: Metrics,
    pub(super) lane: Lane,
    pub(super) pairer: Pairer,
    pub(super) network: NetworkListeners,
    pub(super) places_to_connect: Arc<Semaphore>,
    /// Set when the server is stopping, which ends the event streams.
    pub(super) is_stopping: AtomicBool,
    pub(super) places_to_follow: Arc<Semaphore>,
}

impl Deref for App {
    type Target = Services;

    fn deref(&self) -> &Services {
        &self.0
    }
}

impl FromRef<App> for Ledger {
    fn from_ref(app: &App) -> Self {
        app.ledger.clone()
    }
}

impl App {
    pub fn new(
        ledger: Ledger,
        options: Options,
        sources: Vec<Source>,
        backups: Backups,
        desktop: Option<Desktop>,
    ) -> Self {
        let importer = Importer::new(ledger.clone());
        let capacity = Capacity::of_this_process();
        Self(Arc::new(Services {
            ratings: Ratings::new(ledger.clone()),
            standings: StandingsCache::default(),
            sources: Sources::new(ledger.clone(), importer.clone(), sources),
            importer,
            ledger,
            backups: Arc::new(backups),
            desktop,
            options,
            metrics: Metrics::default(),
            lane: Lane::for_this_machine(),
            pairer: Pairer::default(),
            network: NetworkListeners::default(),
            places_to_connect: Arc::new(Semaphore::new(capacity.connections)),
            is_stopping: AtomicBool::new(false),
            places_to_follow: Arc::new(Semaphore::new(capacity.event_streams)),
        }))
    }
}

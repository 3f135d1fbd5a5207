//! What the HTTP doors share.

use std::ops::Deref;
use std::sync::Arc;

use axum::extract::FromRef;
use axum::http::HeaderValue;

use crate::club::Club;
use crate::jobs::Sources;
use crate::metrics::Metrics;

#[derive(Debug, Default, Clone)]
pub struct Options {
    pub public_read: bool,
    pub cors_origins: Vec<HeaderValue>,
    /// Of the operator's own admin token, which is never stored.
    pub admin_token_hash: Option<String>,
    /// The address that other devices use.
    pub public_url: Option<String>,
}

/// What every handler can reach.
#[derive(Clone)]
pub struct App(Arc<Parts>);

pub struct Parts {
    pub club: Club,
    pub options: Options,
    pub sources: Sources,
    pub metrics: Metrics,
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
        Self(Arc::new(Parts { club, options, sources, metrics: Metrics::default() }))
    }
}

//! The server, and its two doors: the JSON API and the pages.

mod access;
mod api;
mod app;
mod body;
mod download;
mod events;
mod failure;
mod listener;
mod metrics;
mod observe;
mod preference;
mod router;
mod web;

use axum::response::Response;
use tracing::Instrument;

pub use self::access::Access;
pub use self::app::{App, Options};
pub use self::body::{LARGEST_BODY, discard, read_body};
pub use self::download::{backup_download, sheet_download, sheet_named};
pub use self::failure::Failure;
pub use self::listener::serve;
pub use self::preference::{by_preference, requested_language};

/// In a task of its own, a write goes on when its client hangs up.
pub async fn to_the_end(write: impl Future<Output = Response> + Send + 'static) -> Response {
    let finished = tokio::spawn(write.in_current_span()).await;
    finished.unwrap_or_else(|panic| std::panic::resume_unwind(Box::new(panic.to_string())))
}

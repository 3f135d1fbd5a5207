//! What the API and the pages have in common.

mod access;
mod body;
mod download;
mod failure;
mod preference;

use axum::response::Response;
use tracing::Instrument;

pub use self::access::Access;
pub use self::body::{LARGEST_BODY, discard, read_body};
pub use self::download::{backup_download, sheet_download, sheet_named};
pub use self::failure::Failure;
pub use self::preference::{by_preference, requested_language};

/// In a task of its own, a write goes on when its client hangs up.
pub async fn to_the_end(write: impl Future<Output = Response> + Send + 'static) -> Response {
    let finished = tokio::spawn(write.in_current_span()).await;
    finished.unwrap_or_else(|panic| std::panic::resume_unwind(Box::new(panic.to_string())))
}

//! The stream of changes.

use axum::extract::State;
use axum::response::Response;
use utoipa_axum::routes;

use super::routes::Routes;
use crate::access::Permission;
use crate::error::Result;
use crate::http::{App, events};
use crate::ledger::Context;

pub fn add_to(routes: &mut Routes) {
    routes.add(Permission::ReadPublic, routes!(follow_events));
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
    events::follow(&app, &context)
}

//! The stream of changes.

use axum::extract::State;
use axum::response::IntoResponse;
use utoipa_axum::routes;

use super::routes::Routes;
use crate::http::{Access, App};

pub fn add_to(routes: &mut Routes) {
    routes.add(Access::Public, routes!(follow_events));
}

/// Follow changes as server-sent events
///
/// Each event's data is the club's revision: at once, and then whenever anything changes. Read what you show again.
/// A browser's `EventSource` cannot send a token, so without `--public-read` read the stream with `fetch`.
#[utoipa::path(
    get, path = "/api/v1/events", tag = "room",
    responses((status = 200, body = String, content_type = "text/event-stream")),
)]
async fn follow_events(State(app): State<App>) -> impl IntoResponse {
    app.events()
}

//! The shapes of a successful answer.

use axum::Json;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use crate::digest::entity_tag;
use crate::http::by_preference;

/// Something that can be changed, with the `ETag` that `If-Match` takes.
pub struct Tagged<T>(pub T);

impl<T: Serialize> IntoResponse for Tagged<T> {
    fn into_response(self) -> Response {
        ([(header::ETAG, entity_tag(&self.0))], Json(self.0)).into_response()
    }
}

/// Something new, at `/api/v1/{collection}/{id}`.
pub fn created(collection: &str, id: impl std::fmt::Display, view: impl Serialize) -> Response {
    (StatusCode::CREATED, [(header::LOCATION, format!("/api/v1/{collection}/{id}"))], Tagged(view)).into_response()
}

/// One line of text for a caller who prefers that.
pub fn sentence_or_json(headers: &HeaderMap, sentence: &str, view: &impl Serialize) -> Response {
    let accepted = headers.get(header::ACCEPT).and_then(|accept| accept.to_str().ok()).unwrap_or_default();
    match by_preference(accepted).into_iter().find(|kind| ["text/plain", "application/json"].contains(kind)) {
        Some("text/plain") => format!("{sentence}\n").into_response(),
        _ => Json(view).into_response(),
    }
}

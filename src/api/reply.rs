//! The shapes of a successful answer.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use crate::club::entity_tag;

/// Something that can be changed, with the `ETag` that `If-Match` takes.
pub struct Tagged<T>(pub T);

impl<T: Serialize> IntoResponse for Tagged<T> {
    fn into_response(self) -> Response {
        ([(header::ETAG, entity_tag(&self.0))], Json(self.0)).into_response()
    }
}

/// Something new, at `/api/v1/{collection}/{id}`.
pub fn created(collection: &str, id: i64, view: impl Serialize) -> Response {
    (StatusCode::CREATED, [(header::LOCATION, format!("/api/v1/{collection}/{id}"))], Tagged(view)).into_response()
}

//! The shapes of a successful answer.

use axum::body::Body;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use crate::digest::tag_of_json;
use crate::http::by_preference;

/// Something that can be changed, with the `ETag` that `If-Match` takes.
pub struct Tagged<T>(pub T);

impl<T: Serialize> IntoResponse for Tagged<T> {
    fn into_response(self) -> Response {
        let json = written(&self.0);
        ([(header::ETAG, tag_of_json(&json))], as_json(json)).into_response()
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
        _ => as_json(written(view)),
    }
}

fn written(view: &impl Serialize) -> Vec<u8> {
    // Most views fit, and growing to their size by steps would cost half as much again.
    let mut json = Vec::with_capacity(1000);
    serde_json::to_writer(&mut json, view).expect("plain data serializes");
    json
}

fn as_json(json: Vec<u8>) -> Response {
    ([(header::CONTENT_TYPE, header::HeaderValue::from_static("application/json"))], Body::from(json)).into_response()
}

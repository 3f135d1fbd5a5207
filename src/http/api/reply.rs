//! The shapes of a successful answer.

use axum::body::Body;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::club::views::GameView;
use crate::digest::tag_of_json;
use crate::http::display::game_in_a_sentence;
use crate::http::preference::prefers_plain_text;
use crate::ledger::Context;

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

#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum AnswerFormat {
    Json,
    Text,
}

#[derive(Clone, Copy, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Wanted {
    /// `text` gives plain text that is ready to pass on to people.
    #[param(inline)]
    format: Option<AnswerFormat>,
}

impl Wanted {
    pub fn is_text(self) -> bool {
        self.format == Some(AnswerFormat::Text)
    }

    /// Where `format` is left out, `Accept` decides.
    pub fn or_by(self, headers: &HeaderMap) -> Self {
        Self { format: self.format.or_else(|| prefers_plain_text(headers).then_some(AnswerFormat::Text)) }
    }
}

/// One line of text for a caller who wants that.
pub fn sentence_or_json(wanted: Wanted, sentence: &str, view: &impl Serialize) -> Response {
    if wanted.is_text() { format!("{sentence}\n").into_response() } else { as_json(written(view)) }
}

/// A game that has just been recorded.
pub fn recorded(context: &Context, wanted: Wanted, game: GameView) -> Response {
    if !wanted.is_text() {
        return created("games", game.facts.id, game);
    }
    let sentence = game_in_a_sentence(context, &game);
    (StatusCode::CREATED, [(header::LOCATION, format!("/api/v1/games/{}", game.facts.id))], sentence).into_response()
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

//! Extractors whose rejections are problems that name the field.

mod json;
mod path;
mod query;
mod upload;

use std::convert::Infallible;

use axum::body::Bytes;
use axum::extract::{FromRequestParts, Request};
use axum::http::request::Parts;

pub use self::json::{Body, OptionalBody, parse_json};
pub(super) use self::path::path_segment;
pub use self::path::{Day, Id, Member, id, parameter, segment};
pub use self::query::{CheckedQuery, Params};
pub use self::upload::without_boundary;
use crate::access::Caller;
use crate::error::{Error, Result};
use crate::http::App;
use crate::ledger::{Context, Tx};
use crate::text::text;

/// For a use case that answers from the snapshot.
impl<S: Sync> FromRequestParts<S> for Context {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(admitted(parts))
    }
}

/// For one that reads the database.
impl FromRequestParts<App> for Tx {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        app.ledger.read(&admitted(parts).caller).await
    }
}

/// For one that writes.
impl<S: Sync> FromRequestParts<S> for Caller {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(admitted(parts).caller)
    }
}

fn admitted(parts: &mut Parts) -> Context {
    parts.extensions.remove().expect("the guard has identified the caller")
}

fn not_utf8() -> Error {
    let detail = text!(
        "The address is not UTF-8. On Windows, run chcp 65001 before curl.",
        "アドレスの文字コードが UTF-8 ではありません。Windows では curl の前に chcp 65001 を実行してください。"
    );
    Error::malformed(detail)
}

/// The body that the guard has already read and bounded.
async fn buffered(request: Request) -> Bytes {
    axum::body::to_bytes(request.into_body(), usize::MAX).await.unwrap_or_default()
}

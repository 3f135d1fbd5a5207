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
use crate::text::{excerpt, text};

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

/// Turns serde's complaint into a fault of one field.
fn mistyped(path: &str, cause: &str) -> Error {
    let named = |prefix: &str| {
        let field = cause.strip_prefix(prefix)?.trim_matches('`');
        Some(if path == "." { field.to_owned() } else { format!("{path}.{field}") })
    };
    if let Some(field) = named("missing field ") {
        return Error::invalid(&field, text!("This is required.", "この項目は必須です。"));
    }
    if let Some(field) = named("duplicate field ") {
        return Error::invalid(&field, text!("It is given twice.", "2回指定されています。"));
    }
    // What serde expected is its own text. What it found is the caller's, and may be huge.
    let (found, expected) = cause.rsplit_once(", expected ").unwrap_or((cause, ""));
    let wanted = in_japanese(expected);
    let expected = expected.replace("i64", "a whole number").replace("usize", "a count").replace("f64", "a number");
    let found = excerpt(found);
    let message = match (cause.starts_with("unknown field"), expected.is_empty()) {
        (true, true) => text!("This route takes no fields.", "この操作に指定できる項目はありません。"),
        (true, false) => text!("There is no such field; expected {expected}.", "この項目はありません。{wanted}"),
        (false, true) => text!("The value does not fit: {found}.", "値が正しくありません。"),
        (false, false) => {
            text!("The value does not fit: {found}, expected {expected}.", "値が正しくありません。{wanted}")
        }
    };
    Error::invalid(&excerpt(path), message)
}

/// What serde expected: a type, or some names in backticks.
fn in_japanese(expected: &str) -> String {
    let names: Vec<&str> = expected.split('`').skip(1).step_by(2).collect();
    let kind = match expected {
        _ if !names.is_empty() => return format!("使えるのは {} です。", names.join("、")),
        "i64" | "usize" => "整数",
        "f64" => "数値",
        "a string" => "文字列",
        "a boolean" => "true か false ",
        "a sequence" => "配列",
        _ => return String::new(),
    };
    format!("{kind}で指定してください。")
}

//! A JSON body.

use axum::extract::{FromRequest, Request};
use serde::de::DeserializeOwned;

use super::buffered;
use crate::error::{Error, Result};
use crate::input::Input;
use crate::text::text;

/// A JSON body, whatever its content type says, so that plain `curl -d` works.
pub struct Body<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Body<T> {
    type Rejection = Error;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        let bytes = buffered(request).await;
        if bytes.is_empty() {
            return Err(Error::malformed(text!(
                "The body is empty. Send a JSON object.",
                "本文が空です。JSON のオブジェクトを送ってください。"
            )));
        }
        Ok(Self(parse_json(&bytes)?.read()?))
    }
}

/// For a route that is mostly called with none.
pub struct OptionalBody<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for OptionalBody<T> {
    type Rejection = Error;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        Ok(Self(parse_json(&buffered(request).await)?.read()?))
    }
}

/// Reads a JSON object. No bytes at all are an empty one.
pub fn parse_json(bytes: &[u8]) -> Result<Input> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii();
    let bytes = if bytes.is_empty() { b"{}" } else { bytes };
    let json = std::str::from_utf8(bytes).map_err(|cause| {
        Error::malformed(text!("The body is not JSON in UTF-8: {cause}.", "本文の文字コードが UTF-8 ではありません。"))
    })?;
    let input = serde_json::from_str(json).map_err(|cause| {
        let (line, column) = (cause.line(), cause.column());
        Error::malformed(text!(
            "The body is not JSON in UTF-8: {cause}.",
            "本文を JSON として読めません（{line}行目の{column}文字目）。"
        ))
    })?;
    match input {
        Input::Object(_) => Ok(input),
        _ => Err(Error::invalid("body", text!("Send a JSON object.", "JSON のオブジェクトを送ってください。"))),
    }
}

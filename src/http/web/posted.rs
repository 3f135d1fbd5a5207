//! The body of a posted form.

use axum::extract::{FromRequest, Multipart, Request};
use axum::http::request::Parts;
use bytes::Bytes;

use crate::club::imports::Upload;
use crate::error::{Error, Result};
use crate::http::body::is_multipart;
use crate::input::{Fields, Filled};
use crate::text::text;

/// The name of the box for a file, in every form that has one.
pub const FILE: &str = "file";

/// Its boxes, and its file if it has one.
pub async fn read(parts: &Parts, body: Bytes) -> Result<(Fields, Option<Upload>)> {
    if !is_multipart(&parts.headers) {
        return Ok((Fields::parse(&body), None));
    }
    let malformed = || Error::malformed(text!("The form cannot be read.", "フォームを読み取れません。"));
    let request = Request::from_parts(parts.clone(), body.into());
    let mut form = Multipart::from_request(request, &()).await.map_err(|_| malformed())?;
    let (mut pairs, mut upload) = (Vec::new(), None);
    while let Some(part) = form.next_field().await.map_err(|_| malformed())? {
        let (name, file_name) = (part.name().unwrap_or_default().to_owned(), part.file_name().map(str::to_owned));
        let bytes = part.bytes().await.map_err(|_| malformed())?;
        match file_name.as_deref() {
            None => pairs.push((name, String::from_utf8_lossy(&bytes).into_owned())),
            Some("") => {}
            Some(_) => upload = Some(Upload { bytes, file_name }),
        }
    }
    Ok((Fields::of(pairs), upload))
}

/// For a box that only some cases need, so that its field's type cannot say so.
pub fn required<T>(field: &str, value: Option<T>) -> Result<T> {
    value.ok_or_else(|| Error::invalid(field, Filled::is_missing()))
}

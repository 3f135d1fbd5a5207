//! A file to import.

use std::borrow::Cow;

use axum::extract::{FromRequest, Multipart, Request};
use axum::http::{HeaderMap, header};

use super::buffered;
use crate::club::imports::Upload;
use crate::error::{Error, Result};
use crate::http::body::is_multipart;
use crate::text::{excerpt, text};
use content_disposition::parse_content_disposition;
use headers::{ContentType, HeaderMapExt};
use mime::Mime;

/// The file is the raw body, or the one part of a form.
impl<S: Send + Sync> FromRequest<S> for Upload {
    type Rejection = Error;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        if !is_multipart(request.headers()) {
            let disposition = request.headers().get(header::CONTENT_DISPOSITION);
            let file_name = disposition.and_then(|value| file_name_in(&String::from_utf8_lossy(value.as_bytes())));
            return Ok(Self { bytes: buffered(request).await, file_name });
        }

        let malformed = |cause: String| {
            Error::malformed(text!("The form cannot be read: {cause}", "フォームを読み取れません（{cause}）。"))
        };
        let mut form = Multipart::from_request(request, state).await.map_err(|cause| malformed(cause.body_text()))?;
        let mut upload = None;
        while let Some(part) = form.next_field().await.map_err(|cause| malformed(cause.body_text()))? {
            // Passing over a part such as dry_run would do what the caller did not ask for.
            if upload.is_some() || (part.file_name().is_none() && part.name() != Some("file")) {
                let message = text!(
                    "Send one file and nothing else. Parameters go in the query.",
                    "送れるのはファイル1つだけです。パラメータはクエリで指定してください。"
                );
                return Err(Error::invalid(&excerpt(part.name().unwrap_or("file")), message));
            }
            let file_name = part.file_name().map(str::to_owned);
            upload = Some(Self { bytes: part.bytes().await.map_err(|cause| malformed(cause.body_text()))?, file_name });
        }
        upload.ok_or_else(|| Error::invalid("file", text!("The form has no file.", "フォームにファイルがありません。")))
    }
}

/// The header should begin with `attachment`, which a script often leaves out.
fn file_name_in(disposition: &str) -> Option<String> {
    let name = parse_content_disposition(&format!("attachment; {disposition}")).filename_full()?;
    // The parser ends a name at a semicolon, even within quotes.
    Some(name.trim_start_matches('"').to_owned())
}

/// A body without the multipart boundary, which a client draws afresh for each try.
pub fn without_boundary<'a>(headers: &HeaderMap, body: &'a [u8]) -> Cow<'a, [u8]> {
    let content_type = headers.typed_get::<ContentType>().map(Mime::from);
    let boundary = content_type.as_ref().and_then(|kind| kind.get_param(mime::BOUNDARY));
    let pattern = boundary.and_then(|boundary| regex::bytes::Regex::new(&regex::escape(boundary.as_str())).ok());
    pattern.map_or(body.into(), |pattern| pattern.replace_all(body, &b""[..]))
}

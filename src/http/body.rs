//! Reading a request's body within bounds.

use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::HeaderMap;
use headers::{ContentType, HeaderMapExt};
use http_body_util::BodyExt;
use mime::Mime;
use tokio::time::Instant;

use crate::error::{Code, Error, Refusal, Result};
use crate::text::text;

/// How long a body may stall, or fall behind the slowest rate.
const BODY_PATIENCE: Duration = Duration::from_secs(30);
const SLOWEST_BYTES_PER_SECOND: u64 = 10_000;

pub async fn read_body(body: &mut Body, limit: usize) -> Result<Bytes> {
    if body.is_end_stream() {
        return Ok(Bytes::new());
    }
    let too_large = || {
        let mebibytes = limit >> 20;
        let detail = text!(
            "The body is larger than {mebibytes} MiB.",
            "送信された内容が上限の {mebibytes} MiB を超えています。"
        );
        Refusal::new(Code::TooLarge, detail).at("body").into()
    };
    let cut_short = || {
        Error::new(
            Code::BodyIncomplete,
            text!("The body did not arrive whole.", "送信された内容が途中で切れています。"),
        )
    };
    if body.size_hint().lower() > limit as u64 {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(body.size_hint().lower() as usize);
    let started = Instant::now();
    let deadline = |received: usize| {
        Instant::now().min(started + Duration::from_secs(received as u64 / SLOWEST_BYTES_PER_SECOND)) + BODY_PATIENCE
    };
    while !body.is_end_stream()
        && let Some(frame) =
            tokio::time::timeout_at(deadline(bytes.len()), body.frame()).await.map_err(|_| cut_short())?
    {
        bytes.extend_from_slice(&frame.map_err(|_| cut_short())?.into_data().unwrap_or_default());
        if bytes.len() > limit {
            return Err(too_large());
        }
    }
    Ok(bytes.into())
}

/// Closing on a client that is still sending resets the connection, and it would never see the refusal.
pub async fn discard(mut body: Body) {
    let drain = async { while let Some(Ok(_)) = body.frame().await {} };
    let _ = tokio::time::timeout(Duration::from_secs(2), drain).await;
}

pub fn is_multipart(headers: &HeaderMap) -> bool {
    headers.typed_get::<ContentType>().is_some_and(|kind| Mime::from(kind).type_() == mime::MULTIPART)
}

//! Fetching a source's URL, within limits. No message here repeats the URL, which may hold a secret.

use std::error::Error as _;
use std::time::Duration;

use reqwest::redirect::Policy;
use reqwest::{Client, Response, StatusCode, Url, header};

use crate::club::imports::Upload;
use crate::club::schedules::SeenFile;
use crate::error::Result;
use crate::formats::LARGEST_FILE;
use crate::text::{Text, text};

const PATIENCE: Duration = Duration::from_secs(60);
const CONNECT_PATIENCE: Duration = Duration::from_secs(10);
const REDIRECTS: usize = 5;

pub struct Fetched {
    pub upload: Upload,
    pub etag: Option<String>,
    pub last_modified: Option<String>,
}

/// `None` if the file has not changed since it was `seen`.
pub async fn fetch(url: &Url, seen: Option<&SeenFile>) -> Result<Option<Fetched>, Text> {
    let mut request = client(PATIENCE, Policy::limited(REDIRECTS))?.get(url.clone());
    if let Some(etag) = seen.and_then(|seen| seen.etag.as_ref()) {
        request = request.header(header::IF_NONE_MATCH, etag);
    }
    if let Some(last_modified) = seen.and_then(|seen| seen.last_modified.as_ref()) {
        request = request.header(header::IF_MODIFIED_SINCE, last_modified);
    }

    let response = request.send().await.map_err(failed)?;
    match response.status() {
        StatusCode::OK => {}
        StatusCode::NOT_MODIFIED if seen.is_some() => return Ok(None),
        status => return Err(answered(status)),
    }
    let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok()).map(str::to_owned);
    let (etag, last_modified) = (header(header::ETAG), header(header::LAST_MODIFIED));
    let bytes = body(response, LARGEST_FILE).await?;
    // An EGD table's extension gives its handicaps.
    let file_name = Some(url.path().to_owned());
    Ok(Some(Fetched { upload: Upload { bytes: bytes.into(), file_name }, etag, last_modified }))
}

pub fn client(patience: Duration, redirects: Policy) -> Result<Client, Text> {
    // It fails only if a provider is installed already.
    #[allow(deprecated, reason = "ring has no post-quantum ciphers, but builds with no C toolchain beyond a compiler")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let client = Client::builder().timeout(patience).connect_timeout(CONNECT_PATIENCE).redirect(redirects);
    client.referer(false).user_agent(concat!("teai/", env!("CARGO_PKG_VERSION"))).build().map_err(failed)
}

pub async fn body(mut response: Response, largest: usize) -> Result<Vec<u8>, Text> {
    let (mut bytes, declared) = (Vec::new(), response.content_length().unwrap_or(0));
    while let Some(chunk) = response.chunk().await.map_err(failed)? {
        bytes.extend_from_slice(&chunk);
        if declared.max(bytes.len() as u64) > largest as u64 {
            let mebibytes = largest >> 20;
            return Err(text!(
                "The answer is larger than {mebibytes} MiB.",
                "取り込み元の応答が、上限の {mebibytes} MiB を超えています。"
            ));
        }
    }
    Ok(bytes)
}

pub fn answered(status: StatusCode) -> Text {
    let status = format!("{} {}", status.as_u16(), status.canonical_reason().unwrap_or_default());
    let status = status.trim_end();
    text!("The server answered {status}.", "取り込み元のサーバーが {status} を返しました。")
}

pub fn failed(error: reqwest::Error) -> Text {
    let error = error.without_url();
    let deepest = std::iter::successors(error.source(), |&cause| cause.source()).last();
    let cause = deepest.map_or_else(|| error.to_string(), ToString::to_string);
    text!("The address could not be fetched: {cause}.", "アドレスから取得できませんでした（{cause}）。")
}

//! What a client would like.

use axum::http::{HeaderMap, Uri, header};
use headers::HeaderMapExt;
use headers_accept::Accept;
use mediatype::{MediaType, MediaTypeBuf, Name, WriteParams, names};

use crate::text::Language;

/// From `lang`, or else the best of `Accept-Language` that teai speaks.
pub fn requested_language(uri: &Uri, headers: &HeaderMap) -> Option<Language> {
    let query = uri.query().unwrap_or_default().split('&');
    query.filter_map(|pair| pair.strip_prefix("lang=")).find_map(Language::from_tag).or_else(|| {
        let accepted = accept_language::parse_with_quality(headers.get(header::ACCEPT_LANGUAGE)?.to_str().ok()?);
        accepted.iter().filter(|(_, quality)| *quality > 0.0).find_map(|(tag, _)| Language::from_tag(tag))
    })
}

pub fn prefers_plain_text(headers: &HeaderMap) -> bool {
    prefers_to_json(headers, names::PLAIN)
}

/// As a browser does.
pub fn prefers_a_page(headers: &HeaderMap) -> bool {
    prefers_to_json(headers, names::HTML)
}

fn prefers_to_json(headers: &HeaderMap, kind_of_text: Name<'_>) -> bool {
    let Some(accept) = headers.typed_get::<Accept>() else { return false };
    let offered = [MediaType::new(names::APPLICATION, names::JSON), MediaType::new(names::TEXT, kind_of_text)];
    accept.media_types().map(without_charset).collect::<Accept>().negotiate(&offered) == Some(&offered[1])
}

/// Every answer is in UTF-8, however a client spells that.
fn without_charset(kind: &MediaTypeBuf) -> MediaType<'_> {
    let mut kind = kind.to_ref();
    kind.remove_params(names::CHARSET);
    kind
}

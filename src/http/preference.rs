//! What a client would like.

use axum::http::{HeaderMap, Uri, header};

use crate::text::Language;

/// From `lang`, or else the best of `Accept-Language` that teai speaks.
pub fn requested_language(uri: &Uri, headers: &HeaderMap) -> Option<Language> {
    let query = uri.query().unwrap_or_default().split('&');
    query.filter_map(|pair| pair.strip_prefix("lang=")).find_map(Language::from_tag).or_else(|| {
        let accepted = by_preference(headers.get(header::ACCEPT_LANGUAGE)?.to_str().ok()?);
        accepted.into_iter().find_map(Language::from_tag)
    })
}

/// The items of an `Accept` header of any kind, most wanted first.
pub fn by_preference(header: &str) -> Vec<&str> {
    let weight =
        |item: &str| item.split(';').find_map(|part| part.trim().strip_prefix("q=")?.parse().ok()).unwrap_or(1.0_f32);
    let mut items: Vec<&str> = header.split(',').filter(|item| weight(item) > 0.0).collect();
    items.sort_by(|one, other| weight(other).total_cmp(&weight(one)));
    items.into_iter().filter_map(|item| item.split(';').next()).map(str::trim).collect()
}

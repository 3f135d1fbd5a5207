//! The cookies of the pages: a token, and the language.

use axum::http::{HeaderMap, HeaderValue, header};
use cookie::{Cookie, SameSite, time};

use crate::access::hash_of;

const TOKEN: &str = "teai_token_";
pub const LANGUAGE: &str = "teai_lang";
/// The longest that browsers allow. Each page renews it.
const LIFETIME: time::Duration = time::Duration::days(400);

/// A browser sends a host's cookies to every port, so two clubs on one computer would overwrite each other's. Each
/// token therefore has a name of its own, and a club takes the ones that it knows.
#[derive(Clone)]
pub struct TokenCookie {
    pub name: String,
    pub secret: String,
}

impl TokenCookie {
    pub fn new(secret: String) -> Self {
        Self { name: format!("{TOKEN}{}", &hash_of(&secret)[..8]), secret }
    }
}

fn all(headers: &HeaderMap) -> impl Iterator<Item = Cookie<'_>> {
    // Another program on this host may have set one that is not ASCII.
    let lines = headers.get_all(header::COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    lines.flat_map(Cookie::split_parse).flatten()
}

pub fn language(headers: &HeaderMap) -> Option<String> {
    all(headers).find(|cookie| cookie.name() == LANGUAGE).map(|cookie| cookie.value().to_owned())
}

/// Of any club, the oldest first.
pub fn tokens(headers: &HeaderMap) -> Vec<TokenCookie> {
    let tokens = all(headers).filter(|cookie| cookie.name().starts_with(TOKEN));
    tokens.map(|cookie| TokenCookie { name: cookie.name().to_owned(), secret: cookie.value().to_owned() }).collect()
}

/// An empty value deletes it. A club's tablet comes over plain HTTP, where a `Secure` cookie would be dropped.
pub fn set(headers: &mut HeaderMap, origin: &str, name: &str, value: &str) {
    let cookie = Cookie::build((name, value))
        .path("/")
        .max_age(if value.is_empty() { time::Duration::ZERO } else { LIFETIME })
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(origin.starts_with("https:"));
    if let Ok(line) = HeaderValue::try_from(cookie.to_string()) {
        headers.append(header::SET_COOKIE, line);
    }
}

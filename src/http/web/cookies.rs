//! The two cookies of the pages.

use axum::http::{HeaderMap, HeaderValue, header};
use cookie::{Cookie, SameSite, time};

pub const TOKEN: &str = "teai_token";
pub const LANGUAGE: &str = "teai_lang";

/// The longest that browsers allow. Each page renews it.
const LIFETIME: time::Duration = time::Duration::days(400);

pub fn read(headers: &HeaderMap, name: &str) -> Option<String> {
    // Another program on this host may have set one that is not ASCII.
    let lines = headers.get_all(header::COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    let cookie = lines.flat_map(Cookie::split_parse).flatten().find(|cookie| cookie.name() == name)?;
    Some(cookie.value().to_owned())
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

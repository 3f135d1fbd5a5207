//! The query string.

use std::borrow::Cow;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;

use super::{mistyped, not_utf8};
use crate::error::{Error, Faults, Result};
use crate::text::{Language, excerpt, text};

/// A query string in which every parameter is known, given once, and text. It leaves `lang` out.
#[derive(Debug, Clone)]
pub struct CheckedQuery(pub String);

impl CheckedQuery {
    /// `known` has each parameter's name, and whether it is a flag. In a read, an empty one counts as left out.
    pub fn new(query: &str, known: &[(String, bool)], is_read: bool) -> Result<Self> {
        let (mut given, mut faults) = (Vec::new(), Faults::default());
        let mut checked = form_urlencoded::Serializer::new(String::with_capacity(query.len()));
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            let (name, value) = pair.split_once('=').map_or((pair, None), |(name, value)| (name, Some(value)));
            let (name, value) = (decode(name)?, value.map(decode).transpose()?);
            let Some((_, is_flag)) = known.iter().find(|(known, _)| *known == name) else {
                let known = known.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ");
                faults.add(
                    &excerpt(&name),
                    text!(
                        "There is no such parameter. This route takes: {known}.",
                        "このパラメータはありません。使えるのは {known} です。"
                    ),
                );
                continue;
            };
            let value = match value.as_deref() {
                None | Some("1") if *is_flag => "true",
                Some("0") if *is_flag => "false",
                value => value.unwrap_or_default(),
            };
            if given.contains(&name) {
                faults.add(&name, text!("It is given twice.", "2回指定されています。"));
            } else if value.contains('\0') {
                faults.add(
                    &name,
                    text!("It holds a control character (U+0000).", "制御文字（U+0000）が含まれています。"),
                );
            } else if !(is_read && value.is_empty()) {
                if name == "lang" {
                    faults.check("lang", Some(value), str::parse::<Language>);
                } else {
                    checked.append_pair(&name, value);
                }
                given.push(name);
            }
        }
        faults.finish().map(|()| Self(checked.finish()))
    }
}

fn decode(encoded: &str) -> Result<String> {
    percent_decode_str(&encoded.replace('+', " ")).decode_utf8().map(Cow::into_owned).map_err(|_| not_utf8())
}

/// Some of a route's query parameters.
pub struct Params<T>(pub T);

impl<S: Sync, T: DeserializeOwned> FromRequestParts<S> for Params<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let CheckedQuery(query) = parts.extensions.get().expect("the guard has checked the query");
        let deserializer = serde_urlencoded::Deserializer::new(form_urlencoded::parse(query.as_bytes()));
        serde_path_to_error::deserialize(deserializer)
            .map(Self)
            .map_err(|error| mistyped(&error.path().to_string(), &error.inner().to_string()))
    }
}

//! The query string.

use std::borrow::Cow;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;

use super::not_utf8;
use crate::error::{Error, Faults, Result};
use crate::input::{Input, given_twice};
use crate::text::{Language, excerpt, text};

/// A query string in which every parameter is known, given once, and text. It leaves `lang` out.
#[derive(Debug, Clone)]
pub struct CheckedQuery(Input);

impl CheckedQuery {
    /// `known` has each parameter's name, and whether it is a flag. In a read, an empty one counts as left out.
    pub fn new(query: &str, known: &[(String, bool)], is_read: bool) -> Result<Self> {
        let (mut given, mut faults) = (Vec::new(), Faults::default());
        let mut checked = Vec::new();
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
                faults.add(&name, given_twice());
            } else if value.contains('\0') {
                faults.add(
                    &name,
                    text!("It holds a control character (U+0000).", "制御文字（U+0000）が含まれています。"),
                );
            } else if !(is_read && value.is_empty()) {
                if name == "lang" {
                    faults.check("lang", Some(value), str::parse::<Language>);
                } else {
                    checked.push((name.clone(), Input::Parameter(value.to_owned())));
                }
                given.push(name);
            }
        }
        faults.finish().map(|()| Self(Input::Object(checked)))
    }

    /// The same for every way to spell it, as an idempotency key needs.
    pub fn encoded(&self) -> String {
        let mut encoded = form_urlencoded::Serializer::new(String::new());
        for (name, value) in self.0.clone().into_fields() {
            if let Input::Parameter(value) = value {
                encoded.append_pair(&name, &value);
            }
        }
        encoded.finish()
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
        Ok(Self(query.read()?))
    }
}

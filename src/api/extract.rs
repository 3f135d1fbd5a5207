//! Extractors whose rejections are problems that name the field.

use std::borrow::Cow;
use std::convert::Infallible;

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;

use crate::club::members::MemberRef;
use crate::club::{Caller, Error, Faults, Kind, Result};
use crate::handicap::Language;
use crate::text::{excerpt, text};

impl<S: Sync> FromRequestParts<S> for Caller {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> std::result::Result<Self, Infallible> {
        Ok(parts.extensions.remove().expect("the guard has identified the caller"))
    }
}

/// A query string in which every parameter is known, given once, and text.
#[derive(Debug, Clone)]
pub struct CheckedQuery(Vec<(String, String)>);

impl CheckedQuery {
    /// `known` has each parameter's name, and whether it is a flag. In a read, an empty one counts as left out.
    pub fn new(query: &str, known: &[(String, bool)], is_read: bool) -> Result<Self> {
        let (mut pairs, mut faults) = (Vec::<(String, String)>::new(), Faults::default());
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
            if pairs.iter().any(|(earlier, _)| *earlier == name) {
                faults.add(&name, text!("It is given twice.", "2回指定されています。"));
            } else if value.contains('\0') {
                faults.add(
                    &name,
                    text!("It holds a control character (U+0000).", "制御文字（U+0000）が含まれています。"),
                );
            } else if !(is_read && value.is_empty()) {
                faults.check("lang", (name == "lang").then_some(value), str::parse::<Language>);
                pairs.push((name, value.to_owned()));
            }
        }
        faults.finish().map(|()| Self(pairs))
    }

    pub fn without_language(&self) -> String {
        form_urlencoded::Serializer::new(String::new())
            .extend_pairs(self.0.iter().filter(|(name, _)| name != "lang"))
            .finish()
    }
}

fn decode(encoded: &str) -> Result<String> {
    percent_decode_str(&encoded.replace('+', " ")).decode_utf8().map(Cow::into_owned).map_err(|_| not_utf8())
}

fn not_utf8() -> Error {
    let detail = text!(
        "The address is not UTF-8. On Windows, run chcp 65001 before curl.",
        "アドレスの文字コードが UTF-8 ではありません。Windows では curl の前に chcp 65001 を実行してください。"
    );
    Error::new(Kind::Malformed, "malformed", detail)
}

/// Some of a route's query parameters.
pub struct Params<T>(pub T);

impl<S: Sync, T: DeserializeOwned> FromRequestParts<S> for Params<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let query = parts.extensions.get::<CheckedQuery>().expect("the guard has checked the query").without_language();
        let deserializer = serde_urlencoded::Deserializer::new(form_urlencoded::parse(query.as_bytes()));
        serde_path_to_error::deserialize(deserializer)
            .map(Self)
            .map_err(|error| mistyped(&error.path().to_string(), &error.inner().to_string()))
    }
}

/// A JSON body, whatever its content type says, so that plain `curl -d` works.
pub struct Body<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Body<T> {
    type Rejection = Error;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        let bytes = buffered(request).await;
        if bytes.is_empty() {
            return Err(Error::new(
                Kind::Malformed,
                "malformed",
                text!("The body is empty. Send a JSON object.", "本文が空です。JSON のオブジェクトを送ってください。"),
            ));
        }
        parse_json(&bytes).map(Self)
    }
}

/// The body that the guard has already read and bounded.
pub async fn buffered(request: Request) -> Bytes {
    axum::body::to_bytes(request.into_body(), usize::MAX).await.unwrap_or_default()
}

/// Reads a JSON object. No bytes at all are an empty one.
pub fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii();
    let bytes = if bytes.is_empty() { b"{}" } else { bytes };
    let malformed = |cause: &dyn std::fmt::Display| {
        let detail =
            text!("The body is not JSON in UTF-8: {cause}.", "本文を UTF-8 の JSON として読めません（{cause}）。");
        Error::new(Kind::Malformed, "malformed", detail)
    };
    let json = std::str::from_utf8(bytes).map_err(|cause| malformed(&cause))?;
    serde_json::from_str::<serde::de::IgnoredAny>(json).map_err(|cause| malformed(&cause))?;
    if !json.starts_with('{') {
        return Err(Error::invalid("body", text!("Send a JSON object.", "JSON のオブジェクトを送ってください。")));
    }
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json)).map_err(|error| {
        let cause = error.inner().to_string();
        mistyped(&error.path().to_string(), cause.rsplit_once(" at line ").map_or(&cause, |(cause, _)| cause))
    })
}

/// Turns serde's complaint into a fault of one field.
fn mistyped(path: &str, cause: &str) -> Error {
    let named = |prefix: &str| {
        let field = cause.strip_prefix(prefix)?.trim_matches('`');
        Some(if path == "." { field.to_owned() } else { format!("{path}.{field}") })
    };
    if let Some(field) = named("missing field ") {
        return Error::invalid(&field, text!("This is required.", "この項目は必須です。"));
    }
    if let Some(field) = named("duplicate field ") {
        return Error::invalid(&field, text!("It is given twice.", "2回指定されています。"));
    }
    // What serde expected is its own text. What it found is the caller's, and may be huge.
    let (found, expected) = cause.rsplit_once(", expected ").unwrap_or((cause, ""));
    let expected = expected.replace("i64", "a whole number").replace("usize", "a count").replace("f64", "a number");
    let found = excerpt(found);
    let message = match (cause.starts_with("unknown field"), expected.is_empty()) {
        (true, true) => text!("This route takes no fields.", "この操作に指定できる項目はありません。"),
        (true, false) => text!("There is no such field; expected {expected}.", "この項目はありません（{expected}）。"),
        (false, true) => text!("The value does not fit: {found}.", "値が正しくありません（{found}）。"),
        (false, false) => text!(
            "The value does not fit: {found}, expected {expected}.",
            "値が正しくありません（{found}, expected {expected}）。"
        ),
    };
    Error::invalid(&excerpt(path), message)
}

/// A body without the multipart boundary, which a client draws afresh for each try.
pub fn without_boundary<'a>(headers: &HeaderMap, body: &'a [u8]) -> Cow<'a, [u8]> {
    let content_type = headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let boundary =
        content_type.and_then(|value| value.split_once("boundary=")).map(|(_, boundary)| boundary.trim_matches('"'));
    let pattern = boundary.and_then(|boundary| regex::bytes::Regex::new(&regex::escape(boundary)).ok());
    pattern.map_or(body.into(), |pattern| pattern.replace_all(body, &b""[..]))
}

/// One segment of the path, by its name in the route.
pub async fn segment(parts: &mut Parts, name: &str) -> Result<String> {
    let Path(segments) = Path::<Vec<(String, String)>>::from_request_parts(parts, &()).await.map_err(|_| not_utf8())?;
    let (_, value) = segments.into_iter().find(|(known, _)| known == name).expect("the route has this segment");
    Ok(value.replace('\0', "\u{fffd}"))
}

/// Declares an extractor for one path segment, with its place in the API description.
macro_rules! path_segment {
    ($(#[doc = $doc:literal])? $extractor:ident($type:ty as $schema:ty) = $name:literal, $read:expr) => {
        pub struct $extractor(pub $type);

        impl<S: Sync> axum::extract::FromRequestParts<S> for $extractor {
            type Rejection = $crate::club::Error;

            async fn from_request_parts(parts: &mut axum::http::request::Parts, _: &S) -> $crate::club::Result<Self> {
                $read($crate::api::extract::segment(parts, $name).await?).map(Self)
            }
        }

        impl utoipa::IntoParams for $extractor {
            fn into_params(_: impl Fn() -> Option<utoipa::openapi::path::ParameterIn>) -> Vec<utoipa::openapi::path::Parameter> {
                let parameter = utoipa::openapi::path::ParameterBuilder::from(utoipa::openapi::path::Parameter::new($name));
                vec![parameter$(.description(Some($doc.trim())))?.schema(Some(<$schema as utoipa::PartialSchema>::schema())).build()]
            }
        }
    };
}
pub(super) use path_segment;

pub fn id(segment: String) -> Result<i64> {
    segment.parse().map_err(|_| super::problem::no_route())
}

path_segment!(Id(i64 as i64) = "id", id);
path_segment! {
    /// An id, `number:` and a card number, a name, a reading or an alias.
    Member(MemberRef as String) = "member", |text: String| Ok(MemberRef::from_api(&text))
}

//! The segments of a path.

use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use jiff::civil::Date;
use utoipa::openapi::path::{Parameter, ParameterBuilder, ParameterIn};
use utoipa::{IntoParams, PartialSchema};

use super::not_utf8;
use crate::error::{Error, Result};
use crate::http::api::problem::no_route;
use crate::model::MemberRef;
use crate::points::calendar::parse_day;

/// One segment of the path, by its name in the route.
pub async fn segment(parts: &mut Parts, name: &str) -> Result<String> {
    let Path(segments) = Path::<Vec<(String, String)>>::from_request_parts(parts, &()).await.map_err(|_| not_utf8())?;
    let (_, value) = segments.into_iter().find(|(known, _)| known == name).expect("the route has this segment");
    Ok(value.replace('\0', "\u{fffd}"))
}

/// A segment's place in the API description.
pub fn parameter<Schema: PartialSchema>(name: &str, meaning: Option<&str>) -> Vec<Parameter> {
    vec![ParameterBuilder::from(Parameter::new(name)).description(meaning).schema(Some(Schema::schema())).build()]
}

/// Declares an extractor for one path segment.
macro_rules! path_segment {
    ($(#[doc = $doc:literal])? $extractor:ident($type:ty as $schema:ty) = $name:literal, $read:expr) => {
        pub struct $extractor(pub $type);

        impl<S: Sync> axum::extract::FromRequestParts<S> for $extractor {
            type Rejection = $crate::error::Error;

            async fn from_request_parts(parts: &mut axum::http::request::Parts, _: &S) -> $crate::error::Result<Self> {
                $read($crate::http::api::extract::segment(parts, $name).await?).map(Self)
            }
        }

        impl utoipa::IntoParams for $extractor {
            fn into_params(_: impl Fn() -> Option<utoipa::openapi::path::ParameterIn>) -> Vec<utoipa::openapi::path::Parameter> {
                $crate::http::api::extract::parameter::<$schema>($name, [$($doc.trim())?].into_iter().next())
            }
        }
    };
}
pub(in crate::http::api) use path_segment;

pub fn id<T: From<i64>>(segment: String) -> Result<T> {
    segment.parse::<i64>().map(T::from).map_err(|_| no_route())
}

/// The segment `{id}`.
pub struct Id<T = i64>(pub T);

impl<S: Sync, T: From<i64>> FromRequestParts<S> for Id<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        id(segment(parts, "id").await?).map(Self)
    }
}

impl IntoParams for Id {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        parameter::<i64>("id", None)
    }
}

path_segment! {
    /// An id, `number:` and a card number, a name, a reading or an alias.
    Member(MemberRef as String) = "member", |text: String| Ok(MemberRef::from_api(&text))
}

path_segment! {
    /// A club day, such as `2026-04-01`.
    Day(Date as String) = "date", |text: String| parse_day(&text).map_err(|message| Error::invalid("date", message))
}

//! The segments of a path.

use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;

use super::not_utf8;
use crate::club::Result;
use crate::club::members::MemberRef;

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
                $read($crate::http::api::extract::segment(parts, $name).await?).map(Self)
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
pub(in crate::http::api) use path_segment;

pub fn id(segment: String) -> Result<i64> {
    segment.parse().map_err(|_| crate::http::api::problem::no_route())
}

path_segment!(Id(i64 as i64) = "id", id);
path_segment! {
    /// An id, `number:` and a card number, a name, a reading or an alias.
    Member(MemberRef as String) = "member", |text: String| Ok(MemberRef::from_api(&text))
}

//! What someone typed to name a member.

use std::fmt;

use serde::de::Visitor;
use serde::{Deserialize, Deserializer, de};
use unicode_normalization::UnicodeNormalization;
use utoipa::openapi::{ObjectBuilder, OneOfBuilder, RefOr, Schema, Type};
use utoipa::{PartialSchema, ToSchema};

use crate::model::MemberId;
use crate::names;
use crate::text::excerpt;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum MemberRef {
    Id(MemberId),
    Number(String),
    /// A name, a reading or an alias.
    Name(String),
    /// Digits as people use them: a card number, or else a name.
    NumberOrName(String),
}

impl MemberRef {
    /// As the API reads it: bare digits are an id.
    pub fn from_api(text: &str) -> Self {
        if let (true, Ok(id)) = (names::is_digits(text), text.parse()) {
            return Self::Id(MemberId(id));
        }
        match Self::from_person(text) {
            Self::NumberOrName(digits) => digits.parse().map(MemberId).map_or(Self::Name(digits), Self::Id),
            other => other,
        }
    }

    /// As a file or a page reads it: bare digits are a card number.
    pub fn from_person(text: &str) -> Self {
        // No name holds a control character, and no query may.
        let text = excerpt_if_unprintable(text.trim());
        let plain: String = text.nfkc().collect();
        match plain.split_once(':') {
            Some((prefix, number)) if prefix.eq_ignore_ascii_case("number") => Self::Number(number.trim().to_owned()),
            _ if names::is_digits(&plain) => Self::NumberOrName(plain),
            _ => Self::Name(text),
        }
    }
}

fn excerpt_if_unprintable(text: &str) -> String {
    if text.contains(|c: char| c.is_control() && !c.is_whitespace()) || text.len() > 1000 {
        excerpt(text)
    } else {
        text.to_owned()
    }
}

impl From<MemberId> for MemberRef {
    fn from(id: MemberId) -> Self {
        Self::Id(id)
    }
}

impl<'de> Deserialize<'de> for MemberRef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct IdOrText;

        impl Visitor<'_> for IdOrText {
            type Value = MemberRef;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a member's id or name")
            }

            fn visit_i64<E: de::Error>(self, id: i64) -> Result<MemberRef, E> {
                Ok(MemberRef::Id(id.into()))
            }

            fn visit_u64<E: de::Error>(self, id: u64) -> Result<MemberRef, E> {
                Ok(MemberRef::from_api(&id.to_string()))
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<MemberRef, E> {
                if !names::is_digits(text) && (names::key(text).is_empty() || text.contains('\0')) {
                    return Err(E::invalid_value(de::Unexpected::Str(text), &self));
                }
                Ok(MemberRef::from_api(text))
            }
        }

        deserializer.deserialize_any(IdOrText)
    }
}

impl PartialSchema for MemberRef {
    fn schema() -> RefOr<Schema> {
        OneOfBuilder::new()
            .description(Some("An id, `number:` and a card number, a name, a reading or an alias."))
            .item(ObjectBuilder::new().schema_type(Type::Integer))
            .item(ObjectBuilder::new().schema_type(Type::String))
            .into()
    }
}

impl ToSchema for MemberRef {}

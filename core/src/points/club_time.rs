//! Times as the club's own clock shows them.

use std::fmt;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use utoipa::openapi::{KnownFormat, ObjectBuilder, RefOr, Schema, SchemaFormat, Type};
use utoipa::{PartialSchema, ToSchema};

/// It is written as RFC 3339.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ClubTime {
    at: Timestamp,
    offset: Offset,
}

impl ClubTime {
    pub fn new(at: Timestamp, offset: Offset) -> Self {
        // Local mean time, before standard zones, has offsets that RFC 3339 cannot write.
        Self { at, offset: if offset.seconds() % 60 == 0 { offset } else { Offset::UTC } }
    }

    pub fn instant(self) -> Timestamp {
        self.at
    }

    pub fn on_the_clock(self) -> DateTime {
        self.offset.to_datetime(self.at)
    }
}

impl fmt::Display for ClubTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.at.display_with_offset(self.offset))
    }
}

impl Serialize for ClubTime {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for ClubTime {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = String::deserialize(deserializer)?;
        let at = written.parse().map_err(de::Error::custom)?;
        let offset = Pieces::parse(&written).map_err(de::Error::custom)?.to_numeric_offset();
        Ok(Self { at, offset: offset.unwrap_or(Offset::UTC) })
    }
}

impl PartialSchema for ClubTime {
    fn schema() -> RefOr<Schema> {
        let format = SchemaFormat::KnownFormat(KnownFormat::DateTime);
        ObjectBuilder::new().schema_type(Type::String).format(Some(format)).into()
    }
}

impl ToSchema for ClubTime {}

/// A time, or a date where only that is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum DayOrTime {
    Time(ClubTime),
    Day(Date),
}

impl PartialSchema for DayOrTime {
    fn schema() -> RefOr<Schema> {
        String::schema()
    }
}

impl ToSchema for DayOrTime {}

impl fmt::Display for DayOrTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Time(time) => time.fmt(f),
            Self::Day(day) => day.fmt(f),
        }
    }
}

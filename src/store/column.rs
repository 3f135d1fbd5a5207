//! How each Rust type is kept in a column. Three SQL types serve for all of them.

use std::fmt::Display;
use std::num::NonZeroU32;

use jiff::Timestamp;
use jiff::civil::{Date, Time};

use super::{Error, Result};
use crate::handicap::{Komi, Order, Stones};
use crate::points::balance::Unsettled;
use crate::points::calendar::Moment;
use crate::points::card::{Meeting, NotCounted};
use crate::points::result::{Margin, Outcome};
use crate::points::rules::Rules;
use crate::text::Language;

/// A null carries its type, because Postgres wants to know it.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub enum Value {
    Int(Option<i64>),
    Bool(Option<bool>),
    Text(Option<String>),
}

pub trait Column: Sized {
    const NULL: Value;
    fn to_value(&self) -> Value;
    fn from_value(value: Value) -> Result<Self>;
}

impl<T: Column> Column for Option<T> {
    const NULL: Value = T::NULL;

    fn to_value(&self) -> Value {
        self.as_ref().map_or(T::NULL, T::to_value)
    }

    fn from_value(value: Value) -> Result<Self> {
        (value != T::NULL).then(|| T::from_value(value)).transpose()
    }
}

/// The arguments of a query, in the order of its `$1`, `$2`, …
macro_rules! args {
    ($($argument:expr),* $(,)?) => {
        vec![$($crate::store::column::Column::to_value(&$argument)),*]
    };
}
pub(super) use args;

pub(super) fn unreadable<T>(cause: impl Display) -> Error {
    Error::Corrupt(format!("{}: {cause}", std::any::type_name::<T>()))
}

macro_rules! column {
    ($type:ty as $variant:ident, $write:expr, $read:expr) => {
        impl $crate::store::column::Column for $type {
            const NULL: $crate::store::column::Value = $crate::store::column::Value::$variant(None);

            fn to_value(&self) -> $crate::store::column::Value {
                let write: fn(&Self) -> _ = $write;
                $crate::store::column::Value::$variant(Some(write(self)))
            }

            fn from_value(value: $crate::store::column::Value) -> $crate::store::Result<Self> {
                let $crate::store::column::Value::$variant(Some(stored)) = value else {
                    return Err($crate::store::column::unreadable::<Self>("null"));
                };
                $read(stored).map_err(|cause| $crate::store::column::unreadable::<Self>(format_args!("{cause:?}")))
            }
        }
    };
}

/// Types that are stored as they print.
macro_rules! text_columns {
    ($($type:ty),+) => {
        $(column!($type as Text, ToString::to_string, |text: String| text.parse());)+
    };
}

/// Enums that are stored by their `strum` names.
macro_rules! code_columns {
    ($($type:ty),+) => {
        $($crate::store::column::column!($type as Text, |code| <&str>::from(code).to_owned(), |text: String| text.parse());)+
    };
}

/// Values that no query looks into.
macro_rules! json_columns {
    ($($type:ty),+) => {
        $($crate::store::column::column!(
            $type as Text,
            |value| serde_json::to_string(value).expect("plain data serializes"),
            |text: String| serde_json::from_str(&text)
        );)+
    };
}
pub(super) use code_columns;
pub(super) use column;
pub(super) use json_columns;

fn as_is<T>(value: T) -> std::result::Result<T, std::convert::Infallible> {
    Ok(value)
}

column!(i64 as Int, |number| *number, as_is);
column!(bool as Bool, |flag| *flag, as_is);
column!(String as Text, String::clone, as_is);
column!(i32 as Int, |number| i64::from(*number), i32::try_from);
column!(NonZeroU32 as Int, |number| i64::from(number.get()), |number| u32::try_from(number).and_then(Self::try_from));
column!(Timestamp as Int, |at| at.as_microsecond(), Timestamp::from_microsecond);
column!(Komi as Int, |komi| komi.halves(), |halves| as_is(Komi::from_halves(halves)));
column!(Stones as Int, |stones| i64::from(stones.count()), |count| u32::try_from(count).map(Stones::new));
text_columns!(Date, Time, Language, Order, Margin);
code_columns!(Outcome, NotCounted);
json_columns!(Vec<String>, Vec<i64>, Vec<Unsettled>, Vec<Meeting>, Moment, Rules, serde_json::Value);

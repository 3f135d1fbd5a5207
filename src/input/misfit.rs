//! Why a value does not fit its field.

use std::fmt::Display;

use serde::de::{self, Expected, Unexpected};

use crate::error::{Error, Fault};
use crate::text::{Text, excerpt, text};

/// Boxed, since every step of every reader hands one back.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.message.en)]
pub struct Misfit(Box<Fault>);

impl Misfit {
    pub fn new(message: Text) -> Self {
        Self(Box::new(Fault { field: String::new(), message }))
    }

    /// Says where it is, from the inside out: `within("komi")`, `within("[2]")` and `within("rows")` make `rows[2].komi`.
    pub fn within(mut self, outer: &str) -> Self {
        let inner = &self.0.field;
        let dot = if inner.is_empty() || inner.starts_with('[') { "" } else { "." };
        self.0.field = format!("{}{dot}{inner}", excerpt(outer));
        self
    }

    pub fn no_such_field(field: &str, known: &[&str]) -> Self {
        let (english, japanese) = (known.join("`, `"), known.join("、"));
        let message = match known {
            [] => text!("This route takes no fields.", "この操作に指定できる項目はありません。"),
            _ => text!(
                "There is no such field; expected one of `{english}`.",
                "この項目はありません。使えるのは {japanese} です。"
            ),
        };
        Self::new(message).within(field)
    }
}

pub fn given_twice() -> Text {
    text!("It is given twice.", "2回指定されています。")
}

impl de::Error for Misfit {
    /// See [`Text::into_serde_error`].
    fn custom<T: Display>(message: T) -> Self {
        let (english, japanese) = (message.to_string(), format!("{message:#}"));
        if english != japanese {
            return Self::new(text!("{english}", "{japanese}"));
        }
        let cause = excerpt(&english);
        Self::new(text!("The value does not fit: {cause}.", "値が正しくありません。"))
    }

    fn invalid_type(found: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        Self::invalid_value(found, wanted)
    }

    fn invalid_value(found: Unexpected<'_>, _: &dyn Expected) -> Self {
        Self::custom(found)
    }

    fn unknown_variant(variant: &str, known: &'static [&'static str]) -> Self {
        Self::new(crate::text::InvalidValue::not_one_of(variant, known).into())
    }

    fn unknown_field(field: &str, known: &'static [&'static str]) -> Self {
        Self::no_such_field(field, known)
    }

    fn missing_field(field: &'static str) -> Self {
        Self::new(text!("This is required.", "この項目は必須です。")).within(field)
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self::new(given_twice()).within(field)
    }
}

impl From<Misfit> for Fault {
    fn from(Misfit(fault): Misfit) -> Self {
        *fault
    }
}

impl From<Misfit> for Error {
    fn from(Misfit(fault): Misfit) -> Self {
        Self::invalid(&fault.field, fault.message)
    }
}

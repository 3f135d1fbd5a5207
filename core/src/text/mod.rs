//! Text for people, always in both languages. Rust words it with [`text!`], and a template with `t`.

pub mod label;
pub mod term;

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A language that teai speaks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Language {
    /// English.
    #[default]
    #[serde(rename = "en")]
    English,
    /// Japanese.
    #[serde(rename = "ja")]
    Japanese,
}

impl Language {
    /// The language of a tag or locale such as `ja`, `en-GB` or `ja_JP.UTF-8`.
    pub fn from_tag(tag: &str) -> Option<Self> {
        let primary = tag.trim().split(['-', '_', '.']).next()?;
        match primary.to_ascii_lowercase().as_str() {
            "en" => Some(Self::English),
            "ja" => Some(Self::Japanese),
            _ => None,
        }
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::English => "en",
            Self::Japanese => "ja",
        })
    }
}

impl FromStr for Language {
    type Err = InvalidValue;

    fn from_str(tag: &str) -> Result<Self, InvalidValue> {
        Self::from_tag(tag).ok_or_else(|| InvalidValue::not_one_of(tag, &["en", "ja"]))
    }
}

/// One message in both languages. Built with [`text!`], so a missing translation does not compile.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Text {
    pub en: Cow<'static, str>,
    pub ja: Cow<'static, str>,
}

impl Text {
    pub fn new(en: fmt::Arguments<'_>, ja: fmt::Arguments<'_>) -> Self {
        let keep = |words: fmt::Arguments<'_>| words.as_str().map_or_else(|| words.to_string().into(), Cow::Borrowed);
        Self { en: keep(en), ja: keep(ja) }
    }

    pub fn get(&self, language: Language) -> &str {
        match language {
            Language::English => &self.en,
            Language::Japanese => &self.ja,
        }
    }

    pub fn say(&self, language: Language) -> String {
        self.get(language).to_owned()
    }

    /// See [`Fill`].
    pub fn filled(english: &str, japanese: &str, value: &dyn fmt::Display) -> Self {
        Self { en: english.fill(value).into(), ja: japanese.fill(value).into() }
    }

    /// This message, then another sentence.
    pub fn then(&self, next: &Text) -> Text {
        Self::new(format_args!("{} {}", self.en, next.en), format_args!("{}{}", self.ja, next.ja))
    }

    /// For a type that cannot be read. serde takes only something that prints, so this prints in English as it is, and
    /// in Japanese with `{:#}`.
    pub fn into_serde_error<E: serde::de::Error>(self) -> E {
        E::custom(fmt::from_fn(|f| f.write_str(if f.alternate() { &self.ja } else { &self.en })))
    }

    /// This message under the name of the field or column that it is about.
    pub fn about(&self, subject: &str) -> Text {
        Self::new(format_args!("{subject}: {}", self.en), format_args!("{subject}: {}", self.ja))
    }
}

/// A [`Text`] from an English and a Japanese format string. With a third argument, see [`Fill`].
#[doc(hidden)]
#[macro_export]
macro_rules! text {
    ($en:literal, $ja:literal $(,)?) => {
        $crate::text::Text::new(format_args!($en), format_args!($ja))
    };
    ($en:literal, $ja:literal, $value:expr $(,)?) => {
        $crate::text::Text::filled($en, $ja, &$value)
    };
}
pub use text;

/// Declares texts that several pages and messages share, so that each is spelt once.
macro_rules! named {
    ($($name:ident = $en:literal, $ja:literal;)+) => {$(
        pub const $name: $crate::text::Text =
            $crate::text::Text { en: std::borrow::Cow::Borrowed($en), ja: std::borrow::Cow::Borrowed($ja) };
    )+};
}
use named;

pub trait Fill {
    /// With the value in place of `{}`. English may give a singular and a plural, as in `{} game|{} games`.
    fn fill(&self, value: impl fmt::Display) -> String;
}

impl Fill for str {
    fn fill(&self, value: impl fmt::Display) -> String {
        let value = value.to_string();
        let words = self.split_once('|').map_or(self, |(one, many)| if value == "1" { one } else { many });
        words.replace("{}", &value)
    }
}

/// Someone's input, made short and printable so that a message can repeat it.
pub fn excerpt(input: &str) -> String {
    const LONGEST: usize = 100;
    let printable = |c: char| match c {
        '\n' | '\r' | '\t' => ' ',
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    let mut shown: String = input.chars().take(LONGEST).map(printable).collect();
    if input.chars().nth(LONGEST).is_some() {
        shown.push('…');
    }
    shown
}

/// A value as text, where there may be none.
pub fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Why a value was refused, in words for the person who gave it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.en)]
pub struct InvalidValue(pub(crate) Text);

impl InvalidValue {
    /// The reason in the given language.
    pub fn message(&self, language: Language) -> &str {
        self.0.get(language)
    }

    #[doc(hidden)]
    pub fn not_one_of(given: &str, choices: &[&str]) -> Self {
        let (given, choices) = (excerpt(given), choices.join(", "));
        Self(text!(
            "\"{given}\" is not one of: {choices}.",
            "「{given}」は使えません。{choices} のいずれかを指定してください。"
        ))
    }
}

impl From<InvalidValue> for Text {
    fn from(invalid: InvalidValue) -> Text {
        invalid.0
    }
}

/// Gives a type that parses and prints itself the same form in JSON.
macro_rules! serde_as_string {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let written = <String as serde::Deserialize>::deserialize(deserializer)?;
                written.parse().map_err(|cause| $crate::text::Text::from(cause).into_serde_error())
            }
        }
    };
}
pub(crate) use serde_as_string;

//! How a template words itself.

use crate::text::{Language, Text};

/// A template calls these with no `self`: `{{ t("Name", "氏名") }}`, `{{ t("Round {}", "{}回戦").fill(round) }}`,
/// `{{ say(&term::JIGO) }}` and `{{ words::date(lang(), day) }}`.
pub trait Wording {
    fn lang(&self) -> Language;

    fn t<'a>(&self, english: &'a str, japanese: &'a str) -> &'a str {
        if self.lang() == Language::Japanese { japanese } else { english }
    }

    fn say<'a>(&self, text: &'a Text) -> &'a str {
        text.get(self.lang())
    }
}

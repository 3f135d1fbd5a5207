//! Taking one person out of stored text and JSON.

use std::borrow::Cow;
use std::collections::BTreeSet;

use regex::{NoExpand, Regex, RegexBuilder};
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use crate::names;
use crate::store::members::Member;

pub const REDACTED: &str = "[…]";

pub struct Eraser {
    pub ids: BTreeSet<i64>,
    pub stand_in: String,
    number_keys: BTreeSet<String>,
    mentions: Option<Regex>,
}

impl Eraser {
    pub fn new(selves: &[Member], stand_in: String, spellings: BTreeSet<String>) -> Self {
        let ids = selves.iter().map(|member| member.id).collect();
        let number_keys = selves.iter().filter_map(|member| member.number_key.clone()).collect();
        Self { ids, stand_in, number_keys, mentions: mentions_of(spellings) }
    }

    pub fn has_number(&self, number: &str) -> bool {
        self.number_keys.contains(&names::number_key(number))
    }

    pub fn is_mentioned_in(&self, text: &str) -> bool {
        self.mentions.as_ref().is_some_and(|mentions| mentions.is_match(text))
    }

    /// Says whether the text changed.
    pub fn redact(&self, text: &mut String) -> bool {
        match self.mentions.as_ref().map(|mentions| mentions.replace_all(text, NoExpand(REDACTED))) {
            Some(Cow::Owned(redacted)) => {
                *text = redacted;
                true
            }
            _ => false,
        }
    }

    /// Works on any view or stored state, by the names that their fields share.
    pub fn scrub(&self, value: &mut Value) {
        let is_them = |id: &Value| id.as_i64().or(id["id"].as_i64()).is_some_and(|id| self.ids.contains(&id));
        let is_their_self = is_them(&value["id"]) && value["name"].is_string() && value["role"].is_null();
        let players = value["players"].as_array().into_iter().flatten();
        let is_theirs = players.chain(["member", "first_id", "second_id"].map(|field| &value[field])).any(is_them);
        // A held row's players are in the file's words, which may be a card number or a slip of the pen.
        let is_import_row = value["line"].is_number() && value["candidates"].is_array();
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.scrub(item)),
            Value::Object(fields) => {
                for (field, value) in fields {
                    match (field.as_str(), &mut *value) {
                        ("name", _) if is_their_self => *value = self.stand_in.as_str().into(),
                        ("aliases", _) if is_their_self => *value = Value::Array(Vec::new()),
                        ("number" | "number_key" | "reading", _) if is_their_self => *value = Value::Null,
                        ("note", _) if is_their_self || is_theirs => *value = Value::Null,
                        ("summary", _) if is_import_row => *value = Value::Null,
                        ("reason", _) if is_theirs => *value = REDACTED.into(),
                        ("note" | "reason" | "event" | "message" | "text" | "summary", Value::String(text)) => {
                            _ = self.redact(text)
                        }
                        _ => self.scrub(value),
                    }
                }
            }
            _ => {}
        }
    }
}

/// Matches any of the spellings, however it is spaced or cased, and with any form of its letters.
fn mentions_of(mut spellings: BTreeSet<String>) -> Option<Regex> {
    spellings.extend(spellings.clone().iter().map(|spelling| spelling.nfkc().collect()));
    let mut spellings = Vec::from_iter(spellings);
    spellings.sort_by_key(|spelling| std::cmp::Reverse(spelling.len()));
    let pattern = |spelling: &String| {
        let any_form = |letter| {
            let forms: Vec<_> = names::forms_of(letter).iter().map(|form| regex::escape(form)).collect();
            format!("(?:{})", forms.join("|"))
        };
        let letters: Vec<_> = spelling.chars().filter(|c| !c.is_whitespace()).map(any_form).collect();
        // "Ann" is not in "Annual".
        let edge = |c: Option<char>, edge| if c.is_some_and(|c| c.is_ascii_alphanumeric()) { edge } else { "" };
        let start = edge(spelling.chars().next(), r"(?-u:\b{start-half})");
        format!("{start}{}{}", letters.join(r"\s*"), edge(spelling.chars().last(), r"(?-u:\b{end-half})"))
    };
    let patterns: Vec<String> = spellings.iter().map(pattern).collect();
    let mentions = RegexBuilder::new(&patterns.join("|")).case_insensitive(true).size_limit(usize::MAX).build();
    (!patterns.is_empty()).then(|| mentions.expect("escaped letters make a valid pattern"))
}

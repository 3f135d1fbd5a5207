//! Taking one person out of stored text and JSON.

use std::collections::BTreeSet;

use serde_json::Value;

use super::mentions::Mentions;
use crate::names;
use crate::store::members::Member;

pub const REDACTED: &str = "[…]";

pub struct Eraser {
    pub ids: BTreeSet<i64>,
    pub stand_in: String,
    number_keys: BTreeSet<String>,
    mentions: Mentions,
}

impl Eraser {
    pub fn new(selves: &[Member], stand_in: String, mentions: Mentions) -> Self {
        let ids = selves.iter().map(|member| member.id).collect();
        let number_keys = selves.iter().filter_map(|member| member.number_key.clone()).collect();
        Self { ids, stand_in, number_keys, mentions }
    }

    pub fn has_number(&self, number: &str) -> bool {
        self.number_keys.contains(&names::number_key(number))
    }

    /// In any string of a stored value.
    pub fn is_mentioned_in(&self, value: &Value) -> bool {
        match value {
            Value::String(text) => !self.mentions.within(text).is_empty(),
            Value::Array(items) => items.iter().any(|item| self.is_mentioned_in(item)),
            Value::Object(fields) => fields.values().any(|field| self.is_mentioned_in(field)),
            _ => false,
        }
    }

    /// Says whether the text changed.
    pub fn redact(&self, text: &mut String) -> bool {
        let places = self.mentions.within(text);
        places.iter().rev().for_each(|place| text.replace_range(place.clone(), REDACTED));
        !places.is_empty()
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

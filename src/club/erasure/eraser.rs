//! Knows one person by their ids, card numbers and names.

use std::collections::BTreeSet;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::mentions::Mentions;
use super::scrub::Scrub;
use crate::club::references::REDACTED;
use crate::model::{Member, MemberId};
use crate::names;

pub struct Eraser {
    ids: BTreeSet<MemberId>,
    /// What they are called from now on.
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

    pub fn is(&self, member: MemberId) -> bool {
        self.ids.contains(&member)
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

    /// Takes the person's names out of a text, and says whether it had any.
    pub fn redact(&self, text: &mut String) -> bool {
        let places = self.mentions.within(text);
        for place in places.iter().rev() {
            text.replace_range(place.clone(), REDACTED);
        }
        !places.is_empty()
    }

    /// Puts the stand-in in the place of a member's name, if they are the person.
    pub fn rename(&self, member: MemberId, name: &mut String) {
        if self.is(member) {
            name.clone_from(&self.stand_in);
        }
    }

    /// Those that scrubbing changes, scrubbed.
    pub fn changed_of<T: Scrub + Clone + PartialEq>(&self, values: impl IntoIterator<Item = T>) -> Vec<T> {
        let changed = |was: T| {
            let mut value = was.clone();
            value.scrub(self);
            (value != was).then_some(value)
        };
        values.into_iter().filter_map(changed).collect()
    }

    /// Reads stored JSON as its type, and gives it scrubbed. `None` if it is not of that type.
    pub fn scrubbed_as<T: Scrub + Serialize + DeserializeOwned>(&self, stored: &Value) -> Option<Value> {
        let mut value = T::deserialize(stored).ok()?;
        value.scrub(self);
        serde_json::to_value(value).ok()
    }
}

//! Who is asking, and on what conditions.

use std::sync::Arc;

use serde::Serialize;

use super::Actor;
use crate::access::Shown;
use crate::digest::{digest, entity_tag};
use crate::error::{Code, Error, Result};
use crate::text::{Language, text};

/// Marks a request so that a repeat of it changes nothing.
#[derive(Debug, Clone)]
pub struct IdempotencyKey {
    /// A hash of the token, the route and the key.
    pub scope: String,
    pub request_hash: String,
}

impl IdempotencyKey {
    pub fn new(actor: &Actor, route: &str, key: &[u8], request: &[&[u8]]) -> Self {
        let owner = actor.token_id.map_or(0, i64::from).to_be_bytes();
        Self { scope: digest(&[&owner, route.as_bytes(), key]), request_hash: digest(request) }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Caller {
    pub actor: Actor,
    /// `None` follows the club's language.
    pub language: Option<Language>,
    pub key: Option<IdempotencyKey>,
    /// The entity tags, one of which the thing to be changed must still have.
    pub if_match: Option<String>,
    /// What the form that asks for the change showed.
    pub shown: Option<Arc<Shown>>,
}

impl Caller {
    /// Someone with the database in their hands: the command line, or a schedule.
    pub fn operator(name: &str) -> Self {
        Self { actor: Actor::operator(name), ..Self::default() }
    }

    /// Refuses a change that was based on an older state than `current`.
    pub fn expects(&self, current: &impl Serialize) -> Result<()> {
        let Some(tags) = &self.if_match else { return Ok(()) };
        let current = entity_tag(current);
        // A proxy that compresses the answer marks its tag as weak.
        let bare = |tag: &str| tag.trim().trim_start_matches("W/").trim_matches('"').to_owned();
        if tags.split(',').map(bare).any(|tag| tag == "*" || tag == bare(&current)) {
            return Ok(());
        }
        Err(stale())
    }
}

pub fn stale() -> Error {
    let detail = text!(
        "Someone has changed this since you read it. Read it again, then repeat your change.",
        "読み込んだ後に内容が変更されています。読み込み直してから、もう一度変更してください。"
    );
    Error::new(Code::Stale, detail)
}

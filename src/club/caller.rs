//! Who is asking, and on what conditions.

use std::sync::Arc;

use serde::Serialize;
use sha2::{Digest, Sha256};

use super::Memory;
use super::error::{Error, Kind, Result};
use crate::store::tokens::Role;
use crate::text::{Language, text};

#[derive(Debug, Clone, Default)]
pub struct Actor {
    /// As the audit log shows it.
    pub name: String,
    pub token_id: Option<i64>,
    /// `None` for the public.
    pub role: Option<Role>,
    /// The sources that an `import` token may use.
    pub sources: Vec<String>,
}

/// Marks a request so that a repeat of it changes nothing.
#[derive(Debug, Clone)]
pub struct IdempotencyKey {
    pub(super) scope: String,
    pub(super) request_hash: String,
}

impl IdempotencyKey {
    pub fn new(actor: &Actor, route: &str, key: &[u8], request: &[&[u8]]) -> Self {
        let owner = actor.token_id.unwrap_or(0).to_be_bytes();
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
    /// Of the revision that stood when a request that only reads arrived.
    pub memory: Option<Arc<Memory>>,
}

impl Caller {
    /// Someone with the database in their hands: the command line, or a schedule.
    pub fn local(name: &str) -> Self {
        Self { actor: Actor { name: name.to_owned(), role: Some(Role::Admin), ..Actor::default() }, ..Self::default() }
    }

    pub fn is_public(&self) -> bool {
        self.actor.role.is_none()
    }

    pub(super) fn shares_key_with(&self, other: &Self) -> bool {
        self.key.as_ref().zip(other.key.as_ref()).is_some_and(|(mine, theirs)| mine.scope == theirs.scope)
    }

    /// For a field that only an administrator may use, on a route that others may too.
    pub(super) fn require_admin(&self, field: &str) -> Result<()> {
        if self.actor.role == Some(Role::Admin) {
            return Ok(());
        }
        let detail = text!("Only an administrator may set {field}.", "{field} を指定できるのは管理者だけです。");
        Err(super::Refusal::new(Kind::Forbidden, "forbidden", detail).at(field).into())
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
        let detail = text!(
            "Someone has changed this since you read it. Read it again, then repeat your change.",
            "読み込んだ後に内容が変更されています。読み込み直してから、もう一度変更してください。"
        );
        Err(Error::new(Kind::Stale, "stale", detail))
    }
}

/// A tag that changes whenever the view does.
pub fn entity_tag(view: &impl Serialize) -> String {
    format!("\"{}\"", &digest(&[super::to_json(view).as_bytes()])[..20])
}

/// SHA-256 in hex. Each part carries its length, so parts cannot run into each other.
pub fn digest(parts: &[&[u8]]) -> String {
    let hash = parts
        .iter()
        .fold(Sha256::new(), |hash, part| hash.chain_update((part.len() as u64).to_be_bytes()).chain_update(part));
    hex::encode(hash.finalize())
}

//! Access tokens. Only their hashes are kept.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};
use utoipa::ToSchema;

use super::column::{args, code_columns};
use super::record::record;
use super::{Connection, Result};

/// `admin` may do everything, `desk` reads and keeps members, games and series,
/// `import` only imports under its own sources, and `read` only reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, Display, EnumString, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Admin,
    Desk,
    Import,
    Read,
}
code_columns!(Role);

record! {
    Token in "tokens" {
        id: i64,
        name: String,
        role: Role,
        sources: Vec<String>,
        hash: String,
        created_at: Timestamp,
        revoked_at: Option<Timestamp>,
    }
}

record! {
    SignInLink in "sign_in_links" {
        hash: String,
        name: String,
        role: Role,
        expires_at: Timestamp,
    }
}

impl Connection {
    pub async fn live_link(&mut self, hash: String, now: Timestamp) -> Result<Option<SignInLink>> {
        Ok(self.select("WHERE hash = $1 AND expires_at > $2", args![hash, now]).await?.pop())
    }

    /// Deletes one link, and any that have expired.
    pub async fn delete_links(&mut self, hash: &str, now: Timestamp) -> Result<()> {
        self.execute("DELETE FROM sign_in_links WHERE hash = $1 OR expires_at <= $2", args![hash.to_owned(), now]).await
    }

    pub async fn live_token(&mut self, hash: String) -> Result<Option<Token>> {
        Ok(self.select("WHERE hash = $1 AND revoked_at IS NULL", args![hash]).await?.pop())
    }

    pub async fn has_had_admin_token(&mut self) -> Result<bool> {
        Ok(!self.select::<Token>("WHERE role = $1 LIMIT 1", args![Role::Admin]).await?.is_empty())
    }
}

//! Access tokens. Only their hashes are kept.

use jiff::Timestamp;

use super::column::args;
use super::record::record;
use super::{Connection, Result};
use crate::model::{LinkId, MemberId, Role, TokenId};

record! {
    Token in "tokens" {
        id: TokenId,
        name: String,
        role: Role,
        sources: Vec<String>,
        hash: String,
        created_at: Timestamp,
        revoked_at: Option<Timestamp>,
        /// Of a `member` token. It stays with a member who is merged away, and is read as the other's.
        member_id: Option<MemberId>,
        /// The link that signed it in.
        link_id: Option<LinkId>,
        /// Whether it is of the browser that a double click opens.
        for_this_computer: bool,
        /// Of a phone that was signed in at another computer or address, and has not been heard from since.
        is_stranded: bool,
    }
}

record! {
    SignInLink in "sign_in_links" {
        id: LinkId,
        hash: String,
        name: String,
        role: Role,
        expires_at: Timestamp,
        /// The link ends when this token is revoked.
        made_by: Option<TokenId>,
        /// Of the short code that may be typed in place of the link.
        code_hash: Option<String>,
        code_expires_at: Option<Timestamp>,
        /// How many wrong codes have been tried since this one was made.
        wrong_codes: i64,
        /// Whether it was made for the browser that a double click opens.
        for_this_computer: bool,
        member_id: Option<MemberId>,
    }
}

impl Connection {
    /// Oldest first.
    pub async fn live_links(&mut self, now: Timestamp) -> Result<Vec<SignInLink>> {
        self.select("WHERE expires_at > $1 ORDER BY id", args![now]).await
    }

    pub async fn delete_expired_links(&mut self, now: Timestamp) -> Result<()> {
        self.execute("DELETE FROM sign_in_links WHERE expires_at <= $1", args![now]).await
    }

    pub async fn live_tokens(&mut self) -> Result<Vec<Token>> {
        self.select("WHERE revoked_at IS NULL", Vec::new()).await
    }

    pub async fn has_had_admin_token(&mut self) -> Result<bool> {
        Ok(!self.select::<Token>("WHERE role = $1 LIMIT 1", args![Role::Admin]).await?.is_empty())
    }
}

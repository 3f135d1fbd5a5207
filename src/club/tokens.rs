//! Making, listing and revoking access tokens.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::page::{Page, Paging};
use crate::access::{Caller, Permission, Thing, hash_of, new_secret};
use crate::error::{Error, Faults, Result};
use crate::ledger::{Context, Ledger, Tx, WriteTx};
use crate::limits;
use crate::model::{Action, Role, TokenId};
use crate::points::club_time::ClubTime;
use crate::store::tokens::{SignInLink, Token};
use crate::text::text;

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewToken {
    /// Who or what will use it, as the audit log will show it. By default, the role.
    pub name: Option<String>,
    pub role: Role,
    /// The sources that an `import` token may import under.
    #[serde(default)]
    pub sources: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Token)]
pub struct TokenView {
    pub id: TokenId,
    pub name: String,
    pub role: Role,
    pub sources: Vec<String>,
    pub created_at: ClubTime,
    pub revoked_at: Option<ClubTime>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct IssuedToken {
    #[serde(flatten)]
    pub details: TokenView,
    /// The secret, shown this once. It is null when an idempotency key repeats the answer.
    pub token: Option<String>,
}

pub async fn create(tx: &mut WriteTx, NewToken { name, role, sources }: NewToken) -> Result<IssuedToken> {
    tx.require(Permission::ManageAccess)?;
    let mut faults = Faults::default();
    let name = faults.check("name", name, limits::name).unwrap_or_else(|| role.to_string());
    if role == Role::Import && sources.is_empty() {
        let message =
            text!("An import token must name its sources.", "import トークンには取り込み元の名前が必要です。");
        faults.add("sources", message);
    }
    if role != Role::Import && !sources.is_empty() {
        let message =
            text!("Only an import token has sources.", "取り込み元を指定できるのは import トークンだけです。");
        faults.add("sources", message);
    }
    let sources =
        sources.into_iter().filter_map(|source| faults.check("sources", Some(source), limits::title)).collect();
    faults.finish()?;

    let secret = new_secret();
    let id = tx.ids.next_id();
    let token = Token { id, name, role, sources, hash: hash_of(&secret), created_at: tx.now, revoked_at: None };
    tx.save_token(&token).await?;
    let details = view(tx, token);
    tx.audit(Action::Create, id, (), &details);
    Ok(IssuedToken { details, token: Some(secret) })
}

/// Makes an administrator's token if the club has never had one.
pub async fn create_the_first(ledger: &Ledger) -> Result<Option<IssuedToken>> {
    let caller = Caller::operator("first start");
    // Looked at first, so that a start does not wait behind another server's import.
    if ledger.read(&caller).await?.db.has_had_admin_token().await? {
        return Ok(None);
    }
    let create_unless_beaten = async |tx: &mut WriteTx| {
        if tx.db.has_had_admin_token().await? {
            return Ok(None);
        }
        create(tx, NewToken { name: None, role: Role::Admin, sources: Vec::new() }).await.map(Some)
    };
    ledger.write_unkeyed(&caller, create_unless_beaten).await
}

pub async fn list(tx: &mut Tx, paging: Paging) -> Result<Page<TokenView>> {
    tx.require(Permission::ManageAccess)?;
    let tokens: Vec<Token> = tx.db.page(paging.cursor()?.unwrap_or_default(), paging.rows()?).await?;
    Ok(paging.page(tokens, |token| token.id)?.map(|token| view(tx, token)))
}

pub async fn revoke(tx: &mut WriteTx, id: TokenId) -> Result<TokenView> {
    tx.require(Permission::ManageAccess)?;
    end(tx, id).await
}

/// Revokes the caller's own token, if it is a stored one.
pub async fn sign_out(tx: &mut WriteTx) -> Result<()> {
    if let Some(id) = tx.caller.actor.token_id {
        tx.require_for("token", Permission::SignOut, Thing::Token(id))?;
        end(tx, id).await?;
    }
    Ok(())
}

/// The sign-in links that the token made end with it.
async fn end(tx: &mut WriteTx, id: TokenId) -> Result<TokenView> {
    let Some(mut token) = tx.db.get::<Token>(id).await? else {
        return Err(Error::not_found(
            "token_not_found",
            text!("There is no token {id}.", "トークン {id} はありません。"),
        ));
    };
    let was = view(tx, token.clone());
    if token.revoked_at.is_some() {
        return Ok(was);
    }
    token.revoked_at = Some(tx.now);
    tx.save_token(&token).await?;
    let revoked = view(tx, token);
    tx.audit(Action::Revoke, id, was, &revoked);
    for link in tx.db.every::<SignInLink>().await? {
        if link.made_by == Some(id) {
            tx.db.delete::<SignInLink>(&[link.id]).await?;
            tx.log_change(Action::Delete, link.id);
        }
    }
    Ok(revoked)
}

fn view(context: &Context, Token { id, name, role, sources, created_at, revoked_at, .. }: Token) -> TokenView {
    let show = |at| context.club.calendar.show(at);
    TokenView { id, name, role, sources, created_at: show(created_at), revoked_at: revoked_at.map(show) }
}

//! Signing a device in, with a link that works once. The device gets an ordinary token, which can be revoked.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::tokens;
use super::tokens::NewToken;
use crate::access::{Caller, Permission, hash_of, new_secret};
use crate::error::{Error, Faults, Result};
use crate::ledger::{Context, Ledger, Tx, WriteTx};
use crate::limits;
use crate::model::{Action, LinkId, Role, TokenId};
use crate::points::club_time::ClubTime;
use crate::store::tokens::SignInLink;
use crate::text::{Language, text};

const LIFETIME: SignedDuration = SignedDuration::from_hours(24);

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSignInLink {
    /// The device, as the audit log will show it.
    pub name: Option<String>,
    /// `admin`, `desk`, `read` or `wall`.
    pub role: Role,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = SignInLink)]
pub struct LinkView {
    // An answer that release 0.1.0 saved has none.
    #[serde(default)]
    #[schema(required = true)]
    pub id: LinkId,
    pub name: String,
    pub role: Role,
    pub expires_at: ClubTime,
    /// The token whose revoking ends the link.
    pub made_by: Option<TokenId>,
    /// Open it on the server's address. It is shown once, and is null in a list or when an idempotency key repeats
    /// the answer.
    pub path: Option<String>,
}

pub async fn create_link(tx: &mut WriteTx, new: NewSignInLink) -> Result<LinkView> {
    let made_by = tx.caller.actor.token_id;
    create_link_of(tx, made_by, new).await
}

/// For a command that hands a link out together with a token, with which the link then ends.
pub async fn create_link_of(tx: &mut WriteTx, made_by: Option<TokenId>, new: NewSignInLink) -> Result<LinkView> {
    tx.require(Permission::ManageAccess)?;
    let NewSignInLink { name, role } = new;
    let mut faults = Faults::default();
    let name = faults.check("name", name, limits::name).unwrap_or_else(|| {
        tx.language().pick(format!("{role} device"), format!("{}の端末", role.label(Language::Japanese)))
    });
    if role == Role::Import {
        faults.add("role", text!("An import token has no pages.", "import の権限では画面を使えません。"));
    }
    faults.finish()?;

    let (secret, now) = (new_secret(), tx.now);
    let link =
        SignInLink { id: tx.ids.next_id(), hash: hash_of(&secret), name, role, expires_at: now + LIFETIME, made_by };
    tx.db.delete_expired_links(now).await?;
    tx.db.save_one(&link).await?;
    let view = view(tx, link);
    tx.audit(Action::Create, view.id, (), &view);
    Ok(LinkView { path: Some(format!("/sign-in/{secret}")), ..view })
}

/// Those that can still be used, oldest first.
pub async fn list_links(tx: &mut Tx) -> Result<Vec<LinkView>> {
    tx.require(Permission::ManageAccess)?;
    Ok(live_links(tx).await?.into_iter().map(|link| view(tx, link)).collect())
}

pub async fn withdraw_link(tx: &mut WriteTx, id: LinkId) -> Result<()> {
    tx.require(Permission::ManageAccess)?;
    let Some(link) = live_links(tx).await?.into_iter().find(|link| link.id == id) else {
        let detail = text!(
            "This link is no longer waiting. If it was used, revoke the device that it signed in.",
            "このリンクは使用済みか、すでに無効です。使用済みの場合は、サインインした端末を取り消してください。"
        );
        return Err(Error::not_found("link_not_found", detail));
    };
    tx.db.delete::<SignInLink>(&[id]).await?;
    let was = view(tx, link);
    tx.audit(Action::Delete, id, was, ());
    Ok(())
}

/// Looking at a link does not use it up, so a mail program's preview does no harm.
pub async fn look_at_link(tx: &mut Tx, secret: &str) -> Result<LinkView> {
    let link = link_with(tx, secret).await?;
    Ok(view(tx, link))
}

/// Uses a link up, and gives the device's token. The secret is the caller's right to it.
pub async fn use_link(ledger: &Ledger, secret: &str) -> Result<String> {
    let issue = async |tx: &mut WriteTx| {
        let link = link_with(tx, secret).await?;
        tx.db.delete::<SignInLink>(&[link.id]).await?;
        tx.log_change(Action::Delete, link.id);
        tokens::create(tx, NewToken { name: Some(link.name), role: link.role, sources: Vec::new() }).await
    };
    Ok(ledger.write(&Caller::operator("sign-in link"), issue).await?.token.unwrap_or_default())
}

async fn live_links(tx: &mut Tx) -> Result<Vec<SignInLink>> {
    Ok(tx.db.live_links(tx.now).await?)
}

async fn link_with(tx: &mut Tx, secret: &str) -> Result<SignInLink> {
    let hash = hash_of(secret);
    live_links(tx).await?.into_iter().find(|link| link.hash == hash).ok_or_else(|| {
        let detail = text!(
            "This link has been used or withdrawn, or is more than a day old. Ask for a new one.",
            "このリンクは使用済みか、取り消されたか、有効期限（1日）が切れています。新しいリンクを作ってもらってください。"
        );
        Error::not_found("link_not_found", detail)
    })
}

fn view(context: &Context, SignInLink { id, name, role, expires_at, made_by, .. }: SignInLink) -> LinkView {
    LinkView { id, name, role, expires_at: context.club.calendar.show(expires_at), made_by, path: None }
}

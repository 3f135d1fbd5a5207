//! Signing a device in, with a link that works once. The device gets an ordinary token, which can be revoked.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::tokens::{NewToken, Role, hash_of, new_secret};
use super::{Caller, Club, Error, Faults, Result, Session, limits};
use crate::store::audit::{Action, Subject};
use crate::store::tokens::SignInLink;
use crate::text::{Language, text};

const LIFETIME: SignedDuration = SignedDuration::from_hours(24);

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSignInLink {
    /// The device, as the audit log will show it.
    pub name: Option<String>,
    /// `admin`, `desk` or `read`.
    pub role: Role,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = SignInLink)]
pub struct LinkView {
    pub name: String,
    pub role: Role,
    #[schema(format = DateTime)]
    pub expires_at: String,
    /// Open it on the server's address. It is null when an idempotency key repeats the answer.
    pub path: Option<String>,
}

impl Club {
    pub async fn create_sign_in_link(
        &self,
        caller: &Caller,
        NewSignInLink { name, role }: NewSignInLink,
    ) -> Result<LinkView> {
        let mut secret = None;
        let create = async |session: &mut Session| {
            let mut faults = Faults::default();
            let name = faults.check("name", name, limits::name).unwrap_or_else(|| {
                session.language().pick(format!("{role} device"), format!("{}の端末", role.label(Language::Japanese)))
            });
            if role == Role::Import {
                faults.add("role", text!("An import token has no pages.", "import の権限では画面を使えません。"));
            }
            faults.finish()?;
            let link = SignInLink {
                hash: hash_of(secret.insert(new_secret())),
                name,
                role,
                expires_at: session.now + LIFETIME,
            };
            session.db.delete_links(&link.hash, session.now).await?;
            session.db.save_one(&link).await?;
            let view = session.link_view(link);
            session.audit(Action::Create, (Subject::SignInLink, 0), (), &view);
            Ok(view)
        };
        let view = self.write(caller, create).await?;
        Ok(LinkView { path: secret.map(|secret| format!("/sign-in/{secret}")), ..view })
    }

    /// Looking at a link does not use it up, so a mail program's preview does no harm.
    pub async fn sign_in_link(&self, secret: &str) -> Result<LinkView> {
        let mut session = self.read(&Caller::default()).await?;
        let link = session.live_link(secret).await?;
        Ok(session.link_view(link))
    }

    /// Uses a link up, and gives the device's token.
    pub async fn sign_in(&self, secret: &str) -> Result<String> {
        self.write(&Caller::local("sign-in link"), async |session| {
            let (link, token) = (session.live_link(secret).await?, new_secret());
            session.db.delete_links(&link.hash, session.now).await?;
            session
                .issue_token(NewToken { name: Some(link.name), role: link.role, sources: Vec::new() }, &token)
                .await?;
            Ok(token)
        })
        .await
    }
}

impl Session {
    async fn live_link(&mut self, secret: &str) -> Result<SignInLink> {
        self.db.live_link(hash_of(secret), self.now).await?.ok_or_else(|| {
            let detail = text!(
                "This link has been used, or is more than a day old. Ask for a new one.",
                "このリンクは使用済みか、有効期限（1日）が切れています。新しいリンクを作ってもらってください。"
            );
            Error::not_found("link_not_found", detail)
        })
    }

    fn link_view(&self, SignInLink { name, role, expires_at, .. }: SignInLink) -> LinkView {
        LinkView { name, role, expires_at: self.club.calendar.show(expires_at), path: None }
    }
}

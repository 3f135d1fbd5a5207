//! Making, checking and revoking access tokens.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::caller::digest;
use super::{Actor, Caller, Club, Error, Faults, Memory, Page, Paging, Result, Session, limits};
use crate::store::audit::{Action, Subject};
use crate::store::counters::Counter;
pub use crate::store::tokens::Role;
use crate::store::tokens::Token;
use crate::text::{Language, text};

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
    pub id: i64,
    pub name: String,
    pub role: Role,
    pub sources: Vec<String>,
    #[schema(format = DateTime)]
    pub created_at: String,
    #[schema(format = DateTime)]
    pub revoked_at: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct IssuedToken {
    #[serde(flatten)]
    pub details: TokenView,
    /// The secret, shown this once. It is null when an idempotency key repeats the answer.
    pub token: Option<String>,
}

impl Role {
    pub fn label(self, language: Language) -> &'static str {
        match self {
            Self::Admin => language.pick("Administrator", "管理者"),
            Self::Desk => language.pick("Desk", "受付"),
            Self::Read => language.pick("Viewing only", "閲覧のみ"),
            Self::Import => language.pick("Imports only", "取り込み専用"),
        }
    }
}

/// 256 random bits, as text.
pub fn new_secret() -> String {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("the operating system gives random bytes");
    format!("teai_{}", hex::encode(bytes))
}

/// A secret is random and long, so a plain hash is enough.
pub fn hash_of(secret: &str) -> String {
    digest(&[secret.as_bytes()])
}

impl Club {
    pub async fn create_token(&self, caller: &Caller, new: NewToken) -> Result<IssuedToken> {
        let mut token = None;
        // The secret stays out of the answer that an idempotency key saves.
        let details =
            self.write(caller, async |session| session.issue_token(new, token.insert(new_secret())).await).await?;
        Ok(IssuedToken { details, token })
    }

    /// Makes an administrator's token if the club has never had one.
    pub async fn first_admin_token(&self) -> Result<Option<String>> {
        if self.read(&Caller::default()).await?.db.has_had_admin_token().await? {
            return Ok(None);
        }
        self.write(&Caller::local("first start"), async |session| {
            if session.db.has_had_admin_token().await? {
                return Ok(None);
            }
            let secret = new_secret();
            session.issue_token(NewToken { name: None, role: Role::Admin, sources: Vec::new() }, &secret).await?;
            Ok(Some(secret))
        })
        .await
    }

    /// The holder of the token with this hash, unless it is unknown or revoked.
    pub async fn authenticate(&self, hash: String, memory: &Memory) -> Result<Option<Actor>> {
        if let Some(actor) = memory.actors.get(&hash) {
            return Ok(Some(actor));
        }
        let token = self.0.database.read().await?.live_token(hash.clone()).await?;
        let actor = token.map(|Token { id, name, role, sources, .. }| Actor {
            name,
            token_id: Some(id),
            role: Some(role),
            sources,
        });
        Ok(actor.inspect(|actor| memory.actors.put(hash, actor)))
    }

    pub async fn tokens(&self, paging: Paging) -> Result<Page<TokenView>> {
        let mut session = self.read(&Caller::default()).await?;
        let tokens: Vec<Token> = session.db.page(paging.cursor()?.unwrap_or(0), paging.rows()?).await?;
        Ok(paging.page(tokens, |token| token.id)?.map(|token| session.token_view(token)))
    }

    pub async fn revoke_token(&self, caller: &Caller, id: i64) -> Result<TokenView> {
        self.write(caller, async |session| {
            let missing = || {
                Error::not_found("token_not_found", text!("There is no token {id}.", "トークン {id} はありません。"))
            };
            let mut token: Token = session.db.get(id).await?.ok_or_else(missing)?;
            let was = session.token_view(token.clone());
            if token.revoked_at.is_none() {
                token.revoked_at = Some(session.now);
                session.db.save_one(&token).await?;
                session.audit(Action::Revoke, (Subject::Token, id), was, session.token_view(token.clone()));
            }
            Ok(session.token_view(token))
        })
        .await
    }
}

impl Session {
    pub(super) async fn issue_token(
        &mut self,
        NewToken { name, role, sources }: NewToken,
        secret: &str,
    ) -> Result<TokenView> {
        let mut faults = Faults::default();
        let name = faults.check("name", name, limits::name).unwrap_or_else(|| role.to_string());
        match (role == Role::Import, sources.is_empty()) {
            (true, true) => faults.add(
                "sources",
                text!("An import token must name its sources.", "import トークンには取り込み元の名前が必要です。"),
            ),
            (false, false) => faults.add(
                "sources",
                text!("Only an import token has sources.", "取り込み元を指定できるのは import トークンだけです。"),
            ),
            _ => {}
        }
        let sources =
            sources.into_iter().filter_map(|source| faults.check("sources", Some(source), limits::title)).collect();
        faults.finish()?;

        let id = self.ids.next(Counter::Token);
        let token = Token { id, name, role, sources, hash: hash_of(secret), created_at: self.now, revoked_at: None };
        self.db.save_one(&token).await?;
        let view = self.token_view(token);
        self.audit(Action::Create, (Subject::Token, id), (), &view);
        Ok(view)
    }

    fn token_view(&self, Token { id, name, role, sources, created_at, revoked_at, .. }: Token) -> TokenView {
        let show = |at| self.club.calendar.show(at);
        TokenView { id, name, role, sources, created_at: show(created_at), revoked_at: revoked_at.map(show) }
    }
}

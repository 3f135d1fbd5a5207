//! What every API request goes through: the token, the parameters, the body's size, `If-Match` and the idempotency key.

use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderName, header};
use axum::middleware::Next;
use axum::response::Response;

use super::extract::CheckedQuery;
use super::public;
use crate::club::tokens::Role;
use crate::club::{Actor, Caller, Error, IdempotencyKey, Kind, Memory, Result};
use crate::http::{Access, App, LARGEST_BODY, discard, read_body, requested_language, to_the_end};
use crate::text::text;

pub const IDEMPOTENCY_KEY: HeaderName = HeaderName::from_static("idempotency-key");
const LONGEST_KEY: usize = 255;

pub struct Guard {
    pub app: App,
    pub access: Access,
    /// The query parameters, and whether each is a flag.
    pub parameters: Vec<(String, bool)>,
    pub takes_if_match: bool,
    /// `None` for a route that takes no body.
    pub body_limit: Option<usize>,
}

pub async fn guard(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Result<Response> {
    let (mut parts, mut body) = request.into_parts();
    let (caller, bytes) = match guard.admit(&mut parts, &mut body).await {
        Ok(admitted) => admitted,
        Err(refusal) => {
            if !parts.headers.contains_key(header::EXPECT) {
                discard(body).await;
            }
            return Err(refusal);
        }
    };
    let (is_read, only_public_fields) = (parts.method.is_safe(), caller.is_public() && guard.access == Access::Public);
    parts.extensions.insert(caller);
    let response = next.run(Request::from_parts(parts, bytes.into()));
    if !is_read {
        return Ok(to_the_end(response).await);
    }
    Ok(if only_public_fields { public::restrict(response.await).await } else { response.await })
}

impl Guard {
    async fn admit(&self, parts: &mut Parts, body: &mut Body) -> Result<(Caller, Bytes)> {
        let mut memory = None;
        let actor = self.identify(parts, &mut memory).await?;
        let query = CheckedQuery::new(parts.uri.query().unwrap_or(""), &self.parameters, parts.method.is_safe())?;
        let bytes = read_body(body, self.body_limit.unwrap_or(LARGEST_BODY)).await?;
        if self.body_limit.is_none() && !parts.method.is_safe() {
            // `{"dry_run": true}` on a route that has no such thing must not be passed over.
            super::extract::parse_json::<NoFields>(&bytes)?;
        }

        let key = match parts.headers.get(IDEMPOTENCY_KEY).filter(|_| !parts.method.is_safe()) {
            Some(key) if key.is_empty() || key.len() > LONGEST_KEY => {
                let message =
                    text!("A key has 1 to {LONGEST_KEY} characters.", "キーは1〜{LONGEST_KEY}文字にしてください。");
                return Err(Error::invalid("Idempotency-Key", message));
            }
            Some(key) => {
                let route = format!("{} {}", parts.method, parts.uri.path());
                let content = super::extract::without_boundary(&parts.headers, &bytes);
                Some(IdempotencyKey::new(
                    &actor,
                    &route,
                    key.as_bytes(),
                    &[query.without_language().as_bytes(), &content],
                ))
            }
            None => None,
        };
        let if_match =
            parts.headers.get(header::IF_MATCH).map(|tags| String::from_utf8_lossy(tags.as_bytes()).into_owned());
        if !self.takes_if_match && !parts.method.is_safe() && if_match.as_ref().is_some_and(|tags| tags != "*") {
            let detail = text!(
                "This route changes nothing that has an ETag, so If-Match cannot hold. Leave it out.",
                "この操作の対象には ETag がないため、If-Match は指定できません。"
            );
            return Err(Error::new(Kind::Stale, "stale", detail));
        }
        let language = requested_language(&parts.uri, &parts.headers);
        parts.extensions.insert(query);
        Ok((Caller { actor, language, key, if_match, memory: memory.filter(|_| parts.method.is_safe()) }, bytes))
    }

    async fn identify(&self, parts: &Parts, memory: &mut Option<Arc<Memory>>) -> Result<Actor> {
        let credentials = match parts.headers.get(header::AUTHORIZATION) {
            _ if self.access == Access::Open => return Ok(Actor::default()),
            None if self.access == Access::Public && self.app.options.public_read => {
                *memory = Some(self.app.club.memory().await?);
                return Ok(Actor::default());
            }
            None => {
                let detail = text!(
                    "Send a token: Authorization: Bearer TOKEN.",
                    "トークンが必要です。Authorization: Bearer トークン を付けて送ってください。"
                );
                return Err(Error::new(Kind::Unauthenticated, "unauthorized", detail));
            }
            Some(credentials) => credentials.to_str().unwrap_or_default(),
        };
        let secret = credentials.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let actor = match secret {
            Some((_, secret)) => {
                self.app.authenticate(secret.trim(), memory.insert(self.app.club.memory().await?)).await?
            }
            None => None,
        };
        let actor = actor.ok_or_else(|| {
            let detail = text!(
                "This token is unknown or revoked. `teai token create` makes a new one.",
                "このトークンは無効です。teai token create で新しく発行できます。"
            );
            Error::new(Kind::Unauthenticated, "unauthorized", detail)
        })?;
        if self.access.admits(actor.role) {
            return Ok(actor);
        }
        let roles = self.access.roles().iter().map(Role::to_string).collect::<Vec<_>>().join(", ");
        let detail = text!(
            "This needs a token with one of these roles: {roles}.",
            "この操作には次のいずれかの権限が必要です: {roles}"
        );
        Err(Error::new(Kind::Forbidden, "forbidden", detail))
    }
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct NoFields {}

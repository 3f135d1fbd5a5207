//! What every API request goes through: the token, the parameters, the body's size and the idempotency key.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderName, header};
use axum::middleware::Next;
use axum::response::Response;
use http_body_util::BodyExt;
use tracing::Instrument;

use super::extract::CheckedQuery;
use super::routes::Access;
use super::{problem, public};
use crate::app::App;
use crate::club::tokens::{Role, hash_of};
use crate::club::{Actor, Caller, Error, IdempotencyKey, Kind, Result};
use crate::text::text;

pub const IDEMPOTENCY_KEY: HeaderName = HeaderName::from_static("idempotency-key");
pub const LARGEST_JSON: usize = 1 << 20;
const LONGEST_KEY: usize = 255;
/// How long a body may stall.
const BODY_PATIENCE: Duration = Duration::from_secs(30);

pub struct Guard {
    pub app: App,
    pub access: Access,
    /// The query parameters, and whether each is a flag.
    pub parameters: Vec<(String, bool)>,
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
        // In a task of its own, a write goes on when its client hangs up.
        let finished = tokio::spawn(response.in_current_span()).await;
        return Ok(finished.unwrap_or_else(|panic| std::panic::resume_unwind(Box::new(panic.to_string()))));
    }
    Ok(if only_public_fields { public::restrict(response.await).await } else { response.await })
}

impl Guard {
    async fn admit(&self, parts: &mut Parts, body: &mut Body) -> Result<(Caller, Bytes)> {
        let actor = self.identify(parts).await?;
        let query = CheckedQuery::new(parts.uri.query().unwrap_or(""), &self.parameters, parts.method.is_safe())?;
        let bytes = read_body(body, self.body_limit.unwrap_or(LARGEST_JSON)).await?;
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
        let language = problem::requested_language(&parts.uri, &parts.headers);
        parts.extensions.insert(query);
        Ok((Caller { actor, language, key, if_match }, bytes))
    }

    async fn identify(&self, parts: &Parts) -> Result<Actor> {
        let credentials = match parts.headers.get(header::AUTHORIZATION) {
            _ if self.access == Access::Open => return Ok(Actor::default()),
            None if self.access == Access::Public && self.app.options.public_read => return Ok(Actor::default()),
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
        let actor = match secret.map(|(_, secret)| hash_of(secret.trim())) {
            Some(hash) if Some(&hash) == self.app.options.admin_token_hash.as_ref() => {
                Some(Actor { name: "TEAI_ADMIN_TOKEN".to_owned(), role: Some(Role::Admin), ..Actor::default() })
            }
            Some(hash) => self.app.club.authenticate(hash).await?,
            None => None,
        };
        let actor = actor.ok_or_else(|| {
            let detail = text!(
                "This token is unknown or revoked. `teai token create` makes a new one.",
                "このトークンは無効です。teai token create で新しく発行できます。"
            );
            Error::new(Kind::Unauthenticated, "unauthorized", detail)
        })?;
        if actor.role.is_some_and(|role| self.access.roles().contains(&role)) {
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

pub async fn read_body(body: &mut Body, limit: usize) -> Result<Bytes> {
    let too_large = || {
        let mebibytes = limit >> 20;
        let detail = text!(
            "The body is larger than {mebibytes} MiB.",
            "送信された内容が上限の {mebibytes} MiB を超えています。"
        );
        crate::club::Refusal::new(Kind::TooLarge, "too_large", detail).at("body").into()
    };
    let cut_short = || {
        Error::new(
            Kind::Malformed,
            "body_incomplete",
            text!("The body did not arrive whole.", "送信された内容が途中で切れています。"),
        )
    };
    if body.size_hint().lower() > limit as u64 {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(body.size_hint().lower() as usize);
    while !body.is_end_stream()
        && let Some(frame) = tokio::time::timeout(BODY_PATIENCE, body.frame()).await.map_err(|_| cut_short())?
    {
        bytes.extend_from_slice(&frame.map_err(|_| cut_short())?.into_data().unwrap_or_default());
        if bytes.len() > limit {
            return Err(too_large());
        }
    }
    Ok(bytes.into())
}

/// Closing on a client that is still sending resets the connection, and it would never see the refusal.
async fn discard(mut body: Body) {
    let drain = async { while let Some(Ok(_)) = body.frame().await {} };
    let _ = tokio::time::timeout(Duration::from_secs(2), drain).await;
}

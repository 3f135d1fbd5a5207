//! What the API adds to admission: a bearer token, known parameters only, `If-Match` and the idempotency key.

use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::Request;
use axum::handler::Handler;
use axum::http::request::Parts;
use axum::http::{HeaderName, header};
use axum::response::Response;
use headers::authorization::Bearer;
use headers::{Authorization, HeaderMapExt};

use super::extract::{CheckedQuery, parse_json, without_boundary};
use super::routes::Entry;
use crate::access::{Actor, IdempotencyKey, Permission, unknown_token};
use crate::error::{Code, Error, Result};
use crate::http::{App, admission, requested_language};
use crate::ledger::Context;
use crate::text::text;

pub const IDEMPOTENCY_KEY: HeaderName = HeaderName::from_static("idempotency-key");
const LONGEST_KEY: usize = 255;

pub struct Guard {
    pub app: App,
    pub entry: &'static Entry,
}

pub async fn guard(guard: Arc<Guard>, request: Request) -> Response {
    let (mut parts, mut body) = request.into_parts();
    match guard.admit(&mut parts, &mut body).await {
        Ok(bytes) => {
            let (route, context) = (&guard.entry.route, parts.extensions.get::<Context>());
            let takes_the_lane = context.is_some_and(|context| route.weight.takes_the_lane(&context.caller.actor));
            let answering =
                guard.entry.endpoint.clone().call(Request::from_parts(parts, bytes.into()), guard.app.clone());
            admission::pass_on(&guard.app, route, takes_the_lane, answering).await
        }
        Err(refusal) => admission::turn_away(&parts, body, refusal).await,
    }
}

impl Guard {
    /// Leaves the context and the query in `parts`, for the extractors.
    async fn admit(&self, parts: &mut Parts, body: &mut Body) -> Result<Bytes> {
        let mut context = self.identify(parts).await?;
        let bytes = admission::admit(&self.entry.route, &context.caller.actor, body).await?;
        let is_read = parts.method.is_safe();
        let query = CheckedQuery::new(parts.uri.query().unwrap_or(""), &self.entry.parameters, is_read)?;
        if !is_read {
            if !self.entry.takes_body {
                // `{"dry_run": true}` on a route that has no such thing must not be passed over.
                parse_json(&bytes)?.read::<NoFields>()?;
            }
            context.caller.key = idempotency_key(&context.caller.actor, parts, &query, &bytes)?;
            context.caller.if_match = self.if_match(parts)?;
        }
        parts.extensions.insert(query);
        parts.extensions.insert(context);
        Ok(bytes)
    }

    /// A token that is sent must be a good one, unless the route needs none.
    async fn identify(&self, parts: &Parts) -> Result<Context> {
        let bearer = parts.headers.typed_get::<Authorization<Bearer>>();
        let secret = bearer.as_ref().map(Authorization::token);
        let context = admission::identify(&self.app, secret, requested_language(&parts.uri, &parts.headers)).await?;
        let is_sent = parts.headers.contains_key(header::AUTHORIZATION);
        if is_sent && context.caller.actor.role.is_none() && self.entry.route.permission != Permission::Anyone {
            return Err(unknown_token());
        }
        Ok(context)
    }

    fn if_match(&self, parts: &Parts) -> Result<Option<String>> {
        let Some(tags) = parts.headers.get(header::IF_MATCH) else { return Ok(None) };
        if !self.entry.takes_if_match && tags != "*" {
            let detail = text!(
                "This route changes nothing that has an ETag, so If-Match cannot hold. Leave it out.",
                "この操作の対象には ETag がないため、If-Match は指定できません。"
            );
            return Err(Error::new(Code::Stale, detail));
        }
        Ok(Some(String::from_utf8_lossy(tags.as_bytes()).into_owned()))
    }
}

fn idempotency_key(actor: &Actor, parts: &Parts, query: &CheckedQuery, body: &[u8]) -> Result<Option<IdempotencyKey>> {
    let Some(key) = parts.headers.get(IDEMPOTENCY_KEY) else { return Ok(None) };
    if key.is_empty() || key.len() > LONGEST_KEY {
        let message = text!("A key has 1 to {LONGEST_KEY} characters.", "キーは1〜{LONGEST_KEY}文字にしてください。");
        return Err(Error::invalid("Idempotency-Key", message));
    }
    let route = format!("{} {}", parts.method, parts.uri.path());
    let content = without_boundary(&parts.headers, body);
    Ok(Some(IdempotencyKey::new(actor, &route, key.as_bytes(), &[query.encoded().as_bytes(), &content])))
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct NoFields {}

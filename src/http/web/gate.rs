//! What the pages add to admission: the cookie, the language, the form, and the headers on the way out.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use tower_http::csrf::ProtectionError;

use super::cookies::{self, TokenCookie};
use super::fields::Fields;
use super::problem;
use super::visit::{Visit, no_page};
use crate::access::{Actor, Caller, IdempotencyKey, Permission, Shown, stale};
use crate::digest::to_json;
use crate::error::{Code, Error, Result};
use crate::http::{App, Failure, Route, admission, requested_language};
use crate::text::{Language, text};

const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

pub async fn gate(State((app, route)): State<(App, Arc<Route>)>, request: Request, next: Next) -> Response {
    let (mut parts, mut body) = request.into_parts();
    let mut visit = new_visit(&app, &parts);
    let mut response = match admit(&mut visit, &route, &parts, &mut body).await {
        Ok(()) => {
            parts.extensions.insert(visit.clone());
            admission::pass_on(&route.method, next.run(Request::from_parts(parts, Body::empty()))).await
        }
        Err(refusal) => admission::turn_away(&parts, body, refusal).await,
    };
    if response.extensions().get::<ProtectionError>().is_some() {
        let detail = text!(
            "This form was sent from another site, so nothing was done.",
            "別のサイトから送られたフォームのため、受け付けませんでした。"
        );
        response = Error::new(Code::CrossSite, detail).into_response();
    }
    // Signing in and out set the cookie themselves.
    finish(&visit, response, visit.cookies.last().filter(|_| route.permission != Permission::Anyone))
}

pub async fn missing_page(app: &App, parts: &Parts) -> Response {
    let mut visit = new_visit(app, parts);
    let refusal = identify(&mut visit, parts).await.err().unwrap_or_else(no_page);
    finish(&visit, refusal.into_response(), None)
}

/// As much as is known without the database, which is enough for the page that says it is away.
fn new_visit(app: &App, parts: &Parts) -> Visit {
    let fields = Fields::parse(parts.uri.query().unwrap_or_default().as_bytes());
    let language = Language::from_tag(fields.get("lang"))
        .or_else(|| Language::from_tag(&cookies::language(&parts.headers)?))
        .or_else(|| requested_language(&parts.uri, &parts.headers));
    Visit {
        app: app.clone(),
        caller: Caller { language, ..Caller::default() },
        language: language.unwrap_or_default(),
        club: None,
        cookies: Vec::new(),
        path: parts.uri.path().to_owned(),
        origin: origin(app, parts),
        fields,
        upload: None,
        key: fastrand::u128(..),
    }
}

async fn identify(visit: &mut Visit, parts: &Parts) -> Result<()> {
    let mut context = admission::identify(&visit.app, None, visit.caller.language).await?;
    for cookie in cookies::tokens(&parts.headers) {
        if let Some(actor) = admission::holder_of(&visit.app, &context.club, &cookie.secret) {
            context.caller.actor = actor;
            visit.cookies.push(cookie);
        }
    }
    visit.language = context.language();
    visit.caller = Caller { language: Some(visit.language), ..context.caller };
    visit.club = Some(context.club);
    if visit.app.options.open_desk {
        visit.caller.actor = Actor::operator("demo");
    }
    Ok(())
}

async fn admit(visit: &mut Visit, route: &Route, parts: &Parts, body: &mut Body) -> Result<()> {
    identify(visit, parts).await?;
    let bytes = admission::admit(route, &visit.caller.actor, body).await?;
    if parts.method.is_safe() {
        return Ok(());
    }
    (visit.fields, visit.upload) = Fields::of_body(parts, bytes).await?;
    if visit.fields.has("about") {
        let shown = Shown::read(visit.fields.get("seen"), visit.fields.get("about")).ok_or_else(stale)?;
        visit.caller.shown = Some(Arc::new(shown));
    }
    visit.caller.key = visit.fields.has("key").then(|| idempotency_key(visit));
    Ok(())
}

/// A page's forms share one key, so what a form says is part of it. `seen` is not, as a live page keeps renewing it.
fn idempotency_key(visit: &Visit) -> IdempotencyKey {
    let said: Vec<_> = visit.fields.pairs.iter().filter(|(name, _)| name != "seen").collect();
    let file = visit.upload.as_ref().map_or(&[][..], |upload| &upload.bytes);
    IdempotencyKey::new(&visit.caller.actor, &visit.path, to_json(&said).as_bytes(), &[file])
}

fn finish(visit: &Visit, mut response: Response, renewed: Option<&TokenCookie>) -> Response {
    if let Some(failure) = response.extensions_mut().remove::<Failure>() {
        failure.report_to(&visit.app.ledger);
        response = problem::page(visit, failure);
    }
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    if let Some(cookie) = renewed {
        cookies::set(headers, &visit.origin, &cookie.name, &cookie.secret);
    }
    if visit.fields.has("lang") {
        cookies::set(headers, &visit.origin, cookies::LANGUAGE, &visit.language.to_string());
    }
    response
}

fn origin(app: &App, parts: &Parts) -> String {
    let header = |name| parts.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let secure = format!("https://{}", header("host"));
    if header("x-forwarded-proto").starts_with("https") || app.options.public_url.as_ref() == Some(&secure) {
        return secure;
    }
    format!("http://{}", header("host"))
}

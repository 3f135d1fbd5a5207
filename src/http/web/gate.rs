//! What the pages add to admission: the cookie, the language, the form, and the headers on the way out.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use tower_http::csrf::ProtectionError;

use super::cookies::{self, TokenCookie};
use super::request::{PageRequest, no_page};
use super::{posted, problem};
use crate::access::{Actor, IdempotencyKey, Permission, Routine, Shown, stale};
use crate::digest::to_json;
use crate::error::{Code, Error, Result};
use crate::http::web::address::EveryPage;
use crate::http::{App, Failure, Route, admission, requested_language};
use crate::input::{Fields, field};
use crate::ledger::Context;
use crate::text::{Language, text};

const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

/// The hidden boxes of `ui::key` and `ui::about`.
#[derive(Deserialize)]
struct Safeguards {
    key: bool,
    about: Option<String>,
    seen: String,
}

pub async fn gate(State((app, route)): State<(App, Arc<Route>)>, incoming: Request, next: Next) -> Response {
    let (mut parts, mut body) = incoming.into_parts();
    let mut request = new_request(&app, &parts);
    let mut response = match admit(&mut request, &route, &parts, &mut body).await {
        Ok(()) => {
            parts.extensions.insert(request.clone());
            let answering = Box::pin(next.run(Request::from_parts(parts, Body::empty())));
            admission::pass_on(&app, &route, route.weight.takes_the_lane(&request.caller().actor), answering).await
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
    finish(&request, response, request.cookies.last().filter(|_| route.permission != Permission::Anyone))
}

pub async fn missing_page(app: &App, parts: &Parts) -> Response {
    let mut request = new_request(app, parts);
    let refusal = identify(&mut request, parts).await.err().unwrap_or_else(no_page);
    finish(&request, refusal.into_response(), None)
}

/// As much as is known without the database, which is enough for the page that says it is away.
fn new_request(app: &App, parts: &Parts) -> PageRequest {
    let fields = Fields::parse(parts.uri.query().unwrap_or_default().as_bytes());
    let language = language_asked_for(&fields, parts);
    PageRequest {
        app: app.clone(),
        language: language.unwrap_or_default(),
        context: None,
        cookies: Vec::new(),
        path: parts.uri.path().to_owned(),
        origin: origin(app, parts),
        fields,
        upload: None,
        key: fastrand::u128(..),
    }
}

fn language_asked_for(query: &Fields, parts: &Parts) -> Option<Language> {
    let chosen_now = query.read().ok().and_then(|EveryPage { lang, .. }| Language::from_tag(&lang?));
    chosen_now
        .or_else(|| Language::from_tag(&cookies::language(&parts.headers)?))
        .or_else(|| requested_language(&parts.uri, &parts.headers))
}

async fn identify(request: &mut PageRequest, parts: &Parts) -> Result<()> {
    let mut context = admission::identify(&request.app, None, language_asked_for(&request.fields, parts)).await?;
    for cookie in cookies::tokens(&parts.headers) {
        if let Some(actor) = admission::holder_of(&request.app, &context.club, &cookie.secret) {
            context.caller.actor = actor;
            request.cookies.push(cookie);
        }
    }
    request.language = context.language();
    context.caller.language = Some(request.language);
    if request.app.options.open_desk {
        context.caller.actor = Actor::operator(Routine::Demo.name());
    }
    request.context = Some(context);
    Ok(())
}

async fn admit(request: &mut PageRequest, route: &Route, parts: &Parts, body: &mut Body) -> Result<()> {
    identify(request, parts).await?;
    let bytes = admission::admit(route, &request.caller().actor, body).await?;
    if parts.method.is_safe() {
        return Ok(());
    }
    (request.fields, request.upload) = posted::read(parts, bytes).await?;
    let Safeguards { key, about, seen } = request.form()?;
    let shown = about.map(|about| Shown::read(&seen, &about).map(Arc::new).ok_or_else(stale)).transpose()?;
    let key = key.then(|| idempotency_key(request));
    if let Some(Context { caller, .. }) = &mut request.context {
        (caller.shown, caller.key) = (shown, key);
    }
    Ok(())
}

/// A page's forms share one key, so what a form says is part of it. `seen` is not, as a live page keeps renewing it.
fn idempotency_key(request: &PageRequest) -> IdempotencyKey {
    let said = request.fields.clone().without(&[field!(Safeguards.seen)]).pairs;
    let file = request.upload.as_ref().map_or(&[][..], |upload| &upload.bytes);
    IdempotencyKey::new(&request.caller().actor, &request.path, to_json(&said).as_bytes(), &[file])
}

fn finish(request: &PageRequest, mut response: Response, renewed: Option<&TokenCookie>) -> Response {
    if let Some(failure) = response.extensions_mut().remove::<Failure>() {
        failure.report_to(&request.app.ledger);
        response = problem::page(request, failure);
    }
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    if let Some(cookie) = renewed {
        cookies::set(headers, &request.origin, &cookie.name, &cookie.secret);
    }
    if let Ok(EveryPage { lang: Some(_), .. }) = request.form() {
        cookies::set(headers, &request.origin, cookies::LANGUAGE, &request.language.to_string());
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

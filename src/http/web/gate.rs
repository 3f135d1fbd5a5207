//! What every request for a page goes through: the cookie, the language, the form, and the headers on the way out.

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use tower_http::csrf::ProtectionError;

use super::fields::Fields;
use super::problem;
use super::visit::{Visit, no_page};
use crate::club::{Caller, Error, IdempotencyKey, Kind, Result};
use crate::formats::LARGEST_FILE;
use crate::http::{Access, App, Failure, LARGEST_BODY, discard, read_body, requested_language, to_the_end};
use crate::text::{Language, text};

pub const TOKEN_COOKIE: &str = "teai_token";
const LANGUAGE_COOKIE: &str = "teai_lang";
/// The longest that browsers allow. Each page renews it.
const COOKIE_SECONDS: u32 = 400 * 24 * 3600;
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

pub async fn gate(State((app, access)): State<(App, Access)>, request: Request, next: Next) -> Response {
    let (mut parts, mut body) = request.into_parts();
    let mut visit = Visit::new(&app, &parts);
    let renewed = cookie(&parts, TOKEN_COOKIE).filter(|_| access != Access::Open).map(str::to_owned);
    let mut response = match visit.admit(&parts, &mut body, access).await {
        Ok(()) => {
            let is_read = parts.method.is_safe();
            parts.extensions.insert(visit.clone());
            let response = next.run(Request::from_parts(parts, Body::empty()));
            if is_read { response.await } else { to_the_end(response).await }
        }
        Err(refusal) => {
            discard(body).await;
            refusal.into_response()
        }
    };
    if response.extensions().get::<ProtectionError>().is_some() {
        let detail = text!(
            "This form was sent from another site, so nothing was done.",
            "別のサイトから送られたフォームのため、受け付けませんでした。"
        );
        response = Error::new(Kind::Forbidden, "cross_site", detail).into_response();
    }
    visit.finish(response, renewed.filter(|_| visit.is_signed_in()))
}

pub async fn missing_page(app: &App, parts: &Parts) -> Response {
    let mut visit = Visit::new(app, parts);
    let refusal = visit.identify(parts).await.err().unwrap_or_else(no_page);
    visit.finish(refusal.into_response(), None)
}

impl Visit {
    fn new(app: &App, parts: &Parts) -> Self {
        let fields = Fields::parse(parts.uri.query().unwrap_or_default().as_bytes());
        let chosen = [Some(fields.get("lang")), cookie(parts, LANGUAGE_COOKIE)]
            .into_iter()
            .flatten()
            .find_map(Language::from_tag);
        let language = chosen.or_else(|| requested_language(&parts.uri, &parts.headers));
        Self {
            app: app.clone(),
            club: app.club.clone(),
            caller: Caller { language, ..Caller::default() },
            language: language.unwrap_or_default(),
            context: None,
            path: parts.uri.path().to_owned(),
            origin: origin(app, parts),
            fields,
            upload: None,
            key: fastrand::u128(..),
        }
    }

    async fn identify(&mut self, parts: &Parts) -> Result<()> {
        let context = self.context.insert(self.club.context().await?);
        self.language = *self.caller.language.get_or_insert(context.settings.language);
        if self.app.options.open_desk {
            self.caller.actor = Caller::local("demo").actor;
        } else if let Some(secret) = cookie(parts, TOKEN_COOKIE) {
            self.caller.actor = self.app.authenticate(secret, &*self.club.memory().await?).await?.unwrap_or_default();
        }
        Ok(())
    }

    async fn admit(&mut self, parts: &Parts, body: &mut Body, access: Access) -> Result<()> {
        self.identify(parts).await?;
        if !(access.admits(self.caller.actor.role) || (access == Access::Public && self.app.options.public_read)) {
            return Err(self.refusal());
        }
        if parts.method.is_safe() {
            return Ok(());
        }
        let bytes = read_body(body, if access == Access::Import { LARGEST_FILE } else { LARGEST_BODY }).await?;
        (self.fields, self.upload) = Fields::of_body(parts, bytes).await?;
        self.caller.if_match = self.fields.text("tag");
        // A page's forms share one key, so what a form says is part of it.
        self.caller.key = self.fields.has("key").then(|| {
            let said = serde_json::to_vec(&self.fields.pairs).expect("plain data serializes");
            let file = self.upload.as_ref().map_or(&[][..], |upload| &upload.bytes);
            IdempotencyKey::new(&self.caller.actor, &self.path, &said, &[file])
        });
        Ok(())
    }

    pub fn refusal(&self) -> Error {
        if self.caller.is_public() {
            let detail = text!("This device is not signed in.", "この端末はサインインしていません。");
            return Error::new(Kind::Unauthenticated, "unauthorized", detail);
        }
        Error::new(
            Kind::Forbidden,
            "forbidden",
            text!(
                "This device may not do that. Ask an administrator.",
                "この端末ではその操作はできません。管理者に依頼してください。"
            ),
        )
    }

    fn finish(&self, mut response: Response, token: Option<String>) -> Response {
        if let Some(failure) = response.extensions_mut().remove::<Failure>() {
            response = problem::page(self, failure);
        }
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
        headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
        headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
        let language = self.fields.has("lang").then(|| (LANGUAGE_COOKIE, self.language.to_string()));
        for (name, value) in token.map(|token| (TOKEN_COOKIE, token)).into_iter().chain(language) {
            headers.extend(HeaderValue::try_from(self.cookie(name, &value)).map(|cookie| (header::SET_COOKIE, cookie)));
        }
        response
    }

    /// An empty value deletes it. A club's tablet comes over plain HTTP, where a `Secure` cookie would be dropped.
    pub fn cookie(&self, name: &str, value: &str) -> String {
        let secure = if self.origin.starts_with("https:") { "; Secure" } else { "" };
        let seconds = if value.is_empty() { 0 } else { COOKIE_SECONDS };
        format!("{name}={value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}")
    }
}

fn cookie<'a>(parts: &'a Parts, name: &str) -> Option<&'a str> {
    let lines = parts.headers.get_all(header::COOKIE).iter().filter_map(|line| str::from_utf8(line.as_bytes()).ok());
    lines.flat_map(|line| line.split(';')).find_map(|pair| pair.trim().strip_prefix(name)?.strip_prefix('='))
}

fn origin(app: &App, parts: &Parts) -> String {
    let header = |name| parts.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let secure = format!("https://{}", header("host"));
    if header("x-forwarded-proto").starts_with("https") || app.options.public_url.as_ref() == Some(&secure) {
        return secure;
    }
    format!("http://{}", header("host"))
}

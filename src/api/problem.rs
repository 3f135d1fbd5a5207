//! Errors as RFC 9457 problems, in the caller's language.

use axum::Json;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use crate::app::App;
use crate::club::{Candidate, Error, Kind, Refusal};
use crate::handicap::Language;
use crate::text::{Text, text};

pub const CONTENT_TYPE: &str = "application/problem+json";

#[derive(Debug, Serialize, ToSchema)]
pub struct Problem {
    r#type: &'static str,
    title: &'static str,
    status: u16,
    /// Stable, for programs.
    code: &'static str,
    /// What went wrong and what to do, for people.
    detail: String,
    errors: Vec<FieldError>,
    /// With `member_not_found`: near names.
    #[serde(skip_serializing_if = "Option::is_none")]
    suggestions: Option<Vec<Candidate>>,
    /// With `member_ambiguous` and `name_taken`: the members of that name.
    #[serde(skip_serializing_if = "Option::is_none")]
    candidates: Option<Vec<Candidate>>,
}

#[derive(Debug, Serialize, ToSchema)]
struct FieldError {
    field: String,
    message: String,
}

/// A failure on its way out. It gets its words in [`render`], which knows the language.
#[derive(Clone)]
pub struct Failure {
    pub status: StatusCode,
    pub refusal: Refusal,
}

impl Failure {
    pub fn new(status: StatusCode, code: &'static str, detail: Text) -> Self {
        Self { status, refusal: Refusal::new(Kind::Invalid, code, detail) }
    }

    pub fn internal() -> Self {
        let detail = text!(
            "Something went wrong in the server. Its log has the cause.",
            "サーバー内部でエラーが起きました。原因はサーバーのログに記録されています。"
        );
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", detail)
    }

    pub fn unavailable() -> Self {
        let detail = text!(
            "The database cannot be reached, or is busy or full. Try again shortly, with the same Idempotency-Key.",
            "データベースに接続できないか、混雑または容量不足です。しばらくしてから、もう一度お試しください。"
        );
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", detail)
    }

    fn problem(self, language: Language) -> Problem {
        let Refusal { code, detail, faults, members, .. } = self.refusal;
        let errors = faults
            .into_iter()
            .map(|fault| FieldError { field: fault.field, message: fault.message.get(language).to_owned() });
        let (suggestions, candidates) = match code {
            "member_not_found" => (Some(members), None),
            _ => (None, Some(members).filter(|members| !members.is_empty())),
        };
        Problem {
            r#type: "about:blank",
            title: self.status.canonical_reason().unwrap_or_default(),
            status: self.status.as_u16(),
            code,
            detail: detail.get(language).to_owned(),
            errors: errors.collect(),
            suggestions,
            candidates,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let refusal = match error {
            Error::Refused(refusal) => *refusal,
            Error::Store(error) => {
                tracing::error!(%error, "the database failed");
                return if error.is_passing() { Self::unavailable() } else { Self::internal() };
            }
        };
        let status = match refusal.kind {
            Kind::Malformed => StatusCode::BAD_REQUEST,
            Kind::Unauthenticated => StatusCode::UNAUTHORIZED,
            Kind::Forbidden => StatusCode::FORBIDDEN,
            Kind::NotFound => StatusCode::NOT_FOUND,
            Kind::Conflict => StatusCode::CONFLICT,
            Kind::Stale => StatusCode::PRECONDITION_FAILED,
            Kind::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Kind::Invalid => StatusCode::UNPROCESSABLE_ENTITY,
        };
        Self { status, refusal }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let mut response = self.status.into_response();
        let (name, value) = match self.status {
            StatusCode::UNAUTHORIZED => (header::WWW_AUTHENTICATE, "Bearer"),
            StatusCode::SERVICE_UNAVAILABLE => (header::RETRY_AFTER, "2"),
            _ => (header::CACHE_CONTROL, "no-store"),
        };
        response.headers_mut().insert(name, HeaderValue::from_static(value));
        response.extensions_mut().insert(self);
        response
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        Failure::from(self).into_response()
    }
}

pub async fn render(State(app): State<App>, request: Request, next: Next) -> Response {
    let requested = requested_language(request.uri(), request.headers());
    let (mut parts, body) = next.run(request).await.into_parts();
    let Some(failure) = parts.extensions.remove::<Failure>() else { return Response::from_parts(parts, body) };
    let language = match requested {
        Some(language) => language,
        None if failure.status.is_server_error() => Language::default(),
        None => app.club.settings().await.map(|club| club.language).unwrap_or_default(),
    };
    parts.headers.remove(header::CONTENT_LENGTH);
    (parts, [(header::CONTENT_TYPE, CONTENT_TYPE)], Json(failure.problem(language))).into_response()
}

/// From `lang`, or else the best of `Accept-Language` that teai speaks.
pub fn requested_language(uri: &Uri, headers: &HeaderMap) -> Option<Language> {
    let query = uri.query().unwrap_or_default().split('&');
    query.filter_map(|pair| pair.strip_prefix("lang=")).find_map(Language::from_tag).or_else(|| {
        let accepted = by_preference(headers.get(header::ACCEPT_LANGUAGE)?.to_str().ok()?);
        accepted.into_iter().find_map(Language::from_tag)
    })
}

/// The items of an `Accept` header of any kind, most wanted first.
pub fn by_preference(header: &str) -> Vec<&str> {
    let weight =
        |item: &str| item.split(';').find_map(|part| part.trim().strip_prefix("q=")?.parse().ok()).unwrap_or(1.0_f32);
    let mut items: Vec<&str> = header.split(',').filter(|item| weight(item) > 0.0).collect();
    items.sort_by(|one, other| weight(other).total_cmp(&weight(one)));
    items.into_iter().filter_map(|item| item.split(';').next()).map(str::trim).collect()
}

pub fn no_route() -> Error {
    let detail = text!(
        "There is nothing at this address. /api/docs lists the routes.",
        "このアドレスには何もありません。API の一覧は /api/docs にあります。"
    );
    Error::new(Kind::NotFound, "not_found", detail)
}

pub async fn wrong_method() -> Failure {
    let detail = text!(
        "This address does not take that method. See the Allow header.",
        "このアドレスではそのメソッドは使えません。Allow ヘッダーを確認してください。"
    );
    Failure::new(StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed", detail)
}

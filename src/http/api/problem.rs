//! Errors as RFC 9457 problems, in the caller's language.

use axum::Json;
use axum::extract::{Request, State};
use axum::http::header;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa::openapi::{ObjectBuilder, Type};

use crate::error::{Candidate, Code, Error, Refusal};
use crate::http::{App, Failure, requested_language};
use crate::text::{Language, text};

pub const CONTENT_TYPE: &str = "application/problem+json";

#[derive(Debug, Serialize, ToSchema)]
pub struct Problem {
    r#type: &'static str,
    title: &'static str,
    status: u16,
    #[schema(schema_with = code_schema)]
    code: &'static str,
    /// What went wrong and what to do, for people.
    detail: String,
    errors: Vec<FieldError>,
    /// With `member_not_found`: near names.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    suggestions: Option<Vec<Candidate>>,
    /// With `member_ambiguous` and `name_taken`: the members of that name.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    candidates: Option<Vec<Candidate>>,
}

/// Not an enum, which a generated client would hold a later release to.
fn code_schema() -> ObjectBuilder {
    let statuses = Code::by_status().map(|(status, codes)| format!(" {status}: {codes}."));
    let description = format!("Stable, for programs.{}", statuses.collect::<String>());
    ObjectBuilder::new().schema_type(Type::String).description(Some(description))
}

#[derive(Debug, Serialize, ToSchema)]
struct FieldError {
    field: String,
    message: String,
}

impl Failure {
    fn problem(self, language: Language) -> Problem {
        let Refusal { code, detail, faults, members, .. } = self.refusal;
        let errors = faults
            .into_iter()
            .map(|fault| FieldError { field: fault.field, message: fault.message.get(language).to_owned() });
        let (suggestions, candidates) = match code {
            Code::MemberNotFound => (Some(members), None),
            _ => (None, Some(members).filter(|members| !members.is_empty())),
        };
        Problem {
            r#type: "about:blank",
            title: self.status.canonical_reason().unwrap_or_default(),
            status: self.status.as_u16(),
            code: code.into(),
            detail: detail.get(language).to_owned(),
            errors: errors.collect(),
            suggestions,
            candidates,
        }
    }
}

pub async fn render(State(app): State<App>, request: Request, next: Next) -> Response {
    let requested = requested_language(request.uri(), request.headers());
    let (mut parts, body) = next.run(request).await.into_parts();
    let Some(failure) = parts.extensions.remove::<Failure>() else { return Response::from_parts(parts, body) };
    failure.report_to(&app.ledger);
    let language = match requested {
        Some(language) => language,
        None if failure.status.is_server_error() => Language::default(),
        None => app.ledger.snapshot().await.map(|club| club.settings.language).unwrap_or_default(),
    };
    parts.headers.remove(header::CONTENT_LENGTH);
    (parts, [(header::CONTENT_TYPE, CONTENT_TYPE)], Json(failure.problem(language))).into_response()
}

pub fn no_route() -> Error {
    let detail = text!(
        "There is nothing at this address. /api/docs lists the routes.",
        "このアドレスには何もありません。API の一覧は /api/docs にあります。"
    );
    Error::new(Code::NotFound, detail)
}

pub async fn wrong_method() -> Failure {
    let detail = text!(
        "This address does not take that method. See the Allow header.",
        "このアドレスではそのメソッドは使えません。Allow ヘッダーを確認してください。"
    );
    Failure::new(Code::MethodNotAllowed, detail)
}

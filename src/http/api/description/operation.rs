//! What is said of every route.

use utoipa::IntoParams;
use utoipa::openapi::header::HeaderBuilder;
use utoipa::openapi::path::{Operation, Parameter, ParameterBuilder, ParameterIn};
use utoipa::openapi::security::SecurityRequirement;
use utoipa::openapi::{Content, ObjectBuilder, Ref, RefOr, Required, Response, ResponseBuilder, Type};

use crate::access::Permission;
use crate::http::api::problem;

/// The answers that are sent as [`Tagged`](crate::http::api::reply::Tagged).
const TAGGED: [&str; 5] = ["Member", "Game", "Series", "Club", "RulesVersion"];

/// Among a route's `params`, it says that the use case checks the tag. Any other route refuses one.
pub struct IfMatch;

impl IfMatch {
    pub const NAME: &str = "If-Match";
}

impl IntoParams for IfMatch {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        let meaning =
            "The `ETag` of the thing to be changed, as it was read. If that has changed since, the answer is 412.";
        vec![optional(ParameterIn::Header, Self::NAME, meaning, text())]
    }
}

fn text() -> ObjectBuilder {
    ObjectBuilder::new().schema_type(Type::String)
}

fn optional(place: ParameterIn, name: &str, meaning: &str, schema: ObjectBuilder) -> Parameter {
    let parameter = ParameterBuilder::new().name(name).parameter_in(place).required(Required::False);
    parameter.description(Some(meaning)).schema(Some(schema)).build()
}

/// `permission` is `None` for a route that has no guard.
pub fn describe(operation: &mut Operation, permission: Option<Permission>, is_post: bool) {
    for (status, answer) in &mut operation.responses.responses {
        if let RefOr::T(answer) = answer {
            describe_answer(status, answer);
        }
    }
    operation.security = Some(Vec::new());
    let Some(permission) = permission else { return };
    describe_access(operation, permission);

    let parameters = operation.parameters.get_or_insert_default();
    let language = "For text meant for people. By default `Accept-Language`, then the club's language.";
    parameters.push(optional(ParameterIn::Query, "lang", language, text().enum_values(Some(["ja", "en"]))).into());
    let key = "A repeat with the same key gives the first answer and changes nothing. It lasts 7 days.";
    if is_post {
        parameters.push(optional(ParameterIn::Header, "Idempotency-Key", key, text()).into());
    }

    for (range, description) in
        [("4XX", "The request was refused, and nothing changed."), ("503", "The database is away or busy. Try again.")]
    {
        let problem = Content::new(Some(Ref::from_schema_name("Problem")));
        let response = ResponseBuilder::new().description(description).content(problem::CONTENT_TYPE, problem);
        operation.responses.responses.insert(range.to_owned(), response.into());
    }
}

fn describe_answer(status: &str, answer: &mut Response) {
    let reason = status.parse().ok().and_then(|status: axum::http::StatusCode| status.canonical_reason());
    answer.description = reason.unwrap_or_default().to_owned();
    let body = serde_json::to_value(answer.content.get("application/json")).unwrap_or_default();
    if TAGGED.iter().any(|name| body["schema"]["$ref"] == format!("#/components/schemas/{name}")) {
        let location = (status == "201").then_some(("Location", "Where it can be read."));
        for (name, meaning) in [("ETag", "For `If-Match`.")].into_iter().chain(location) {
            answer.headers.insert(
                name.to_owned(),
                HeaderBuilder::new().schema(Some(text())).description(Some(meaning)).build().into(),
            );
        }
    }
}

fn describe_access(operation: &mut Operation, permission: Permission) {
    let roles = permission.role_names();
    let token = SecurityRequirement::new("token", [""; 0]);
    let (security, who) = match permission {
        Permission::Anyone => (Vec::new(), "Needs no token.".to_owned()),
        Permission::ReadPublic => {
            (vec![token, SecurityRequirement::default()], format!("Roles: {roles}; anyone under `--public-read`."))
        }
        _ => (vec![token], format!("Roles: {roles}.")),
    };
    operation.security = Some(security);
    operation.description = Some(operation.description.iter().chain([&who]).cloned().collect::<Vec<_>>().join("\n\n"));
}

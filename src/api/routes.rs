//! The one route table. A route's entry both describes it and guards it, so the two cannot drift apart.

use std::sync::Arc;

use axum::{Router, middleware};
use utoipa::openapi::path::{Operation, Parameter, ParameterBuilder, ParameterIn};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{Content, ObjectBuilder, Ref, RefOr, Required, ResponseBuilder, Type};
use utoipa::{OpenApi, openapi};
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouter};

use super::guard::{self, Guard};
use super::problem::{self, Problem};
use crate::app::App;
use crate::club::tokens::Role;
use crate::http::{Access, LARGEST_BODY};

/// A rating server for Go clubs: members' points, their games, and the handicap for any pair.
///
/// Send `Authorization: Bearer TOKEN`. Wherever a member is asked for, give an id, `number:` and a card number,
/// a name, a reading or an alias. Errors are `application/problem+json` with a stable `code`.
#[derive(OpenApi)]
#[openapi(info(title = "teai", version = "1"), components(schemas(Problem)))]
struct Description;

pub struct Routes {
    app: App,
    router: OpenApiRouter<App>,
}

impl Routes {
    pub fn new(app: &App) -> Self {
        let mut description = Description::openapi();
        let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
        description.components.get_or_insert_default().add_security_scheme("token", bearer);
        Self { app: app.clone(), router: OpenApiRouter::with_openapi(description) }
    }

    /// Takes `routes!(handler)`, with just one handler.
    pub fn add(&mut self, access: Access, (schemas, mut paths, handler): UtoipaMethodRouter<App>) -> &mut Self {
        let item = paths.paths.values_mut().next().expect("a handler has a path");
        let header = match (&item.get, &item.post) {
            (Some(_), _) => &[][..],
            (_, Some(_)) => &[IDEMPOTENCY_KEY, IF_MATCH],
            _ => &[IF_MATCH],
        };
        let operations = [&mut item.get, &mut item.post, &mut item.put, &mut item.patch, &mut item.delete];
        let operation = operations.into_iter().flatten().next().expect("a handler has a method");
        describe(operation, access, header);

        let guard = Arc::new(self.guard_for(operation, access));
        let handler = handler.route_layer(middleware::from_fn_with_state(guard, guard::guard));
        self.add_unguarded((schemas, paths, handler))
    }

    /// For a route that takes no token, no parameter and no body.
    pub fn add_unguarded(&mut self, route: UtoipaMethodRouter<App>) -> &mut Self {
        self.router = std::mem::take(&mut self.router).routes(route);
        self
    }

    pub fn finish(self) -> (Router<App>, openapi::OpenApi) {
        self.router.split_for_parts()
    }

    fn guard_for(&self, operation: &Operation, access: Access) -> Guard {
        let is_flag = |parameter: &Parameter| {
            serde_json::to_string(&parameter.schema).is_ok_and(|schema| schema.contains("\"boolean\""))
        };
        let parameters = operation.parameters.iter().flatten().filter_map(|parameter| match parameter {
            RefOr::T(parameter) if parameter.parameter_in == ParameterIn::Query => {
                Some((parameter.name.clone(), is_flag(parameter)))
            }
            _ => None,
        });
        let body_limit = match &operation.request_body {
            Some(RefOr::T(body)) if !body.content.contains_key("application/json") => {
                Some(crate::formats::LARGEST_FILE)
            }
            Some(_) => Some(LARGEST_BODY),
            None => None,
        };
        Guard { app: self.app.clone(), access, parameters: parameters.collect(), body_limit }
    }
}

type Described = (&'static str, &'static str);

const LANG: Described =
    ("lang", "`ja` or `en`, for text meant for people. By default `Accept-Language`, then the club's language.");
const IDEMPOTENCY_KEY: Described =
    ("Idempotency-Key", "A repeat with the same key gives the first answer and changes nothing. It lasts 7 days.");
const IF_MATCH: Described = ("If-Match", "The `ETag` of the thing to be changed, as it was read.");

/// Adds what every guarded route has in common.
fn describe(operation: &mut Operation, access: Access, headers: &[Described]) {
    let parameter = |place, (name, description): Described| {
        let parameter = ParameterBuilder::new().name(name).parameter_in(place).required(Required::False);
        parameter
            .description(Some(description))
            .schema(Some(ObjectBuilder::new().schema_type(Type::String)))
            .build()
            .into()
    };
    let parameters = operation.parameters.get_or_insert_default();
    parameters.push(parameter(ParameterIn::Query, LANG));
    parameters.extend(headers.iter().map(|&header| parameter(ParameterIn::Header, header)));

    let roles: Vec<String> = access.roles().iter().map(Role::to_string).collect();
    let token = SecurityRequirement::new("token", [""; 0]);
    let (security, who) = match access {
        Access::Open => (Vec::new(), "Needs no token.".to_owned()),
        Access::Public => (
            vec![token, SecurityRequirement::default()],
            format!("Roles: {}; anyone under `--public-read`.", roles.join(", ")),
        ),
        _ => (vec![token], format!("Roles: {}.", roles.join(", "))),
    };
    operation.security = Some(security);
    operation.description = Some(operation.description.iter().chain([&who]).cloned().collect::<Vec<_>>().join("\n\n"));

    for (range, description) in
        [("4XX", "The request was refused, and nothing changed."), ("503", "The database is away or busy. Try again.")]
    {
        let problem = Content::new(Some(Ref::from_schema_name("Problem")));
        let response = ResponseBuilder::new().description(description).content(problem::CONTENT_TYPE, problem);
        operation.responses.responses.insert(range.to_owned(), response.into());
    }
}

//! The OpenAPI text: what every route has in common, and schemas in the shape that client generators take.

mod operation;
mod schemas;

use serde_json::Value;
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};

pub use self::operation::{IfMatch, describe};
use super::problem::Problem;

const INTRODUCTION: &str = "A rating server for Go clubs: members' points, their games, and the handicap for any pair.

Send `Authorization: Bearer TOKEN`. Wherever a member is asked for, give an id, `number:` and a card number, a name, a \
reading or an alias. A page on another origin needs a server that was started with `--cors-origin`.

Errors are `application/problem+json` with a stable `code`. Later releases may add routes, fields, codes and the values of \
an enum, and take none away.";

#[derive(OpenApi)]
#[openapi(
    info(title = "teai", version = "1", description = INTRODUCTION),
    servers((url = "/")),
    components(schemas(Problem)),
)]
struct Base;

pub fn start() -> utoipa::openapi::OpenApi {
    let mut description = Base::openapi();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    description.components.get_or_insert_default().add_security_scheme("token", bearer);
    description
}

pub fn finish(description: &utoipa::openapi::OpenApi) -> Value {
    let mut description = serde_json::to_value(description).expect("plain data serializes");
    schemas::reshape(&mut description);
    description
}

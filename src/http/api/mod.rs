//! The JSON API. A handler parses, calls one use case and renders; [`guard`] does what all routes share.

mod adjustments;
mod attendance;
mod audit;
mod backup;
mod changes;
mod club;
mod description;
mod events;
mod exports;
mod extract;
mod games;
mod groups;
mod guard;
mod handicap;
mod health;
mod imports;
mod members;
mod payments;
pub mod problem;
mod promotion;
mod ratings;
mod reply;
mod room;
mod routes;
mod rules;
mod series;
mod shifts;
mod slips;
mod sources;
mod standings;
mod systems;
mod tokens;
mod tournaments;

use std::sync::LazyLock;

use axum::Router;
use axum::http::{HeaderName, HeaderValue, Method, header};
use axum::routing::get;
use tower_http::cors::{AllowOrigin, CorsLayer};
use utoipa_swagger_ui::{Config, SwaggerUi};

use self::routes::{Routes, Table};
use super::Route;
use crate::http::App;

const DESCRIPTION: &str = "/api/openapi.json";

static TABLE: LazyLock<Table> = LazyLock::new(table);

pub fn routes() -> Vec<Route> {
    TABLE.guarded()
}

pub fn router(app: &App) -> Router<App> {
    // The validator would send the description to a site on the internet.
    let page = SwaggerUi::new("/api/docs").config(Config::from(DESCRIPTION).validator_url("none").use_base_layout());
    let description = ([(header::CONTENT_TYPE, "application/json")], TABLE.description.as_str());
    TABLE.router(app).merge(page).route(DESCRIPTION, get(description))
}

fn table() -> Table {
    let mut routes = Routes::default();
    handicap::add_to(&mut routes);
    systems::add_to(&mut routes);
    games::add_to(&mut routes);
    room::add_to(&mut routes);
    slips::add_to(&mut routes);
    events::add_to(&mut routes);
    changes::add_to(&mut routes);
    members::add_to(&mut routes);
    groups::add_to(&mut routes);
    standings::add_to(&mut routes);
    attendance::add_to(&mut routes);
    payments::add_to(&mut routes);
    adjustments::add_to(&mut routes);
    shifts::add_to(&mut routes);
    promotion::add_to(&mut routes);
    series::add_to(&mut routes);
    tournaments::add_to(&mut routes);
    ratings::add_to(&mut routes);
    rules::add_to(&mut routes);
    imports::add_to(&mut routes);
    sources::add_to(&mut routes);
    exports::add_to(&mut routes);
    backup::add_to(&mut routes);
    club::add_to(&mut routes);
    audit::add_to(&mut routes);
    tokens::add_to(&mut routes);
    health::add_to(&mut routes);
    routes.finish()
}

/// Lets pages on these origins call the API. They send a token, never a cookie.
pub fn cors(origins: &[HeaderValue]) -> CorsLayer {
    let any = origins.iter().any(|origin| origin == "*");
    let request_id = HeaderName::from_static("x-request-id");
    CorsLayer::new()
        .allow_origin(if any { AllowOrigin::any() } else { AllowOrigin::list(origins.iter().cloned()) })
        .allow_methods([Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE])
        .allow_headers([
            header::AUTHORIZATION,
            header::CONTENT_TYPE,
            header::IF_MATCH,
            guard::IDEMPOTENCY_KEY,
            request_id.clone(),
        ])
        .expose_headers([header::ETAG, header::LOCATION, header::RETRY_AFTER, header::CONTENT_DISPOSITION, request_id])
        .max_age(std::time::Duration::from_secs(3600))
}

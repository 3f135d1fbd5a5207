//! The HTTP server that holds the API and the pages together.

use axum::extract::{DefaultBodyLimit, State};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::{Router, middleware};
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::request_id::{PropagateRequestIdLayer, SetRequestIdLayer};

use super::Route;
use super::observe::{RandomId, observe};
use super::preference::prefers_a_page;
use crate::http::api::{self, problem};
use crate::http::{App, Failure, web};

/// Every route and form that has a guard, from the API's table and the pages'.
pub fn routes(app: &App) -> Vec<Route> {
    [api::routes(), web::router(app).1].concat()
}

pub fn router(app: &App) -> Router {
    let routes = api::router(app)
        .merge(web::router(app).0)
        .fallback(nothing_here)
        .method_not_allowed_fallback(problem::wrong_method);
    // Each call of `layer` boxes every route once more, and a request clones each box.
    let routes = routes.layer((
        middleware::from_fn_with_state(app.clone(), problem::render),
        CatchPanicLayer::custom(|_| Failure::internal().into_response()),
        // Each route bounds its own body.
        DefaultBodyLimit::disable(),
    ));
    let origins = &app.options.cors_origins;
    let routes = if origins.is_empty() { routes } else { routes.layer(api::cors(origins)) };
    let request_ids = (SetRequestIdLayer::x_request_id(RandomId), PropagateRequestIdLayer::x_request_id());
    routes.layer((request_ids, middleware::from_fn_with_state(app.clone(), observe))).with_state(app.clone())
}

/// A browser gets a page, and any other client a problem.
async fn nothing_here(State(app): State<App>, parts: Parts) -> Response {
    if prefers_a_page(&parts.headers) && !parts.uri.path().starts_with("/api/") {
        return web::missing_page(&app, &parts).await;
    }
    problem::no_route().into_response()
}

//! The HTTP server that holds the doors together.

use axum::extract::{DefaultBodyLimit, State};
use axum::http::header;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::{Router, middleware};
use tower_http::catch_panic::CatchPanicLayer;

use super::Route;
use crate::http::api::problem;
use crate::http::{App, Failure, api, web};

/// Every route and form that has a guard, from the doors' own tables.
pub fn routes(app: &App) -> Vec<Route> {
    [api::router(app).1, web::router(app).1].concat()
}

pub fn router(app: &App) -> Router {
    let routes = api::router(app)
        .0
        .merge(web::router(app).0)
        .fallback(nothing_here)
        .method_not_allowed_fallback(problem::wrong_method)
        // Each route bounds its own body.
        .layer(DefaultBodyLimit::disable())
        .layer(CatchPanicLayer::custom(|_| Failure::internal().into_response()))
        .layer(middleware::from_fn_with_state(app.clone(), problem::render));
    let origins = &app.options.cors_origins;
    let routes = if origins.is_empty() { routes } else { routes.layer(api::cors(origins)) };
    routes.layer(middleware::from_fn_with_state(app.clone(), super::observe::observe)).with_state(app.clone())
}

/// A browser gets a page, and any other client a problem.
async fn nothing_here(State(app): State<App>, parts: Parts) -> Response {
    let is_browser = parts.headers.get(header::ACCEPT).is_some_and(|kinds| kinds.as_bytes().starts_with(b"text/html"));
    if is_browser && !parts.uri.path().starts_with("/api/") {
        return web::missing_page(&app, &parts).await;
    }
    problem::no_route().into_response()
}

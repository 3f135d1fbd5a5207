//! The HTTP server that holds the doors together.

mod listener;
mod observe;

use axum::extract::DefaultBodyLimit;
use axum::response::IntoResponse;
use axum::{Router, middleware};
pub use listener::serve;
use tower_http::catch_panic::CatchPanicLayer;

use crate::api::{self, problem};
use crate::app::App;

fn router(app: &App) -> Router {
    let routes = api::router(app)
        .fallback(async || problem::no_route())
        .method_not_allowed_fallback(problem::wrong_method)
        // Each route bounds its own body.
        .layer(DefaultBodyLimit::disable())
        .layer(CatchPanicLayer::custom(|_| problem::Failure::internal().into_response()))
        .layer(middleware::from_fn_with_state(app.clone(), problem::render));
    let origins = &app.options.cors_origins;
    let routes = if origins.is_empty() { routes } else { routes.layer(api::cors(origins)) };
    routes.layer(middleware::from_fn_with_state(app.clone(), observe::observe)).with_state(app.clone())
}

//! The one way in, for the API and the pages alike: who is asking, whether they may, and the body within its bounds.

use axum::body::{Body, Bytes};
use axum::http::request::Parts;
use axum::http::{Method, header};
use axum::response::{IntoResponse, Response};
use axum::routing::MethodFilter;
use futures_util::future::BoxFuture;
use tracing::Instrument;

use super::App;
use super::body::{discard, read_body};
use super::lane::Weight;
use crate::access::{Actor, Caller, Permission, Thing, hash_of};
use crate::error::{Error, Result};
use crate::ledger::{Context, Snapshot};
use crate::text::Language;

/// For anything but a file.
pub const LARGEST_BODY: usize = 1 << 20;

/// A route or a form, as its table has it.
#[derive(Debug, Clone)]
pub struct Route {
    pub method: Method,
    pub path: String,
    /// Its use case asks for this too, and knows the thing that it is wanted for.
    pub permission: Permission,
    pub largest_body: usize,
    pub weight: Weight,
}

impl Route {
    pub fn method_filter(&self) -> MethodFilter {
        self.method.clone().try_into().expect("a route has one of the usual methods")
    }
}

/// The context of a request that shows this secret. With none, or one that is unknown or revoked, it is the public's.
pub async fn identify(app: &App, secret: Option<&str>, language: Option<Language>) -> Result<Context> {
    let club = app.ledger.snapshot().await?;
    let public = || Actor { under_public_read: app.options.public_read, ..Actor::default() };
    let actor = secret.and_then(|secret| holder_of(app, &club, secret)).unwrap_or_else(public);
    Ok(Context { caller: Caller { actor, language, ..Caller::default() }, now: app.ledger.now(), club })
}

/// `None` for a secret that is unknown or revoked.
pub fn holder_of(app: &App, club: &Snapshot, secret: &str) -> Option<Actor> {
    let hash = hash_of(secret);
    let is_the_operators = Some(&hash) == app.options.admin_token_hash.as_ref();
    let actor = if is_the_operators { Actor::operator("TEAI_ADMIN_TOKEN") } else { club.holder_of(&hash)? };
    Some(Actor { under_public_read: app.options.public_read, ..actor })
}

/// Gives the body of a request that may go on.
pub async fn admit(route: &Route, actor: &Actor, body: &mut Body) -> Result<Bytes> {
    actor.check(route.permission, Thing::Unknown)?;
    read_body(body, route.largest_body).await
}

pub async fn turn_away(parts: &Parts, body: Body, refusal: Error) -> Response {
    // A client that waits to be told to go on has sent nothing.
    if !parts.headers.contains_key(header::EXPECT) {
        discard(body).await;
    }
    refusal.into_response()
}

/// A write runs in a task of its own, so it goes on when its client hangs up.
pub async fn pass_on(
    app: &App,
    route: &Route,
    takes_the_lane: bool,
    answering: BoxFuture<'static, Response>,
) -> Response {
    if takes_the_lane {
        return app.lane.run(answering).await;
    }
    if route.method.is_safe() {
        return answering.await;
    }
    let finished = tokio::spawn(answering.in_current_span()).await;
    finished.unwrap_or_else(|panic| std::panic::resume_unwind(Box::new(panic.to_string())))
}

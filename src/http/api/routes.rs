//! The one route table. A route's entry both describes it and guards it, so the two cannot drift apart.

use std::sync::Arc;

use axum::{Router, middleware};
use utoipa::openapi::RefOr;
use utoipa::openapi::path::{Operation, Parameter, ParameterIn, Paths};
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouter};

use super::description::{self, IfMatch};
use super::guard::{self, Guard};
use crate::formats::LARGEST_FILE;
use crate::http::{Access, App, LARGEST_BODY};

pub struct Routes {
    app: App,
    router: OpenApiRouter<App>,
}

impl Routes {
    pub fn new(app: &App) -> Self {
        Self { app: app.clone(), router: OpenApiRouter::with_openapi(description::start()) }
    }

    /// Takes `routes!(handler)`, with just one handler.
    pub fn add(&mut self, access: Access, (schemas, mut paths, handler): UtoipaMethodRouter<App>) -> &mut Self {
        let guard = Arc::new(self.guard_for(described(&mut paths, Some(access)), access));
        let handler = handler.route_layer(middleware::from_fn_with_state(guard, guard::guard));
        self.router = std::mem::take(&mut self.router).routes((schemas, paths, handler));
        self
    }

    /// For a route that takes no token, no parameter and no body.
    pub fn add_unguarded(&mut self, (schemas, mut paths, handler): UtoipaMethodRouter<App>) -> &mut Self {
        described(&mut paths, None);
        self.router = std::mem::take(&mut self.router).routes((schemas, paths, handler));
        self
    }

    pub fn finish(self) -> (Router<App>, serde_json::Value) {
        let (router, derived) = self.router.split_for_parts();
        (router, description::finish(&derived))
    }

    fn guard_for(&self, operation: &Operation, access: Access) -> Guard {
        let is_flag = |parameter: &Parameter| {
            serde_json::to_string(&parameter.schema).is_ok_and(|schema| schema.contains("\"boolean\""))
        };
        let parameters = operation.parameters.iter().flatten().filter_map(|parameter| match parameter {
            RefOr::T(parameter) => Some(parameter),
            RefOr::Ref(_) => None,
        });
        let takes_if_match = parameters.clone().any(|parameter| parameter.name == IfMatch::NAME);
        let query = parameters.filter(|parameter| parameter.parameter_in == ParameterIn::Query);
        let body_limit = match &operation.request_body {
            Some(RefOr::T(body)) if !body.content.contains_key("application/json") => Some(LARGEST_FILE),
            Some(_) => Some(LARGEST_BODY),
            None => None,
        };
        let parameters = query.map(|parameter| (parameter.name.clone(), is_flag(parameter))).collect();
        Guard { app: self.app.clone(), access, parameters, takes_if_match, body_limit }
    }
}

fn described(paths: &mut Paths, access: Option<Access>) -> &Operation {
    let item = paths.paths.values_mut().next().expect("a handler has a path");
    let is_post = item.post.is_some();
    let operations = [&mut item.get, &mut item.post, &mut item.put, &mut item.patch, &mut item.delete];
    let operation = operations.into_iter().flatten().next().expect("a handler has a method");
    description::describe(operation, access, is_post);
    operation
}

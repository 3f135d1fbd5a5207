//! The API's route table. A route's entry both describes it and guards it, so the two cannot drift apart.

use std::sync::Arc;

use axum::http::Method;
use axum::{Router, middleware};
use utoipa::openapi::RefOr;
use utoipa::openapi::path::{Operation, Parameter, ParameterIn, Paths};
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouter};

use super::description::IfMatch;
use super::guard::Guard;
use super::{description, guard};
use crate::access::Permission;
use crate::formats::LARGEST_FILE;
use crate::http::admission::LARGEST_BODY;
use crate::http::{App, Route};

pub struct Routes {
    app: App,
    router: OpenApiRouter<App>,
    guarded: Vec<Route>,
}

impl Routes {
    pub fn new(app: &App) -> Self {
        Self { app: app.clone(), router: OpenApiRouter::with_openapi(description::start()), guarded: Vec::new() }
    }

    /// Takes `routes!(handler)`, with just one handler.
    pub fn add(&mut self, permission: Permission, (schemas, mut paths, handler): UtoipaMethodRouter<App>) -> &mut Self {
        let (method, path, operation) = only_operation(&mut paths);
        description::describe(operation, Some(permission), method == Method::POST);
        let takes_file =
            matches!(&operation.request_body, Some(RefOr::T(body)) if !body.content.contains_key("application/json"));
        let route =
            Route { method, path, permission, largest_body: if takes_file { LARGEST_FILE } else { LARGEST_BODY } };
        self.guarded.push(route.clone());
        let guard = Arc::new(self.guard_for(operation, route));
        let handler = handler.route_layer(middleware::from_fn_with_state(guard, guard::guard));
        self.router = std::mem::take(&mut self.router).routes((schemas, paths, handler));
        self
    }

    /// For a route that takes no token, no parameter and no body.
    pub fn add_unguarded(&mut self, (schemas, mut paths, handler): UtoipaMethodRouter<App>) -> &mut Self {
        let (.., operation) = only_operation(&mut paths);
        description::describe(operation, None, false);
        self.router = std::mem::take(&mut self.router).routes((schemas, paths, handler));
        self
    }

    /// With the OpenAPI text.
    pub fn finish(self) -> (Router<App>, Vec<Route>, serde_json::Value) {
        let (router, derived) = self.router.split_for_parts();
        (router, self.guarded, description::finish(&derived))
    }

    fn guard_for(&self, operation: &Operation, route: Route) -> Guard {
        let is_flag = |parameter: &Parameter| {
            serde_json::to_string(&parameter.schema).is_ok_and(|schema| schema.contains("\"boolean\""))
        };
        let parameters = operation.parameters.iter().flatten().filter_map(|parameter| match parameter {
            RefOr::T(parameter) => Some(parameter),
            RefOr::Ref(_) => None,
        });
        let takes_if_match = parameters.clone().any(|parameter| parameter.name == IfMatch::NAME);
        let query = parameters.filter(|parameter| parameter.parameter_in == ParameterIn::Query);
        let parameters = query.map(|parameter| (parameter.name.clone(), is_flag(parameter))).collect();
        Guard { app: self.app.clone(), route, parameters, takes_if_match, takes_body: operation.request_body.is_some() }
    }
}

fn only_operation(paths: &mut Paths) -> (Method, String, &mut Operation) {
    let (path, item) = paths.paths.iter_mut().next().expect("a handler has a path");
    let operations = [
        (Method::GET, &mut item.get),
        (Method::POST, &mut item.post),
        (Method::PUT, &mut item.put),
        (Method::PATCH, &mut item.patch),
        (Method::DELETE, &mut item.delete),
    ];
    let described = operations.into_iter().find_map(|(method, operation)| Some((method, operation.as_mut()?)));
    let (method, operation) = described.expect("a handler has a method");
    (method, path.clone(), operation)
}

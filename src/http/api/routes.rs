//! The API's route table. A route's entry both describes it and guards it, so the two cannot drift apart.

use std::sync::Arc;

use axum::extract::Request;
use axum::http::Method;
use axum::{Router, routing};
use utoipa::openapi::path::{HttpMethod, Operation, Parameter, ParameterIn};
use utoipa::openapi::{OpenApi, RefOr, Schema};

use super::description::IfMatch;
use super::guard::Guard;
use super::{description, guard};
use crate::access::Permission;
use crate::formats::LARGEST_FILE;
use crate::http::admission::LARGEST_BODY;
use crate::http::endpoint::Endpoint;
use crate::http::lane::Weight;
use crate::http::{App, Route};

/// A handler, with what its `#[utoipa::path]` says. Made by [`described!`].
pub struct Described {
    pub endpoint: Endpoint,
    pub path: fn() -> String,
    pub methods: fn() -> Vec<HttpMethod>,
    pub operation: fn() -> Operation,
    pub tags: fn() -> Vec<&'static str>,
    pub schemas: fn(&mut Vec<(String, RefOr<Schema>)>),
}

/// In place of utoipa-axum's `routes!`, which has axum's routing compiled again for each handler.
macro_rules! described {
    ($handler:ident) => {
        pastey::paste! {
            $crate::http::api::routes::Described {
                endpoint: $crate::http::endpoint::Endpoint::new($handler),
                path: <[<__path_ $handler>] as utoipa::Path>::path,
                methods: <[<__path_ $handler>] as utoipa::Path>::methods,
                operation: <[<__path_ $handler>] as utoipa::Path>::operation,
                tags: <[<__path_ $handler>] as utoipa::__dev::Tags>::tags,
                schemas: <[<__path_ $handler>] as utoipa::__dev::SchemaReferences>::schemas,
            }
        }
    };
}
pub(super) use described;

/// Each with the permission that it needs, or `None` if it has no guard.
#[derive(Default)]
pub struct Routes(Vec<(Option<Permission>, Weight, Described)>);

impl Routes {
    pub fn add(&mut self, permission: Permission, described: Described) -> &mut Self {
        self.0.push((Some(permission), Weight::Light, described));
        self
    }

    pub fn add_heavy(&mut self, permission: Permission, described: Described) -> &mut Self {
        self.0.push((Some(permission), Weight::Heavy, described));
        self
    }

    pub fn add_for_the_desk(&mut self, permission: Permission, described: Described) -> &mut Self {
        self.0.push((Some(permission), Weight::ForTheDesk, described));
        self
    }

    /// For a route that takes no token, no parameter and no body.
    pub fn add_unguarded(&mut self, described: Described) -> &mut Self {
        self.0.push((None, Weight::Light, described));
        self
    }

    pub fn finish(self) -> Table {
        let mut description = description::start();
        let entries = self
            .0
            .into_iter()
            .map(|(permission, weight, described)| entry(permission, weight, described, &mut description));
        let entries = entries.collect();
        Table { entries, description: description::finish(&description).to_string() }
    }
}

/// It is the same for every server, so a process makes it once.
pub struct Table {
    entries: Vec<Entry>,
    /// The OpenAPI text. As a tree of values it would take megabytes.
    pub description: String,
}

pub struct Entry {
    pub endpoint: Endpoint,
    pub route: Route,
    is_guarded: bool,
    /// The query parameters, and whether each is a flag.
    pub parameters: Vec<(String, bool)>,
    pub takes_if_match: bool,
    pub takes_body: bool,
}

impl Table {
    pub fn router(&'static self, app: &App) -> Router<App> {
        let mut router = Router::new();
        for entry in &self.entries {
            let (guard, method) = (Arc::new(Guard { app: app.clone(), entry }), entry.route.method_filter());
            let handler = if entry.is_guarded {
                routing::on(method, move |request: Request| guard::guard(guard, request))
            } else {
                routing::on(method, entry.endpoint.clone())
            };
            router = router.route(&entry.route.path, handler);
        }
        router
    }

    pub fn guarded(&self) -> Vec<Route> {
        self.entries.iter().filter(|entry| entry.is_guarded).map(|entry| entry.route.clone()).collect()
    }
}

/// Also adds it to the description.
fn entry(permission: Option<Permission>, weight: Weight, described: Described, description: &mut OpenApi) -> Entry {
    let (path, methods, mut operation) = ((described.path)(), (described.methods)(), (described.operation)());
    let method = match methods[..] {
        [HttpMethod::Get] => Method::GET,
        [HttpMethod::Post] => Method::POST,
        [HttpMethod::Put] => Method::PUT,
        [HttpMethod::Patch] => Method::PATCH,
        [HttpMethod::Delete] => Method::DELETE,
        _ => unreachable!("a handler has one of the usual methods"),
    };
    operation.tags = Some((described.tags)().into_iter().map(str::to_owned).collect());
    description::describe(&mut operation, permission, method == Method::POST);

    let takes_file =
        matches!(&operation.request_body, Some(RefOr::T(body)) if !body.content.contains_key("application/json"));
    let largest_body = if takes_file { LARGEST_FILE } else { LARGEST_BODY };
    let query = parameters(&operation).filter(|parameter| parameter.parameter_in == ParameterIn::Query);
    let entry = Entry {
        endpoint: described.endpoint,
        route: Route { method, path, permission: permission.unwrap_or(Permission::Anyone), largest_body, weight },
        is_guarded: permission.is_some(),
        parameters: query.map(|parameter| (parameter.name.clone(), is_a_flag(parameter))).collect(),
        takes_if_match: parameters(&operation).any(|parameter| parameter.name == IfMatch::NAME),
        takes_body: operation.request_body.is_some(),
    };

    let mut schemas = Vec::new();
    (described.schemas)(&mut schemas);
    description.components.get_or_insert_default().schemas.extend(schemas);
    description.paths.add_path_operation(&entry.route.path, methods, operation);
    entry
}

fn parameters(operation: &Operation) -> impl Iterator<Item = &Parameter> {
    operation.parameters.iter().flatten().filter_map(|parameter| match parameter {
        RefOr::T(parameter) => Some(parameter),
        RefOr::Ref(_) => None,
    })
}

fn is_a_flag(parameter: &Parameter) -> bool {
    let kind = &serde_json::to_value(&parameter.schema).expect("plain data serializes")["type"];
    kind == "boolean" || kind[0] == "boolean"
}

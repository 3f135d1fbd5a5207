//! The pages. A handler reads its form into a struct, calls use cases, and renders a template or goes on to another page.

mod address;
mod attendance;
mod awards;
mod certificate;
mod changes;
mod clock;
mod cookies;
mod desk;
mod drawings;
mod exports;

mod games;
mod gate;
mod groups;
mod handicap;
mod help;
mod imports;
mod invitation;
mod me;
mod members;
mod menus;
mod path;
mod payments;
mod periods;
mod posted;
mod prelude;
mod print;
mod problem;
mod promotion;
mod quit;
mod ratings;
mod request;
mod series;
mod settings;
mod sharing;
mod sign_in;
mod since;
mod site;
mod sorting;
mod standings;
mod tournaments;
mod troubles;
mod wall;
mod year;

use std::sync::Arc;

use axum::handler::Handler;
use axum::http::Method;
use axum::response::Response;
use axum::{Router, middleware, routing};
use tower_http::csrf::CsrfLayer;

use self::address::Pattern;
use crate::http::assets;
use crate::http::endpoint::Endpoint;
use crate::http::lane::Weight;

pub use self::gate::missing_page;
use super::admission::LARGEST_BODY;
use super::{App, Route};
use crate::access::Permission;
use crate::error::Result;
use crate::formats::LARGEST_FILE;

type Reply = Result<Response>;

pub fn router(app: &App) -> (Router<App>, Vec<Route>) {
    // Behind a proxy, the Host header may not be the origin that the browser sees.
    let trusted = app.options.public_url.as_ref().and_then(|url| CsrfLayer::new().add_trusted_origin(url).ok());
    let mut pages =
        Pages { app: app.clone(), csrf: trusted.unwrap_or_default(), router: assets::router(), guarded: Vec::new() };
    desk::add_to(&mut pages);
    me::add_to(&mut pages);
    handicap::add_to(&mut pages);
    members::add_to(&mut pages);
    groups::add_to(&mut pages);
    attendance::add_to(&mut pages);
    payments::add_to(&mut pages);
    games::add_to(&mut pages);
    changes::add_to(&mut pages);
    standings::add_to(&mut pages);
    awards::add_to(&mut pages);
    site::add_to(&mut pages);
    sharing::add_to(&mut pages);
    wall::add_to(&mut pages);
    promotion::add_to(&mut pages);
    ratings::add_to(&mut pages);
    series::add_to(&mut pages);
    tournaments::add_to(&mut pages);
    imports::add_to(&mut pages);
    exports::add_to(&mut pages);
    settings::add_to(&mut pages);
    print::add_to(&mut pages);
    year::add_to(&mut pages);
    sign_in::add_to(&mut pages);
    clock::add_to(&mut pages);
    help::add_to(&mut pages);
    quit::add_to(&mut pages);
    (pages.router, pages.guarded)
}

/// The table of pages and forms. Each entry is also its guard.
struct Pages {
    app: App,
    csrf: CsrfLayer,
    router: Router<App>,
    guarded: Vec<Route>,
}

impl Pages {
    fn get<T: 'static>(
        &mut self,
        permission: Permission,
        path: impl Into<Pattern>,
        page: impl Handler<T, App>,
    ) -> &mut Self {
        self.add(page_at(path.into(), permission, Weight::Light), Endpoint::new(page))
    }

    fn get_heavy<T: 'static>(
        &mut self,
        permission: Permission,
        path: impl Into<Pattern>,
        page: impl Handler<T, App>,
    ) -> &mut Self {
        self.add(page_at(path.into(), permission, Weight::Heavy), Endpoint::new(page))
    }

    fn get_for_the_desk<T: 'static>(
        &mut self,
        permission: Permission,
        path: impl Into<Pattern>,
        page: impl Handler<T, App>,
    ) -> &mut Self {
        self.add(page_at(path.into(), permission, Weight::ForTheDesk), Endpoint::new(page))
    }

    fn post<T: 'static>(
        &mut self,
        permission: Permission,
        path: impl Into<Pattern>,
        form: impl Handler<T, App>,
    ) -> &mut Self {
        self.add(form_at(path.into(), permission, LARGEST_BODY), Endpoint::new(form))
    }

    /// A form with a file.
    fn upload<T: 'static>(
        &mut self,
        permission: Permission,
        path: impl Into<Pattern>,
        form: impl Handler<T, App>,
    ) -> &mut Self {
        self.add(form_at(path.into(), permission, LARGEST_FILE), Endpoint::new(form))
    }

    fn add(&mut self, route: Route, endpoint: Endpoint) -> &mut Self {
        let handler = routing::on(route.method_filter(), endpoint);
        let gate = middleware::from_fn_with_state((self.app.clone(), Arc::new(route.clone())), gate::gate);
        let handler = handler.route_layer(self.csrf.clone()).route_layer(gate);
        self.router = std::mem::take(&mut self.router).route(&route.path, handler);
        self.guarded.push(route);
        self
    }
}

fn page_at(Pattern(path): Pattern, permission: Permission, weight: Weight) -> Route {
    Route { method: Method::GET, path: path.to_owned(), permission, largest_body: LARGEST_BODY, weight }
}

fn form_at(Pattern(path): Pattern, permission: Permission, largest_body: usize) -> Route {
    Route { method: Method::POST, path: path.to_owned(), permission, largest_body, weight: Weight::Light }
}

//! The pages. A handler reads the fields, calls use cases, and renders a template or goes on to another page.

mod assets;
mod charts;
mod desk;
mod fields;
mod games;
mod gate;
mod imports;
mod members;
mod print;
mod problem;
mod ratings;
mod series;
mod settings;
mod sign_in;
mod standings;
mod table;
mod visit;
mod words;

use axum::routing::MethodRouter;
use axum::{Router, middleware};
use tower_http::csrf::CsrfLayer;

pub use self::gate::missing_page;
use self::visit::Visit;
use crate::http::{Access, App};

type Reply = crate::club::Result<axum::response::Response>;

pub fn router(app: &App) -> Router<App> {
    // Behind a proxy, the Host header may not be the origin that the browser sees.
    let trusted = app.options.public_url.as_ref().and_then(|url| CsrfLayer::new().add_trusted_origin(url).ok());
    let mut pages = Pages { app: app.clone(), csrf: trusted.unwrap_or_default(), router: assets::router() };
    desk::add_to(&mut pages);
    members::add_to(&mut pages);
    games::add_to(&mut pages);
    standings::add_to(&mut pages);
    ratings::add_to(&mut pages);
    series::add_to(&mut pages);
    imports::add_to(&mut pages);
    settings::add_to(&mut pages);
    print::add_to(&mut pages);
    sign_in::add_to(&mut pages);
    pages.router
}

struct Pages {
    app: App,
    csrf: CsrfLayer,
    router: Router<App>,
}

impl Pages {
    fn add(&mut self, access: Access, path: &str, handler: MethodRouter<App>) -> &mut Self {
        let gate = middleware::from_fn_with_state((self.app.clone(), access), gate::gate);
        let handler = handler.route_layer(self.csrf.clone()).route_layer(gate);
        self.router = std::mem::take(&mut self.router).route(path, handler);
        self
    }
}

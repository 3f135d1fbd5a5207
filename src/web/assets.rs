//! The style sheet, script and icon, which are compiled in.

use std::sync::LazyLock;

use axum::Router;
use axum::http::header;
use axum::routing::get;

use crate::app::App;
use crate::club::digest;

const FILES: [(&str, &str, &str); 4] = [
    (
        "/assets/pages.css",
        "text/css; charset=utf-8",
        concat!(include_str!("assets/base.css"), include_str!("assets/desk.css"), include_str!("assets/figures.css")),
    ),
    ("/assets/print.css", "text/css; charset=utf-8", include_str!("assets/print.css")),
    ("/assets/pages.js", "text/javascript; charset=utf-8", include_str!("assets/pages.js")),
    ("/assets/icon.svg", "image/svg+xml", include_str!("assets/icon.svg")),
];

/// It is part of each asset's address, so a browser may keep them for good.
pub fn version() -> &'static str {
    static VERSION: LazyLock<String> = LazyLock::new(|| digest(&FILES.map(|(.., content)| content.as_bytes())));
    &VERSION[..12]
}

pub fn router() -> Router<App> {
    FILES.into_iter().fold(Router::new(), |router, (path, kind, content)| {
        let headers = [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "max-age=31536000, immutable")];
        router.route(path, get((headers, content)))
    })
}

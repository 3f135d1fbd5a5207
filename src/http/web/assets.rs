//! The style sheets, scripts and icon, which are compiled in.

use std::sync::LazyLock;

use axum::Router;
use axum::http::header;
use axum::routing::get;

use crate::club::digest;
use crate::http::App;

macro_rules! files {
    ($($name:literal),+) => {
        &[$(($name, include_str!(concat!("assets/", $name)))),+]
    };
}

const FILES: &[(&str, &str)] = files!(
    "base.css",
    "desk.css",
    "figures.css",
    "print.css",
    "icon.svg",
    "pages.js",
    "dom.js",
    "live.js",
    "problem.js",
    "server.js",
    "typing.js"
);

/// It is named for what is in it, so a browser may keep the files for good.
pub fn folder() -> &'static str {
    static FOLDER: LazyLock<String> = LazyLock::new(|| {
        let contents: Vec<&[u8]> = FILES.iter().map(|(_, content)| content.as_bytes()).collect();
        format!("/assets/{}", &digest(&contents)[..12])
    });
    &FOLDER
}

pub fn router() -> Router<App> {
    FILES.iter().fold(Router::new(), |router, &(name, content)| {
        let kind = match name.rsplit('.').next() {
            Some("css") => "text/css; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            _ => "image/svg+xml",
        };
        let headers = [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "max-age=31536000, immutable")];
        router.route(&format!("{}/{name}", folder()), get((headers, content)))
    })
}

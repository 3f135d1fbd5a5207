//! The style sheets, scripts and icon, which are compiled in.

use std::sync::LazyLock;

use axum::Router;
use axum::http::header;
use axum::routing::get;
use rust_embed::{Embed, EmbeddedFile};

use crate::digest::digest;
use crate::http::App;

#[derive(Embed)]
#[folder = "src/http/assets"]
struct Assets;

fn files() -> impl Iterator<Item = (String, EmbeddedFile)> {
    Assets::iter().filter_map(|name| Some((name.to_string(), Assets::get(&name)?)))
}

/// It is named for what is in it, so a browser may keep the files for good.
pub fn folder() -> &'static str {
    static FOLDER: LazyLock<String> = LazyLock::new(|| {
        let hashes: Vec<u8> = files().flat_map(|(_, file)| file.metadata.sha256_hash()).collect();
        format!("/assets/{}", &digest(&[&hashes])[..12])
    });
    &FOLDER
}

/// For a page that is saved as one file.
pub fn text_of(name: &str) -> String {
    Assets::get(name).map(|file| String::from_utf8_lossy(&file.data).into_owned()).unwrap_or_default()
}

pub fn router() -> Router<App> {
    let mut router = Router::new();
    for (name, file) in files() {
        let headers = [
            (header::CONTENT_TYPE, format!("{}; charset=utf-8", file.metadata.mimetype())),
            (header::CACHE_CONTROL, "max-age=31536000, immutable".to_owned()),
        ];
        router = router.route(&format!("{}/{name}", folder()), get((headers, file.data)));
    }
    router
}

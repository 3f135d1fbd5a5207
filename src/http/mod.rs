//! The server, with the JSON API and the pages. Neither uses the other: what they share stands beside them.

mod admission;
mod api;
mod app;
mod assets;
mod body;
mod capacity;
mod display;
mod download;
mod endpoint;
mod failure;
mod lane;
mod listener;
mod metrics;
mod network;
mod observe;
mod preference;
mod router;
mod web;

pub use self::admission::Route;
pub use self::app::{App, Options};
pub use self::display::{Wording, site};
pub use self::download::{backup_download, sheet_download, sheet_named};
pub use self::failure::Failure;
pub use self::listener::serve;
pub use self::preference::requested_language;
pub use self::router::routes;

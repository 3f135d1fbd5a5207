//! x
pub mod handicap;
mod names;
mod points;
mod store;
mod text;

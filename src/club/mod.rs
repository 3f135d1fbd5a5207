//! The features, a module to each. A use case is a plain function that first asks whether its caller may.
//!
//! A feature uses only those in the rows below its own in `tests/layers.rs`.

pub mod adjustments;
mod attendance;
pub mod audit;
pub mod backup;
mod boards;
mod cards;
pub mod chart;
pub mod clock;
pub mod erasure;
pub mod exports;
pub mod games;
pub mod handicap;
pub mod history;
pub mod imports;
pub mod lookup;
pub mod members;
pub mod merges;
pub mod opponents;
pub mod page;
mod period;
pub mod promotion;
mod rank_timeline;
pub mod ratings;
pub mod references;
pub mod restore;
pub mod room;
pub mod rules;
pub mod schedules;
mod schemas;
pub mod series;
pub mod settings;
pub mod shifts;
pub mod sign_in;
pub mod standings;
pub mod startup;
pub mod systems;
pub mod tokens;
pub mod tournaments;
pub mod verify;
pub mod views;

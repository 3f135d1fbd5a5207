//! The part of teai that has no clock, no files and nothing async. Use it through the crate `teai`, which offers
//! [`handicap`]. Nothing else here is promised to stay.

#[warn(missing_docs)]
pub mod handicap;

#[doc(hidden)]
pub mod digest;
#[doc(hidden)]
pub mod formats;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod names;
#[doc(hidden)]
pub mod planner;
#[doc(hidden)]
pub mod points;
#[doc(hidden)]
pub mod rating;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod tournament;

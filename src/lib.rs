//! teai (手合) is a rating server for Go clubs. As a library it is the [`handicap`] core:
//! ranks, komi, stone placement, and every handicap system of the tradition.
//!
//! ```
//! use teai::handicap::{Language, System};
//!
//! // Two members have 150 and 171 points. The weaker takes Black.
//! let terms = System::preset("ryokuseikai").unwrap().terms(171 - 150, 0);
//! assert_eq!(terms.summary(Language::English), "3 stones, Black gives 1");
//! assert_eq!(terms.summary(Language::Japanese), "三子・黒コミ1目");
//! ```

#[doc(inline)]
pub use teai_core::handicap;
use teai_core::{digest, formats, limits, model, names, planner, points, rating, report, text, tournament};

mod access;
mod cli;
mod club;
mod desktop;
mod error;
mod http;
mod input;
mod jobs;
mod ledger;
mod store;

/// For this package's own binary, tests and benchmarks. Nothing here is promised to stay.
#[doc(hidden)]
pub mod internal {
    pub use crate::access::{Caller, hash_of};
    pub use crate::cli::main;
    pub use crate::club::erasure::TEXT_FIELDS;
    pub use crate::club::ratings::{Ratings, Scoresheet};
    pub use crate::club::{references, startup, verify};
    pub use crate::error::Code;
    pub use crate::formats::{Contents, Outline, ReadOptions, cells, read};
    pub use crate::http::{App, Options, Route, routes, serve};
    pub use crate::jobs::{BackupPolicy, Backups, Pace, Source};
    pub use crate::ledger::{Ledger, Location};
    pub use crate::points::rules::Rules;
    /// For the tests of pairing, which need no server.
    pub mod tournament {
        pub use crate::model::{ByColor, EntrantId, GameId, MemberId, PairingId, TournamentId};
        pub use crate::points::handicaps::Handicaps;
        pub use crate::points::ranks::Strength;
        pub use crate::points::result::Outcome;
        pub use crate::tournament::*;
    }
    pub use crate::rating::{PlayedGame, Worth, adviser, egf, fairness, glicko, ogs};
}

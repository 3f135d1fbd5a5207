//! Tournaments: who plays whom and on what terms, and where everyone then stands. It is all a function of an [`Event`].

mod event;
pub mod knockout;
mod league;
mod lookahead;
mod rounds;
mod rows;
mod score;
mod settings;
mod standings;
mod swiss;
pub mod teams;
mod terms;

pub use self::event::{Encounter, Event, Played, Player};
pub use self::rounds::{Impasse, Seat, Seated, next_round};
pub use self::rows::{Entrant, Pairing, Tournament};
pub use self::score::Score;
pub use self::settings::{Band, Format, Jigo, PointsBasis, Settings, Tiebreak};
pub use self::standings::{Standing, standings};
pub use self::terms::Meeting;
use crate::points::handicaps::Handicaps;
use crate::points::ranks::Strength;

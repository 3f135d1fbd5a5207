//! Tournaments: who plays whom and on what terms, and where everyone then stands. It is all a function of an [`Event`].

pub mod by_hand;
mod classes;
mod colors;
mod doubts;
mod event;
pub mod knockout;
mod league;
mod lookahead;
pub mod mending;
mod promotions;
mod rounds;
mod rows;
mod score;
mod scoring;
mod settings;
mod standings;
mod succession;
mod swiss;
mod tally;
pub mod teams;
mod terms;

pub use self::classes::class_key;
pub use self::doubts::{Doubt, doubts};
pub use self::event::{Encounter, Event, Played, Player};
pub use self::promotions::PromotionRow;
pub use self::rounds::{Impasse, Seat, Seated, next_round};
pub use self::rows::{Entrant, Pairing, Tournament};
pub use self::score::Score;
pub use self::scoring::{DrawnMatch, Margins, Scores, Tiebreak};
pub use self::settings::{Band, Format, Jigo, PointsBasis, RuleSet, Settings};
pub use self::standings::{Standing, shared_places, standings};
pub use self::succession::{Berth, Obstacle, Succession, next_field};
pub use self::teams::Teams;
pub use self::terms::{Meeting, Referee};
use crate::points::handicaps::Handicaps;
use crate::points::ranks::Strength;

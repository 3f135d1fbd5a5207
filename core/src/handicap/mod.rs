//! The handicap core: from a difference in strength to the terms (手合) of a game.
//!
//! Nothing here reads a clock, a file or a database.
//!
//! A *point system* reads the difference between two players' points:
//!
//! ```
//! # use teai_core as teai;
//! use teai::handicap::{Board, Formula, Language};
//!
//! let terms = Formula::RYOKUSEIKAI.terms(171 - 150);
//! assert_eq!(terms.stones.count(), 3);
//! assert_eq!(terms.komi.to_string(), "1");
//! assert_eq!(Board::Nineteen.placement(terms.stones), ["Q16", "D4", "Q4"]);
//! assert_eq!(terms.sentence("Sato", Language::English), "Sato takes Black with 3 stones and gives 1 point of komi.");
//! assert_eq!(terms.sentence("佐藤", Language::Japanese), "佐藤さんの黒番、三子、黒コミ1目です。");
//! ```
//!
//! A *rank system* reads the gap between two ranks, and may go round a cycle of games:
//!
//! ```
//! # use teai_core as teai;
//! use teai::handicap::{Color, Rank, RankSystem, Tradition};
//!
//! let gap = "三段".parse::<Rank>()?.steps_above("2d".parse()?).unsigned_abs();
//! let cycle = RankSystem::new(Tradition::Oteai).cycle(gap);
//! assert_eq!(cycle[0].name.to_string(), "先相先");
//! assert!(cycle.iter().map(|terms| terms.weaker_plays).eq([Color::Black, Color::White, Color::Black]));
//! # Ok::<(), teai::handicap::InvalidValue>(())
//! ```
//!
//! [`System`] holds either kind, and [`Series`] follows a match whose terms move with the results.

mod board;
mod formula;
mod komi;
mod name;
pub(crate) mod numerals;
mod rank;
mod rank_bands;
mod rank_system;
mod sentence;
mod series;
mod stones;
mod system;
mod table;
mod terms;

pub use board::{Board, SmallBoards};
pub use formula::Formula;
pub use komi::Komi;
pub use name::Name;
pub use rank::Rank;
pub use rank_bands::RankBands;
pub use rank_system::{Order, RankSystem, Tradition};
pub use series::{Series, SeriesGame, SeriesRules, Side};
pub use stones::Stones;
pub use system::System;
pub use table::{Table, TableRow};
pub use terms::{Color, Terms};

pub use crate::text::{InvalidValue, Language};

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Name;
use crate::text::{Text, text};

/// Handicap stones: none, or two and more.
///
/// A handicap of one means that Black just moves first (先), so it is no stones.
///
/// ```
/// # use teai_core as teai;
/// use teai::handicap::Stones;
///
/// assert_eq!(Stones::new(1), Stones::NONE);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Serialize, Deserialize)]
#[serde(from = "u32")]
pub struct Stones(u32);

impl Stones {
    /// An empty board.
    pub const NONE: Self = Self(0);

    /// The stones of a handicap of this size.
    pub const fn new(handicap: u32) -> Self {
        Self(if handicap < 2 { 0 } else { handicap })
    }

    /// How many go on the board.
    pub const fn count(self) -> u32 {
        self.0
    }

    /// How many have no fixed place: those past the ninth.
    pub const fn free(self) -> u32 {
        self.0.saturating_sub(9)
    }
}

impl From<u32> for Stones {
    fn from(handicap: u32) -> Self {
        Self::new(handicap)
    }
}

impl fmt::Display for Stones {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Stones {
    /// `3 stones`, or `三子`.
    #[doc(hidden)]
    pub fn in_words(self) -> Text {
        let name = Name::of(self);
        text!("{self} stones", "{name}")
    }
}

use serde::{Deserialize, Serialize};

use super::{Komi, Name, Stones};

/// The colour of a player's stones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Color {
    /// Takes the handicap stones, or moves first when there are none.
    Black,
    /// Has the komi added to the score.
    White,
}

impl Color {
    /// The opponent's colour.
    pub const fn opposite(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

/// The terms (手合) of one game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Terms {
    /// Black's handicap stones.
    pub stones: Stones,
    /// Added to White's score.
    pub komi: Komi,
    /// The weaker player's colour: Black, except in the White games of a cycle.
    pub weaker_plays: Color,
    /// Whether strength leaves the colours open.
    pub nigiri: bool,
    /// What these terms, or the cycle that they are part of, are called.
    pub name: Name,
}

impl Terms {
    /// An even game: the colours are drawn.
    #[doc(hidden)]
    pub const fn even(komi: Komi) -> Self {
        Self { stones: Stones::NONE, komi, weaker_plays: Color::Black, nigiri: true, name: Name::EVEN }
    }

    /// The weaker player takes Black.
    #[doc(hidden)]
    pub const fn taking(stones: Stones, komi: Komi) -> Self {
        Self { stones, komi, weaker_plays: Color::Black, nigiri: false, name: Name::of(stones) }
    }

    /// Of a game of which only the stones and the komi are known. With no stones and a full komi it is even.
    #[doc(hidden)]
    pub fn of_a_game(stones: Stones, komi: Komi) -> Self {
        const LEAST_EVEN_KOMI: Komi = Komi::from_halves(12);
        if stones == Stones::NONE && komi >= LEAST_EVEN_KOMI { Self::even(komi) } else { Self::taking(stones, komi) }
    }
}

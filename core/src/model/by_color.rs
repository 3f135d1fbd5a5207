//! One value for Black and one for White.

use std::ops::Index;

use crate::handicap::Color;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ByColor<T> {
    pub black: T,
    pub white: T,
}

impl<T> ByColor<T> {
    /// `one` for a colour, and `other` for the opposite one.
    pub fn giving(color: Color, one: T, other: T) -> Self {
        match color {
            Color::Black => Self { black: one, white: other },
            Color::White => Self { black: other, white: one },
        }
    }

    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> ByColor<U> {
        ByColor { black: change(self.black), white: change(self.white) }
    }

    pub fn black_first(self) -> [T; 2] {
        [self.black, self.white]
    }
}

impl<T> From<[T; 2]> for ByColor<T> {
    fn from([black, white]: [T; 2]) -> Self {
        Self { black, white }
    }
}

impl<T> Index<Color> for ByColor<T> {
    type Output = T;

    fn index(&self, color: Color) -> &T {
        match color {
            Color::Black => &self.black,
            Color::White => &self.white,
        }
    }
}

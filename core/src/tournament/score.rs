//! A score, or a sum of scores.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Neg};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::text::text;

/// Counted in quarters, because half of an opponent's half point is one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i64);

impl Score {
    pub const ZERO: Self = Self(0);
    pub const HALF: Self = Self(2);
    pub const ONE: Self = Self(4);

    pub const fn whole(points: i64) -> Self {
        Self(4 * points)
    }

    pub const fn from_quarters(quarters: i64) -> Self {
        Self(quarters)
    }

    pub const fn from_halves(halves: i64) -> Self {
        Self(2 * halves)
    }

    pub const fn quarters(self) -> i64 {
        self.0
    }

    pub fn points(self) -> f64 {
        self.0 as f64 / 4.0
    }

    pub const fn rounded_down(self) -> i64 {
        self.0.div_euclid(4)
    }

    /// `result` is nothing, a half or one.
    pub const fn times(self, result: Self) -> Self {
        Self(self.0 * result.0 / 4)
    }
}

impl Add for Score {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl AddAssign for Score {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Sum for Score {
    fn sum<I: Iterator<Item = Self>>(scores: I) -> Self {
        scores.fold(Self::ZERO, Add::add)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.points().fmt(f)
    }
}

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0 % 4 == 0 { serializer.serialize_i64(self.0 / 4) } else { serializer.serialize_f64(self.points()) }
    }
}

impl<'de> Deserialize<'de> for Score {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let quarters = 4.0 * f64::deserialize(deserializer)?;
        if quarters.fract() != 0.0 {
            return Err(text!("Give a multiple of 0.5.", "0.5 刻みの数を指定してください。").into_serde_error());
        }
        Ok(Self(quarters as i64))
    }
}

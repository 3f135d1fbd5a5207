use std::fmt;
use std::ops::Neg;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::text::{InvalidValue, Text, excerpt, text};

/// Points added to White's score, in steps of one half.
///
/// Positive komi is given by Black and negative komi (逆コミ) by White, as in SGF.
///
/// ```
/// # use teai_core as teai;
/// use teai::handicap::Komi;
///
/// assert_eq!("6.5".parse(), Ok(Komi::from_halves(13)));
/// assert!("0.3".parse::<Komi>().is_err());
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
// An `Option` of it is then 10 bytes and not 16, and each row of an import has two.
#[repr(Rust, packed(2))]
pub struct Komi(i64);

impl Komi {
    /// No komi.
    pub const ZERO: Self = Self(0);
    /// 6.5, the komi of an even game in Japan.
    pub const EVEN: Self = Self(13);

    /// Komi of this many half points.
    pub const fn from_halves(halves: i64) -> Self {
        Self(halves)
    }

    /// The number of half points.
    pub const fn halves(self) -> i64 {
        self.0
    }

    /// The number of points.
    pub fn points(self) -> f64 {
        self.0 as f64 / 2.0
    }

    /// The amount, whoever gives it.
    pub const fn abs(self) -> Self {
        Self(self.0.saturating_abs())
    }

    /// The amount as it is said in Japanese: 6目半, 半目, 3目.
    #[doc(hidden)]
    pub fn in_japanese(self) -> String {
        match (self.abs().0 / 2, self.0 % 2 != 0) {
            (0, true) => "半目".to_owned(),
            (whole, true) => format!("{whole}目半"),
            (whole, false) => format!("{whole}目"),
        }
    }
}

impl Neg for Komi {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl TryFrom<f64> for Komi {
    type Error = InvalidValue;

    fn try_from(points: f64) -> Result<Self, InvalidValue> {
        let halves = points * 2.0;
        // Past this size a float no longer tells half points apart.
        if !halves.is_finite() || halves.abs() > 1e15 {
            return Err(InvalidValue(text!("This number is far too large.", "数値が大きすぎます。")));
        }
        if halves.fract() != 0.0 {
            return Err(InvalidValue(text!(
                "{points} is not a multiple of 0.5.",
                "{points} は0.5の倍数ではありません。"
            )));
        }
        Ok(Self(halves as i64))
    }
}

impl FromStr for Komi {
    type Err = InvalidValue;

    fn from_str(input: &str) -> Result<Self, InvalidValue> {
        let points: f64 = input.trim().parse().map_err(|_| {
            let input = excerpt(input);
            InvalidValue(text!("\"{input}\" is not a number.", "「{input}」は数値ではありません。"))
        })?;
        points.try_into()
    }
}

impl fmt::Display for Komi {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.points().fmt(f)
    }
}

impl Serialize for Komi {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0 % 2 == 0 { serializer.serialize_i64(self.0 / 2) } else { serializer.serialize_f64(self.points()) }
    }
}

impl<'de> Deserialize<'de> for Komi {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        f64::deserialize(deserializer)?.try_into().map_err(|cause| Text::from(cause).into_serde_error())
    }
}

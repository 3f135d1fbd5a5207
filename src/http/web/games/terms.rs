//! The boxes for a game's stones and komi. They have an amount and who gives it, because nobody at a desk should have to
//! think of signs.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::handicap::{Color, Komi, Stones};
use crate::input::{TypedStones, field};
use crate::text::text;

#[derive(Serialize)]
pub struct ShownTerms {
    stones: Option<Stones>,
    komi: Option<Komi>,
    komi_by: Color,
}

impl ShownTerms {
    pub fn new(stones: Option<Stones>, komi: Option<Komi>) -> Self {
        let komi_by = if komi.is_some_and(|komi| komi < Komi::ZERO) { Color::White } else { Color::Black };
        Self { stones, komi: komi.map(Komi::abs), komi_by }
    }
}

#[derive(Deserialize)]
pub struct TypedTerms {
    pub stones: Option<TypedStones>,
    pub komi: Option<f64>,
    komi_by: Option<Color>,
}

impl TypedTerms {
    pub fn stones(&self) -> Option<i64> {
        self.stones.map(|stones| stones.count)
    }

    pub fn komi(&self) -> Result<Option<f64>> {
        if self.komi.is_some_and(|komi| komi < 0.0) {
            let message = text!(
                "Leave out the sign, and choose who gives the komi.",
                "マイナスは付けずに、コミを出す側を選んでください。"
            );
            return Err(Error::invalid(field!(TypedTerms.komi), message));
        }
        Ok(self.komi.map(|komi| if self.komi_by == Some(Color::White) { -komi } else { komi }))
    }
}

//! Reading what a caller sends into a struct. serde's own readers complain in English prose; these name the field, and
//! say what is wrong in both languages.

mod json;
mod misfit;

pub use self::json::Input;
pub use self::misfit::{Misfit, given_twice};

/// The methods of a reader for each type of integer, from its own `whole`.
macro_rules! integers {
    ($($method:ident)+) => {$(
        fn $method<V: serde::de::Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
            visitor.visit_i64(self.whole()?)
        }
    )+};
}
use integers;

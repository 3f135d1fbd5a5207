//! Values as people read them. Each is a plain function of a language, or of a `Context` where the club matters too.

mod awards;
mod dates;
mod games;
mod members;
mod ranks;
mod series;
mod tournaments;

pub use self::awards::*;
pub use self::dates::*;
pub use self::games::*;
pub use self::members::*;
pub use self::ranks::*;
pub use self::series::*;
pub use self::tournaments::*;
use crate::text::{Language, text};

pub fn signed(change: &i64) -> String {
    match change.signum() {
        0 => "±0".to_owned(),
        1 => format!("+{change}"),
        _ => format!("−{}", change.unsigned_abs()),
    }
}

pub fn percent(rate: &f64) -> String {
    // Formatting alone would round a half to the even digit.
    format!("{:.1}%", (1000.0 * rate).round() / 10.0)
}

pub fn money(language: Language, amount: &crate::model::Amount) -> String {
    text!("{amount}", "{amount}円").say(language)
}

pub fn other_language(language: Language) -> Language {
    if language == Language::Japanese { Language::English } else { Language::Japanese }
}

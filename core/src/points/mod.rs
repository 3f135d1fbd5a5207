//! The club's side of Go: cards, rules, results, pairing and promotion. Pure, with time passed in.

pub mod balance;
pub mod calendar;
pub mod card;
pub mod club_time;
pub mod handicaps;
pub mod pairing;
pub mod promotion;
pub mod ranks;
pub mod result;
pub mod rules;
pub mod year;

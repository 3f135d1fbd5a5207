//! The card: how a member's entries become points. Pure, with time passed in.

pub mod balance;
pub mod calendar;
pub mod card;
pub mod oteai;
pub mod pairing;
pub mod result;
pub mod rules;
pub mod window;

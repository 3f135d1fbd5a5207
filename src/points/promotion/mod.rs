//! The two ways in which results earn a change of rank.

pub mod oteai;
pub mod window;

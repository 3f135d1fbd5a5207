//! A row's stones and komi, from whichever columns have them.

use super::field::Field;
use super::row::Row;
use crate::formats::cells::terms::{self, KomiCell};
use crate::formats::{KomiSign, Rejected};
use crate::handicap::Komi;
use crate::text::text;

pub struct Terms {
    pub stones: Option<i32>,
    pub komi: Option<Komi>,
    /// Whether the komi is a number that does not say who gives it.
    pub is_bare: bool,
    pub even: Option<bool>,
}

pub fn read(row: &Row<'_>, sign: Option<KomiSign>) -> Result<Terms, Rejected> {
    // Beside a column of stones, 手合 may be a cycle's name, which says nothing of this game.
    let stones = match row.value(Field::Stones, terms::handicap)? {
        Some(stones) => Some(stones),
        None => row.value(Field::Handicap, terms::handicap)?,
    };
    let komi_in_handicap = || stones?.1.or_else(|| terms::handicap(row.get(Field::Handicap)?)?.1);
    let signed =
        |cell: KomiCell| if cell.is_bare && sign == Some(KomiSign::WhiteGives) { -cell.komi } else { cell.komi };
    let from_black = row.value(Field::Komi, terms::komi)?;
    let (komi, is_bare) = match (from_black, row.value(Field::ReverseKomi, from_white)?) {
        (Some(cell), Some(reverse)) if reverse != Komi::ZERO && cell.komi != Komi::ZERO && signed(cell) != reverse => {
            let message = text!("The row has both komi and reverse komi.", "コミと逆コミの両方が書かれています。");
            return Err(Rejected::invalid("bad_komi", message));
        }
        (cell, Some(reverse)) if reverse != Komi::ZERO || cell.is_none() => (Some(reverse), false),
        (cell, _) => {
            let cell = cell.or_else(komi_in_handicap);
            (cell.map(signed), cell.is_some_and(|cell| cell.is_bare))
        }
    };
    let stones = stones.map(|(stones, _)| stones);
    let even = [Field::Stones, Field::Handicap]
        .into_iter()
        .find_map(|field| terms::is_even(row.get(field).filter(|cell| cell.len() > 1)?));
    Ok(Terms { stones, komi, is_bare, even: even.filter(|_| stones == Some(0)) })
}

/// Under a heading that says White gives it, a minus sign could be meant either way.
fn from_white(cell: &str) -> Option<Komi> {
    match terms::komi(cell)? {
        KomiCell { komi, is_bare: true } => (komi >= Komi::ZERO).then_some(-komi),
        KomiCell { komi, is_bare: false } => Some(komi),
    }
}

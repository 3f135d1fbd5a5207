use serde::{Deserialize, Serialize};

use super::{Komi, Stones, Terms};
use crate::text::{InvalidValue, text};

/// One line of a club's printed table. It holds until the next one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TableRow {
    /// The least difference that the row covers.
    pub from: u32,
    /// The weaker player's stones.
    pub stones: Stones,
    /// Added to White's score.
    pub komi: Komi,
    /// Whether the colours are drawn all along the row, and not only between equals.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub nigiri: bool,
}

impl TableRow {
    /// A row in which the weaker player takes Black.
    pub const fn new(from: u32, stones: Stones, komi: Komi) -> Self {
        Self { from, stones, komi, nigiri: false }
    }
}

/// A point system that follows no formula: a club's own rows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<TableRow>")]
pub struct Table(Vec<TableRow>);

impl Table {
    /// The rows, from difference 0 upwards.
    pub fn rows(&self) -> &[TableRow] {
        &self.0
    }

    /// The terms at this difference in points.
    pub fn terms(&self, difference: u32) -> Terms {
        let row = self.0[self.0.partition_point(|row| row.from <= difference) - 1];
        if difference == 0 || row.nigiri { Terms::even(row.komi) } else { Terms::taking(row.stones, row.komi) }
    }
}

impl TryFrom<Vec<TableRow>> for Table {
    type Error = InvalidValue;

    /// The rows must start at 0 and rise, and a row with an even game has no stones.
    fn try_from(rows: Vec<TableRow>) -> Result<Self, InvalidValue> {
        if rows.first().is_none_or(|row| row.from != 0) {
            return Err(InvalidValue(text!(
                "The first row must have from 0.",
                "最初の行の点差（from）は0にしてください。"
            )));
        }
        if let Some([before, after]) = rows.array_windows().find(|[before, after]| before.from >= after.from) {
            let (before, after) = (before.from, after.from);
            return Err(InvalidValue(text!(
                "The rows are out of order: from {after} comes after from {before}.",
                "行の順序が正しくありません。from {before} の次が from {after} になっています。"
            )));
        }
        if let Some(TableRow { from, .. }) =
            rows.iter().find(|row| (row.from == 0 || row.nigiri) && row.stones != Stones::NONE)
        {
            return Err(InvalidValue(text!(
                "The row from {from} is for an even game, so it cannot have stones.",
                "from {from} の行は互先なので、置石は指定できません。"
            )));
        }
        Ok(Self(rows))
    }
}

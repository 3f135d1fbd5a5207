//! A row that the source has had before, and pairing rows off with those.

use std::cmp::Ordering;

use super::row::{GameFacts, Row};
use crate::model::{KnownRow, KnownRowState, unordered};
use crate::planner::Directory;

pub(super) struct Earlier {
    pub known_row: KnownRow,
    pub facts: Option<GameFacts>,
    /// Whether some row of the file is this one.
    pub is_present: bool,
    /// Whether the plan changes the known row, other than for a row of the file.
    pub is_changed: bool,
}

impl Earlier {
    pub fn new(known_row: KnownRow, directory: &Directory) -> Self {
        let current = |id| directory.current(id);
        let facts = || {
            Some(GameFacts {
                day: known_row.day,
                round: known_row.round,
                pair: unordered([known_row.first_id?, known_row.second_id?].map(current)),
                result: (known_row.outcome?, known_row.winner_id.map(current)),
                moves_hash: known_row.moves_hash,
            })
        };
        Self { facts: facts(), known_row, is_present: false, is_changed: false }
    }

    /// Whether it has gone from the file, and its game has not gone with it.
    pub fn is_missed(&self) -> bool {
        !self.is_present
            && matches!(
                self.known_row.state,
                KnownRowState::Owned | KnownRowState::Shared | KnownRowState::UpdateUndone
            )
    }
}

/// How the moves of two rows may stand if they are one game: a record with no moves is like any.
#[derive(Clone, Copy)]
pub(super) enum Moves {
    Equal,
    OnlyInRow,
    OnlyInEarlier,
}

impl Moves {
    pub const ALL: [Self; 3] = [Self::Equal, Self::OnlyInRow, Self::OnlyInEarlier];

    /// A key that is equal for a row and an earlier row whose moves stand this way.
    pub fn key(self, facts: GameFacts, is_earlier: bool) -> Option<Option<i64>> {
        match self {
            Self::Equal => Some(facts.moves_hash),
            Self::OnlyInRow => (facts.moves_hash.is_some() != is_earlier).then_some(None),
            Self::OnlyInEarlier => (facts.moves_hash.is_some() == is_earlier).then_some(None),
        }
    }
}

/// Pairs unmatched rows with absent earlier rows that have equal keys, one for one and in order. Gives their indexes.
pub(super) fn pair_off<K: Ord>(
    rows: &[Row],
    earlier: &[Earlier],
    of_row: impl Fn(&Row) -> Option<K>,
    of_earlier: impl Fn(&Earlier) -> Option<K>,
) -> Vec<(usize, usize)> {
    let absent = earlier.iter().enumerate().filter(|(_, earlier)| !earlier.is_present);
    let mut those: Vec<_> = absent.filter_map(|(index, earlier)| Some((of_earlier(earlier)?, index))).collect();
    if those.is_empty() {
        return Vec::new();
    }
    let unmatched = rows.iter().enumerate().filter(|(_, row)| row.is_unmatched());
    let mut these: Vec<_> = unmatched.filter_map(|(index, row)| Some((of_row(row)?, index))).collect();
    these.sort_unstable();
    those.sort_unstable();

    let (mut pairs, mut this, mut that) = (Vec::new(), 0, 0);
    while let (Some(one), Some(other)) = (these.get(this), those.get(that)) {
        let order = one.0.cmp(&other.0);
        if order == Ordering::Equal {
            pairs.push((one.1, other.1));
        }
        this += usize::from(order != Ordering::Greater);
        that += usize::from(order != Ordering::Less);
    }
    pairs
}

pub(super) fn bind(rows: &mut [Row], earlier: &mut [Earlier], pairs: &[(usize, usize)]) {
    for &(row, index) in pairs {
        rows[row].earlier = Some(index);
        earlier[index].is_present = true;
    }
}

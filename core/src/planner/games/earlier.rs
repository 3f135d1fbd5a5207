//! A row that the source has had before, and pairing rows off with those.

use crate::planner::Reason;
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
    /// For the step in hand, no row may be paired with it.
    pub is_passed_over: bool,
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
        Self { facts: facts(), known_row, is_present: false, is_changed: false, is_passed_over: false }
    }

    /// Whether it has gone from the file, and its game has not gone with it.
    pub fn is_missed(&self) -> bool {
        !self.is_present && self.known_row.stands()
    }

    /// Whether the source's last file still had it.
    pub fn is_newly_missed(&self) -> bool {
        self.is_missed() && self.known_row.missed_by.is_none()
    }

    /// No row is taken for it again.
    pub fn forget(&mut self) {
        let known_row = &mut self.known_row;
        (known_row.row_hash, known_row.content_hash, known_row.key_hash, known_row.outcome) = (0, 0, None, None);
        (known_row.state, self.is_changed, self.is_present) = (KnownRowState::Left, true, false);
    }

    pub fn as_a_row_that_has_gone(&self) -> Reason {
        Reason::LikeARowThatHasGone {
            game: self.known_row.game_id.unwrap_or_default(),
            day: self.known_row.day.unwrap_or_default(),
        }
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
    let absent = earlier.iter().enumerate().filter(|(_, earlier)| !earlier.is_present && !earlier.is_passed_over);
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

/// Leaves just some of the earlier rows for the next step to pair off. Says whether any of them is still free.
pub(super) fn look_only_at(earlier: &mut [Earlier], is_wanted: impl Fn(&KnownRow) -> bool) -> bool {
    for one in &mut *earlier {
        one.is_passed_over = !is_wanted(&one.known_row);
    }
    earlier.iter().any(|one| !one.is_passed_over && !one.is_present)
}

pub(super) fn bind(rows: &mut [Row], earlier: &mut [Earlier], pairs: &[(usize, usize)]) {
    for &(row, index) in pairs {
        rows[row].earlier = Some(index);
        earlier[index].is_present = true;
    }
}

//! Which of a file's rows the source has had before.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::sync::Arc;

use jiff::civil::Date;

use super::{Fate, Item, Plan};
use crate::club::imports::params::Mode;
use crate::club::imports::report::Remark;
use crate::model::{MemberId, unordered};
use crate::points::result::Outcome;
use crate::store::bindings::Binding;

/// What a row says, in terms of members, so that another spelling of a name says the same.
#[derive(Clone, Copy)]
pub struct Said {
    pub day: Option<Date>,
    pub round: Option<i32>,
    pub pair: [MemberId; 2],
    pub result: (&'static str, Option<MemberId>),
    moves_hash: Option<i64>,
}

/// How the moves of two rows may stand if they are one game: a record with no moves is like any.
#[derive(Clone, Copy)]
pub enum Moves {
    Equal,
    OnlyInRow,
    OnlyInEarlier,
}

impl Moves {
    pub const ALL: [Self; 3] = [Self::Equal, Self::OnlyInRow, Self::OnlyInEarlier];

    /// A key that is equal for a row and an earlier row whose moves stand this way.
    pub fn key(self, said: Said, is_earlier: bool) -> Option<Option<i64>> {
        match self {
            Self::Equal => Some(said.moves_hash),
            Self::OnlyInRow => (said.moves_hash.is_some() != is_earlier).then_some(None),
            Self::OnlyInEarlier => (said.moves_hash.is_some() == is_earlier).then_some(None),
        }
    }
}

/// Pairs indexes that have equal keys, one for one and in order.
pub fn pair_off<K: Ord>(
    these: impl Iterator<Item = (K, usize)>,
    those: impl Iterator<Item = (K, usize)>,
) -> Vec<(usize, usize)> {
    let mut those: Vec<_> = those.collect();
    let mut these: Vec<_> = if those.is_empty() { Vec::new() } else { these.collect() };
    these.sort_unstable();
    those.sort_unstable();
    let (mut pairs, mut this, mut that) = (Vec::new(), 0, 0);
    while let (Some(one), Some(other)) = (these.get(this), those.get(that)) {
        let order = one.0.cmp(&other.0);
        pairs.extend((order == Ordering::Equal).then_some((one.1, other.1)));
        this += usize::from(order != Ordering::Greater);
        that += usize::from(order != Ordering::Less);
    }
    pairs
}

impl Item {
    /// Whether the same words may mean one member in this row and another in the next.
    fn has_a_shared_name(&self) -> bool {
        let is_shared = |problem: &Arc<Remark>| problem.member_ids.len() > 1 || problem.notice.code == "broken_name";
        self.players.is_none() && self.problem.as_ref().is_some_and(is_shared)
    }
}

impl Plan {
    pub(super) fn said_by_row(&self, index: usize) -> Option<Said> {
        let (row, contest) = (&self.rows[index], self.contest(index)?);
        let result = (contest.result.outcome().into(), contest.result.winner());
        Some(Said {
            day: self.items[index].day,
            round: row.round.map(i32::from),
            pair: unordered(contest.players),
            result,
            moves_hash: row.rare().moves_hash,
        })
    }

    pub(super) fn said_before(&self, binding: &Binding) -> Option<Said> {
        let current = |id| self.directory.current(id);
        let pair = unordered([binding.first_id?, binding.second_id?].map(current));
        let result = (binding.outcome.unwrap_or(Outcome::NoResult).into(), binding.winner_id.map(current));
        Some(Said { day: binding.day, round: binding.round, pair, result, moves_hash: binding.moves_hash })
    }

    /// Binds unmatched rows to unmatched earlier rows with the same key.
    fn bind_by<K: Ord>(
        &mut self,
        of_row: impl Fn(&Self, usize) -> Option<K>,
        of_binding: impl Fn(&Self, &Binding) -> Option<K>,
    ) {
        // Rows with different ids are different games, however alike.
        for (row_has_id, earlier_has_id) in [(false, false), (false, true), (true, false)] {
            let is_free = |&index: &usize| {
                let item = &self.items[index];
                item.binding.is_none()
                    && matches!(item.fate, Fate::Open)
                    && item.identity.key_hash.is_some() == row_has_id
            };
            let rows = (0..self.items.len()).filter(is_free).filter_map(|index| Some((of_row(self, index)?, index)));
            let earlier = self.absent().filter(|(_, binding)| binding.key_hash.is_some() == earlier_has_id);
            let pairs =
                pair_off(rows, earlier.filter_map(|(index, binding)| Some((of_binding(self, binding)?, index))));
            self.bind(pairs);
        }
    }

    fn bind_by_said<K: Ord>(&mut self, key: impl Fn(Said) -> Option<K>) {
        for moves in Moves::ALL {
            self.bind_by(
                |plan, index| plan.said_by_row(index).and_then(|said| key(said).zip(moves.key(said, false))),
                |plan, binding| plan.said_before(binding).and_then(|said| key(said).zip(moves.key(said, true))),
            );
        }
    }

    pub(super) fn bind(&mut self, pairs: Vec<(usize, usize)>) {
        for (row, binding) in pairs {
            (self.items[row].binding, self.is_present[binding]) = (Some(binding as u32), true);
        }
    }

    /// The source's earlier rows that no row of the file has matched.
    pub(super) fn absent(&self) -> impl Iterator<Item = (usize, &Binding)> {
        self.bindings.iter().enumerate().filter(|(index, _)| !self.is_present[*index])
    }

    /// From the surest sign to the least, so that a weak likeness never takes a row that has a strong one.
    pub(super) fn match_earlier_rows(&mut self) {
        let open = self.items.iter().enumerate().filter(|(_, item)| matches!(item.fate, Fate::Open));
        let rows = open.filter_map(|(index, item)| Some((item.identity.key_hash?, index)));
        let by_id = pair_off(rows, self.absent().filter_map(|(index, binding)| Some((binding.key_hash?, index))));
        self.bind(by_id);

        let is_sync = self.policy.mode == Mode::Sync;
        let round = move |round: Option<i32>| round.filter(|_| is_sync);
        self.bind_by_words(round, |item| !item.has_a_shared_name());
        self.bind_by_said(|said| said.moves_hash.map(|_| said.pair));
        self.bind_by_said(|said| Some((said.day, said.pair, said.result, round(said.round))));
        // A name that has been spelled out in one of two like rows says which is which, so these come after.
        if self.items.iter().any(Item::has_a_shared_name) {
            self.forget_words_in_doubt();
            self.bind_by_words(round, Item::has_a_shared_name);
        }
        if is_sync {
            self.bind_by_said(|said| Some((said.day, said.round, said.pair)));
            self.bind_by_said(|said| Some((said.day.filter(|_| said.round.is_none()), said.round, said.pair)));
        }
    }

    fn bind_by_words(&mut self, round: impl Fn(Option<i32>) -> Option<i32>, takes: impl Fn(&Item) -> bool) {
        let row = |plan: &Self, index: usize| {
            let item = &plan.items[index];
            takes(item).then(|| (item.identity, round(plan.rows[index].round.map(i32::from))))
        };
        self.bind_by(
            |plan, index| row(plan, index).map(|(identity, round)| (identity.content_hash, round, identity.turn)),
            |_, binding| Some((binding.content_hash, round(binding.round), binding.turn)),
        );
        self.bind_by(
            |plan, index| row(plan, index).map(|(identity, round)| (identity.content_hash, round)),
            |_, binding| Some((binding.content_hash, round(binding.round))),
        );
        self.bind_by(
            |plan, index| row(plan, index).map(|(identity, round)| (identity.row_hash, round)),
            |_, binding| Some((binding.row_hash, round(binding.round))),
        );
    }

    /// Where like rows were settled for different members and fewer are left, their words do not say which.
    /// They are asked about again, and the new rulings take the words over.
    fn forget_words_in_doubt(&mut self) {
        let mut alike: HashMap<i64, (usize, Vec<usize>)> = HashMap::new();
        for item in self.items.iter().filter(|item| item.has_a_shared_name() && item.identity.key_hash.is_none()) {
            if item.binding.is_none() && matches!(item.fate, Fate::Open) {
                alike.entry(item.identity.row_hash).or_default().0 += 1;
            }
        }
        for (index, binding) in self.absent().filter(|(_, binding)| binding.key_hash.is_none()) {
            alike.entry(binding.row_hash).and_modify(|(_, earlier)| earlier.push(index));
        }
        for (rows, earlier) in alike.into_values() {
            let pair = |index: usize| self.said_before(&self.bindings[index]).map(|said| said.pair);
            if earlier.len() > rows && earlier.iter().any(|&index| pair(index) != pair(earlier[0])) {
                self.forgotten.extend(earlier);
            }
        }
        for &index in &self.forgotten {
            (self.bindings[index].row_hash, self.bindings[index].content_hash) = (0, 0);
        }
    }
}

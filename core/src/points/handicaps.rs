//! A handicap system as a club plays it: what the gap is counted in, and where stones and komi stop.

use super::ranks::{Ranks, Strength};
use super::rules::{GapIn, Rules};
use crate::handicap::{Board, Komi, SmallBoards, Stones, System, Terms};

#[derive(Debug, Clone, PartialEq)]
pub struct Handicaps {
    pub system: System,
    pub ranks: Ranks,
    small_boards: SmallBoards,
    has_a_table_by_ranks: bool,
    /// Nothing is paid for the rest. A formula has a cap of its own, which pays in komi.
    most_stones: Option<Stones>,
    no_komi_from: Option<Stones>,
}

impl Handicaps {
    pub fn own(rules: &Rules) -> Self {
        Self {
            has_a_table_by_ranks: rules.gap_in == GapIn::Ranks,
            most_stones: rules
                .max_stones
                .map(|stones| Stones::new(stones.get()))
                .filter(|_| rules.points_per_stone.is_none()),
            no_komi_from: rules.no_komi_from_stones.map(Stones::new),
            ..Self::other(rules, rules.own_system())
        }
    }

    /// Another system than the club's, on the club's ranks and small boards.
    pub fn other(rules: &Rules, system: System) -> Self {
        Self {
            system,
            ranks: rules.ranks(),
            small_boards: rules.small_boards(),
            has_a_table_by_ranks: false,
            most_stones: None,
            no_komi_from: None,
        }
    }

    /// Whether a gap is counted in ranks, and not in points.
    pub fn uses_ranks(&self) -> bool {
        self.has_a_table_by_ranks || self.system.uses_ranks()
    }

    /// How far the first is ahead of the second.
    pub fn lead(&self, [one, other]: [Strength; 2]) -> i64 {
        if self.uses_ranks() { self.ranks.steps_above(one.rank, other.rank).into() } else { one.points - other.points }
    }

    /// The games that a pair plays in turn at this gap.
    pub fn cycle(&self, gap: u32, board: Board) -> Vec<Terms> {
        let mut cycle = self.system.cycle(self.small_boards.scale(gap, board));
        let over = self.most_stones.and_then(|most| Some((most, cycle.iter().find(|terms| terms.stones > most)?.komi)));
        if let Some((most, komi)) = over {
            cycle = vec![Terms::taking(most, komi)];
        }
        for terms in cycle.iter_mut().filter(|terms| self.no_komi_from.is_some_and(|stones| terms.stones >= stones)) {
            terms.komi = Komi::ZERO;
        }
        cycle
    }
}

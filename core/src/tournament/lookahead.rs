//! Whether the rounds still to come can be paired with no repeat. Six players can be left as two triangles, and then
//! they cannot.

use super::rounds::Tie;
use crate::model::EntrantId;

pub const LARGEST_CLASS: usize = 12;
/// The place after the last player's, across from which is the bye.
const BYE: usize = LARGEST_CLASS;
/// Past this, a search that has found no obstacle takes it that there is none. It is a fraction of a second.
const MOST_STEPS: u32 = 5_000_000;

/// A set of places, a bit to each.
type Places = u16;
/// For each place, those that it may still meet.
type Unmet = [Places; BYE + 1];

pub struct Future<'a> {
    players: &'a [EntrantId],
    unmet: Unmet,
    /// Who will be there in each, with the bye if they are odd.
    rounds: Vec<Places>,
    steps_left: u32,
}

impl<'a> Future<'a> {
    pub fn new(
        players: &'a [EntrantId],
        rounds: impl Iterator<Item = i64>,
        is_there: impl Fn(i64, EntrantId) -> bool,
        may_meet: impl Fn(Tie) -> bool,
    ) -> Self {
        let mut unmet = Unmet::default();
        for (one, &player) in players.iter().enumerate() {
            let others = players.iter().copied().map(Some).enumerate().skip(one + 1).chain([(BYE, None)]);
            for (other, _) in others.filter(|&(_, opponent)| may_meet((player, opponent))) {
                unmet[one] |= 1 << other;
                unmet[other] |= 1 << one;
            }
        }
        let attendance = |round| {
            let there = players.iter().enumerate().filter(|&(_, &player)| is_there(round, player));
            let places: Places = there.map(|(place, _)| 1 << place).sum();
            if places.count_ones() % 2 == 1 { places | 1 << BYE } else { places }
        };
        Self { players, unmet, rounds: rounds.map(attendance).collect(), steps_left: MOST_STEPS }
    }

    /// The index of the first of these pairings after which as many rounds are possible as after any.
    pub fn first_that_leaves_the_most(&mut self, pairings: &[Vec<Tie>]) -> usize {
        let all_rounds = self.rounds.clone();
        for count in (1..=all_rounds.len()).rev() {
            self.rounds = all_rounds[..count].to_vec();
            // Rounds with the same players are alike, and the search makes use of that where they are side by side.
            self.rounds.sort_by_key(|places| (places.count_ones(), *places));
            if !self.is_possible(self.unmet) {
                continue;
            }
            if let Some(index) = pairings.iter().position(|ties| self.is_possible(self.after(ties))) {
                return index;
            }
        }
        0
    }

    fn after(&self, ties: &[Tie]) -> Unmet {
        let place = |player| self.players.iter().position(|&id| Some(id) == player).unwrap_or(BYE);
        ties.iter().fold(self.unmet, |unmet, &(player, opponent)| met(unmet, place(Some(player)), place(opponent)))
    }

    fn is_possible(&mut self, unmet: Unmet) -> bool {
        let has_enough_opponents = |place: usize| {
            let own_rounds = self.rounds.iter().filter(|&&round| round & 1 << place != 0);
            let (count, company) = own_rounds.fold((0, 0), |(count, company), round| (count + 1, company | round));
            (unmet[place] & company).count_ones() >= count
        };
        (0..=BYE).all(has_enough_opponents) && self.can_pair(unmet, 0, self.rounds[0], 0)
    }

    /// Pairs those who are `waiting` in one round, and then the later rounds. Alike rounds are tried in one order only:
    /// that in which their first player's opponents rise, so `least` is the lowest that this one may be.
    fn can_pair(&mut self, unmet: Unmet, round: usize, waiting: Places, least: usize) -> bool {
        if waiting == 0 {
            let Some(&next) = self.rounds.get(round + 1) else { return true };
            return self.can_pair(unmet, round + 1, next, if next == self.rounds[round] { least } else { 0 });
        }
        if self.steps_left == 0 {
            return true;
        }
        self.steps_left -= 1;
        let player = waiting.trailing_zeros() as usize;
        let is_first = waiting == self.rounds[round];
        let lowest = if is_first { least } else { 0 };
        (lowest..=BYE).filter(|opponent| unmet[player] & waiting & 1 << opponent != 0).any(|opponent| {
            let rest = waiting & !(1 << player | 1 << opponent);
            self.can_pair(met(unmet, player, opponent), round, rest, if is_first { opponent + 1 } else { least })
        })
    }
}

fn met(mut unmet: Unmet, one: usize, other: usize) -> Unmet {
    unmet[one] &= !(1 << other);
    unmet[other] &= !(1 << one);
    unmet
}

/// Visits every way to put an even number of places at tables. Twelve have 10,395.
pub fn each_matching(places: usize, visit: &mut impl FnMut(&[[usize; 2]])) {
    fn extend(waiting: &[usize], tables: &mut Vec<[usize; 2]>, visit: &mut impl FnMut(&[[usize; 2]])) {
        let Some((&first, others)) = waiting.split_first() else { return visit(tables) };
        for &opponent in others {
            let rest: Vec<usize> = others.iter().copied().filter(|&place| place != opponent).collect();
            tables.push([first, opponent]);
            extend(&rest, tables, visit);
            tables.pop();
        }
    }
    extend(&Vec::from_iter(0..places), &mut Vec::new(), visit);
}

//! Two members and the result between them.

use super::result::GameResult;

/// Who played, with which colours, and who won.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Contest {
    /// Black first, where the colours are known.
    pub players: [i64; 2],
    pub colors_known: bool,
    pub result: GameResult<i64>,
}

impl Contest {
    pub fn give_black_to(&mut self, member: i64) {
        if self.players[1] == member {
            self.players.reverse();
        }
        self.colors_known = true;
    }

    pub fn black(&self) -> Option<i64> {
        self.colors_known.then_some(self.players[0])
    }

    pub fn replace(&mut self, member: i64, by: i64) {
        let replaced = |id| if id == member { by } else { id };
        (self.players, self.result) = (self.players.map(replaced), self.result.map(replaced));
    }
}

/// A pair in one order, whichever of them had Black.
pub fn unordered([one, other]: [i64; 2]) -> [i64; 2] {
    [one.min(other), one.max(other)]
}

pub fn other_than(member: i64, players: [i64; 2]) -> i64 {
    players[usize::from(players[0] == member)]
}

//! Two members and the result between them.

use super::by_color::ByColor;
use super::ids::MemberId;
use crate::points::result::GameResult;

/// Who played, with which colours, and who won.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Contest {
    /// Black first, where the colours are known.
    pub players: [MemberId; 2],
    pub colors_known: bool,
    pub result: GameResult<MemberId>,
}

impl Contest {
    pub fn give_black_to(&mut self, member: MemberId) {
        if self.players[1] == member {
            self.players.reverse();
        }
        self.colors_known = true;
    }

    pub fn by_color(&self) -> Option<ByColor<MemberId>> {
        self.colors_known.then_some(self.players.into())
    }

    pub fn black(&self) -> Option<MemberId> {
        self.by_color().map(|players| players.black)
    }

    pub fn replace(&mut self, member: MemberId, by: MemberId) {
        let replaced = |id| if id == member { by } else { id };
        self.players = self.players.map(replaced);
        self.result = self.result.map(replaced);
    }
}

/// A pair in one order, whichever of them had Black.
pub fn unordered<T: Ord + Copy>([one, other]: [T; 2]) -> [T; 2] {
    [one.min(other), one.max(other)]
}

pub fn other_than<T: PartialEq>(player: T, [one, other]: [T; 2]) -> T {
    if player == one { other } else { one }
}

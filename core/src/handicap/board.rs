use std::num::NonZeroU32;

use super::Stones;
use crate::text::{InvalidValue, text};

/// A board on which handicap stones have a customary place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Board {
    /// 9x9.
    Nine,
    /// 13x13.
    Thirteen,
    /// 19x19.
    #[default]
    Nineteen,
}

impl Board {
    /// The number of lines each way.
    pub const fn size(self) -> u32 {
        match self {
            Self::Nine => 9,
            Self::Thirteen => 13,
            Self::Nineteen => 19,
        }
    }

    /// Where the stones go, by Japanese custom. Those past the ninth are placed freely and are not listed.
    ///
    /// Columns are lettered from the left without `I`, and rows count from the bottom.
    pub fn placement(self, stones: Stones) -> Vec<String> {
        let near = if self == Self::Nine { 3 } else { 4 };
        let (middle, far) = (self.size().div_ceil(2), self.size() + 1 - near);
        let corners = [(far, far), (near, near), (far, near), (near, far)];
        let sides = [(far, middle), (near, middle), (middle, far), (middle, near)];

        let count = stones.count().min(9) as usize;
        let centre = (count > 4 && count % 2 == 1).then_some((middle, middle));
        let around = corners.into_iter().chain(sides).take(count - usize::from(centre.is_some()));
        let letter = |column: u32| char::from(b"ABCDEFGHJKLMNOPQRST"[column as usize - 1]);
        around.chain(centre).map(|(column, row)| format!("{}{row}", letter(column))).collect()
    }
}

impl TryFrom<i64> for Board {
    type Error = InvalidValue;

    fn try_from(size: i64) -> Result<Self, InvalidValue> {
        match size {
            9 => Ok(Self::Nine),
            13 => Ok(Self::Thirteen),
            19 => Ok(Self::Nineteen),
            _ => Err(InvalidValue(text!(
                "There is no handicap table for a board of {size}. Use 19, 13 or 9.",
                "{size}路盤の手合割はありません。19、13、9 のいずれかを指定してください。"
            ))),
        }
    }
}

/// How much less a difference in strength counts on the small boards.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SmallBoards {
    /// The divisor on 13x13: 3 by default.
    pub thirteen: NonZeroU32,
    /// The divisor on 9x9: 6 by default.
    pub nine: NonZeroU32,
}

impl Default for SmallBoards {
    fn default() -> Self {
        const { Self { thirteen: NonZeroU32::new(3).unwrap(), nine: NonZeroU32::new(6).unwrap() } }
    }
}

impl SmallBoards {
    /// The difference to look up in the table for this board. Halves round up.
    pub fn scale(self, difference: u32, board: Board) -> u32 {
        let divisor = self.divisor(board);
        difference / divisor + u32::from(difference % divisor >= divisor.div_ceil(2))
    }

    pub(crate) fn divisor(self, board: Board) -> u32 {
        match board {
            Board::Nine => self.nine.get(),
            Board::Thirteen => self.thirteen.get(),
            Board::Nineteen => 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn placed(board: Board, stones: u32) -> String {
        board.placement(Stones::new(stones)).join(" ")
    }

    #[test]
    fn stones_go_down_by_japanese_custom() {
        let expected = [
            "",
            "",
            "Q16 D4",
            "Q16 D4 Q4",
            "Q16 D4 Q4 D16",
            "Q16 D4 Q4 D16 K10",
            "Q16 D4 Q4 D16 Q10 D10",
            "Q16 D4 Q4 D16 Q10 D10 K10",
            "Q16 D4 Q4 D16 Q10 D10 K16 K4",
            "Q16 D4 Q4 D16 Q10 D10 K16 K4 K10",
            "Q16 D4 Q4 D16 Q10 D10 K16 K4 K10",
        ];
        assert_eq!((0..=10).map(|stones| placed(Board::Nineteen, stones)).collect::<Vec<_>>(), expected);
        assert_eq!(placed(Board::Thirteen, 5), "K10 D4 K4 D10 G7");
        assert_eq!(placed(Board::Nine, 5), "G7 C3 G3 C7 E5");
    }

    #[test]
    fn small_boards_divide_the_difference_and_round_halves_up() {
        let scale = |difference, board| SmallBoards::default().scale(difference, board);
        assert_eq!([1, 2, 4, 5, 21].map(|d| scale(d, Board::Thirteen)), [0, 1, 1, 2, 7]);
        assert_eq!([2, 3, 8, 9, 21].map(|d| scale(d, Board::Nine)), [0, 1, 1, 2, 4]);
        assert_eq!(scale(u32::MAX, Board::Nineteen), u32::MAX);
    }
}

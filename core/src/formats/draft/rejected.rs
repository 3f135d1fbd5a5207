//! The rows that a reader passes over, or cannot read.

use super::Crossing;
use crate::report::{Hold, Notice, Status};
use crate::text::{Text, excerpt, text};

/// Why a row gives no draft.
#[derive(Debug, Clone, PartialEq)]
pub struct Rejected(pub Status, pub Notice);

impl Rejected {
    pub fn skipped(code: &'static str, message: Text) -> Self {
        Self(Status::Skipped, Notice::new(code, message))
    }

    pub fn invalid(code: &'static str, message: Text) -> Self {
        Self(Status::Invalid, Notice::new(code, message))
    }

    pub fn into_invalid(self) -> Self {
        Self(Status::Invalid, self.1)
    }

    /// What has been crossed out need not be readable.
    pub fn unless_crossed_out(self, crossing: Option<Crossing>) -> Self {
        let sure = crossing.filter(|&crossing| crossing > Crossing::Conditional && self.0 == Status::Invalid);
        sure.map_or(self, |crossing| Self::skipped(Hold::CrossedOut.into(), crossing.in_words()))
    }

    pub fn total() -> Self {
        Self::skipped("totals_row", text!("This is a row of totals.", "合計の行です。"))
    }

    pub fn error_for_a_name(cell: &str) -> Self {
        let cell = excerpt(cell);
        Self::invalid(
            "bad_name",
            text!("\"{cell}\" is a formula's error, not a name.", "「{cell}」は数式のエラーで、氏名ではありません。"),
        )
    }

    pub fn no_result() -> Self {
        Self::skipped("no_result", text!("The game has no result yet.", "まだ結果がない対局です。"))
    }

    pub fn no_players() -> Self {
        Self::skipped("no_players", text!("No players are named.", "対局者がありません。"))
    }

    pub fn bye() -> Self {
        Self::skipped("bye", text!("A bye is not a game.", "相手のいない不戦（抜け番）は対局に数えません。"))
    }

    pub fn not_played() -> Self {
        Self::skipped(
            "not_played",
            text!(
                "Both players won, or both lost, so no game was played.",
                "両者勝ちまたは両者負けのため、対局に数えません。"
            ),
        )
    }

    pub fn pair_go() -> Self {
        Self::skipped("pair_go", text!("Pair go is not a game between two players.", "ペア碁は取り込みません。"))
    }

    pub fn cut_short() -> Self {
        Self::invalid("cut_short", text!("The record is cut short.", "棋譜が途中で切れています。"))
    }

    pub fn one_player() -> Self {
        Self::invalid("missing_player", text!("Only one player is named.", "対局者の名前が1人分しかありません。"))
    }
}

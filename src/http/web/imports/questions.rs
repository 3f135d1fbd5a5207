//! The questions about a whole file, as a page asks them.

use crate::report::Question;
use crate::text::{Text, text};

/// The question, and each answer's value and words.
pub fn wording(question: Question) -> (Text, [(&'static str, Text); 2]) {
    match question {
        Question::PastGames => (
            text!("Are those games in the members' points already?", "それらの対局は、いまの持ち点に計算済みですか？"),
            [
                (
                    "history",
                    text!(
                        "Yes. Keep them as a record, and move no points",
                        "計算済みです（記録だけ残し、持ち点は動かしません）"
                    ),
                ),
                ("count", text!("No. Move the points by them", "まだです（これらの対局で持ち点を動かします）")),
            ],
        ),
        Question::NewEvent => (
            text!("Is this the same event as last time?", "前回と同じ大会・期の表ですか？"),
            [
                (
                    "false",
                    text!(
                        "Yes, grown or mended. Take only what is new",
                        "同じです（続きや訂正として、新しい対局だけ取り込みます）"
                    ),
                ),
                (
                    "true",
                    text!(
                        "No, it is a new one. Take all its games",
                        "新しい表です（載っている対局をすべて取り込みます）"
                    ),
                ),
            ],
        ),
    }
}

pub fn field(question: Question) -> &'static str {
    question.into()
}

//! An award's name, and what it was won with.

use super::{club_shows_points, percent};
use crate::club::awards::{Award, AwardKind};
use crate::ledger::Context;
use crate::text::{Fill, Text, label, text};

pub fn award(kind: &AwardKind) -> Text {
    match kind {
        AwardKind::WinRate => text!("Best win rate", "最高勝率賞"),
        AwardKind::MostWins => text!("Most wins", "最多勝利賞"),
        AwardKind::MostGames => text!("Most games", "最多対局賞"),
        AwardKind::MostImproved => text!("Most improved", "躍進賞"),
        AwardKind::LongestStreak => text!("Longest winning run", "連勝賞"),
        AwardKind::Attendance => text!("Best attendance", "精勤賞"),
        AwardKind::Promoted => text!("Promoted", "昇段・昇級"),
    }
}

pub fn figure_of_an_award(context: &Context, award: &Award) -> String {
    let Some(value) = &award.value else { return String::new() };
    let figure = match award.award {
        AwardKind::WinRate => return percent(&value.as_f64().unwrap_or_default()),
        AwardKind::MostWins => text!("{} win|{} wins", "{}勝", value),
        AwardKind::MostGames => return label::SO_MANY_GAMES.get(context.language()).fill(value),
        AwardKind::MostImproved if !club_shows_points(context) => text!("+{} rank|+{} ranks", "{}つ上昇", value),
        AwardKind::MostImproved => text!("+{} pt|+{} pts", "+{}点", value),
        AwardKind::LongestStreak => text!("{} in a row", "{}連勝", value),
        AwardKind::Attendance => text!("{} day|{} days", "{}日", value),
        AwardKind::Promoted => return label::SO_MANY_PEOPLE.get(context.language()).fill(value),
    };
    figure.say(context.language())
}

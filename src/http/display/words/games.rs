//! A game's terms and its result in words.

use crate::club::payments::PeriodPaid;
use crate::club::views::{GameView, MemberName};
use crate::handicap::{Color, Komi, Stones, Terms};
use crate::ledger::Context;
use crate::model::{CarriedYear, MemberId};
use crate::model::{OwnResult, SlipStatus};
use crate::points::result::GameResult;
use crate::points::result::Outcome;
use crate::text::{Fill, Language, term, text};

pub fn record(language: Language, wins: &i64, losses: &i64, jigo: &i64) -> String {
    let record = match jigo {
        0 => text!("{wins}–{losses}", "{wins}勝{losses}敗"),
        _ => text!("{wins}–{losses}, {jigo} jigo", "{wins}勝{losses}敗{jigo}持碁"),
    };
    record.say(language)
}

/// Each year whose wins and losses came with a roster, and those. They are not on the card.
pub fn carried_records(context: &Context, id: &MemberId) -> Vec<(String, String)> {
    let language = context.language();
    let in_words = |year: CarriedYear| {
        let (wins, losses) = (year.wins.unwrap_or(0), year.losses.unwrap_or(0));
        let name = PeriodPaid::Year(year.first_day.year()).in_words(context).say(language);
        (wins + losses > 0).then(|| (name, record(language, &wins, &losses, &0)))
    };
    context.club.carried_years_of(context.club.member(*id)).into_iter().filter_map(in_words).collect()
}

/// As much of a game's terms as is known.
pub fn terms(language: Language, stones: &Option<Stones>, komi: &Option<Komi>, even: &Option<bool>) -> String {
    let known = match (*stones, *komi) {
        (Some(stones), Some(komi)) => {
            let terms = match even {
                Some(true) => Terms::even(komi),
                Some(false) => Terms::taking(stones, komi),
                None => Terms::of_a_game(stones, komi),
            };
            return terms.summary(language);
        }
        (Some(Stones::NONE), None) if *even == Some(true) => term::EVEN_GAME,
        (Some(Stones::NONE), None) if *even == Some(false) => term::SEN,
        (Some(Stones::NONE), None) => text!("No stones", "置石なし"),
        (Some(stones), None) => stones.in_words(),
        (None, Some(komi)) if komi < Komi::ZERO => text!("White gives {}", "逆コミ{}", komi.abs()),
        (None, Some(komi)) => text!("Komi {komi}", "コミ{komi}"),
        (None, None) => return String::new(),
    };
    known.say(language)
}

pub fn color(language: Language, color: &Color) -> String {
    if *color == Color::Black { term::BLACK } else { term::WHITE }.say(language)
}

/// From one player's side.
pub fn own_result(language: Language, outcome: &Outcome, won: &Option<bool>) -> String {
    let result = match (outcome, *won == Some(true)) {
        (Outcome::Win, true) => term::WON,
        (Outcome::Win, false) => text!("Lost", "負け"),
        (Outcome::Forfeit, true) => text!("Won by forfeit", "不戦勝"),
        (Outcome::Forfeit, false) => text!("Lost by forfeit", "不戦敗"),
        (Outcome::Jigo, _) => term::JIGO,
        (Outcome::NoResult, _) => term::NO_RESULT,
    };
    result.say(language)
}

/// As on a paper card.
pub fn mark(outcome: &Outcome, won: &Option<bool>) -> &'static str {
    match (outcome, *won == Some(true)) {
        (Outcome::Win, true) => "○",
        (Outcome::Win, false) => "●",
        (Outcome::Forfeit, true) => "□",
        (Outcome::Forfeit, false) => "■",
        (Outcome::Jigo, _) => "△",
        (Outcome::NoResult, _) => "－",
    }
}

pub fn result(language: Language, GameView { facts, players, .. }: &GameView) -> String {
    match players.iter().find(|player| Some(player.id) == facts.winner) {
        Some(winner) => facts.game_result().won_by(&winner.name, language),
        None => facts.game_result().in_words(language),
    }
}

/// The same, for where two may have one name.
pub fn result_told_apart(context: &Context, result: &GameResult<MemberId>) -> String {
    match result.winner() {
        Some(winner) => result.won_by(&super::told_apart(context, &winner), context.language()),
        None => result.in_words(context.language()),
    }
}

/// What a player says of their own game.
pub fn own_report(language: Language, result: &OwnResult) -> String {
    let outcome = if *result == OwnResult::Jigo { Outcome::Jigo } else { Outcome::Win };
    own_result(language, &outcome, &Some(*result == OwnResult::Won))
}

/// The same, by the winner's name.
pub fn reported_result(language: Language, result: &OwnResult, player: &MemberName, opponent: &MemberName) -> String {
    let winner = match result {
        OwnResult::Won => player,
        OwnResult::Lost => opponent,
        OwnResult::Jigo => return own_report(language, result),
    };
    term::SOMEONE_WON.get(language).fill(&winner.name)
}

pub fn slip_status(language: Language, status: &SlipStatus) -> String {
    let status = match status {
        SlipStatus::Waiting => text!("Waiting to be confirmed", "確認待ち"),
        SlipStatus::Disputed => text!("With the desk", "受付が確認します"),
        SlipStatus::Confirmed => text!("Recorded", "記録済み"),
        SlipStatus::Rejected => text!("Not taken", "却下・取り下げ"),
        SlipStatus::Voided => text!("Voided", "取り消し済み"),
    };
    status.say(language)
}

//! What an entry of the audit log changed, from what, to what.

use super::labels;
use crate::club::views::RankView;
use crate::points::ranks::ClubRank;
use crate::tournament::{Format, Tiebreak};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::club::audit::AuditEntry;
use crate::club::systems::describe;
use crate::club::views::LoggedGame;
use crate::http::display::words;
use crate::http::web::request::PageRequest;
use crate::ledger::Snapshot;
use crate::model::{Action, MemberId, Role, SlipStatus, Subject, unordered};
use crate::text::{Text, label, or_blank, term, text};

pub fn of(request: &PageRequest, club: &Snapshot, entry: &AuditEntry) -> Vec<(String, String, String)> {
    let (before, after) = (entry.before.as_ref().unwrap_or(&Value::Null), entry.after.as_ref().unwrap_or(&Value::Null));
    let is_new = matches!(entry.subject, Subject::Adjustment | Subject::Shift) && entry.action == Action::Create;
    if entry.subject == Subject::Game {
        let [before, after] = [before, after]
            .map(|state| LoggedGame::deserialize(state).ok().map(|game| game_in_words(request, &game, club)));
        let pairs = before.into_iter().flatten().zip(after.into_iter().flatten());
        return pairs.filter(|(was, is)| was != is).map(|((label, was), (_, is))| (label, was, is)).collect();
    }
    if after.is_null() || (before.is_null() && !is_new) {
        return Vec::new();
    }
    let mut labels = labels::of(entry.subject);
    // A setting that has no label yet goes by its name.
    for field in
        after.as_object().into_iter().flat_map(|fields| fields.keys()).filter(|_| entry.subject == Subject::Tournament)
    {
        if labels.iter().all(|(known, _)| known != field) {
            labels.push((field.clone(), text!("{field}", "{field}")));
        }
    }
    let mut details = Vec::new();
    for (field, label) in labels.iter().filter(|(field, _)| before[field] != after[field]) {
        let [was, is] = [before, after].map(|state| in_words(request, field, &state[field]));
        details.push((label.say(request.language), was, is));
    }
    let status_changes =
        |state: &Value| lines(&state["status_changes"], |change| words::status_change(request.language, &change));
    details.extend(of_a_history(
        request,
        text!("Changes of status", "在籍などの履歴"),
        [before, after].map(status_changes),
    ));
    if before["rank"] == after["rank"] {
        let ranks = |state: &Value| lines(&state["rank_history"], |step| rank_step(request, &step));
        details.extend(of_a_history(request, text!("Ranks held", "段級位の履歴"), [before, after].map(ranks)));
    }
    details
}

fn lines<T: DeserializeOwned>(list: &Value, in_words: impl Fn(T) -> String) -> Vec<String> {
    Vec::deserialize(list).unwrap_or_default().into_iter().map(in_words).collect()
}

/// The lines that went and the lines that came, if there are any.
fn of_a_history(
    request: &PageRequest,
    label: Text,
    [before, after]: [Vec<String>; 2],
) -> Option<(String, String, String)> {
    let only_in = |one: &[String], other: &[String]| {
        Vec::from_iter(one.iter().filter(|line| !other.contains(line)).cloned()).join(", ")
    };
    (before != after).then(|| (label.say(request.language), only_in(&before, &after), only_in(&after, &before)))
}

fn rank_step(request: &PageRequest, step: &RankView) -> String {
    let since = step.since.map(|since| words::day_or_time(request.language, &since));
    let diploma = step.diploma.then(|| text!("Diploma", "免状").say(request.language));
    since
        .into_iter()
        .chain(step.rank.map(|rank| rank.label(request.language)))
        .chain(diploma)
        .collect::<Vec<_>>()
        .join(" ")
}

fn in_words(request: &PageRequest, field: &str, value: &Value) -> String {
    let part_in_words = |part| in_words(request, field, part);
    match (field, value) {
        (_, Value::Null) => String::new(),
        (_, Value::Bool(true)) => text!("yes", "はい").say(request.language),
        (_, Value::Bool(false)) => text!("no", "いいえ").say(request.language),
        (_, Value::Number(number)) => number.to_string(),
        (_, Value::Array(items)) => items.iter().map(part_in_words).collect::<Vec<_>>().join(", "),
        (_, Value::Object(parts)) => parts.values().map(part_in_words).collect::<Vec<_>>().join("/"),
        ("format", format) => {
            or_blank(Format::deserialize(format).ok().map(|format| words::format(request.language, &format)))
        }
        ("tiebreaks", tiebreak) => {
            or_blank(Tiebreak::deserialize(tiebreak).ok().map(|tiebreak| words::tiebreak(request.language, &tiebreak)))
        }
        ("rank" | "rank_table" | "promotion_window" | "bar" | "floor" | "no_handicap_from", rank) => {
            or_blank(ClubRank::deserialize(rank).ok().map(|rank| rank.label(request.language)))
        }
        ("role", role) => or_blank(Role::deserialize(role).ok().map(|role| role.label().say(request.language))),
        ("system", Value::String(system)) => describe(system).say(request.language),
        ("status", status) => {
            or_blank(SlipStatus::deserialize(status).ok().map(|status| words::slip_status(request.language, &status)))
        }
        ("settlement" | "jigo" | "promotion" | "member_results" | "points" | "gap_in", Value::String(choice)) => {
            choice_in_words(request, choice)
        }
        (_, Value::String(text)) => text.clone(),
    }
}

fn choice_in_words(request: &PageRequest, choice: &str) -> String {
    match choice {
        "game" => text!("at once", "1局ごと").say(request.language),
        "day" => text!("from the next day", "翌日から").say(request.language),
        "month" => text!("from the next month", "翌月から").say(request.language),
        "no_change" => text!("no change", "増減なし").say(request.language),
        "white_wins" => term::WHITE_WINS.say(request.language),
        "black_wins" => term::BLACK_WINS.say(request.language),
        "half" => text!("half each", "引き分け").say(request.language),
        "frozen" => text!("the points when play began", "大会が始まったときの持ち点").say(request.language),
        "live" => text!("the points as they are", "そのときどきの持ち点").say(request.language),
        "window" => text!("by recent wins", "直近の勝ち数").say(request.language),
        "oteai" => text!("by the Oteai's points", "大手合の点数制").say(request.language),
        "period" => text!("by the year's results", "年間の勝率").say(request.language),
        "points" => text!("points", "点差").say(request.language),
        "ranks" => text!("ranks", "段級差").say(request.language),
        "off" => text!("not used", "使わない").say(request.language),
        "view_only" => text!("viewing only", "見るだけ").say(request.language),
        "confirmed" => text!("results count once confirmed", "相手が確認して記録").say(request.language),
        "trusted" => text!("results count at once", "すぐに記録").say(request.language),
        other => other.to_owned(),
    }
}

fn game_in_words(
    request: &PageRequest,
    LoggedGame { facts, private, players, black }: &LoggedGame,
    club: &Snapshot,
) -> [(String, String); 11] {
    let name = |id: Option<MemberId>| or_blank(id.map(|id| &club.member(id).name));
    let [one, other] = unordered(*players).map(|id| name(Some(id)));
    let date = facts
        .played_at
        .as_ref()
        .map_or_else(|| words::short_date(request.language, &facts.date), |at| words::moment(request.language, at));
    [
        (text!("Players", "対局者").say(request.language), format!("{one} / {other}")),
        (term::BLACK_PLAYER.say(request.language), name(*black)),
        (term::WINNER.say(request.language), name(facts.winner)),
        (label::RESULT.say(request.language), facts.game_result().in_words(request.language)),
        (label::DATE.say(request.language), date),
        (term::TERMS.say(request.language), words::terms(request.language, &facts.stones, &facts.komi, &facts.even)),
        (term::BOARD.say(request.language), facts.board.to_string()),
        (
            text!("Points", "点数").say(request.language),
            if facts.rated {
                text!("counted", "数える").say(request.language)
            } else {
                text!("not counted", "数えない").say(request.language)
            },
        ),
        (text!("Event", "大会").say(request.language), or_blank(facts.event.as_ref())),
        (term::SERIES.say(request.language), or_blank(facts.series)),
        (label::NOTE.say(request.language), or_blank(private.note.as_ref())),
    ]
}

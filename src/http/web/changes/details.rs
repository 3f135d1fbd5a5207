//! What an entry of the audit log changed, from what, to what.

use serde::Deserialize;
use serde_json::Value;
use strum::VariantArray;

use crate::club::audit::AuditEntry;
use crate::club::systems::describe;
use crate::club::views::LoggedGame;
use crate::handicap::Rank;
use crate::http::display::words;
use crate::http::web::request::PageRequest;
use crate::ledger::Snapshot;
use crate::model::{Action, Feature, MemberId, Role, SlipStatus, Subject, unordered};
use crate::text::{Text, label, or_blank, term, text};

/// The logged fields of anything but a game, with their labels.
fn labels() -> Vec<(String, Text)> {
    let fields = [
        ("name", text!("Name", "名前")),
        ("reading", label::READING),
        ("number", label::CARD_NUMBER),
        ("rank", term::RANK),
        ("aliases", text!("Other names", "別名")),
        ("note", label::NOTE),
        ("opening_points", term::OPENING_POINTS),
        ("points_as_of", text!("As of", "基準日")),
        ("newcomer", text!("Newcomer", "新入会")),
        ("guest", label::GUEST),
        ("active", text!("Active", "在籍")),
        ("groups", label::GROUPS),
        ("teacher", term::TEACHER),
        ("detail_labels", text!("Private details", "連絡先などの項目")),
        ("dues_paid", text!("Dues paid for", "会費を納めた年度")),
        ("board", text!("Usual board", "ふだんの碁盤")),
        ("paired_within", text!("Paired within itself", "グループ内で組む")),
        ("shown_by_rank", text!("Shown by rank", "段級位で表示")),
        ("year_starts_in", text!("The year starts in month", "年度が始まる月")),
        ("table_fee", text!("Table fee", "席料")),
        ("member_results", text!("Members' own phones", "会員のスマホ")),
        ("status", text!("State", "状態")),
        ("delta", text!("By", "増減")),
        ("points", text!("Set to", "新しい持ち点")),
        ("reason", label::REASON),
        ("role", label::ROLE),
        ("time_zone", text!("Time zone", "タイムゾーン")),
        ("language", text!("Language", "言語")),
        ("day_starts_at", text!("The day turns at", "日付が変わる時刻")),
        ("finished", label::FINISHED),
        ("class", text!("Class", "クラス")),
        ("team", text!("Team", "チーム")),
        ("withdrawn", term::WITHDRAWN),
        ("promotion", term::PROMOTION),
        ("max_suggested_difference", text!("Greatest gap", "おすすめの点差の上限")),
        ("system", term::HANDICAP_SYSTEM),
        ("points_per_stone", text!("Points to a stone", "1子あたりの点数")),
        ("first_stone_at", text!("Two stones from", "二子になる点差")),
        ("komi_at_zero", text!("Komi between equals", "同点のときのコミ")),
        ("max_stones", term::MOST_STONES),
        ("rows", text!("The club's own table", "独自の手合割表")),
        ("order", text!("Order of sen-ai-sen", "先相先の順")),
        ("even_komi", term::EVEN_KOMI),
        ("shodan_points", text!("1 dan starts at", "初段の点数")),
        ("points_per_rank", text!("Points to a rank", "1段級の幅")),
        ("step", text!("Points for a game", "1局の増減")),
        ("step_below", text!("The step below some points", "点数の低い方の増減")),
        ("provisional", text!("A newcomer's step", "入会直後の増減")),
        ("jigo", term::JIGO),
        ("settlement", text!("Points count", "反映する時期")),
        ("max_games_per_pair_per_day", text!("A pair's rated games in a day", "同じ相手と1日に数える局数")),
        ("rated_boards", text!("Boards that count", "点数に数える碁盤")),
        ("promotion_window", text!("Thresholds of promotion", "昇段・昇級の基準")),
    ];
    let switches = Feature::VARIANTS.iter().map(|feature| (feature.switch(), feature.name()));
    fields.into_iter().map(|(field, label)| (field.to_owned(), label)).chain(switches).collect()
}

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
    let mut details = Vec::new();
    for (field, label) in labels().iter().filter(|(field, _)| before[field] != after[field]) {
        details.push((
            label.say(request.language),
            in_words(request, field, &before[field]),
            in_words(request, field, &after[field]),
        ));
    }
    details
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
        ("rank" | "promotion_window", rank) => {
            or_blank(Rank::deserialize(rank).ok().map(|rank| rank.label(request.language)))
        }
        ("role", role) => or_blank(Role::deserialize(role).ok().map(|role| role.label().say(request.language))),
        ("system", Value::String(system)) => describe(system).say(request.language),
        ("status", status) => {
            or_blank(SlipStatus::deserialize(status).ok().map(|status| words::slip_status(request.language, &status)))
        }
        ("settlement" | "jigo" | "promotion" | "member_results", Value::String(choice)) => {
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
        "window" => text!("by recent wins", "直近の勝ち数").say(request.language),
        "oteai" => text!("by the Oteai's points", "大手合の点数制").say(request.language),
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
        (term::TERMS.say(request.language), words::terms(request.language, &facts.stones, &facts.komi)),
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

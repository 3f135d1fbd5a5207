//! What an entry of the audit log changed, from what, to what.

use serde::Deserialize;
use serde_json::Value;

use crate::club::audit::AuditEntry;
use crate::club::systems::describe;
use crate::club::views::LoggedGame;
use crate::handicap::Rank;
use crate::http::web::visit::Visit;
use crate::ledger::Snapshot;
use crate::model::{Action, MemberId, Role, SlipStatus, Subject, unordered};
use crate::text::or_blank;

/// The logged fields of anything but a game, with their labels.
const FIELDS: [(&str, &str, &str); 64] = [
    ("name", "Name", "名前"),
    ("reading", "Reading", "ふりがな"),
    ("number", "Card number", "会員番号"),
    ("rank", "Rank", "段級位"),
    ("aliases", "Other names", "別名"),
    ("note", "Note", "備考"),
    ("opening_points", "Opening points", "最初の持ち点"),
    ("points_as_of", "As of", "基準日"),
    ("newcomer", "Newcomer", "新入会"),
    ("guest", "Guest", "ゲスト"),
    ("active", "Active", "在籍"),
    ("groups", "Groups", "グループ"),
    ("teacher", "Teacher", "指導者"),
    ("detail_labels", "Private details", "連絡先などの項目"),
    ("dues_paid", "Dues paid for", "会費を納めた年度"),
    ("board", "Usual board", "ふだんの碁盤"),
    ("paired_within", "Paired within itself", "グループ内で組む"),
    ("shown_by_rank", "Shown by rank", "段級位で表示"),
    ("year_starts_in", "The year starts in month", "年度が始まる月"),
    ("table_fee", "Table fee", "席料"),
    ("uses_years", "This year and last year", "今年度・昨年度"),
    ("uses_attendance", "Attendance", "出席"),
    ("uses_groups", "Groups", "グループ"),
    ("uses_details", "Private details", "連絡先など"),
    ("uses_teachers", "Teachers", "指導碁"),
    ("uses_dues", "Dues", "会費"),
    ("uses_awards", "Awards", "表彰"),
    ("uses_sharing", "Sharing results", "結果の共有"),
    ("member_results", "Members' own phones", "会員のスマホ"),
    ("status", "State", "状態"),
    ("delta", "By", "増減"),
    ("points", "Set to", "新しい持ち点"),
    ("reason", "Reason", "理由"),
    ("role", "Role", "権限"),
    ("time_zone", "Time zone", "タイムゾーン"),
    ("language", "Language", "言語"),
    ("day_starts_at", "The day turns at", "日付が変わる時刻"),
    ("uses_series", "Series", "番碁"),
    ("uses_tournaments", "Tournaments", "大会"),
    ("finished", "Finished", "終了"),
    ("class", "Class", "クラス"),
    ("team", "Team", "チーム"),
    ("withdrawn", "Withdrawn", "棄権"),
    ("uses_ratings", "Other ratings", "参考レーティング"),
    ("promotion", "Promotion", "昇段・昇級"),
    ("max_suggested_difference", "Greatest gap", "おすすめの点差の上限"),
    ("system", "Handicap system", "手合割の方式"),
    ("points_per_stone", "Points to a stone", "1子あたりの点数"),
    ("first_stone_at", "Two stones from", "二子になる点差"),
    ("komi_at_zero", "Komi between equals", "同点のときのコミ"),
    ("max_stones", "Most stones", "置石の上限"),
    ("rows", "The club's own table", "独自の手合割表"),
    ("order", "Order of sen-ai-sen", "先相先の順"),
    ("even_komi", "Komi in an even game", "互先のコミ"),
    ("shodan_points", "1 dan starts at", "初段の点数"),
    ("points_per_rank", "Points to a rank", "1段級の幅"),
    ("step", "Points for a game", "1局の増減"),
    ("step_below", "The step below some points", "点数の低い方の増減"),
    ("provisional", "A newcomer's step", "入会直後の増減"),
    ("jigo", "Jigo", "持碁"),
    ("settlement", "Points count", "反映する時期"),
    ("max_games_per_pair_per_day", "A pair's rated games in a day", "同じ相手と1日に数える局数"),
    ("rated_boards", "Boards that count", "点数に数える碁盤"),
    ("promotion_window", "Thresholds of promotion", "昇段・昇級の基準"),
];

pub fn of(visit: &Visit, club: &Snapshot, entry: &AuditEntry) -> Vec<(&'static str, String, String)> {
    let (before, after) = (entry.before.as_ref().unwrap_or(&Value::Null), entry.after.as_ref().unwrap_or(&Value::Null));
    let is_new = matches!(entry.subject, Subject::Adjustment | Subject::Shift) && entry.action == Action::Create;
    if entry.subject == Subject::Game {
        let [before, after] = [before, after]
            .map(|state| LoggedGame::deserialize(state).ok().map(|game| game_in_words(visit, &game, club)));
        let pairs = before.into_iter().flatten().zip(after.into_iter().flatten());
        return pairs.filter(|(was, is)| was != is).map(|((label, was), (_, is))| (label, was, is)).collect();
    }
    if after.is_null() || (before.is_null() && !is_new) {
        return Vec::new();
    }
    let mut details = Vec::new();
    for (field, english, japanese) in FIELDS.into_iter().filter(|(field, ..)| before[field] != after[field]) {
        details.push((
            visit.t(english, japanese),
            in_words(visit, field, &before[field]),
            in_words(visit, field, &after[field]),
        ));
    }
    details
}

fn in_words(visit: &Visit, field: &str, value: &Value) -> String {
    let part_in_words = |part| in_words(visit, field, part);
    match (field, value) {
        (_, Value::Null) => String::new(),
        (_, Value::Bool(true)) => visit.t("yes", "はい").to_owned(),
        (_, Value::Bool(false)) => visit.t("no", "いいえ").to_owned(),
        (_, Value::Number(number)) => number.to_string(),
        (_, Value::Array(items)) => items.iter().map(part_in_words).collect::<Vec<_>>().join(", "),
        (_, Value::Object(parts)) => parts.values().map(part_in_words).collect::<Vec<_>>().join("/"),
        ("rank" | "promotion_window", rank) => or_blank(Rank::deserialize(rank).ok().map(|rank| visit.rank(&rank))),
        ("role", role) => or_blank(Role::deserialize(role).ok().map(|role| visit.role(&role))),
        ("system", Value::String(system)) => visit.say(&describe(system)).to_owned(),
        ("status", status) => or_blank(SlipStatus::deserialize(status).ok().map(|status| visit.slip_status(&status))),
        ("settlement" | "jigo" | "promotion" | "member_results", Value::String(choice)) => {
            choice_in_words(visit, choice).to_owned()
        }
        (_, Value::String(text)) => text.clone(),
    }
}

fn choice_in_words<'a>(visit: &Visit, choice: &'a str) -> &'a str {
    match choice {
        "game" => visit.t("at once", "1局ごと"),
        "day" => visit.t("from the next day", "翌日から"),
        "month" => visit.t("from the next month", "翌月から"),
        "no_change" => visit.t("no change", "増減なし"),
        "white_wins" => visit.t("White wins", "白の勝ち"),
        "black_wins" => visit.t("Black wins", "黒の勝ち"),
        "window" => visit.t("by recent wins", "直近の勝ち数"),
        "oteai" => visit.t("by the Oteai's points", "大手合の点数制"),
        "off" => visit.t("not used", "使わない"),
        "view_only" => visit.t("viewing only", "見るだけ"),
        "confirmed" => visit.t("results count once confirmed", "相手が確認して記録"),
        "trusted" => visit.t("results count at once", "すぐに記録"),
        other => other,
    }
}

fn game_in_words(
    visit: &Visit,
    LoggedGame { facts, private, players, black }: &LoggedGame,
    club: &Snapshot,
) -> [(&'static str, String); 11] {
    let name = |id: Option<MemberId>| or_blank(id.map(|id| &club.member(id).name));
    let [one, other] = unordered(*players).map(|id| name(Some(id)));
    let date = facts.played_at.as_ref().map_or_else(|| visit.short_date(&facts.date), |at| visit.moment(at));
    [
        (visit.t("Players", "対局者"), format!("{one} / {other}")),
        (visit.t("Black", "黒番"), name(*black)),
        (visit.t("Winner", "勝者"), name(facts.winner)),
        (visit.t("Result", "結果"), facts.game_result().in_words(visit.language)),
        (visit.t("Date", "日付"), date),
        (visit.t("Terms", "手合"), visit.terms(&facts.stones, &facts.komi)),
        (visit.t("Board", "碁盤"), facts.board.to_string()),
        (
            visit.t("Points", "点数"),
            if facts.rated { visit.t("counted", "数える") } else { visit.t("not counted", "数えない") }.to_owned(),
        ),
        (visit.t("Event", "大会"), or_blank(facts.event.as_ref())),
        (visit.t("Series", "番碁"), or_blank(facts.series)),
        (visit.t("Note", "備考"), or_blank(private.note.as_ref())),
    ]
}

//! What the fields of an audit entry are called.

use strum::VariantArray;

use crate::model::{Feature, Subject};
use crate::text::{Text, label, term, text};

/// In the order in which they are shown. A game has its own words.
pub fn of(subject: Subject) -> Vec<(String, Text)> {
    match subject {
        Subject::Tournament => named(of_a_tournament()),
        Subject::Entrant => named(of_an_entrant()),
        _ => of_the_rest(),
    }
}

fn named(fields: impl IntoIterator<Item = (&'static str, Text)>) -> Vec<(String, Text)> {
    fields.into_iter().map(|(field, label)| (field.to_owned(), label)).collect()
}

fn of_a_tournament() -> Vec<(&'static str, Text)> {
    vec![
        ("name", label::EVENT),
        ("format", text!("Format", "方式")),
        ("finished", label::FINISHED),
        ("rounds", text!("Rounds", "回戦数")),
        ("games_per_pair", text!("Games for each pair", "同じ相手との局数")),
        ("starts_on", label::FROM),
        ("ends_on", label::TO),
        ("min_games", text!("Games for a place", "順位が付く局数")),
        ("third_place", text!("A game for third place", "3位決定戦")),
        ("classes", text!("Classes", "クラス分け")),
        ("tiebreaks", text!("The order of finish", "順位の決め方")),
        ("team_size", text!("Players in a team", "1チームの人数")),
        ("drawn_match", text!("A match with as many boards each", "勝った人数が同じとき")),
        ("scores", text!("What a result is worth", "勝点")),
        ("margins", text!("Margins", "目数差の数え方")),
        ("promotions", text!("Ranks that are given", "段級位の認定")),
        ("byoyomi_seconds", text!("Seconds of byoyomi", "秒読み（秒）")),
        ("rule_set", text!("Rules of play", "ルール")),
        ("jigo", term::JIGO),
        ("system", term::HANDICAP_SYSTEM),
        ("board", term::BOARD),
        ("max_stones", term::MOST_STONES),
        ("komi", term::KOMI),
        ("points", text!("The terms go by", "手合を決める持ち点")),
        ("rated", text!("Its games move points", "持ち点を動かす")),
        ("prizes", text!("Prizes", "入賞者への加点")),
        ("bar", text!("Bar", "最初の点の上限")),
        ("floor", text!("Floor", "最初の点の下限")),
        ("no_handicap_from", text!("No handicap from", "これ以上は互先")),
        ("handicap_less", text!("Handicap less", "点差から引く数")),
        ("country", text!("Country", "国")),
        ("city", text!("City", "都市")),
        ("thinking_minutes", text!("Minutes each", "持ち時間（分）")),
    ]
}

fn of_an_entrant() -> Vec<(&'static str, Text)> {
    vec![
        ("class", text!("Class", "クラス")),
        ("team", text!("Team", "チーム")),
        ("club", text!("Club", "所属")),
        ("seed", text!("Seed", "シード")),
        ("start_score", text!("Starting score", "最初の点")),
        ("absent", text!("Rounds sat out", "休む回戦")),
        ("team_seed", text!("The team's seed", "チームのシード")),
        ("lot", text!("Order among equals", "同順位の中の順番")),
        ("unplaced", text!("No place", "順位なし")),
        ("withdrawn", term::WITHDRAWN),
    ]
}

fn of_the_rest() -> Vec<(String, Text)> {
    let fields = [
        ("name", text!("Name", "名前")),
        ("reading", label::READING),
        ("number", label::CARD_NUMBER),
        ("rank", term::RANK),
        ("aliases", text!("Other names", "別名")),
        ("note", label::NOTE),
        ("latin_name", text!("Name in Latin letters", "ローマ字の氏名")),
        ("country", text!("Country", "国")),
        ("egd_pin", text!("EGD PIN", "EGD PIN")),
        ("aga_id", text!("AGA ID", "AGA ID")),
        ("joined_on", label::JOINED_ON),
        ("opening_points", term::OPENING_POINTS),
        ("points_as_of", text!("As of", "基準日")),
        ("newcomer", text!("Newcomer", "新入会")),
        ("guessed", text!("Guessed points", "持ち点は仮")),
        ("not_on_site", label::NOT_ON_SITE),
        ("guest", label::GUEST),
        ("active", text!("Active", "在籍")),
        ("groups", label::GROUPS),
        ("teacher", term::TEACHER),
        ("detail_labels", text!("Private details", "連絡先などの項目")),
        ("changed_details", text!("Changed details", "内容を変えた項目")),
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
        ("promotion_period", text!("Promotion by the year's results", "年間の勝率による昇降")),
        ("rank_table", text!("The club's own ranks", "独自の段級位の表")),
        ("rank_follows_points", text!("Ranks follow the points", "段級位を持ち点に合わせる")),
        ("gap_in", text!("The table goes by", "手合割表の差")),
        ("lowest_points", text!("The lowest points", "持ち点の下限")),
        ("run", text!("A run of wins or losses", "連勝・連敗")),
        ("no_komi_from_stones", text!("No komi from these stones", "コミなしになる置石")),
        ("unrated_from_stones", text!("Not counted from these stones", "数えない置石")),
    ];
    let switches = Feature::VARIANTS.iter().map(|feature| (feature.switch(), feature.name()));
    named(fields).into_iter().chain(switches).collect()
}

//! The fields of a sheet, and the headings that clubs give them.

use std::collections::HashMap;
use std::sync::LazyLock;

use strum::{Display, EnumCount, EnumString, VariantNames};

use crate::formats::cells::pattern;
use crate::names;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, EnumCount, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Field {
    Id,
    Date,
    PlayedAt,
    Time,
    Round,
    Black,
    White,
    Winner,
    Loser,
    Player1,
    Player2,
    Name,
    Opponent,
    /// The colour of `name` or `player1`.
    Color,
    Result,
    BlackResult,
    WhiteResult,
    Stones,
    Handicap,
    Komi,
    Board,
    Rated,
    Voided,
    Event,
    Note,
    BlackRank,
    WhiteRank,
    BlackPoints,
    WhitePoints,
    Number,
    Surname,
    GivenName,
    Reading,
    Aliases,
    Rank,
    Points,
    PointsAsOf,
    Active,
    Guest,
    Newcomer,
    /// For `columns`: a column that is not to be read.
    Ignore,
}

/// Each field's headings. Those after the `|` serve only where none before it is present.
const HEADINGS: &[(Field, &str)] = &[
    (Field::Id, "game_id 対局id 対局番号 | id"),
    (
        Field::Date,
        "date game_date date_played match_date 日付 日付け 対局日 対局日付 年月日 対局年月日 日期 날짜 | day played 日 月日 期日 実施日 開催日",
    ),
    (Field::PlayedAt, "played_at datetime date_time 日時 対局日時 | timestamp タイムスタンプ"),
    (Field::Time, "time start_time 時刻 対局時刻 開始時刻 開始時間"),
    (Field::Round, "round 回戦 ラウンド | rd 節"),
    (
        Field::Black,
        "black black_player player_black black_name pb 黒 黒番 先番 黒氏名 黒番氏名 黑 黑方 흑 | 下手 先手 b",
    ),
    (Field::White, "white white_player player_white white_name pw 白 白番 白氏名 白番氏名 白方 백 | 上手 後手 w"),
    (Field::Winner, "winner winner_name won_by 勝者 勝利者 勝者名 胜者 승자 | 勝ち"),
    (Field::Loser, "loser loser_name 敗者 敗者名 败者 패자 | 負け"),
    (Field::Player1, "player1 player_a p1 対局者1 対局者a 選手1 選手a"),
    (Field::Player2, "player2 player_b p2 対局者2 対局者b 選手2 選手b"),
    (
        Field::Name,
        "name full_name member_name player_name 氏名 名前 お名前 会員名 会員氏名 姓名 이름 | player member 会員 対局者 本人",
    ),
    (Field::Opponent, "opponent opponent_name 相手 対戦相手 対局相手 相手氏名 相手名 对手 | against vs"),
    (Field::Color, "color colour player1_color 手番 黒白 白黒 先後 | 色"),
    (Field::Result, "result game_result 結果 勝敗 対局結果 勝負 结果 결과 | outcome re win_loss 星"),
    (
        Field::BlackResult,
        "black_result result_black result_for_black 黒の勝敗 黒勝敗 黒番の勝敗 黒の結果 黒結果 黒番の結果 勝敗黒 結果黒 勝敗黒番 結果黒番",
    ),
    (
        Field::WhiteResult,
        "white_result result_white result_for_white 白の勝敗 白勝敗 白番の勝敗 白の結果 白結果 白番の結果 勝敗白 結果白 勝敗白番 結果白番",
    ),
    (Field::Stones, "stones handicap_stones 置石 置き石 置石数 置き石数 子数 让子"),
    (Field::Handicap, "handicap 手合 手合い 手合割 手合割り ハンデ ハンディ | ha hcp hc terms"),
    (Field::Komi, "komi コミ 込み コミ出し 贴目 덤 | km"),
    (Field::Board, "board_size 路盤 碁盤 路数 | board size sz 盤 路"),
    (Field::Rated, "rated 点数対象"),
    (Field::Voided, "voided 取消 取り消し"),
    (Field::Event, "event tournament 大会 大会名 棋戦 棋戦名 | league 行事"),
    (Field::Note, "note notes 備考 | memo comment comments remarks メモ コメント"),
    (Field::BlackRank, "black_rank 黒段級 黒段級位 黒の段級位 黒番段級位 黒棋力 | br"),
    (Field::WhiteRank, "white_rank 白段級 白段級位 白の段級位 白番段級位 白棋力 | wr"),
    (Field::BlackPoints, "black_points 黒点数 黒持ち点 黒持点 黒の持ち点 黒番持ち点"),
    (Field::WhitePoints, "white_points 白点数 白持ち点 白持点 白の持ち点 白番持ち点"),
    (
        Field::Number,
        "number member_number member_no card_number card_no 会員番号 会員no カード番号 | member_id 会員id 番号",
    ),
    (Field::Surname, "surname last_name family_name 姓 名字 苗字"),
    (Field::GivenName, "given_name first_name 名"),
    (Field::Reading, "reading kana furigana ふりがな よみがな 読み よみ 読み仮名 振り仮名 かな 氏名かな 氏名ふりがな"),
    (Field::Aliases, "aliases alias 別名 | nickname 通称"),
    (Field::Rank, "rank 段級位 段級 段位 段位級位 | grade 棋力 級位"),
    (Field::Points, "points 持ち点 持点 持ち点数 現在の持ち点 | point pts opening_points 点数 点 ポイント"),
    (Field::PointsAsOf, "points_as_of as_of 基準日 基準日時"),
    (Field::Active, "active 在籍"),
    (Field::Guest, "guest ゲスト ビジター"),
    (Field::Newcomer, "newcomer 新人"),
];

pub fn heading_key(heading: &str) -> String {
    names::key(heading).replace(|c: char| !c.is_alphanumeric(), "")
}

pub fn field_of(heading: &str) -> Option<(Field, u8)> {
    static KNOWN: LazyLock<HashMap<String, (Field, u8)>> = LazyLock::new(|| {
        let tiers = HEADINGS.iter().flat_map(|&(field, headings)| {
            headings.split('|').zip(1..).map(move |(tier, sureness)| (tier, field, sureness))
        });
        tiers
            .flat_map(|(tier, field, sureness)| {
                tier.split_whitespace().map(move |heading| (heading_key(heading), (field, sureness)))
            })
            .collect()
    });
    if heading.len() > 100 {
        return None;
    }
    // 持ち点（現在） is the points, unless another column is simply that.
    let without_remark =
        || KNOWN.get(&heading_key(&pattern!(r"[(（\[].*").replace(heading, ""))).map(|&(field, _)| (field, 3));
    KNOWN.get(&heading_key(heading)).copied().or_else(without_remark)
}

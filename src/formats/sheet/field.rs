//! What a column of a sheet can be.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumCount, EnumString, VariantArray, VariantNames};

use crate::text::Language;

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    EnumCount,
    VariantArray,
    VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Field {
    Date,
    Black,
    White,
    Result,
    Winner,
    Loser,
    Name,
    Opponent,
    Player1,
    Player2,
    /// The colour of `name` or `player1`.
    Color,
    BlackResult,
    WhiteResult,
    /// Of `opponent` or `player2`.
    OpponentResult,
    /// An opponent and a result in one cell, as in `3○`.
    Game,
    /// How the game was won.
    Manner,
    Draw,
    Forfeit,
    Handicap,
    Stones,
    Komi,
    /// Positive when White gives it.
    ReverseKomi,
    Board,
    Rated,
    Unrated,
    Teaching,
    Voided,
    PlayedAt,
    Year,
    Month,
    Time,
    /// When a form was sent, which is the date only where there is no other.
    Timestamp,
    Round,
    Event,
    Id,
    /// The number by which a table's other rows name this one.
    Entry,
    BlackRank,
    WhiteRank,
    BlackPoints,
    WhitePoints,
    Points,
    Rank,
    Number,
    Reading,
    Surname,
    GivenName,
    Aliases,
    PointsAsOf,
    Pending,
    RatedGames,
    Active,
    Guest,
    Newcomer,
    Note,
    Teacher,
    /// With `Detail`: a roster may have several.
    Group,
    /// Private text, under the column's heading.
    Detail,
    /// Never read, but it shows that the points beside it are a tournament's score.
    Wins,
    /// For `columns`: a column that is not to be read.
    Ignore,
}

/// Each pair of columns that can name a game's players. One file may use a different pair from row to row.
pub const PAIRS: [[Field; 2]; 5] = [
    [Field::Black, Field::White],
    [Field::Player1, Field::Player2],
    [Field::Name, Field::Opponent],
    [Field::Player1, Field::Opponent],
    [Field::Winner, Field::Loser],
];

impl Field {
    pub fn names_a_person(self) -> bool {
        self == Self::Surname || PAIRS.as_flattened().contains(&self)
    }

    pub fn tells_who_won(self) -> bool {
        self.is_a_result() || matches!(self, Self::Winner | Self::Loser)
    }

    pub fn is_a_result(self) -> bool {
        matches!(self, Self::Result | Self::BlackResult | Self::WhiteResult | Self::OpponentResult | Self::Game)
    }

    /// Whether it may differ between two games of one row.
    pub fn is_a_detail_of_one_game(self) -> bool {
        use Field::*;
        matches!(
            self,
            Color
                | Manner
                | Draw
                | Forfeit
                | Handicap
                | Stones
                | Komi
                | ReverseKomi
                | Board
                | Rated
                | Unrated
                | Teaching
        )
    }

    pub fn tells_when(self) -> bool {
        matches!(self, Self::Date | Self::PlayedAt | Self::Year | Self::Month | Self::Timestamp)
    }

    pub fn is_of_a_roster(self) -> bool {
        use Field::*;
        matches!(self, Name | Surname | GivenName | Number | Id | Points | Rank | Note) || self.is_only_of_a_roster()
    }

    pub fn is_only_of_a_roster(self) -> bool {
        use Field::*;
        matches!(
            self,
            Reading
                | Aliases
                | PointsAsOf
                | Pending
                | RatedGames
                | Active
                | Guest
                | Newcomer
                | Teacher
                | Group
                | Detail
        )
    }

    pub fn label(self, language: Language) -> &'static str {
        let (english, japanese) = match self {
            Self::Date => ("Date", "対局日"),
            Self::Black => ("Black", "黒番の人"),
            Self::White => ("White", "白番の人"),
            Self::Result => ("Result", "結果・勝敗"),
            Self::Winner => ("Winner", "勝った人"),
            Self::Loser => ("Loser", "負けた人"),
            Self::Name => ("Name", "氏名"),
            Self::Opponent => ("Opponent", "相手"),
            Self::Player1 => ("First player", "対局者1"),
            Self::Player2 => ("Second player", "対局者2"),
            Self::Color => ("Own colour", "本人の手番"),
            Self::BlackResult => ("Black's result", "黒の勝敗"),
            Self::WhiteResult => ("White's result", "白の勝敗"),
            Self::OpponentResult => ("Opponent's result", "相手の勝敗"),
            Self::Game => ("Opponent and result", "相手と勝敗"),
            Self::Manner => ("How it was won", "勝ち方"),
            Self::Draw => ("Jigo, if marked", "持碁の印"),
            Self::Forfeit => ("Forfeit, if marked", "不戦の印"),
            Self::Handicap => ("Terms", "手合"),
            Self::Stones => ("Stones", "置石"),
            Self::Komi => ("Komi", "コミ"),
            Self::ReverseKomi => ("Komi from White", "逆コミ"),
            Self::Board => ("Board size", "路盤"),
            Self::Rated => ("Rated", "点数対象"),
            Self::Unrated => ("Friendly, if marked", "親善対局の印"),
            Self::Teaching => ("Teaching game", "指導碁の印"),
            Self::Voided => ("Void, if marked", "取り消しの印"),
            Self::PlayedAt => ("Date and time", "対局日時"),
            Self::Year => ("Year", "年"),
            Self::Month => ("Month", "月"),
            Self::Time => ("Time", "時刻"),
            Self::Timestamp => ("Time of entry", "入力日時"),
            Self::Round => ("Round", "回戦"),
            Self::Event => ("Event", "大会名"),
            Self::Id => ("The row's id", "行のID"),
            Self::Entry => ("Entry number", "参加番号"),
            Self::BlackRank => ("Black's rank", "黒の段級位"),
            Self::WhiteRank => ("White's rank", "白の段級位"),
            Self::BlackPoints => ("Black's points", "黒の持ち点"),
            Self::WhitePoints => ("White's points", "白の持ち点"),
            Self::Points => ("Points", "持ち点"),
            Self::Rank => ("Rank", "段級位"),
            Self::Number => ("Card number", "会員番号"),
            Self::Reading => ("Reading", "ふりがな"),
            Self::Surname => ("Surname", "姓"),
            Self::GivenName => ("Given name", "名"),
            Self::Aliases => ("Other names", "別名"),
            Self::PointsAsOf => ("Date of the points", "持ち点の基準日"),
            Self::Pending => ("Pending points", "未精算の点数"),
            Self::RatedGames => ("Rated games so far", "点数対象局数"),
            Self::Active => ("Active", "在籍"),
            Self::Guest => ("Guest", "ゲスト"),
            Self::Newcomer => ("Newcomer", "新人"),
            Self::Note => ("Note", "備考"),
            Self::Teacher => ("Teacher", "指導者"),
            Self::Group => ("Group", "グループ"),
            Self::Detail => ("Private detail", "連絡先など"),
            Self::Wins | Self::Ignore => ("Not read", "読み込まない"),
        };
        language.pick(english, japanese)
    }
}

//! What a column of a sheet can be.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumCount, EnumString, VariantArray, VariantNames};

use crate::text::{Text, label, term, text};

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
    Run,
    Guessed,
    NotOnSite,
    Active,
    Guest,
    Newcomer,
    Note,
    Teacher,
    JoinedOn,
    LeftOn,
    LatinName,
    Country,
    EgdPin,
    AgaId,
    /// With `Detail`: a roster may have several.
    Group,
    /// Private text, under the column's heading.
    Detail,
    /// With the next three: a year's figures from a club's own sheet. They are read only where a person chooses them.
    YearWins,
    YearLosses,
    YearOpeningPoints,
    YearDues,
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
                | Run
                | Guessed
                | NotOnSite
                | Active
                | Guest
                | Newcomer
                | Teacher
                | JoinedOn
                | LeftOn
                | LatinName
                | Country
                | EgdPin
                | AgaId
                | Group
                | Detail
        ) || self.is_of_a_year()
    }

    pub fn is_of_a_year(self) -> bool {
        matches!(self, Self::YearWins | Self::YearLosses | Self::YearOpeningPoints | Self::YearDues)
    }

    pub fn label(self) -> Text {
        match self {
            Self::Date => label::DATE_OF_THE_GAME,
            Self::Black => text!("Black", "黒番の人"),
            Self::White => text!("White", "白番の人"),
            Self::Result => text!("Result", "結果・勝敗"),
            Self::Winner => text!("Winner", "勝った人"),
            Self::Loser => text!("Loser", "負けた人"),
            Self::Name => label::NAME,
            Self::Opponent => term::OPPONENT,
            Self::Player1 => text!("First player", "対局者1"),
            Self::Player2 => text!("Second player", "対局者2"),
            Self::Color => text!("Own colour", "本人の手番"),
            Self::BlackResult => text!("Black's result", "黒の勝敗"),
            Self::WhiteResult => text!("White's result", "白の勝敗"),
            Self::OpponentResult => text!("Opponent's result", "相手の勝敗"),
            Self::Game => text!("Opponent and result", "相手と勝敗"),
            Self::Manner => text!("How it was won", "勝ち方"),
            Self::Draw => text!("Jigo, if marked", "持碁の印"),
            Self::Forfeit => text!("Forfeit, if marked", "不戦の印"),
            Self::Handicap => term::TERMS,
            Self::Stones => term::STONES,
            Self::Komi => term::KOMI,
            Self::ReverseKomi => text!("Komi from White", "逆コミ"),
            Self::Board => text!("Board size", "路盤"),
            Self::Rated => text!("Rated", "点数対象"),
            Self::Unrated => text!("Friendly, if marked", "親善対局の印"),
            Self::Teaching => text!("Teaching game", "指導碁の印"),
            Self::Voided => text!("Void, if marked", "取り消しの印"),
            Self::PlayedAt => text!("Date and time", "対局日時"),
            Self::Year => text!("Year", "年"),
            Self::Month => text!("Month", "月"),
            Self::Time => text!("Time", "時刻"),
            Self::Timestamp => text!("Time of entry", "入力日時"),
            Self::Round => text!("Round", "回戦"),
            Self::Event => label::EVENT,
            Self::Id => text!("The row's id", "行のID"),
            Self::Entry => text!("Entry number", "参加番号"),
            Self::BlackRank => text!("Black's rank", "黒の段級位"),
            Self::WhiteRank => text!("White's rank", "白の段級位"),
            Self::BlackPoints => text!("Black's points", "黒の持ち点"),
            Self::WhitePoints => text!("White's points", "白の持ち点"),
            Self::Points => term::POINTS,
            Self::Rank => term::RANK,
            Self::Number => label::CARD_NUMBER,
            Self::Reading => label::READING,
            Self::Surname => text!("Surname", "姓"),
            Self::GivenName => text!("Given name", "名"),
            Self::Aliases => text!("Other names", "別名"),
            Self::PointsAsOf => text!("Date of the points", "持ち点の基準日"),
            Self::Pending => text!("Pending points", "未精算の点数"),
            Self::Run => text!("Run so far", "進行中の連勝連敗"),
            Self::NotOnSite => crate::text::label::NOT_ON_SITE,
            Self::Guessed => text!("Guessed points", "仮の持ち点"),
            Self::RatedGames => text!("Rated games so far", "点数対象局数"),
            Self::Active => text!("Active", "在籍"),
            Self::Guest => label::GUEST,
            Self::Newcomer => text!("Newcomer", "新人"),
            Self::Note => label::NOTE,
            Self::Teacher => term::TEACHER,
            Self::JoinedOn => label::JOINED_ON,
            Self::LeftOn => label::LEFT_ON,
            Self::LatinName => text!("Name in Latin letters", "ローマ字氏名"),
            Self::Country => text!("Country code", "国コード"),
            Self::EgdPin => text!("EGD PIN", "EGD PIN"),
            Self::AgaId => text!("AGA id", "AGA ID"),
            Self::Group => text!("Group", "グループ"),
            Self::Detail => text!("Private detail", "連絡先など"),
            Self::YearWins => text!("The year's wins", "年度の勝ち数"),
            Self::YearLosses => text!("The year's losses", "年度の負け数"),
            Self::YearOpeningPoints => text!("Points as the year began", "年度はじめの持ち点"),
            Self::YearDues => text!("The year's dues", "年会費の納入"),
            Self::Wins | Self::Ignore => text!("Not read", "読み込まない"),
        }
    }
}

//! From headings to fields.

use std::collections::HashMap;
use std::str::FromStr;
use std::sync::LazyLock;

use strum::{Display, EnumCount, EnumString, VariantNames};

use crate::formats::cells::pattern;
use crate::formats::{Kind, Read};
use crate::names;
use crate::text::{InvalidValue, Text, excerpt, text};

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

/// The caller's own word on what some columns are: `black:先手,white:後手`, or the same as a JSON object.
#[derive(Debug, Clone, Default)]
pub struct ColumnChoices(Vec<(Field, String)>);

impl FromStr for ColumnChoices {
    type Err = Text;

    fn from_str(input: &str) -> Read<Self> {
        let form = || {
            text!("Write field:heading, with commas between.", "「項目:見出し」をカンマで区切って指定してください。")
        };
        let pairs: Vec<(String, String)> = match serde_json::from_str::<HashMap<String, String>>(input) {
            Ok(object) => object.into_iter().collect(),
            Err(_) => {
                let split =
                    |pair: &str| pair.split_once([':', '=']).map(|(field, heading)| (field.into(), heading.into()));
                input.split(',').map(split).collect::<Option<_>>().ok_or_else(form)?
            }
        };
        let choice = |(field, heading): (String, String)| match (field.trim().parse(), heading.trim().parse()) {
            (Ok(field), _) => Ok((field, heading)),
            (_, Ok(field_second)) => Ok((field_second, field)),
            _ => Err(InvalidValue::not_one_of(&field, Field::VARIANTS).into()),
        };
        pairs.into_iter().map(choice).collect::<Read<_>>().map(Self)
    }
}

#[derive(Debug)]
pub struct Columns {
    pub headings: Vec<String>,
    /// Each column's field, and how surely: 0 by the caller's choice, 1 by a main heading, 2 by a lesser.
    fields: Vec<Option<(Field, u8)>>,
    chosen: [Option<usize>; Field::COUNT],
}

impl Columns {
    pub fn read(cells: &[&str], choices: &ColumnChoices) -> Self {
        let field = |cell: &&str| {
            let choice = choices.0.iter().find(|(_, heading)| heading_key(heading) == heading_key(cell));
            choice.map(|(field, _)| (*field, 0)).or_else(|| field_of(cell))
        };
        let fields: Vec<_> = cells.iter().map(field).collect();
        let mut chosen = [None; Field::COUNT];
        for (index, &(field, sureness)) in
            fields.iter().enumerate().filter_map(|(index, field)| Some((index, field.as_ref()?)))
        {
            let place = &mut chosen[field as usize];
            if place.and_then(|earlier: usize| fields[earlier]).is_none_or(|(_, earlier)| sureness < earlier) {
                *place = Some(index);
            }
        }
        Self { headings: cells.iter().map(|cell| cell.trim().to_owned()).collect(), fields, chosen }
    }

    pub fn index(&self, field: Field) -> Option<usize> {
        self.chosen[field as usize]
    }

    pub fn has(&self, field: Field) -> bool {
        self.index(field).is_some()
    }

    /// The two columns that name a game's players.
    pub fn players(&self) -> Option<[Field; 2]> {
        self.layouts().next()
    }

    /// Each pair of columns that can name the players. One file may use a different pair from row to row.
    pub fn layouts(&self) -> impl Iterator<Item = [Field; 2]> {
        use Field::{Black, Loser, Name, Opponent, Player1, Player2, White, Winner};
        let layouts = [[Black, White], [Player1, Player2], [Name, Opponent], [Player1, Opponent], [Winner, Loser]];
        layouts.into_iter().filter(|layout| layout.iter().all(|&field| self.has(field)))
    }

    /// The rank or points column that follows a player's column, as in `黒, 段級, 白, 段級`.
    pub fn beside(&self, player: Field, field: Field) -> Option<usize> {
        let (start, players) = (self.index(player)? + 1, self.players()?);
        let following = (start..self.fields.len())
            .take_while(|&index| players.iter().all(|&other| self.index(other) != Some(index)));
        let found = following.into_iter().find(|&index| self.fields[index].is_some_and(|(known, _)| known == field));
        // A lone column after both players could be either's.
        let first = players.iter().filter_map(|&player| self.index(player)).min()?;
        let is_paired = self.fields.iter().flatten().filter(|(known, _)| *known == field).count() > 1;
        let adjacent = players.iter().filter_map(|&player| self.index(player)).max() == Some(first + 1);
        found.filter(|_| !adjacent && (is_paired || start == first + 1))
    }

    pub fn kind(&self) -> Option<Kind> {
        let any = |fields: &[Field]| fields.iter().any(|&field| self.has(field));
        if self.players().is_some() {
            return any(&[Field::Result, Field::BlackResult, Field::WhiteResult, Field::Winner, Field::Loser])
                .then_some(Kind::Games);
        }
        let is_named = self.has(Field::Name) || (self.has(Field::Surname) && self.has(Field::GivenName));
        let of_games = any(&[Field::Result, Field::Opponent, Field::Black, Field::White, Field::Komi]);
        let has_details = any(&[Field::Points, Field::Rank, Field::Number, Field::Reading, Field::Id, Field::Aliases]);
        let is_only_names = self.headings.iter().filter(|heading| !heading.is_empty()).count() <= 1;
        (is_named && !of_games && (has_details || is_only_names)).then_some(Kind::Roster)
    }

    /// Orders the rows that might be the header.
    pub fn merit(&self) -> (usize, bool) {
        let known = self.chosen.iter().flatten().count();
        // A whole header beats a fragment, unless it is a lone "name" in a title.
        (known + if self.kind().is_some() && known > 1 { Field::COUNT } else { 0 }, self.kind().is_some())
    }

    pub fn same_fields_as(&self, other: &Self) -> bool {
        self.chosen == other.chosen
    }

    pub fn what_is_missing(&self, line: u32) -> Option<Text> {
        let known: Vec<&str> = self.chosen.iter().flatten().map(|&index| self.headings[index].as_str()).collect();
        let known = (known.len() > 1).then(|| excerpt(&known.join(", ")))?;
        Some(text!(
            "The header on line {line} is not complete: only {known} are known. Games need two players and a result, and a \
             roster needs a name with points or a rank. Rename the headings, or name them with columns, such as columns=result:Score.",
            "{line}行目の見出しが足りません（分かったのは {known} だけです）。対局には対局者2人と結果、名簿には氏名と持ち点か段級位が必要です。\
             見出しを書き換えるか、columns=result:成績 のように指定してください。"
        ))
    }

    /// Refuses a header that could be read in two ways, or that lacks a column the caller named.
    pub fn check(&self, choices: &ColumnChoices) -> Read<()> {
        if let Some((_, heading)) =
            choices.0.iter().find(|(_, chosen)| self.headings.iter().all(|own| heading_key(own) != heading_key(chosen)))
        {
            let heading = excerpt(heading);
            return Err(text!(
                "columns names \"{heading}\", which is not in the header.",
                "columns で指定された「{heading}」が見出しにありません。"
            ));
        }
        let may_repeat = |field| match self.kind() {
            Some(Kind::Games) => matches!(
                field,
                Field::Rank | Field::Points | Field::Number | Field::Reading | Field::Note | Field::Ignore
            ),
            _ => matches!(field, Field::Note | Field::Ignore | Field::Date),
        };
        for (index, &known) in self.fields.iter().enumerate() {
            if let Some((field, _)) = known
                && let Some(first) = self
                    .index(field)
                    .filter(|&first| first != index && self.fields[first] == known && !may_repeat(field))
            {
                let (one, other) = (excerpt(&self.headings[first]), excerpt(&self.headings[index]));
                return Err(text!(
                    "Two columns could be the {field}: \"{one}\" and \"{other}\". Rename one, or choose with columns={field}:{one}.",
                    "{field} に当たる列が2つあります（「{one}」と「{other}」）。片方の見出しを変えるか、columns={field}:{one} のように指定してください。"
                ));
            }
        }
        Ok(())
    }
}

fn heading_key(heading: &str) -> String {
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

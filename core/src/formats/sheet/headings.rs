//! What a heading means. All of it counts: a word that is not understood makes the whole unknown.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::field::Field;
use crate::formats::cells::{is_among, marks, pattern, plain};
use crate::handicap::numerals;
use crate::names;
use crate::text::Language;

const LONGEST_HEADING: usize = 100;

const OPENING: &str = "opening starting initial 期首 期初 年初 年度初め 開始時 初期";

/// Each field's headings. Those after the `|` serve only where none before it is present.
const HEADINGS: &[(Field, &str)] = &[
    (Field::Id, "game_id 対局id 対局番号 | id"),
    (
        Field::Date,
        "date game_date date_played match_date 日付 日付け 対局日 対局日付 年月日 対局年月日 試合日 対戦日 日にち 日期 날짜 \
         대국일 datum | day played 日 月日 期日 実施日 開催日 例会日 일자 일",
    ),
    (Field::PlayedAt, "played_at datetime date_time 日時 対局日時"),
    (
        Field::Timestamp,
        "timestamp タイムスタンプ 入力日時 登録日時 送信日時 时间戳记 타임스탬프 zeitstempel horodateur",
    ),
    (Field::Year, "year 年 西暦 년 연도 jahr"),
    (Field::Month, "month 月 월 monat"),
    (Field::Time, "time start_time 時刻 対局時刻 開始時刻 開始時間"),
    (Field::Round, "round 回戦 ラウンド 轮次 라운드 runde | rd 節"),
    (
        Field::Black,
        "black black_player player_black black_name pb 黒 黒番 先番 黒氏名 黒番氏名 黑 黑方 黑棋 흑 흑번 schwarz noir | 下手 先手 b",
    ),
    (
        Field::White,
        "white white_player player_white white_name pw 白 白番 白氏名 白番氏名 白方 白棋 백 백번 weiß blanc | 上手 後手 w",
    ),
    (Field::Winner, "winner winner_name won_by 勝者 勝利者 勝者名 勝った人 胜者 승자 sieger gewinner | 勝ち"),
    (Field::Loser, "loser loser_name 敗者 敗者名 負けた人 败者 负者 패자 verlierer | 負け"),
    (Field::Player1, "player1 player_a p1 対局者1 対局者a 選手1 選手a"),
    (Field::Player2, "player2 player_b p2 対局者2 対局者b 選手2 選手b"),
    (
        Field::Name,
        "name full_name member_name player_name 氏名 名前 お名前 会員名 会員氏名 選手名 参加者名 姓名 이름 성명 \
         | player member 会員 対局者 本人 選手 参加者 选手 선수",
    ),
    (
        Field::Opponent,
        "opponent opponent_name 相手 対戦相手 対局相手 相手氏名 相手名 对手 상대 gegner | against vs opp 相手no 相手番号",
    ),
    (Field::Color, "color colour player1_color 手番 黒白 白黒 先後 | 色"),
    (
        Field::Result,
        "result game_result 結果 勝敗 対局結果 勝負 结果 胜负 결과 승패 ergebnis résultat | outcome re res win_loss 星",
    ),
    (Field::Manner, "勝ち方 決着 決まり手 目数 目数差 decided_by win_by | reason margin method how 理由"),
    (Field::Draw, "draw jigo is_draw 持碁 ジゴ 引き分け 引分 和棋 무승부"),
    (Field::Forfeit, "forfeit walkover 不戦 不戦勝"),
    (Field::Stones, "stones handicap_stones 置石 置き石 置石数 置き石数 置き碁 置碁 子数 让子 치수"),
    (Field::Handicap, "handicap 手合 手合い 手合割 手合割り ハンデ ハンディ vorgabe | ha hcp hc terms"),
    (Field::Komi, "komi コミ 込み コミ出し 贴目 덤 | km"),
    (Field::ReverseKomi, "倒贴目 역덤"),
    (Field::Board, "board_size 路盤 碁盤 路数 | board size sz 盤 路"),
    (Field::Rated, "rated 点数対象"),
    (Field::Unrated, "unrated friendly not_rated 親善 親善対局 点数対象外 対象外"),
    (Field::Teaching, "teaching 指導碁"),
    (Field::Voided, "voided 取消 取り消し"),
    (Field::Event, "event tournament 大会 大会名 棋戦 棋戦名 | league 行事"),
    (Field::Note, "note notes 備考 备注 비고 | memo comment comments remarks メモ コメント"),
    (Field::BlackRank, "| br"),
    (Field::WhiteRank, "| wr"),
    (
        Field::Number,
        "number member_number member_no card_number card_no 会員番号 会員no カード番号 会员号 회원번호 | member_id 会員id 番号",
    ),
    (Field::Entry, "no entry entry_no 参加番号 抽選番号 序号 번호 | 順位 place pl pos position"),
    (Field::Surname, "surname last_name family_name 姓 名字 苗字 nachname"),
    (Field::GivenName, "given_name first_name forename 名 vorname prénom"),
    (Field::Reading, "reading kana furigana ふりがな よみがな 読み よみ 読み仮名 振り仮名 かな 氏名かな 氏名ふりがな"),
    (Field::Aliases, "aliases alias 別名 | nickname 通称"),
    (Field::Rank, "rank 段級位 段級 段位 段位級位 | grade strength 棋力 級位 기력 단급 段级位 级别"),
    (Field::Points, "points 持ち点 持点 持ち点数 | point pts 期首 開始時 点数 点 ポイント 积分 점수"),
    (Field::PointsAsOf, "points_as_of as_of 基準日 基準日時"),
    (Field::Pending, "pending 未精算"),
    (Field::RatedGames, "rated_games 点数対象局数"),
    (Field::Run, "run_so_far 進行中の連勝連敗"),
    (Field::Guessed, "guessed 持ち点は仮"),
    (Field::NotOnSite, "not_on_site ホームページ非掲載"),
    (Field::Active, "active 在籍"),
    (Field::Guest, "guest ゲスト ビジター"),
    (Field::Newcomer, "newcomer 新人"),
    (Field::Teacher, "teacher 指導者"),
    (Field::JoinedOn, "joined_on date_joined join_date 入会日 入会年月日 | joined member_since"),
    (Field::LeftOn, "left_on date_left 退会日 退会年月日"),
    (Field::Group, "groups 所属グループ"),
    (Field::LatinName, "latin_name ローマ字氏名"),
    (Field::Country, "country 国コード"),
    (Field::EgdPin, "egd_pin"),
    (Field::AgaId, "aga_id"),
    (Field::Wins, "wins won 勝 勝数 勝ち数 勝ち星 胜 승"),
];

/// Of two columns for one field, the surer is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sureness {
    Chosen,
    /// It says that it is the current one.
    Current,
    Main,
    Lesser,
    WithARemark,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Meaning {
    pub field: Field,
    pub sureness: Sureness,
    /// Which of a row's games it belongs to.
    pub game: Option<GameNumber>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum GameNumber {
    /// `相手2`. In `result2` that could as well be a player's number.
    Bare(u16),
    /// `第2局`.
    Game(u16),
    /// `2回戦`, which is the same round in every row.
    Round(u16),
}

impl GameNumber {
    pub fn number(self) -> u16 {
        let (Self::Bare(number) | Self::Game(number) | Self::Round(number)) = self;
        number
    }

    fn read(key: &str) -> Option<Self> {
        let parts = pattern!(
            r"^(round|rd|r|game|g|対局)?[第제]?([0-9一二三四五六七八九十]{1,3})(回戦|節|r|らうんど|轮|라운드|局目?|戦目?)?の?$"
        );
        let found = parts.captures(key)?;
        let number = numerals::read(&found[2])?.try_into().ok()?;
        Some(match found.get(1).or(found.get(3)).map(|word| word.as_str()) {
            None => Self::Bare(number),
            Some("game" | "g" | "対局" | "局" | "局目" | "戦" | "戦目") => Self::Game(number),
            Some(_) => Self::Round(number),
        })
    }
}

pub fn heading_key(heading: &str) -> String {
    names::key(heading).replace(|c: char| !c.is_alphanumeric(), "")
}

/// Of a cell that is a known heading just as it stands.
pub fn plain_meaning(cell: &str) -> Option<Meaning> {
    (cell.len() <= LONGEST_HEADING).then(|| listed(&heading_key(cell)))?
}

pub fn is_plain_heading(cell: &str) -> bool {
    plain_meaning(cell).is_some()
}

/// Whether a column's points are from before all the games.
pub fn is_of_opening_points(heading: &str) -> bool {
    let key = heading_key(heading);
    OPENING.split(' ').any(|word| key.contains(word))
}

/// The label of an exported detail that could be taken for something else has one of these before it.
const DETAIL_MARKS: [&str; 2] = ["detail: ", "非公開："];

pub fn heading_of_a_detail(label: &str, language: Language) -> String {
    let mark = if meaning_of(label).is_some() { DETAIL_MARKS[usize::from(language == Language::Japanese)] } else { "" };
    format!("{mark}{label}")
}

/// `None` if it has no such mark.
pub fn marked_label(heading: &str) -> Option<&str> {
    DETAIL_MARKS.iter().find_map(|mark| heading.strip_prefix(mark))
}

pub fn meaning_of(heading: &str) -> Option<Meaning> {
    if marked_label(heading).is_some() {
        return Some(Meaning { field: Field::Detail, sureness: Sureness::Main, game: None });
    }
    if heading.len() > LONGEST_HEADING {
        return None;
    }
    // A round may have its date in its heading.
    let of_a_round =
        || meaning_of_key(&heading_key(&marks::without_dates(heading))).filter(|meaning| meaning.game.is_some());
    marks::dates_in(heading)
        .next()
        .and_then(|_| of_a_round())
        .or_else(|| meaning_of_key(&heading_key(heading)))
        .or_else(|| {
            let heading = plain(heading);
            let (_, [name, remark]) = pattern!(r"^([^(\[【]+)[(\[【](.*)$").captures(&heading)?.extract();
            let (meaning, remark) = (meaning_of_key(&heading_key(name))?, heading_key(remark));
            let harmless = || {
                is_harmless(&remark, meaning.field).then_some(Meaning { sureness: Sureness::WithARemark, ..meaning })
            };
            qualified(meaning, &remark).or_else(harmless)
        })
}

fn listed(key: &str) -> Option<Meaning> {
    static KNOWN: LazyLock<HashMap<String, Meaning>> = LazyLock::new(|| {
        let mut known = HashMap::new();
        for &(field, headings) in HEADINGS {
            for (tier, sureness) in headings.split('|').zip([Sureness::Main, Sureness::Lesser]) {
                let meaning = Meaning { field, sureness, game: None };
                known.extend(tier.split_whitespace().map(|heading| (heading_key(heading), meaning)));
            }
        }
        known
    });
    KNOWN.get(key).copied()
}

/// A listed heading, by itself or with one more word before or after it.
fn meaning_of_key(key: &str) -> Option<Meaning> {
    if let Some(meaning) = listed(key) {
        return Some(meaning);
    }
    if let Some(game @ (GameNumber::Game(_) | GameNumber::Round(_))) = GameNumber::read(key) {
        return Some(Meaning { field: Field::Game, sureness: Sureness::Main, game: Some(game) });
    }
    let halves = key.char_indices().skip(1).map(|(at, _)| key.split_at(at));
    let mut readings = halves.flat_map(|(first, last)| [(first, last), (last, first)]);
    // 白点 may be anything.
    let meaning = readings.find_map(|(name, word)| qualified(listed(name).filter(|_| name != "点")?, word))?;
    // 今期首 is this year's opening, and not today's points.
    let is_of_an_opening = meaning.field == Field::Points && is_of_opening_points(key);
    Some(if is_of_an_opening { Meaning { sureness: Sureness::Lesser, ..meaning } } else { meaning })
}

/// What a heading means with a further word that says whose it is, which way round, or of which game.
fn qualified(meaning: Meaning, word: &str) -> Option<Meaning> {
    use Field::*;
    let is_of_a_game = meaning.field.tells_who_won()
        || meaning.field.is_a_detail_of_one_game()
        || matches!(meaning.field, Opponent | Black | White | Date);
    if let Some(game) = GameNumber::read(word) {
        return is_of_a_game.then_some(Meaning { game: Some(game), ..meaning });
    }
    let word = word.strip_suffix('の').unwrap_or(word);
    let word = ["for", "of"].iter().find_map(|small| word.strip_prefix(small)).unwrap_or(word);
    let by_colour = |black: Field, white: Field| {
        let of_black = is_among(word, "黒 黒番 黒側 先番 下手 黒から見て 黑 黑方 흑 black blacks").then_some(black);
        of_black.or(is_among(word, "白 白番 白側 上手 白から見て 白方 백 white whites").then_some(white))
    };
    let is_own = is_among(word, "本人 自分 対局者1 player1 playera p1 own my");
    let is_opponents =
        is_among(word, "相手 相手側 相手から見て 対局者2 player2 playerb p2 opponent opponents 对手 상대");
    let field = match meaning.field {
        Points | Rank if is_among(word, "現在 現 今 今月 最新 新 current new now latest 当前 현재") => {
            return Some(Meaning { sureness: Sureness::Current, ..meaning });
        }
        Points if is_among(word, OPENING) => return Some(Meaning { sureness: Sureness::Lesser, ..meaning }),
        Points => by_colour(BlackPoints, WhitePoints)?,
        Rank => by_colour(BlackRank, WhiteRank)?,
        Result | Color | Name if is_own => meaning.field,
        Result if is_opponents => OpponentResult,
        Result => by_colour(BlackResult, WhiteResult)?,
        Name if is_opponents => Opponent,
        Name if is_among(word, "かな ふりがな よみ よみがな 読み kana") => Reading,
        Name => by_colour(Black, White)?,
        Komi if is_among(word, "逆 reverse 白から 白出し 白が出す whitegives fromwhite") => ReverseKomi,
        Komi if is_among(word, "黒から 黒出し 黒が出す blackgives fromblack") => Komi,
        _ => return None,
    };
    // 黒点数 is as much Black's points as 黒持ち点.
    let sureness = if field == meaning.field { meaning.sureness } else { Sureness::Main };
    Some(Meaning { field, sureness, ..meaning })
}

/// A remark in brackets that gives a unit or a way of writing, or says the same in other words.
fn is_harmless(remark: &str, field: Field) -> bool {
    let is_a_date = || pattern!(r"^(?:asof)?(?:令和|r)?[0-9年月日末初]+(?:現在|時点)?$").is_match(remark);
    let is_a_format = || pattern!(r"^(?:[ymd年月日]+|[hms時分秒]+)$").is_match(remark);
    is_among(remark, "必須 任意 required optional 半角 全角 半角数字 数字 数値 あれば")
        || listed(remark).is_some_and(|other| other.field == field)
        || match field {
            Field::Points => is_among(remark, "点") || is_a_date(),
            Field::Rank => is_a_date() || is_among(remark, "自己申告 申告 免状 dankyu kyudan"),
            Field::Komi | Field::ReverseKomi | Field::Manner => is_among(remark, "目 points pts"),
            Field::Stones | Field::Handicap => is_among(remark, "子 stones 置石"),
            Field::Board => is_among(remark, "19139 91319"),
            Field::Reading => is_among(remark, "ひらがな かたかな かな"),
            Field::Result => is_among(remark, "bw 勝負 勝ち負け sgf"),
            _ if field.tells_when() || matches!(field, Field::Time | Field::JoinedOn | Field::LeftOn) => {
                is_a_format() || is_among(remark, "西暦 和暦 令和 曜日 曜")
            }
            _ if field.names_a_person() => is_among(remark, "漢字 敬称略 ふるねーむ 氏名 名前 name 会員番号 番号"),
            _ => false,
        }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn field_of(heading: &str) -> Option<Field> {
        meaning_of(heading).map(|meaning| meaning.field)
    }

    #[test]
    fn a_further_word_can_turn_a_heading_round() {
        let headings = [
            (Field::ReverseKomi, "コミ(白から)|逆コミ|逆コミ（目）|Reverse komi|komi (White gives)|ｺﾐ【白出し】"),
            (Field::Komi, "コミ（目）|コミ(黒から)|Komi (コミ)"),
            (Field::OpponentResult, "勝敗(相手)|相手の勝敗|result (player2)|Opponent's result|player2 result"),
            (Field::BlackResult, "黒の勝敗|勝敗（黒番）|result for black|black_result|흑 결과"),
            (Field::Points, "現在の点数|今月点数|持ち点（4月1日現在）|Current points|持ち点(点)"),
            (Field::WhitePoints, "白点数|white points|持ち点（白）"),
            (Field::Reading, "氏名（フリガナ）|名前よみ"),
            (Field::Black, "黒番（下手）|氏名(黒)"),
        ];
        for (field, spellings) in headings {
            for heading in spellings.split('|') {
                assert_eq!(field_of(heading), Some(field), "{heading}");
            }
        }
    }

    #[test]
    fn a_word_that_is_not_understood_makes_the_heading_unknown() {
        let unknown = "先月点数|持ち点（前回）|コミ(白)|勝ち点|黒勝ち|白点|氏名（保護者）|日付（入会）|result (predicted)|備考2|winner (last year)";
        for heading in unknown.split('|') {
            assert_eq!(field_of(heading), None, "{heading}");
        }
    }

    #[test]
    fn a_number_says_which_game() {
        let game = |heading| meaning_of(heading).and_then(|meaning| Some((meaning.field, meaning.game?)));
        assert_eq!(["相手2", "相手②"].map(game), [Some((Field::Opponent, GameNumber::Bare(2))); 2]);
        assert_eq!(
            ["3回戦 勝敗", "R3 result", "勝敗（三回戦）"].map(game),
            [Some((Field::Result, GameNumber::Round(3))); 3]
        );
        assert_eq!(game("第1局"), Some((Field::Game, GameNumber::Game(1))));
        assert_eq!(game("player2"), None);
    }
}

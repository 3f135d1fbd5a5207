//! Results.

use super::{compact, decimal, is_among, pattern, plain};
use crate::handicap::{Color, numerals};
use crate::points::result::{GameResult, Margin};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ResultCell {
    /// Names the winner's colour, or has no winner.
    ByColor(GameResult<Color>),
    /// Whether "I" won, whoever that is: ○, 負け, `1-0`.
    Own(GameResult<bool>),
    /// How it was won, and not by whom: 中押し, 3目半.
    Manner(GameResult<()>),
    Unfinished,
    Bye,
}

const MARKS: [(&str, bool); 2] = [("○〇◯", true), ("●×✕", false)];

pub fn read(cell: &str) -> Option<ResultCell> {
    let text = compact(cell);
    // The Nihon Ki-in puts the number of moves in front.
    let text = pattern!(r"^[0-9]+[手수](?:完|まで|끝|以下略)?[,、]?").replace(&text, "");
    let text = text.trim_end_matches(['.', '。']);
    let fixed = [
        (
            "jigo draw drawn tie 0 = 1/2-1/2 1⁄2-1⁄2 1⁄2 0.5 0.5-0.5 △ 持碁 ジゴ じご 引き分け 引分け 引分 分 和棋 和 무승부 빅",
            ResultCell::ByColor(GameResult::Jigo),
        ),
        ("void no_result noresult 無勝負 无胜负 無効 三コウ", ResultCell::ByColor(GameResult::NoResult)),
        (
            "? unknown unfinished pending tbd 打ち掛け 打掛け 打掛 打ちかけ 中断 未了 未定 未対局 対局中 延期 中止 未完",
            ResultCell::Unfinished,
        ),
        ("bye 抜け番 抜番 休み 休 欠席 欠 空き番 手空き absent 轮空", ResultCell::Bye),
        ("○ 〇 ◯ ⚪ o 1-0 1:0 白星", ResultCell::Own(GameResult::Win(true, None))),
        ("● ⚫ × ✕ ✖ x l 0-1 0:1 黒星", ResultCell::Own(GameResult::Win(false, None))),
        ("□", ResultCell::Own(GameResult::Forfeit(true))),
        ("■", ResultCell::Own(GameResult::Forfeit(false))),
    ];
    let bare = text.trim_end_matches(['\u{fe0e}', '\u{fe0f}']);
    if let Some((_, cell)) = fixed.into_iter().find(|(words, _)| is_among(bare, words)) {
        return Some(cell);
    }

    with_a_mark(bare).or_else(|| with_a_cause(text)).or_else(|| in_words(text))
}

/// `○中押し`, `●3目半`.
fn with_a_mark(text: &str) -> Option<ResultCell> {
    let (won, rest) = MARKS.iter().find_map(|&(marks, won)| {
        let is_mark = |c| marks.contains(c);
        Some((won, text.strip_prefix(is_mark).or_else(|| text.strip_suffix(is_mark))?))
    })?;
    let (said, manner) = split_verdict(rest);
    let manner = read_manner(manner).filter(|_| said.is_none_or(|said| said == won))?;
    Some(ResultCell::Own(manner.map(|()| won)))
}

/// `白時間切れで黒勝ち`, and `ジゴ白勝ち` where the rules give jigo to one side.
fn with_a_cause(text: &str) -> Option<ResultCell> {
    let causes = pattern!(
        "^(?:(?:ジゴ|持碁)[で、,(]?|([黒白]番?)[のが]?(時間切れ|切れ|投了|反則|欠席|棄権)(?:負け)?(?:で|により|のため|、|,))(.+?)\\)?$"
    );
    let found = causes.captures(text)?;
    let ResultCell::ByColor(result) = in_words(&found[3])? else { return None };
    let winner =
        result.winner().filter(|&winner| found.get(1).and_then(|loser| color(loser.as_str())) != Some(winner))?;
    Some(ResultCell::ByColor(match found.get(2).map(|cause| cause.as_str()) {
        Some("時間切れ" | "切れ") => GameResult::Win(winner, Some(Margin::Time)),
        Some("投了") => GameResult::Win(winner, Some(Margin::Resignation)),
        Some("欠席" | "棄権") => GameResult::Forfeit(winner),
        _ => result,
    }))
}

fn in_words(text: &str) -> Option<ResultCell> {
    // 2勝 counts games.
    if pattern!("^[^0-9+]*[0-9一二三四五六七八九十]+(?:[勝敗負胜负승패]|wins?|loss(?:es)?)$").is_match(text)
    {
        return None;
    }
    let (color, rest) = split_color(text);
    let (won, manner) = split_verdict(rest);
    // 黒時間切れ may be how Black won or how Black lost, and B-3.5 may be a deficit.
    let may_be_the_losers =
        pattern!("^[(,]?(?:-|resign|time|forfeit|default|時間|切れ|反則|不戦|不战|超时|弃权|기권|시간)");
    if color.is_some() && won.is_none() && may_be_the_losers.is_match(manner) {
        return None;
    }
    let manner = read_manner(manner)?;
    Some(match (color, won) {
        (Some(color), Some(false)) => ResultCell::ByColor(manner.map(|()| color.opposite())),
        (Some(color), _) => ResultCell::ByColor(manner.map(|()| color)),
        (None, Some(won)) => ResultCell::Own(manner.map(|()| won)),
        (None, None) if text.is_empty() || decimal(text).is_some() => return None,
        (None, None) => ResultCell::Manner(manner),
    })
}

/// How a game was won, in a column of its own.
pub fn manner(cell: &str) -> Option<GameResult<()>> {
    let text = compact(cell);
    match read(&text) {
        _ if is_among(&text, "0 0.0") => None,
        Some(ResultCell::ByColor(result @ (GameResult::Jigo | GameResult::NoResult))) if text != "0.5" => {
            Some(result.map(drop))
        }
        _ => read_manner(split_verdict(&text).1),
    }
}

/// A result that is a bare number, in halves.
pub fn score(cell: &str) -> Option<i32> {
    let is_number = cell.starts_with(|c: char| c.is_numeric() || c == '-');
    is_number.then(|| decimal(&compact(cell)))?.map(|number| (number * 2.0) as i32)
}

pub fn is_bye(cell: &str) -> bool {
    matches!(
        read(cell),
        Some(ResultCell::Bye | ResultCell::Own(GameResult::Forfeit(_)) | ResultCell::Manner(GameResult::Forfeit(())))
    )
}

/// Whether a cell begins or ends with one of a table's marks.
pub fn has_a_mark(cell: &str) -> bool {
    const TABLE_MARKS: [char; 7] = ['○', '〇', '◯', '●', '×', '△', '□'];
    cell.starts_with(TABLE_MARKS) || cell.ends_with(TABLE_MARKS)
}

/// The opponent and the result in a cell such as `3○`, `3黒○中押し`, `● 佐藤` or `12+`.
pub fn with_opponent(cell: &str) -> (Option<&str>, Option<&str>) {
    let forms = pattern!(
        r"^(?:(?<mark>[○〇◯●×△□■])\s*(?<after>.+)|(?<before>.+?)\s*(?<last>[○〇◯●×△□■])|(?<number>\d+)\s*(?<sign>[-+=＋－＝]|[WLDwld]|勝ち?|負け?))$"
    );
    let with_more = pattern!(r"(?s)^(?:([\d①-⑳]+)\s*([黒白]?番?[○〇◯●×△□■].*)|([^○〇◯●×△□■]+?)\s*([○〇◯●×△□■].+))$");
    let halves = with_more.captures(cell).map(|found| found.extract().1);
    if let Some([opponent, result]) = halves.filter(|[opponent, _]| color(opponent).is_none()) {
        return (Some(opponent), Some(result));
    }
    let Some(found) = forms.captures(cell) else {
        return if read(cell).is_some() && score(cell).is_none() { (None, Some(cell)) } else { (Some(cell), None) };
    };
    let part = |names: [&str; 3]| names.into_iter().find_map(|name| found.name(name)).map(|part| part.as_str());
    let result = part(["mark", "last", "sign"]).map(|sign| match sign {
        "+" | "＋" | "W" | "w" => "○",
        "-" | "－" | "L" | "l" => "●",
        "=" | "＝" | "D" | "d" => "△",
        mark => mark,
    });
    (part(["after", "before", "number"]), result)
}

/// Whether a cell is plainly the result of one game, as a tick in a roster is not.
pub fn is_of_a_game(cell: &str) -> bool {
    let names_a_color =
        matches!(read(cell), Some(ResultCell::ByColor(result)) if result.winner().is_some()) && color(cell).is_none();
    names_a_color || has_an_opponent(cell) || pattern!(r"^[0-9]{1,3}[-+=][/!][a-z]?[0-9]*$").is_match(cell)
}

/// As `3○` has, and `○中押し` or `○1/10` has not.
pub fn has_an_opponent(cell: &str) -> bool {
    let (Some(opponent), Some(_)) = with_opponent(cell) else { return false };
    super::entry_number(opponent).is_some()
        || (read(cell).is_none() && opponent.chars().all(|c| c.is_alphabetic() || c.is_whitespace()))
}

/// The name in `青木さんの中押し勝ち` or `Ann won`, and that player's result.
pub fn with_a_name(cell: &str) -> Option<(String, GameResult<bool>)> {
    let text = plain(cell);
    let mut splits = pattern!(r"(?:さん|氏|君)?[のが]|さん| ").find_iter(&text).collect::<Vec<_>>().into_iter();
    let is_won =
        |rest: &str| if let Some(ResultCell::Own(result)) = in_words(&compact(rest)) { Some(result) } else { None };
    let found = splits.find_map(|split| Some((&text[..split.start()], is_won(&text[split.end()..])?)));
    let (name, result) = found.or_else(|| {
        let (_, [name, rest]) = pattern!("^(.+?)((?:中押し?|不戦)?(?:勝ち|負け))$").captures(&text)?.extract();
        Some((name, is_won(rest)?))
    })?;
    (!name.is_empty()).then(|| (name.to_owned(), result))
}

/// A colour alone.
pub fn color(cell: &str) -> Option<Color> {
    match compact(cell).as_str() {
        "先" | "先手" | "●" => Some(Color::Black),
        "後手" | "○" | "〇" => Some(Color::White),
        text => Some(split_color(text)).filter(|(_, rest)| rest.is_empty())?.0,
    }
}

fn split_color(text: &str) -> (Option<Color>, &str) {
    let Some(found) =
        pattern!(r"^(?:(black|黒番?|先番|下手|黑[方棋]?|흑|b\b)|white|白[番方棋]?|上手|백|w\b)[のが]?").captures(text)
    else {
        return (None, text);
    };
    (Some(if found.get(1).is_some() { Color::Black } else { Color::White }), &text[found[0].len()..])
}

/// Takes out the word for winning or losing, from either end.
fn split_verdict(text: &str) -> (Option<bool>, &str) {
    let words =
        [(Some(true), "wins won win 勝ち 勝利 勝 胜 승"), (Some(false), "loses lost loss lose 負け 敗け 負 敗 负 패")];
    for (won, words) in words {
        if let Some(rest) =
            words.split(' ').find_map(|word| text.strip_suffix(word).or_else(|| text.strip_prefix(word)))
        {
            return (won, rest);
        }
    }
    // Whoever resigns has lost.
    ["resigns", "resigned", "投了"].iter().find(|word| text == **word).map_or((None, text), |_| (Some(false), "r"))
}

fn read_manner(text: &str) -> Option<GameResult<()>> {
    let text = text.trim_start_matches(['+', '(', ',']).trim_end_matches(')');
    let text = ["by", "on"].iter().find_map(|word| text.strip_prefix(word)).unwrap_or(text);
    let margin = match text {
        _ if text.is_empty() || is_among(text, "? 反則 j judge 判定 points score count counting 作り碁 目数 地") => {
            None
        }
        _ if is_among(text, "f forfeit default walkover w/o wo noshow 不戦 不战 弃权 부전 기권") => {
            return Some(GameResult::Forfeit(()));
        }
        _ if is_among(text, "r res resign resigned resignation 投了 中押し 中押 中 中盘 中盤 불계") => {
            Some(Margin::Resignation)
        }
        _ if is_among(text, "t time timeout 時間切れ 時間切 時間 切れ 超时 시간") => Some(Margin::Time),
        // A margin in stones is by Chinese counting, and is not our points.
        _ if pattern!(r"^[0-9./又⁄]+子$").is_match(text) => None,
        // The winner is trusted even where the margin is odd.
        _ => Margin::score(points(text)?),
    };
    Some(GameResult::Win((), margin))
}

/// `3.5`, `3目半`, `半目`, `三目`, `2집반`, `4 points`.
pub fn points(text: &str) -> Option<f64> {
    if is_among(text, "半目 半 반집") {
        return Some(0.5);
    }
    let (text, half) = text.strip_suffix(['半', '반']).map_or((text, 0.0), |whole| (whole, 0.5));
    let number =
        ["目", "집", "points", "point", "pts", "moku"].iter().find_map(|unit| text.strip_suffix(unit)).unwrap_or(text);
    let number = decimal(number).or_else(|| numerals::read(number).map(f64::from))?;
    Some(number + f64::copysign(half, number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_are_read_in_four_languages() {
        let spellings = [
            ("B", "B|b|black|Black wins|黒|黒勝ち|黒番の勝ち|白負け|B+|B+4.25|黑胜3又3/4子"),
            ("W", "W|white|白|黒負け|白反則勝ち"),
            (
                "B+R",
                "B+R|Ｂ＋Ｒ|B+Resign|黒中押し勝ち|257手完, 黒中押し勝ち|黑中盘胜|흑 불계승|White resigns|白投了|Black wins by resignation",
            ),
            ("W+R", "백 불계승"),
            ("W+3.5", "W+3.5|W+3,5|白3目半勝ち|白三目半勝|백 3집반승|White won by 3.5 points"),
            ("W+0.5", "白半目勝ち"),
            ("B+T", "B+T|B+Time|黒時間切れ勝ち|白時間切れ負け"),
            ("B+F", "B+Forfeit|黒不戦勝|白不戦敗"),
            ("jigo", "0|Draw|持碁|ジゴ|ｼﾞｺﾞ|△|½-½"),
            ("no_result", "Void|無勝負"),
        ];
        for (meant, spellings) in spellings {
            for spelling in spellings.split('|') {
                assert_eq!(read(spelling), Some(ResultCell::ByColor(meant.parse().unwrap())), "{spelling}");
            }
        }
    }

    #[test]
    fn marks_are_someones_own_result() {
        let own = |won| Some(ResultCell::Own(GameResult::Win(won, None)));
        assert_eq!(["○", "〇", "◯", "勝", "win", "1-0", "白星"].map(read), [own(true); 7]);
        assert_eq!(["●", "×", "負", "Loss", "0-1", "黒星"].map(read), [own(false); 6]);
        assert_eq!(read("不戦敗"), Some(ResultCell::Own(GameResult::Forfeit(false))));
    }

    #[test]
    fn a_result_may_give_its_cause_or_name_its_winner() {
        for (meant, spellings) in [
            ("W", "ジゴ白勝ち|持碁（白勝ち）|上手勝ち|上手の勝ち|下手負け|W+J"),
            ("B+T", "白時間切れで黒勝ち|白の時間切れにより黒の勝ち"),
            ("W+R", "黒投了で白勝ち|上手中押し勝ち"),
        ] {
            for spelling in spellings.split('|') {
                assert_eq!(read(spelling), Some(ResultCell::ByColor(meant.parse().unwrap())), "{spelling}");
            }
        }
        assert_eq!(read("黒時間切れで黒勝ち"), None);
        assert_eq!(read("○中押し"), Some(ResultCell::Own(GameResult::Win(true, Some(Margin::Resignation)))));
        assert_eq!(read("●3目半"), Some(ResultCell::Own(GameResult::Win(false, Margin::score(3.5)))));
        assert_eq!(with_a_name("井の頭 一さんの負け"), Some(("井の頭 一".to_owned(), GameResult::Win(false, None))));
        assert_eq!(with_a_name("Ann Lee won").map(|(name, _)| name).as_deref(), Some("ann lee"));
    }

    #[test]
    fn a_count_of_games_is_no_margin() {
        assert_eq!(["2勝", "3敗", "二勝", "黒2勝", "2 wins", "3승", "2勝1敗", "○負け"].map(read), [None; 8]);
    }

    #[test]
    fn a_colour_with_a_way_of_losing_does_not_say_who_won() {
        let unsure =
            ["Black resign", "黒時間切れ", "Black timeout", "黒反則", "Black forfeit", "흑 기권", "B-3.5", "黒-3.5"];
        assert_eq!(unsure.map(read), [None; 8]);
        assert_eq!(read("黒中押し"), read("Black by resignation"));
    }

    #[test]
    fn a_name_or_a_bare_number_is_no_result() {
        assert_eq!(["黒田", "白石 勝", "Blackwell", "Wendy", "Bob", "勝田", "3", "B+W"].map(read), [None; 8]);
        assert_eq!([read("打ち掛け"), read("?")], [Some(ResultCell::Unfinished); 2]);
    }
}

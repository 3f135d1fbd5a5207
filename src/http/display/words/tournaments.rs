//! A tournament's terms in words.

use crate::text::{Language, text};
use crate::tournament::{Format, Score, Tiebreak};

pub fn format(language: Language, format: &Format) -> String {
    let name = match format {
        Format::League => text!("League", "リーグ戦（総当たり）"),
        Format::Swiss => text!("Swiss", "スイス方式"),
        Format::Knockout => text!("Knockout", "トーナメント"),
        Format::Match => text!("Team match", "団体戦"),
        Format::Season => text!("Season", "期間戦"),
        Format::Mcmahon => text!("McMahon", "マクマホン方式"),
    };
    name.say(language)
}

pub fn about_format(language: Language, format: &Format) -> String {
    let meaning = match format {
        Format::League => text!(
            "Everyone plays everyone, in a day or over months.",
            "全員が1局ずつ打ちます。1日でも、数か月かけても。"
        ),
        Format::Swiss => text!(
            "Four rounds, in which equal scores meet. Nobody is out.",
            "同じ勝ち数どうしで4回戦。負けても最後まで打てます。"
        ),
        Format::Knockout => text!("Whoever loses is out.", "負けたら終わりの勝ち抜き戦です。"),
        Format::Match => text!("Two teams, board by board.", "2チームに分かれ、強い順に当たります。"),
        Format::Season => text!(
            "The ordinary games of a period count. Nothing is paired.",
            "期間中のふだんの対局を数えます。組み合わせはありません。"
        ),
        Format::Mcmahon => {
            text!("Swiss from starting scores by rank, as abroad.", "段級位に応じた点から始めるスイス方式です。")
        }
    };
    meaning.say(language)
}

pub fn round(language: Language, round: &i64) -> String {
    text!("Round {round}", "{round}回戦").say(language)
}

/// A bare letter or number gets the word for a class.
pub fn class(language: Language, class: &str) -> String {
    if class.chars().count() == 1 { text!("Class {class}", "{class}クラス").say(language) } else { class.to_owned() }
}

pub fn place(language: Language, place: usize, is_final: bool) -> String {
    let ending = match (place % 10, place % 100) {
        (_, 11..=13) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
        _ => "th",
    };
    match place {
        1 if is_final => text!("Winner", "優勝").say(language),
        2 if is_final => text!("Runner-up", "準優勝").say(language),
        _ => text!("{place}{ending}", "{place}位").say(language),
    }
}

pub fn result_mark(own: Score, theirs: Score) -> &'static str {
    match (own, theirs) {
        (Score::ONE, _) => "○",
        (_, Score::ONE) => "●",
        (Score::HALF, _) => "△",
        _ => "×",
    }
}

pub fn tiebreak(language: Language, tiebreak: &Tiebreak) -> String {
    match tiebreak {
        Tiebreak::Score => text!("Score", "勝点").say(language),
        Tiebreak::Wins => text!("Wins", "勝ち数").say(language),
        Tiebreak::WinsLessLosses => text!("Wins less losses", "勝ち越し").say(language),
        Tiebreak::WinRate => text!("Win rate", "勝率").say(language),
        Tiebreak::Sos => "SOS".to_owned(),
        Tiebreak::Sosos => "SOSOS".to_owned(),
        Tiebreak::Sodos => "SODOS".to_owned(),
        Tiebreak::Direct => text!("Direct", "直接対決").say(language),
    }
}

pub fn about_tiebreak(language: Language, tiebreak: &Tiebreak, format: Format) -> String {
    let meaning = match (tiebreak, format) {
        (Tiebreak::Score, Format::Mcmahon) => text!(
            "The starting score of the rank, and 1 for a win or a bye. Two rounds sat out are also 1.",
            "段級位で決まる最初の点に、勝ちと不戦勝で1点を足します。休みは2回で1点です。"
        ),
        (Tiebreak::Score, Format::Swiss) => {
            text!("1 for a win or a bye, and ½ for a jigo.", "勝ちと不戦勝が1点、持碁が0.5点です。")
        }
        (Tiebreak::Score, _) => text!("1 for a win, and ½ for a jigo.", "勝ちが1点、持碁が0.5点です。"),
        (Tiebreak::Wins, _) => text!("Whoever has won more games.", "勝った局数の多い方が上です。"),
        (Tiebreak::WinsLessLosses, _) => {
            text!("The games won, less the games lost.", "勝ち数から負け数を引いた数です。")
        }
        (Tiebreak::WinRate, _) => {
            text!("The share of games won. A jigo is half.", "打った対局のうち、勝った割合です。持碁は半分に数えます。")
        }
        (Tiebreak::Sos, Format::Mcmahon) => text!(
            "The opponents' scores added up, allowing for the handicaps. It favours whoever met the stronger field.",
            "当たった相手の勝点を、置石の分を加減して合計します。成績のよい相手と多く当たった方が上です。"
        ),
        (Tiebreak::Sos, _) => text!(
            "The opponents' scores added up. It favours whoever met the stronger field.",
            "当たった相手の勝点の合計です。成績のよい相手と多く当たった方が上です。"
        ),
        (Tiebreak::Sosos, _) => text!("The opponents' SOS added up.", "当たった相手の SOS の合計です。"),
        (Tiebreak::Sodos, _) => text!(
            "The scores of those beaten, added up. It favours whoever beat the stronger players.",
            "勝った相手の勝点の合計です。成績のよい相手に勝った方が上です。"
        ),
        (Tiebreak::Direct, _) => text!(
            "The wins among those who are level. It counts only if they have all met.",
            "並んだ方どうしの対局で、多く勝った方が上です。全員が互いに打っているときだけ使います。"
        ),
    };
    meaning.say(language)
}

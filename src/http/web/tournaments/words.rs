//! A tournament's terms as the pages say them.

use crate::http::web::visit::Visit;
use crate::tournament::{Format, Score, Tiebreak};

impl Visit {
    pub fn format(&self, format: &Format) -> &'static str {
        match format {
            Format::League => self.t("League", "リーグ戦（総当たり）"),
            Format::Swiss => self.t("Swiss", "スイス方式"),
            Format::Knockout => self.t("Knockout", "トーナメント"),
            Format::Match => self.t("Team match", "団体戦"),
            Format::Season => self.t("Season", "期間戦"),
            Format::Mcmahon => self.t("McMahon", "マクマホン方式"),
        }
    }

    pub fn about_format(&self, format: &Format) -> &'static str {
        match format {
            Format::League => self.t(
                "Everyone plays everyone, in a day or over months.",
                "全員が1局ずつ打ちます。1日でも、数か月かけても。",
            ),
            Format::Swiss => self.t(
                "Four rounds, in which equal scores meet. Nobody is out.",
                "同じ勝ち数どうしで4回戦。負けても最後まで打てます。",
            ),
            Format::Knockout => self.t("Whoever loses is out.", "負けたら終わりの勝ち抜き戦です。"),
            Format::Match => self.t("Two teams, board by board.", "2チームに分かれ、強い順に当たります。"),
            Format::Season => self.t(
                "The ordinary games of a period count. Nothing is paired.",
                "期間中のふだんの対局を数えます。組み合わせはありません。",
            ),
            Format::Mcmahon => {
                self.t("Swiss from starting scores by rank, as abroad.", "段級位に応じた点から始めるスイス方式です。")
            }
        }
    }

    pub fn round(&self, round: &i64) -> String {
        self.fill("Round {}", "{}回戦", round)
    }

    /// A bare letter or number gets the word for a class.
    pub fn class(&self, class: &str) -> String {
        if class.chars().count() == 1 { self.fill("Class {}", "{}クラス", class) } else { class.to_owned() }
    }

    pub fn place(&self, place: usize, is_final: bool) -> String {
        let ending = match (place % 10, place % 100) {
            (_, 11..=13) => "th",
            (1, _) => "st",
            (2, _) => "nd",
            (3, _) => "rd",
            _ => "th",
        };
        match place {
            1 if is_final => self.t("Winner", "優勝").to_owned(),
            2 if is_final => self.t("Runner-up", "準優勝").to_owned(),
            _ => self.language.pick(format!("{place}{ending}"), format!("{place}位")),
        }
    }

    pub fn result_mark(&self, own: Score, theirs: Score) -> &'static str {
        match (own, theirs) {
            (Score::ONE, _) => "○",
            (_, Score::ONE) => "●",
            (Score::HALF, _) => "△",
            _ => "×",
        }
    }

    pub fn tiebreak(&self, tiebreak: &Tiebreak) -> &'static str {
        match tiebreak {
            Tiebreak::Score => self.t("Score", "勝点"),
            Tiebreak::Wins => self.t("Wins", "勝ち数"),
            Tiebreak::WinsLessLosses => self.t("Wins less losses", "勝ち越し"),
            Tiebreak::WinRate => self.t("Win rate", "勝率"),
            Tiebreak::Sos => "SOS",
            Tiebreak::Sosos => "SOSOS",
            Tiebreak::Sodos => "SODOS",
            Tiebreak::Direct => self.t("Direct", "直接対決"),
        }
    }

    pub fn about_tiebreak(&self, tiebreak: &Tiebreak, format: Format) -> &'static str {
        match (tiebreak, format) {
            (Tiebreak::Score, Format::Mcmahon) => self.t(
                "The starting score of the rank, and 1 for a win or a bye. Two rounds sat out are also 1.",
                "段級位で決まる最初の点に、勝ちと不戦勝で1点を足します。休みは2回で1点です。",
            ),
            (Tiebreak::Score, Format::Swiss) => self.t("1 for a win or a bye, and ½ for a jigo.", "勝ちと不戦勝が1点、持碁が0.5点です。"),
            (Tiebreak::Score, _) => self.t("1 for a win, and ½ for a jigo.", "勝ちが1点、持碁が0.5点です。"),
            (Tiebreak::Wins, _) => self.t("Whoever has won more games.", "勝った局数の多い方が上です。"),
            (Tiebreak::WinsLessLosses, _) => self.t("The games won, less the games lost.", "勝ち数から負け数を引いた数です。"),
            (Tiebreak::WinRate, _) => self.t("The share of games won. A jigo is half.", "打った対局のうち、勝った割合です。持碁は半分に数えます。"),
            (Tiebreak::Sos, Format::Mcmahon) => self.t(
                "The opponents' scores added up, allowing for the handicaps. It favours whoever met the stronger field.",
                "当たった相手の勝点を、置石の分を加減して合計します。成績のよい相手と多く当たった方が上です。",
            ),
            (Tiebreak::Sos, _) => self.t(
                "The opponents' scores added up. It favours whoever met the stronger field.",
                "当たった相手の勝点の合計です。成績のよい相手と多く当たった方が上です。",
            ),
            (Tiebreak::Sosos, _) => self.t("The opponents' SOS added up.", "当たった相手の SOS の合計です。"),
            (Tiebreak::Sodos, _) => self.t(
                "The scores of those beaten, added up. It favours whoever beat the stronger players.",
                "勝った相手の勝点の合計です。成績のよい相手に勝った方が上です。",
            ),
            (Tiebreak::Direct, _) => self.t(
                "The wins among those who are level. It counts only if they have all met.",
                "並んだ方どうしの対局で、多く勝った方が上です。全員が互いに打っているときだけ使います。",
            ),
        }
    }
}

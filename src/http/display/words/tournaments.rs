//! A tournament's terms in words.

use crate::text::{Language, Text, label, text};
use crate::tournament::{DrawnMatch, Event, Format, Jigo, Margins, PromotionRow, Score, Settings, Tiebreak};

pub fn format(language: Language, format: &Format) -> String {
    let name = match format {
        Format::League => text!("League", "リーグ戦（総当たり）"),
        Format::Swiss => text!("Swiss", "スイス方式"),
        Format::Knockout => text!("Knockout", "トーナメント"),
        Format::Match => text!("Match of two teams", "対抗戦（2チーム）"),
        Format::Season => text!("Season", "期間戦"),
        Format::Mcmahon => text!("McMahon", "マクマホン方式"),
    };
    name.say(language)
}

/// With the size of its teams.
pub fn kind_of_event(language: Language, own: &Format, settings: &Settings) -> String {
    let format = format(language, own);
    settings
        .team_size
        .map_or(format.clone(), |size| text!("Teams of {size}, {format}", "{size}人制団体戦・{format}").say(language))
}

pub fn board_in_a_team(language: Language, position: &i64) -> String {
    let name = "主副三四五六七八九".chars().nth(*position as usize - 1).map_or(position.to_string(), String::from);
    text!("Board {position}", "{name}将").say(language)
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
        Tiebreak::WinsTimesRate => text!("Wins × rate", "勝ち数×勝率").say(language),
        Tiebreak::Boards => text!("Boards", "総勝数").say(language),
        Tiebreak::TopBoards => text!("Top boards", "主将からの勝数").say(language),
        Tiebreak::Margin => text!("Margins", "目数差").say(language),
        Tiebreak::WinsByRound => text!("Wins by round", "回戦点").say(language),
        Tiebreak::Seed => text!("Starting order", "開始時の順位").say(language),
        Tiebreak::Sos => "SOS".to_owned(),
        Tiebreak::Sosos => "SOSOS".to_owned(),
        Tiebreak::Sodos => "SODOS".to_owned(),
        Tiebreak::Direct => text!("Direct", "直接対決").say(language),
    }
}

/// With the values that are in force.
fn about_the_score(event: &Event) -> Text {
    let (settings, format) = (event.settings(), event.format());
    let (scores, is_of_teams) = (&settings.scores, event.board_wins.is_some());
    let (win, jigo, loss) = (scores.win(), scores.jigo(), scores.loss());
    let mut words = match (is_of_teams, settings.drawn_match) {
        (true, DrawnMatch::Half) => text!(
            "The team with more boards wins the match. A win is {win}, a draw {jigo} and a loss {loss}.",
            "勝った人数の多いチームの勝ちです。勝ちが{win}点、引き分けが{jigo}点、負けが{loss}点です。"
        ),
        (true, DrawnMatch::TopBoard) => text!(
            "The team with more boards wins the match, or with as many, the one that won the highest. A win is {win} and a loss {loss}.",
            "勝った人数の多いチームの勝ちで、同数なら主将戦で決めます。勝ちが{win}点、負けが{loss}点です。"
        ),
        (false, _) if event.jigo == Jigo::Half => text!(
            "A win is {win}, a jigo {jigo} and a loss {loss}.",
            "勝ちが{win}点、持碁が{jigo}点、負けが{loss}点です。"
        ),
        (false, _) => text!("A win is {win} and a loss {loss}.", "勝ちが{win}点、負けが{loss}点です。"),
    };
    let (forfeit_win, forfeit_loss, bye) = (scores.forfeit_win(), scores.forfeit_loss(), scores.bye());
    if (forfeit_win, forfeit_loss) != (win, loss) {
        words = words.then(&text!(
            "By forfeit, they are {forfeit_win} and {forfeit_loss}.",
            "不戦勝は{forfeit_win}点、不戦敗は{forfeit_loss}点です。"
        ));
    }
    if format.is_swiss() {
        words = words.then(&text!("A bye is {bye}.", "相手のいない回は{bye}点です。"));
    }
    if format == Format::Mcmahon {
        words = words.then(&text!(
            "These are added to the starting score of the rank. Two rounds sat out are 1.",
            "これを、段級位で決まる最初の点に足します。休みは2回で1点です。"
        ));
    }
    words
}

fn about_the_margins(Margins { resignation, time, forfeit, most }: Margins) -> Text {
    let words = text!(
        "The points won by, less the points lost by. A resignation is {resignation}, a loss on time {time} and a forfeit {forfeit}.",
        "勝った目数を足し、負けた目数を引きます。中押しは{resignation}目、時間切れは{time}目、不戦は{forfeit}目と数えます。"
    );
    most.map_or(words.clone(), |most| {
        words.then(&text!("No game counts for more than {most}.", "1局で{most}目までです。"))
    })
}

pub fn promotion(language: Language, row: &PromotionRow) -> String {
    let ends = [row.from, row.to].map(|rank| rank.map(|rank| rank.label(language)).unwrap_or_default());
    let ranks = row.from.or(row.to).map(|_| text!("{}", "{}で申し込み", ends.join(text!("–", "〜").get(language))));
    let wins = row.wins.map(|wins| text!("at least {wins} won", "{wins}勝以上"));
    let place = row.place.map(|place| text!("place {place} or better", "{place}位以内"));
    let conditions: Vec<String> =
        [ranks, wins, place].into_iter().flatten().map(|condition| condition.say(language)).collect();
    let who = if conditions.is_empty() {
        text!("everyone", "全員").say(language)
    } else {
        conditions.join(label::COMMA.get(language))
    };
    match row.up {
        0 => text!("{who}: the entered rank", "{who}：申し込みの段級位で認定").say(language),
        up => text!("{who}: {up} above the entered rank", "{who}：申し込みより{up}つ上で認定").say(language),
    }
}

pub fn about_tiebreak(language: Language, tiebreak: &Tiebreak, event: &Event) -> String {
    let meaning = match (tiebreak, event.format()) {
        (Tiebreak::Score, _) => about_the_score(event),
        (Tiebreak::Margin, _) => about_the_margins(event.settings().margins),
        (Tiebreak::WinsByRound, _) => text!(
            "A win is 10 in round 1, 11 in round 2, and so on.",
            "1回戦の勝ちは10点、2回戦は11点、3回戦は12点…として足します。"
        ),
        (Tiebreak::WinsTimesRate, _) => text!(
            "The wins, times the share of games won: 6 of 8 is 6 × 0.75 = 4.5.",
            "勝ち数に勝率を掛けます。8局で6勝なら、6×0.75で4.5です。"
        ),
        (Tiebreak::Boards, _) => text!(
            "The games that all of the team have won. A jigo is half.",
            "チーム全員の勝ち数の合計です。持碁は0.5勝です。"
        ),
        (Tiebreak::TopBoards, _) => text!(
            "The wins on board 1, then those on board 2, and so on.",
            "主将の勝ち数を比べ、同じなら副将、三将の順に比べます。"
        ),
        (Tiebreak::Seed, _) => text!("Whoever started higher.", "始まる前の順位が上だった方が上です。"),
        (Tiebreak::Wins, Format::Swiss | Format::Mcmahon) => {
            text!(
                "Whoever has won more games. A bye is a win.",
                "勝った局数の多い方が上です。相手のいない回も勝ちに数えます。"
            )
        }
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

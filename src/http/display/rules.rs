//! A club's rules in plain sentences, for the page that edits them and the sheet on the wall.

use crate::club::rules::trial::Trial;
use crate::club::systems::describe;
use crate::handicap::{Komi, RankSystem, Stones, System, Terms, Tradition};
use crate::http::display::words;
use crate::points::handicaps::Handicaps;
use crate::points::promotion::Method;
use crate::points::promotion::window;
use crate::points::promotion::window::WindowBand;
use crate::points::ranks::RankRow;
use crate::points::ranks::{ClubRank, RankTable, Stretch};
use crate::points::rules::{JigoRule, Rules, Run, Settlement};
use crate::text::{Language, Text, label, text};

/// Makes the same words in both languages.
fn in_both(words: impl Fn(Language) -> String) -> [String; 2] {
    [Language::English, Language::Japanese].map(words)
}

pub fn of_handicaps(rules: &Rules) -> Vec<Text> {
    let handicaps = Handicaps::own(rules);
    let mut said = vec![if handicaps.uses_ranks() {
        text!("The gap between the two ranks gives the terms.", "手合は、2人の段級差で決めます。")
    } else if handicaps.ranks.stand_for_the_points() {
        text!(
            "Each rank stands for some points, and their difference gives the terms.",
            "段級位ごとの点数の差で、手合を決めます。"
        )
    } else {
        text!(
            "The difference in points gives the terms. The member with fewer takes Black.",
            "手合は持ち点の差で決め、低い方が黒を持ちます。"
        )
    }];
    match &handicaps.system {
        System::Formula(formula) => {
            let (first, each) = (formula.first_stone_at, formula.points_per_stone);
            said.push(between_equals(formula.komi_at_zero));
            said.push(text!("Each point of difference is one point of komi.", "点差1点は、コミ1目に当たります。"));
            said.push(text!(
                "Two stones go down at a difference of {first}, and one more for every {each} points after that.",
                "点差{first}点で二子になり、そこから{each}点ごとに1子増えます。"
            ));
        }
        System::Ranks(RankSystem { tradition: Tradition::Amateur, even_komi, .. }) => {
            said.push(between_equals(*even_komi));
            said.push(text!(
                "One rank apart, the weaker takes Black with no komi. From two ranks apart, it is a stone for each rank.",
                "1段級差は先、2段級差は二子で、あとは1段級ごとに1子増えます。"
            ));
        }
        System::Ranks(RankSystem { tradition: Tradition::Even, even_komi, .. }) => {
            let [terms, terms_ja] = in_both(|language| Terms::even(*even_komi).summary(language));
            said = vec![text!(
                "Every game is played on the same terms: {terms}.",
                "段級位にかかわらず、すべて{terms_ja}で打ちます。"
            )];
        }
        System::Ranks(_) => {
            let Text { en, ja } = describe(&rules.system);
            said.push(text!("{en}.", "{ja}によります。"));
        }
        _ => said
            .push(text!("The stones and komi are those of the club's table.", "置石とコミは、手合割表のとおりです。")),
    }
    if let Some(most) = rules.max_stones {
        let cap = text!("At most {most} stone(s) are given.", "置石は{most}子までです。");
        let is_paid =
            rules.points_per_stone.is_some() && rules.no_komi_from_stones.is_none_or(|from| from > most.get());
        said.push(if is_paid {
            cap.then(&text!("The rest is paid in komi.", "残りの点差はコミで補います。"))
        } else {
            cap
        });
    }
    said.extend(rules.no_komi_from_stones.map(|stones| {
        let stones_ja = Stones::new(stones).in_words().ja;
        text!("From {stones} stones there is no komi.", "{stones_ja}以上の対局は、コミなしです。")
    }));
    said
}

fn between_equals(komi: Komi) -> Text {
    let [terms, terms_ja] = in_both(|language| Terms::even(komi).summary(language));
    text!("Equals draw for colours: {terms}.", "差がないときは、{terms_ja}です。")
}

pub fn of_small_boards(rules: &Rules) -> Text {
    let (thirteen, nine) = (rules.divisor_13x13, rules.divisor_9x9);
    text!(
        "The gap is divided by {thirteen} on 13×13, and by {nine} on 9×9.",
        "13路盤では差を{thirteen}で割り、9路盤では{nine}で割って、手合を決めます。"
    )
}

pub fn of_ranks(rules: &Rules) -> Vec<Text> {
    let (ranks, mut said) = (rules.ranks(), Vec::new());
    match (ranks.table(), ranks.stand_for_the_points()) {
        (None, true) => said.push(text!("The ranks are the usual kyu and dan.", "段級位は、一般の級と段を使います。")),
        (None, false) => {
            let (shodan, width) = (rules.shodan_points, rules.points_per_rank);
            said.push(text!(
                "1 dan starts at {shodan} points, and a rank is {width} wide.",
                "初段は{shodan}点からで、{width}点ごとに1段級です。"
            ));
            said.push(text!(
                "A newcomer starts in the middle of their rank.",
                "入会時は、その段級位の真ん中の点数から始めます。"
            ));
        }
        (Some(table), true) => {
            let [names, names_ja] = in_both(|language| {
                let names: Vec<String> = table.runs_of_names().iter().map(|stretch| span(stretch, language)).collect();
                names.join(label::COMMA.get(language))
            });
            said.push(text!("The ranks, from the weakest, are {names}.", "段級位は、弱い方から {names_ja} の順です。"));
        }
        (Some(table), false) => said.extend(of_a_ladder(table)),
    }
    if !ranks.stand_for_the_points() {
        said.push(if rules.rank_follows_points {
            text!("A member's rank goes up and down with their points.", "段級位は、持ち点に合わせて上下します。")
        } else {
            text!(
                "A rank that a member was given stays, whatever their points.",
                "登録した段級位は、持ち点が動いても変わりません。"
            )
        });
    }
    said
}

fn of_a_ladder(table: &RankTable) -> Vec<Text> {
    let stretches = table.stretches();
    let [widths, widths_ja] = in_both(|language| {
        let width = |alike: &[Stretch]| {
            let (ranks, width) =
                (span(&Stretch { last: alike[alike.len() - 1].last, ..alike[0] }, language), alike[0].width);
            text!("{width} for {ranks}", "{ranks}が{width}点").say(language)
        };
        let widths: Vec<String> = stretches.chunk_by(|one, next| one.width == next.width).map(width).collect();
        widths.join(label::COMMA.get(language))
    });
    let (lowest, from) = (table.rows()[0].name, table.rows()[0].from);
    let lowest_ja = lowest.label(Language::Japanese);
    let start = if stretches.iter().all(|stretch| stretch.start.is_none()) {
        text!("A newcomer starts in the middle of their rank.", "入会時は、その段級位の真ん中の点数から始めます。")
    } else if stretches.iter().all(|stretch| stretch.start == Some(0)) {
        text!(
            "A newcomer starts at the lowest points of their rank.",
            "入会時は、その段級位の一番下の点数から始めます。"
        )
    } else {
        text!(
            "A newcomer starts at the points that the table of ranks gives.",
            "入会時は、段級位の表にある点数から始めます。"
        )
    };
    vec![
        text!(
            "The lowest rank, {lowest}, starts at {from} points.",
            "一番下の段級位は {lowest_ja} で、{from}点からです。"
        ),
        text!("The points to a rank are {widths}.", "1段級の幅は、{widths_ja}です。"),
        start,
    ]
}

fn span(&Stretch { first, last, .. }: &Stretch, language: Language) -> String {
    let [from, to] = [first, last].map(|rank| rank.label(language));
    if first == last { from } else { text!("{from} to {to}", "{from}〜{to}").say(language) }
}

pub fn of_results(rules: &Rules) -> Vec<Text> {
    if !rules.games_move_points() {
        let recorded = text!(
            "Games are recorded, and no single game changes a rank.",
            "対局の結果は記録します。1局ごとの勝ち負けでは、段級位は変わりません。"
        );
        return [recorded].into_iter().chain(of_games_that_count(rules)).collect();
    }
    let is_by_rank = rules.ranks().stand_for_the_points();
    let amount = |step: i64| {
        let amount = if is_by_rank {
            text!("{} rank|{} ranks", "{}つ", step)
        } else {
            text!("{} point|{} points", "{}点", step)
        };
        [amount.en, amount.ja]
    };
    let mut said = Vec::new();
    if rules.step > 0 {
        let [step, step_ja] = amount(rules.step);
        said.push(text!(
            "The winner goes up {step}, and the loser down as much.",
            "勝つと{step_ja}上がり、負けると{step_ja}下がります。"
        ));
    }
    if let Some(Run { games, step }) = rules.run {
        let ([step, step_ja], also) = (amount(step), if rules.step > 0 { ["a further ", "さらに"] } else { [""; 2] });
        let [further, further_ja] = also;
        said.push(text!(
            "{games} wins in a row go up {further}{step}, and {games} losses down. The count then starts again, as it does after jigo.",
            "{games}連勝で{further_ja}{step_ja}上がり、{games}連敗で{further_ja}{step_ja}下がります。上がり下がりの後と、持碁の後は、数え直します。"
        ));
    }
    said.extend(rules.step_below.map(|below| {
        let (points, [step, step_ja]) = (below.points, amount(below.step));
        text!("Whoever has under {points} points moves by {step}.", "{points}点未満の方は、1局で{step_ja}動きます。")
    }));
    said.extend(rules.provisional.map(|first| {
        let (games, [step, step_ja]) = (first.games, amount(first.step));
        text!(
            "A newcomer's first {games} game(s) move them by {step} each.",
            "入会から{games}局の間は、1局で{step_ja}動きます。"
        )
    }));
    said.extend(rules.lowest_points.map(|points| {
        let rank = rules.ranks().of_points(points);
        let rank_ja = rank.label(Language::Japanese);
        if is_by_rank {
            text!("No loss goes below {rank}.", "負けても、{rank_ja} より下には下がりません。")
        } else {
            text!(
                "No loss goes below {points} points ({rank}).",
                "負けても、{points}点（{rank_ja}）より下には下がりません。"
            )
        }
    }));
    said.push(match rules.jigo {
        JigoRule::NoChange => text!("Jigo moves nothing.", "持碁は、増減なしです。"),
        JigoRule::WhiteWins => text!("White wins jigo.", "持碁は、白の勝ちとします。"),
        JigoRule::BlackWins => text!("Black wins jigo.", "持碁は、黒の勝ちとします。"),
    });
    said.extend(match rules.settlement {
        Settlement::Game => None,
        Settlement::Day => {
            Some(text!("A day's results count from the next day.", "増減は、翌日から手合に反映します。"))
        }
        Settlement::Month => {
            Some(text!("A month's results count from the next month.", "増減は、翌月から手合に反映します。"))
        }
    });
    said.extend(of_games_that_count(rules));
    said
}

fn of_games_that_count(rules: &Rules) -> Vec<Text> {
    let [boards, boards_ja] = in_both(|language| {
        let boards = rules.rated_boards.iter().map(|size| text!("{size}×{size}", "{size}路盤").say(language));
        boards.collect::<Vec<_>>().join(text!(" and ", "・").get(language))
    });
    let stones = rules.unrated_from_stones.map(|stones| {
        let stones_ja = Stones::new(stones).in_words().ja;
        text!("A game of {stones} stones or more does not count.", "{stones_ja}以上の対局は、数えません。")
    });
    let limit = rules.max_games_per_pair_per_day.map(|games| {
        text!("Only a pair's first {games} game(s) of a day count.", "同じ相手とは、1日{games}局まで数えます。")
    });
    [text!("Games on {boards} count.", "数えるのは、{boards_ja}の対局です。")]
        .into_iter()
        .chain(stones)
        .chain(limit)
        .collect()
}

pub fn of_promotion(rules: &Rules, method: Option<Method>) -> Vec<Text> {
    match (method, rules.promotion_period) {
        (Some(Method::Window), _) => {
            let band = |band: &WindowBand| {
                let (from, from_ja, games, wins) =
                    (band.from, band.from.label(Language::Japanese), band.games, band.up_1);
                let mut said = text!(
                    "From {from}: {wins} wins in the latest {games} games go up one rank.",
                    "{from_ja}から：直近{games}局のうち{wins}勝で1つ上がります。"
                );
                let others = [
                    band.up_2.map(|wins| text!("{wins} go up two.", "{wins}勝で2つ上がります。")),
                    band.down_1.map(|wins| text!("{wins} or fewer go down one.", "{wins}勝以下で1つ下がります。")),
                    band.down_2.map(|wins| text!("{wins} or fewer go down two.", "{wins}勝以下で2つ下がります。")),
                ];
                others.iter().flatten().for_each(|other| said = said.then(other));
                said
            };
            bands_in_use(rules).iter().map(band).collect()
        }
        (Some(Method::Oteai), _) => {
            vec![text!("Promotion goes by the Oteai's points.", "昇段は、大手合の点数制で決めます。")]
        }
        (_, Some(rule)) => {
            let (games, up_at) = (rule.min_games, rule.up_at);
            let up = text!(
                "Whoever has played {games} games in the year and won {up_at}% or more goes up one rank. Jigo is left out.",
                "1年に{games}局以上打ち、勝率が{up_at}%以上の方は1つ上がります（持碁は除きます）。"
            );
            let down = rule.down_at.map(|down_at| {
                text!("With {down_at}% or less, they go down one.", "勝率が{down_at}%以下の方は1つ下がります。")
            });
            [up].into_iter().chain(down).collect()
        }
        (_, None) => Vec::new(),
    }
}

/// In a club with its own table, each from the lowest of the club's ranks that it holds for.
fn bands_in_use(rules: &Rules) -> Vec<WindowBand> {
    let ranks = rules.ranks();
    let Some(table) = ranks.table() else { return rules.promotion_window.clone() };
    let with_its_band = |row: &RankRow| (row.name, window::band_of(&rules.promotion_window, row.name, &ranks));
    let mut bands: Vec<_> = table.rows().iter().map(with_its_band).collect();
    bands.dedup_by_key(|(_, band)| band.from);
    bands.into_iter().map(|(from, band)| WindowBand { from, ..band }).collect()
}

/// The terms of an imagined game, its result, and what that does to each player.
pub fn of_a_trial(rules: &Rules, trial: &Trial, names: &[String; 2], language: Language) -> Vec<String> {
    let (shows_points, gap) = (!rules.ranks().stand_for_the_points(), trial.gap);
    let strength = |points: i64, rank: ClubRank| {
        let (points, rank) = (words::points(language, points), rank.label(language));
        if shows_points { text!("{points}, {rank}", "{points}・{rank}").say(language) } else { rank }
    };
    let before = trial.before.map(|before| strength(before.points, before.rank));
    let ([one, other], [ones, others]) = (names, &before);
    let pair = text!("{one} ({ones}) plays {other} ({others}).", "{one}（{ones}）と{other}（{others}）の対局です。");
    let apart = match (gap, Handicaps::own(rules).uses_ranks()) {
        (0, _) => text!("They are level.", "2人に差はありません。"),
        (_, true) => text!("They are {} rank apart.|They are {} ranks apart.", "段級差は{}です。", gap),
        (_, false) => text!("They are {} point apart.|They are {} points apart.", "点差は{}点です。", gap),
    };
    let result = match trial.winner.map(|winner| &names[winner]) {
        Some(winner) => text!("Say that {winner} wins.", "{winner}が勝った場合："),
        None => text!("Say that it is jigo.", "持碁の場合："),
    };
    let mut said = vec![
        pair.then(&apart).say(language),
        trial.terms.sentence_about(&names[trial.black], language),
        trial.not_counted.map_or(result.clone(), |why| result.then(&why.reason())).say(language),
    ];
    for seat in (0..2).filter(|_| trial.not_counted.is_none()) {
        let (name, was, is) = (&names[seat], &before[seat], strength(trial.after[seat].points, trial.after[seat].rank));
        let change = if *was == is {
            text!("{name} stays at {is}.", "{name}は {is} のままです。")
        } else {
            text!("{name} goes from {was} to {is}.", "{name}は {was} から {is} になります。")
        };
        let run = words::run(language, trial.runs[seat]).map(|run| text!("That is {run}.", "{run}です。"));
        said.push(run.map_or(change.clone(), |run| change.then(&run)).say(language));
    }
    said
}

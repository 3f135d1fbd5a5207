//! What the games say of the members' points and of the club's table, in plain words.

use serde::Serialize;
use utoipa::ToSchema;

use super::Ratings;
use super::scoresheet::Scoresheet;
use crate::access::Permission;
use crate::club::views::MemberName;
use crate::error::Result;
use crate::ledger::Context;
use crate::points::ranks::Ranks;
use crate::rating::adviser::Estimate;
use crate::rating::fairness::{BlackShare, Lean, black_shares};
use crate::text::{Language, Text, text};

#[derive(Debug, Clone, Serialize, ToSchema)]
#[schema(as = Advice)]
pub struct AdviceView {
    pub member: MemberName,
    pub points: i64,
    /// The member's strength, on the scale of the points.
    pub estimate: f64,
    /// With `high`: the estimate's 90% interval.
    pub low: f64,
    pub high: f64,
    /// 0 unless the evidence is good. To accept it, send it as an adjustment's `delta`, with `advised`. It allows for pending points.
    pub suggested_change: i64,
    /// The games that the estimate rests on.
    pub games: usize,
    /// Why, where a change is suggested.
    pub reason: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Fairness)]
pub struct FairnessView {
    /// Of all the rated 19x19 games whose colours and terms are on record.
    #[serde(flatten)]
    pub overall: BlackShare,
    pub text: String,
    pub handicaps: Vec<HandicapShare>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct HandicapShare {
    /// 9 stands for nine or more.
    pub stones: u32,
    #[serde(flatten)]
    pub share: BlackShare,
}

/// Every active member, by id.
pub async fn advice(ratings: &Ratings, context: &Context) -> Result<Vec<AdviceView>> {
    context.require(Permission::ReadPrivate)?;
    let language = context.language();
    let read = move |sheet: &Scoresheet| sheet.active().map(|index| view(sheet, index, language)).collect();
    ratings.with_scoresheet(context, None, read).await
}

pub async fn fairness(ratings: &Ratings, context: &Context) -> Result<FairnessView> {
    context.require(Permission::ReadPrivate)?;
    let (overall, by_stones) =
        ratings.with_scoresheet(context, None, |sheet| black_shares(&sheet.played_games)).await?;
    let handicaps = by_stones.into_iter().map(|(stones, share)| HandicapShare { stones, share }).collect();
    Ok(FairnessView { text: verdict(&overall).get(context.language()).to_owned(), overall, handicaps })
}

fn view(sheet: &Scoresheet, index: usize, language: Language) -> AdviceView {
    let (listed, estimate) = (&sheet.members[index], &sheet.estimates()[index]);
    let rounded = |evened: f64| (sheet.scale.unevened(evened) * 10.0).round() / 10.0;
    let change = match estimate.suggested_change {
        0 => 0,
        _ => {
            sheet.scale.within_the_table(sheet.scale.unevened(estimate.strength).round() as i64, listed.total)
                - listed.total
        }
    };
    AdviceView {
        member: listed.member.clone(),
        points: listed.points,
        estimate: rounded(estimate.strength),
        low: rounded(estimate.low),
        high: rounded(estimate.high),
        suggested_change: change,
        games: estimate.games,
        reason: (change != 0).then(|| reason(estimate, &sheet.scale).say(language)),
    }
}

fn reason(&Estimate { strength, confidence, suggested_change, games, .. }: &Estimate, scale: &Ranks) -> Text {
    let (sure, strength) = ((100.0 * confidence).min(99.0).round(), scale.unevened(strength).round() as i64);
    let level = text!(
        "The results of {games} game(s) fit about {strength} points.",
        "{games}局の成績は、{strength}点前後の実力に当たります。"
    );
    let [margin, margin_ja] = if scale.table().is_some() { ["half a rank", "半段級"] } else { ["5", "5点"] };
    level.then(&if suggested_change > 0 {
        text!(
            "It is {sure}% likely that the points are more than {margin} too low.",
            "実力が持ち点を{margin_ja}より多く上回っている確率は{sure}%です。"
        )
    } else {
        text!(
            "It is {sure}% likely that the points are more than {margin} too high.",
            "実力が持ち点を{margin_ja}より多く下回っている確率は{sure}%です。"
        )
    })
}

fn verdict(overall: &BlackShare) -> Text {
    let (games, percent) = (overall.games, (100.0 * overall.share()).round());
    match overall.lean {
        Lean::Black => text!(
            "Black wins {percent}% of {games} games: the table leans towards Black.",
            "{games}局で黒の勝率は{percent}%です。この手合割は黒に有利です。"
        ),
        Lean::White => text!(
            "Black wins {percent}% of {games} games: the table leans towards White.",
            "{games}局で黒の勝率は{percent}%です。この手合割は白に有利です。"
        ),
        Lean::Fair => text!(
            "Black wins {percent}% of {games} games: the table is about fair.",
            "{games}局で黒の勝率は{percent}%です。この手合割はほぼ公平です。"
        ),
        Lean::CannotTell => text!(
            "With {games} game(s), it cannot be told whether the table leans either way.",
            "{games}局では、手合割がどちらかに有利かどうかはまだ分かりません。"
        ),
    }
}

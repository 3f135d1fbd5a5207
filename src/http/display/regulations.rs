//! The club's 規定: its rules in sentences, with an example and the table.

use jiff::civil::Date;

use super::handicap_table::{Folded, own_length};
use super::rules as said;
use crate::access::Permission;
use crate::club::chart::Chart;
use crate::club::rules::trial::{self, Player};
use crate::error::Result;
use crate::handicap::{Board, Rank};
use crate::ledger::Context;
use crate::points::handicaps::Handicaps;
use crate::points::ranks::{ClubRank, RankRow};
use crate::points::rules::Rules;
use crate::text::{Text, term, text};

pub struct Regulations {
    /// Each under its heading.
    pub sections: Vec<(Text, Vec<Text>)>,
    pub table: Folded,
    pub bands: Vec<Band>,
    pub example: Vec<String>,
    pub since: Option<Date>,
}

impl Regulations {
    pub fn of(context: &Context) -> Result<Self> {
        context.require(Permission::ReadPublic)?;
        let (club, rules) = (&context.club, context.rules());
        let chart = Chart::own(rules, Board::default());
        let mut sections = vec![
            (term::HANDICAP_SYSTEM, [said::of_handicaps(rules), vec![said::of_small_boards(rules)]].concat()),
            (term::RANK, said::of_ranks(rules)),
            (text!("What a result does", "勝敗による上がり下がり"), said::of_results(rules)),
            (term::PROMOTION, said::of_promotion(rules, club.settings.promotion)),
        ];
        sections.retain(|(_, sentences)| !sentences.is_empty());
        let since = club.rules.version_at(context.now).and_then(|version| version.effective_at);

        Ok(Self {
            sections,
            table: Folded::new(context, &chart, own_length(&chart))?,
            bands: bands(rules),
            example: worked_example(context, rules),
            since: since.map(|at| club.calendar.day_of(at)),
        })
    }
}

pub struct Band {
    pub rank: ClubRank,
    pub from: i64,
    /// A newcomer's points, where the club's table gives its own.
    pub start: Option<i64>,
}

/// Strongest first. None where the points are not seen.
pub fn bands(rules: &Rules) -> Vec<Band> {
    let ranks = rules.ranks();
    if ranks.stand_for_the_points() && Handicaps::own(rules).uses_ranks() {
        return Vec::new();
    }
    if let Some(table) = ranks.table() {
        let band = |row: &RankRow| Band {
            rank: row.name,
            from: row.from,
            start: row.start.filter(|&start| start != row.from),
        };
        return table.rows().iter().rev().map(band).collect();
    }
    let usual = (1..=9).rev().filter_map(Rank::dan).chain((1..=15).filter_map(Rank::kyu));
    usual.map(|rank| Band { rank: rank.into(), from: ranks.lowest_points(rank.into()), start: None }).collect()
}

/// The weaker of two who are three ranks apart wins, and by that completes a run if the club has them.
fn worked_example(context: &Context, rules: &Rules) -> Vec<String> {
    let ranks = rules.ranks();
    let stronger =
        ranks.table().map_or(Rank::from_level(0).into(), |table| table.rows()[table.rows().len() * 3 / 4].name);
    let run = rules.run.map_or(0, |run| run.games - 1);
    let pair = [(stronger, 0), (ranks.moved(stronger, -3), run)];
    let pair = pair.map(|(rank, run)| Player::imagined(ranks.starting_points(rank), run));
    let names = ["A", "B"].map(|name| text!("{name}", "{name}さん").say(context.language()));
    let mut example = said::of_a_trial(rules, &trial::play(context, rules, pair, Some(1)), &names, context.language());
    if run > 0 {
        let so_far =
            text!("B has won the last game.|B has won the last {} games.", "Bさんは、ここまで{}連勝しています。", run);
        example.insert(1, so_far.say(context.language()));
    }
    example
}

//! `teai handicap`.

use anyhow::{Result, bail};
use clap::{ArgGroup, Args};

use super::config::Config;
use super::say;
use crate::cli::Cause;
use crate::club::chart::{Chart, DifferenceQuery, TermsView, Variation};
use crate::club::handicap::{self, HandicapQuery};
use crate::club::ratings::Ratings;
use crate::handicap::Color;
use crate::limits::MOST_POINTS;
use crate::model::MemberRef;
use crate::points::ranks::ClubRank;
use crate::points::ranks::Strength;
use crate::points::rules::{CLUB_SYSTEM, DEFAULT_SYSTEM, Rules};
use crate::text::{Language, text};

#[derive(Args)]
#[command(group(ArgGroup::new("pair").required(true)))]
pub struct HandicapArgs {
    /// Two members, by name, id, or number: and a card number
    #[arg(group = "pair", num_args = 2, value_names = ["A", "B"], action = clap::ArgAction::Set)]
    members: Vec<String>,
    /// Two totals of points, with no database
    #[arg(long, group = "pair", num_args = 2, value_names = ["A", "B"], allow_negative_numbers = true, action = clap::ArgAction::Set)]
    #[arg(value_parser = clap::value_parser!(i64).range(-MOST_POINTS..=MOST_POINTS))]
    points: Vec<i64>,
    /// Two ranks, with no database unless the system is club
    #[arg(long, group = "pair", num_args = 2, value_names = ["A", "B"], action = clap::ArgAction::Set)]
    ranks: Vec<String>,
    /// By default the club's own for members, ryokuseikai for points and amateur for ranks
    #[arg(long)]
    system: Option<String>,
    /// Which game of the cycle, from 1
    #[arg(long)]
    game: Option<i64>,
    /// The terms that two members had at this date or time
    #[arg(long, conflicts_with_all = ["points", "ranks"])]
    at: Option<String>,
    #[command(flatten)]
    variation: Variation,
    /// Print the API's answer
    #[arg(long)]
    json: bool,
}

pub async fn run(config: &Config, args: HandicapArgs) -> Result<()> {
    if let [a, b] = args.members.as_slice() {
        let query = HandicapQuery {
            system: args.system,
            game: args.game,
            at: args.at,
            ..HandicapQuery::between(MemberRef::from_api(a), MemberRef::from_api(b))
        };
        let ledger = config.open().await?;
        let context = ledger.context(&config.caller()).await?;
        let view = handicap::get(&ledger, &Ratings::new(ledger.clone()), &context, &query, args.variation).await?;
        return Ok(if args.json {
            say!("{}", serde_json::to_string_pretty(&view)?)
        } else {
            say!("{}\n{}", view.text, details(&view.terms))
        }?);
    }

    let name = args.system.as_deref().unwrap_or(if args.ranks.is_empty() { DEFAULT_SYSTEM } else { "amateur" });
    let (rules, language) = (rules_for(config, name).await?, config.language.unwrap_or_default());
    let (chart, ranks) = (Chart::new(&rules, Some(name), args.variation)?, rules.ranks());
    let (strengths, labels) = match (args.points.as_slice(), args.ranks.as_slice()) {
        (&[a, b], _) => {
            ([a, b].map(|points| ranks.strength(None, points)), [a, b].map(|points| points_label(points, language)))
        }
        (_, [a, b]) => {
            let pair = [ranks.read(a).map_err(Cause::new)?, ranks.read(b).map_err(Cause::new)?];
            let strength = |rank| Strength { points: ranks.starting_points(rank), rank };
            (pair.map(strength), pair.map(|rank| rank_label(rank, language)))
        }
        _ => bail!(Cause::new(text!(
            "give two members, --points or --ranks",
            "会員2人か、--points または --ranks を指定してください。"
        ))),
    };
    let lead = chart.handicaps.lead(strengths);
    let view = chart.terms_at(&DifferenceQuery { difference: lead.abs(), game: args.game }, language)?;
    if args.json {
        return Ok(say!("{}", serde_json::to_string_pretty(&view)?)?);
    }
    let terms = chart.cycle(view.difference)[view.game as usize - 1];
    let [a, b] = &labels;
    let (weaker, stronger) = if lead > 0 { (b, a) } else { (a, b) };
    let black = if view.weaker_plays == Color::Black { weaker } else { stronger };
    Ok(say!("{}\n{}", terms.sentence_about(black, language), details(&view.terms))?)
}

fn points_label(points: i64, language: Language) -> String {
    text!("The player with {points} points", "{points}点の方").say(language)
}

fn rank_label(rank: ClubRank, language: Language) -> String {
    let label = rank.label(language);
    text!("The {rank}", "{label}の方").say(language)
}

fn details(terms: &TermsView) -> String {
    format!("{} ({})  {}", terms.name, terms.reading, terms.placement.join(" ")).trim_end().to_owned()
}

/// Only the club's own table needs the database.
pub async fn rules_for(config: &Config, system: &str) -> Result<Rules> {
    if system != CLUB_SYSTEM {
        return Ok(Rules::default());
    }
    Ok(config.read().await?.rules().clone())
}

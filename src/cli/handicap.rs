//! `teai handicap` and `teai table`.

use anyhow::{Result, bail};
use clap::{ArgGroup, Args};

use super::config::Config;
use super::say;
use crate::club::handicap::HandicapQuery;
use crate::club::limits::MOST_POINTS;
use crate::club::members::MemberRef;
use crate::club::systems::{
    CLUB_SYSTEM, Chart, DifferenceQuery, TableQuery, TermsAtDifference, TermsView, Variation, describe,
};
use crate::handicap::{Color, Language, Rank};
use crate::points::rules::{DEFAULT_SYSTEM, Rules};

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
    /// Two ranks, with no database
    #[arg(long, group = "pair", num_args = 2, value_names = ["A", "B"], action = clap::ArgAction::Set)]
    ranks: Vec<Rank>,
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

#[derive(Args)]
pub struct TableArgs {
    /// A built-in system, or club for the club's own [default: ryokuseikai]
    #[arg(value_name = "SYSTEM")]
    name: Option<String>,
    #[arg(long, conflicts_with = "name", hide = true)]
    system: Option<String>,
    /// The last difference shown [default: 100 points, or 9 ranks]
    #[arg(long)]
    max_difference: Option<i64>,
    #[command(flatten)]
    variation: Variation,
}

pub async fn handicap(config: &Config, args: HandicapArgs) -> Result<()> {
    if let [a, b] = args.members.as_slice() {
        let query = HandicapQuery {
            system: args.system,
            game: args.game,
            at: args.at,
            ..HandicapQuery::between(MemberRef::from_api(a), MemberRef::from_api(b))
        };
        let view = config.open().await?.handicap(&config.caller(), query, args.variation).await?;
        return Ok(if args.json {
            say!("{}", serde_json::to_string_pretty(&view)?)
        } else {
            say!("{}\n{}", view.text, details(&view.terms))
        }?);
    }

    let name = args.system.as_deref().unwrap_or(if args.ranks.is_empty() { DEFAULT_SYSTEM } else { "amateur" });
    let (rules, language) = (rules_for(config, name).await?, config.language.unwrap_or_default());
    let (chart, bands) = (Chart::new(&rules, Some(name), args.variation)?, rules.bands());
    let (lead, labels) = match (args.points.as_slice(), args.ranks.as_slice(), chart.system.uses_ranks()) {
        (&[a, b], _, false) => (a - b, [a, b].map(|points| points_label(points, language))),
        (&[a, b], _, true) => {
            (bands.rank(a).steps_above(bands.rank(b)).into(), [a, b].map(|points| points_label(points, language)))
        }
        (_, &[a, b], true) => (a.steps_above(b).into(), [a, b].map(|rank| rank_label(rank, language))),
        (_, &[a, b], false) => {
            (bands.starting_points(a) - bands.starting_points(b), [a, b].map(|rank| rank_label(rank, language)))
        }
        _ => bail!("give two members, --points or --ranks"),
    };
    let view = chart.terms_at(&DifferenceQuery { difference: lead.abs(), game: args.game }, language)?;
    if args.json {
        return Ok(say!("{}", serde_json::to_string_pretty(&view)?)?);
    }
    let terms = chart.cycle(view.difference)[view.game as usize - 1];
    let black = &labels[usize::from((lead > 0) == (view.weaker_plays == Color::Black))];
    Ok(say!("{}\n{}", terms.sentence_about(black, language), details(&view.terms))?)
}

fn points_label(points: i64, language: Language) -> String {
    language.pick(format!("The player with {points} points"), format!("{points}点の方"))
}

fn rank_label(rank: Rank, language: Language) -> String {
    language.pick(format!("The {rank}"), format!("{}の方", rank.label(language)))
}

fn details(terms: &TermsView) -> String {
    format!("{} ({})  {}", terms.name, terms.reading, terms.placement.join(" ")).trim_end().to_owned()
}

pub async fn table(config: &Config, args: TableArgs) -> Result<()> {
    let name = args.name.or(args.system).unwrap_or_else(|| DEFAULT_SYSTEM.to_owned());
    let language = config.language.unwrap_or_default();
    let chart = Chart::new(&rules_for(config, &name).await?, Some(&name), args.variation)?;
    let rows = chart.table(&TableQuery { max_difference: args.max_difference }, language)?;

    say!("{name}: {}\n", describe(&name).get(language))?;
    if chart.system.uses_ranks() {
        say!("{}", language.pick(" gap  the weaker player's games, and their name", "段級差  下手の手番と手合"))?;
        for cycle in rows.chunk_by(|one, other| one.difference == other.difference) {
            let (games, terms) = (cycle.iter().map(game_letter).collect::<Vec<_>>().join(" "), &cycle[0].terms);
            let komi = if terms.komi.halves() == 0 {
                String::new()
            } else {
                format!(", {} {}", language.pick("komi", "コミ"), terms.komi)
            };
            say!("{:>4}  {games:<9} {} ({}){komi}", cycle[0].difference, terms.name, terms.reading)?;
        }
    } else {
        say!("{}", language.pick("difference  stones    komi", "    点数差    置石    コミ"))?;
        for TermsAtDifference { difference, terms, .. } in &rows {
            say!("{difference:>10}  {:>6}  {:>6}  {}", terms.stones, terms.komi, terms.summary)?;
        }
    }
    Ok(())
}

fn game_letter(game: &TermsAtDifference) -> String {
    match (game.terms.stones.count(), game.weaker_plays) {
        (0, Color::Black) => "B".to_owned(),
        (0, Color::White) => "W".to_owned(),
        (stones, _) => stones.to_string(),
    }
}

/// Only the club's own table needs the database.
async fn rules_for(config: &Config, system: &str) -> Result<Rules> {
    if system != CLUB_SYSTEM {
        return Ok(Rules::default());
    }
    Ok(config.open().await?.rules(&config.caller()).await?.rules)
}

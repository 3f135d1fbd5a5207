//! `teai table`.

use anyhow::Result;
use clap::Args;

use super::config::Config;
use super::handicap::rules_for;
use super::say;
use crate::club::chart::{Chart, TableQuery, TermsAtDifference, Variation};
use crate::club::systems::describe;
use crate::handicap::Color;
use crate::points::rules::DEFAULT_SYSTEM;
use crate::text::text;

#[derive(Args)]
pub struct TableArgs {
    /// A built-in system, or club for the club's own [default: ryokuseikai]
    #[arg(value_name = "SYSTEM")]
    name: Option<String>,
    /// The last difference shown [default: 100 points, or 9 ranks]
    #[arg(long)]
    max_difference: Option<i64>,
    #[command(flatten)]
    variation: Variation,
}

pub async fn table(config: &Config, args: TableArgs) -> Result<()> {
    let name = args.name.unwrap_or_else(|| DEFAULT_SYSTEM.to_owned());
    let language = config.language.unwrap_or_default();
    let rules = rules_for(config, &name).await?;
    let chart = Chart::new(&rules, Some(&name), args.variation)?;
    let rows = chart.table(&TableQuery { max_difference: args.max_difference }, language)?;

    say!("{name}: {}\n", describe(&name).get(language))?;
    if chart.handicaps.uses_ranks() {
        say!("{}", text!(" gap  the weaker player's games, and their name", "段級差  下手の手番と手合").say(language))?;
        for cycle in rows.chunk_by(|one, other| one.difference == other.difference) {
            let (games, terms) = (cycle.iter().map(game_letter).collect::<Vec<_>>().join(" "), &cycle[0].terms);
            let komi = if terms.komi.halves() == 0 {
                String::new()
            } else {
                format!(", {} {}", text!("komi", "コミ").say(language), terms.komi)
            };
            say!("{:>4}  {games:<9} {} ({}){komi}", cycle[0].difference, terms.name, terms.reading)?;
        }
    } else {
        say!("{}", text!("difference  stones    komi", "    点数差    置石    コミ").say(language))?;
        for TermsAtDifference { difference, terms, .. } in &rows {
            say!("{difference:>10}  {:>6}  {:>6}  {}", terms.stones, terms.komi, terms.summary)?;
        }
    }
    if let Some(table) = &rules.rank_table {
        say!("\n{}", text!("  from  newcomer  rank", "  点数    入会時  段級位").say(language))?;
        for (index, row) in table.rows().iter().enumerate().rev() {
            say!("{:>6}  {:>8}  {}", row.from, table.starting_points(index), row.name.label(language))?;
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

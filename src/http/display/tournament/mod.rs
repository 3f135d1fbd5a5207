//! A tournament as its pages, its sheets and its saved file show it.

mod bracket;
mod figures;
mod grid;
mod overview;
mod round;

use askama::Template;

pub use self::overview::Overview;
pub use self::round::Table;
use super::{Wording, words};
use crate::error::Result;
use crate::http::assets;
use crate::ledger::Tx;
use crate::model::TournamentId;
use crate::text::{Fill, Language, label, term};
use crate::tournament::{Format, Tiebreak};

#[derive(Template)]
#[template(path = "tournament_page.html")]
struct OnePage {
    overview: Overview,
    styles: String,
}

impl Wording for OnePage {
    fn lang(&self) -> Language {
        self.overview.language()
    }
}

/// With its styles inside it, and with no script and no link.
pub async fn as_one_page(tx: &mut Tx, id: TournamentId) -> Result<String> {
    let overview = Overview::read(tx, id).await?;
    let styles = ["base.css", "figures.css", "tournaments.css"].map(assets::text_of).concat();
    Ok(OnePage { overview, styles }.render().expect("a page's values all print"))
}

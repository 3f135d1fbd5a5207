//! The club's site: plain files, with no script and nothing fetched.
//!
//! Its pages are written by a reader of the public records, from a copy of the club that has only the site's names.

mod pages;
mod people;

use std::io::{Cursor, Write};

use askama::Template;
use serde::Deserialize;
use utoipa::IntoParams;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use self::pages::{CardPage, EventPage, Frame, Index, RulesPage, TablePage};
pub use self::people::{Absence, People};
use super::regulations::Regulations;
use super::tournament::Overview;
use crate::access::Permission;
use crate::club::standings::StandingsCache;
use crate::club::tournaments;
use crate::error::Result;
use crate::http::assets;
use crate::ledger::Tx;

const STYLES: [&str; 4] = ["base.css", "figures.css", "tournaments.css", "site.css"];

#[derive(Debug, Clone, Copy, Default, Deserialize, IntoParams, clap::Args)]
#[into_params(parameter_in = Query)]
pub struct SiteQuery {
    /// Put whole names on the site, and not only surnames.
    #[arg(long)]
    #[serde(default)]
    pub whole_names: bool,
    /// Put guests on the site too.
    #[arg(long)]
    #[serde(default)]
    pub guests: bool,
}

struct Files(ZipWriter<Cursor<Vec<u8>>>);

impl Files {
    fn add(&mut self, name: &str, text: &str) {
        let written = self.0.start_file(name, SimpleFileOptions::default());
        written.and_then(|()| Ok(self.0.write_all(text.as_bytes())?)).expect("memory takes a file of a new name");
    }

    fn add_page(&mut self, name: &str, page: &impl Template) {
        self.add(name, &page.render().expect("a page's values all print"));
    }
}

/// Only one page is in memory at a time, besides the zip.
pub async fn as_a_zip(tx: Tx, query: SiteQuery) -> Result<Vec<u8>> {
    tx.require(Permission::ReadPrivate)?;
    let people = People::of(&tx, query)?;
    let club = people.as_the_site_knows(&tx);
    let mut tx = tx.for_the_public(club);
    let (mut files, mut events) = (Files(ZipWriter::new(Cursor::default())), Vec::new());
    files.add("site.css", &STYLES.map(assets::text_of).concat());
    for tournament in tournaments::all(&mut tx).await? {
        let overview = Overview::read(&mut tx, tournament.id).await?.naming_only(|member| people.has(member));
        // Who has entered is no result yet.
        if let Some(last) = overview.event.games.last() {
            events.push((last.day, tournament));
            files.add_page(&pages::of_event(&overview.id()), &EventPage { frame: Frame::of(&tx, &people), overview });
        }
    }
    events.sort_by_key(|(day, tournament)| std::cmp::Reverse((*day, tournament.id)));
    for &member in people.names.keys() {
        files.add_page(&pages::of_member(&member), &CardPage::read(&mut tx, &people, member).await?);
    }
    // The server's own cache has whole names.
    files.add_page(pages::INDEX, &Index::read(&mut tx, &StandingsCache::default(), &people, events).await?);
    let regulations = &Regulations::of(&tx)?;
    files.add_page(pages::TABLE, &TablePage { frame: Frame::of(&tx, &people), regulations });
    files.add_page(pages::RULES, &RulesPage { frame: Frame::of(&tx, &people), regulations });
    Ok(files.0.finish().expect("memory takes the zip").into_inner())
}

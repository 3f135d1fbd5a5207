//! Results to publish: the page that offers them, and the text and the file that it gives.

mod bulletin;
mod of_a_period;
mod of_a_tournament;
mod plain_text;
mod short_names;

use askama::Template;

pub use self::bulletin::{Bulletin, BulletinQuery};
pub use self::plain_text::{game_in_a_sentence, standings_as_a_table};
use super::span::Span;
use super::visit::{Visit, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::error::Result;
use crate::http::download::results_download;

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::ReadPrivate, "/standings/share", page);
    pages.get(Permission::ReadPrivate, "/standings/results.html", download);
}

#[derive(Template)]
#[template(path = "sharing/page.html")]
struct Page {
    visit: Visit,
    span: Span,
    bulletin: Bulletin,
}

async fn page(visit: Visit) -> Reply {
    let span = span(&visit)?;
    show(&Page { bulletin: bulletin(&visit, &span).await?, span, visit })
}

async fn download(visit: Visit) -> Reply {
    Ok(results_download(&bulletin(&visit, &span(&visit)?).await?))
}

fn span(visit: &Visit) -> Result<Span> {
    Span::read(visit, (visit.today(), visit.today()))
}

async fn bulletin(visit: &Visit, span: &Span) -> Result<Bulletin> {
    let fields = &visit.fields;
    let mut query = BulletinQuery {
        tournament: fields.id("tournament")?,
        short_names: Some(fields.has("short_names")),
        ..BulletinQuery::default()
    };
    if query.tournament.is_none() {
        query.from = span.query.from.clone();
        query.to = span.query.to.clone();
        query.group = fields.text("group");
    }
    Bulletin::read(&visit.app, &mut visit.read().await?, query).await
}

//! Results to publish: the page that offers them, and the text and the file that it gives.

use askama::Template;

use super::request::{PageRequest, show};
use super::{Pages, Reply};
use crate::error::Result;
use crate::http::display::{Bulletin, BulletinQuery, Span};
use crate::http::download::results_download;
use crate::http::web::periods;
use crate::http::web::prelude::*;

in_the_requests_language!(Page);

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::ReadPrivate, path::SHARE, page);
    pages.get(Permission::ReadPrivate, path::RESULTS_FILE, download);
}

#[derive(Template)]
#[template(path = "sharing.html")]
struct Page {
    request: PageRequest,
    span: Span,
    bulletin: Bulletin,
}

async fn page(request: PageRequest) -> Reply {
    let span = span(&request)?;
    show(&Page { bulletin: bulletin(&request, &span).await?, span, request })
}

async fn download(request: PageRequest) -> Reply {
    Ok(results_download(&bulletin(&request, &span(&request)?).await?))
}

fn span(request: &PageRequest) -> Result<Span> {
    periods::read(request, (request.context().today(), request.context().today()))
}

async fn bulletin(request: &PageRequest, span: &Span) -> Result<Bulletin> {
    let mut query = BulletinQuery { from: None, to: None, ..request.form()? };
    if query.tournament.is_some() {
        query.group = None;
    } else {
        query.from.clone_from(&span.query.from);
        query.to.clone_from(&span.query.to);
    }
    Bulletin::read(&request.app.standings, &mut request.read().await?, query).await
}

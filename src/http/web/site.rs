//! The page that shows what the club's site would make public, and saves it.

use std::collections::BTreeSet;

use askama::Template;
use serde::Deserialize;

use super::address::Address;
use super::request::{Ids, PageRequest, go_to, show};
use super::sharing::surnames_to_ask_for;
use super::{Pages, Reply, sorting};
use crate::club::members::{self, MemberPatch};
use crate::club::tournaments;
use crate::http::download::site_download;
use crate::http::site::{Absence, People, SiteQuery};
use crate::http::web::prelude::*;
use crate::model::MemberId;
use crate::tournament::Tournament;

in_the_requests_language!(Page);

pub fn add_to(pages: &mut Pages) {
    pages.get_heavy(Permission::ReadPrivate, path::SITE, page);
    pages.get_heavy(Permission::ReadPrivate, path::SITE_FILE, download);
    pages.post(Permission::KeepMembers, path::MARK_FOR_THE_SITE, mark);
}

#[derive(Template)]
#[template(path = "site.html")]
struct Page {
    request: PageRequest,
    query: SiteQuery,
    people: People,
    /// Those of `people` who have a page, by card number.
    shown: Vec<MemberId>,
    /// Each that has a result, with the names of its classes and teams.
    events: Vec<(Tournament, BTreeSet<String>)>,
}

async fn page(request: PageRequest) -> Reply {
    let query = request.form()?;
    let people = People::of(request.context(), query)?;
    let mut shown = Vec::from_iter(people.names.keys().copied());
    shown.sort_by_cached_key(|&id| sorting::by_number(request.club(), id));
    let (mut tx, mut events) = (request.read().await?, Vec::new());
    for tournament in tournaments::all(&mut tx).await? {
        let event = tournaments::read(&mut tx, tournament.id).await?;
        let names = event.players.values().flat_map(|player| [player.class.clone(), player.entrant.team.clone()]);
        events.extend((!event.games.is_empty()).then(|| (tournament, names.flatten().collect())));
    }
    show(&Page { request, query, people, shown, events })
}

async fn download(request: PageRequest) -> Reply {
    site_download(request.read().await?, request.form()?).await
}

#[derive(Deserialize)]
struct Mark {
    not_on_site: bool,
    /// The query of the page that asked.
    showing: String,
}

async fn mark(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    let Mark { not_on_site, showing } = request.form()?;
    let patch = MemberPatch { not_on_site: Some(not_on_site), ..MemberPatch::default() };
    request.write(async |tx| members::change(tx, &id.into(), patch).await).await?;
    go_to(Address { query: Fields::parse(showing.as_bytes()), ..path::SITE.into() })
}

//! The list of tournaments, and the creating of one.

mod entrants;
mod play;
mod print;
mod results;
mod rounds;
mod settings;
mod settings_form;

use askama::Template;
use serde::Deserialize;
use strum::VariantArray;

use super::request::{Ids, PageRequest, go_to, show};
use super::{Pages, Reply};
use crate::club::page::Page;
use crate::club::room;
use crate::club::tournaments::{self, TournamentDraft, TournamentView};
use crate::error::Result;
use crate::http::display::tournament::Overview;
use crate::http::web::address::Address;
use crate::http::web::prelude::*;
use crate::input::{Input, field};
use crate::ledger::{Tx, WriteTx};
use crate::model::{MemberRef, TournamentId};
use crate::text::text;
use crate::tournament::{Format, Settings};

in_the_requests_language!(List, Standings);

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadPublic, path::TOURNAMENTS, list)
        .post(Permission::HoldTournaments, path::TOURNAMENTS, create)
        .get(Permission::ReadPublic, path::TOURNAMENT_STANDINGS, standings);
    play::add_to(pages);
    results::add_to(pages);
    rounds::add_to(pages);
    entrants::add_to(pages);
    settings::add_to(pages);
    print::add_to(pages);
}

pub fn tabs(request: &PageRequest, overview: &Overview) -> Vec<(Address, String)> {
    let play = match overview.event.format() {
        Format::Season => None,
        Format::League => Some(term::CROSS_TABLE),
        _ => Some(label::GAMES),
    };
    let tabs = [
        (path::TOURNAMENT, play),
        (path::TOURNAMENT_STANDINGS, Some(label::TOURNAMENT_STANDINGS)),
        (path::ENTRANTS, Some(text!("Entrants", "参加者"))),
        (path::PRINT_TOURNAMENT, Some(text!("Print and save", "印刷・保存"))),
        (path::TOURNAMENT_SETTINGS, request.may(Permission::RunTournaments).then(|| text!("Settings", "大会の設定"))),
    ];
    tabs.into_iter().filter_map(|(path, label)| Some((path.of(overview.id()), label?.say(request.language)))).collect()
}

#[derive(Template)]
#[template(path = "tournaments/list.html")]
struct List {
    request: PageRequest,
    page: Page<TournamentView>,
    present: usize,
}

async fn list(request: PageRequest) -> Reply {
    let mut tx = request.read().await?;
    let mut page = tournaments::list(&mut tx, request.paging(50)).await?;
    page.items.sort_by_key(|tournament| tournament.finished);
    let present =
        if request.may(Permission::HoldTournaments) { those_meant(&mut tx, Who::Present).await?.len() } else { 0 };
    show(&List { request, page, present })
}

#[derive(Deserialize)]
struct NewTournament {
    name: String,
    format: Format,
    who: Option<Who>,
}

/// Those who are entered all at once.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Who {
    Present,
    /// The active ones, but for guests.
    Members,
    Nobody,
}

async fn create(request: PageRequest) -> Reply {
    let NewTournament { name, format, who } = request.form()?;
    let mut draft = TournamentDraft { name: Some(name), format: Some(format), ..TournamentDraft::default() };
    if format == Format::Season {
        draft.settings.set(field!(Settings.starts_on), Input::of(&request.context().today()));
    }
    let create_and_fill = async |tx: &mut WriteTx| {
        let id = tournaments::create(tx, draft).await?.id;
        let members = those_meant(tx, who.unwrap_or(Who::Nobody)).await?;
        tournaments::entrants::enter_all(tx, id, &members).await.map(|()| id)
    };
    go_to(path::ENTRANTS.of(request.write(create_and_fill).await?))
}

async fn those_meant(tx: &mut Tx, who: Who) -> Result<Vec<MemberRef>> {
    Ok(match who {
        Who::Present => room::get(tx).await?.present.iter().map(|attendee| attendee.member.id.into()).collect(),
        Who::Members => {
            let members = tx.club.listed_members();
            members.filter(|member| member.is_active() && !member.is_a_guest()).map(|member| member.id.into()).collect()
        }
        Who::Nobody => Vec::new(),
    })
}

#[derive(Template)]
#[template(path = "tournaments/standings.html")]
struct Standings {
    request: PageRequest,
    overview: Overview,
}

async fn standings(request: PageRequest, Ids(id): Ids<TournamentId>) -> Reply {
    let overview = Overview::read(&mut request.read().await?, id).await?.telling_namesakes_apart();
    show(&Standings { request, overview })
}

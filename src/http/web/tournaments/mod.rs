//! The list of tournaments, their standings and their winners.

mod certificates;
mod create;
mod entrants;
mod finish;
mod margins;
mod next;
mod play;
mod print;
mod results;
mod rounds;
mod settings;
mod settings_form;
mod teams;

use askama::Template;
use serde::Deserialize;

use super::request::{Ids, PageRequest, show};
use super::{Pages, Reply};
use crate::club::page::Page;
use crate::club::room;
use crate::club::tournaments::winners::{self, PastWinners};
use crate::club::tournaments::{self, TournamentView};
use crate::error::Result;
use crate::http::display::tournament::Overview;
use crate::http::web::address::Address;
use crate::http::web::prelude::*;
use crate::ledger::Tx;
use crate::model::{MemberRef, TournamentId};
use crate::text::text;
use crate::tournament::Format;

in_the_requests_language!(List, Standings, Winners);

pub fn add_to(pages: &mut Pages) {
    pages
        .get_for_the_desk(Permission::ReadPublic, path::TOURNAMENTS, list)
        .get_heavy(Permission::ReadPublic, path::PAST_WINNERS, past_winners)
        .get_heavy(Permission::ReadPublic, path::TOURNAMENT_STANDINGS, standings);
    create::add_to(pages);
    next::add_to(pages);
    teams::add_to(pages);
    margins::add_to(pages);
    finish::add_to(pages);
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
        Format::League if !overview.event.has_teams() => Some(term::CROSS_TABLE),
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

impl List {
    fn has_a_finished_one(&self) -> bool {
        self.page.items.iter().any(|tournament| tournament.finished)
    }

    /// The latest few, to be held again.
    fn last_ones(&self) -> Vec<&TournamentView> {
        let mut latest: Vec<_> = self.page.items.iter().collect();
        latest.sort_by_key(|tournament| std::cmp::Reverse(tournament.id));
        latest.into_iter().take(3).collect()
    }
}

async fn list(request: PageRequest) -> Reply {
    let mut tx = request.read().await?;
    let mut page = tournaments::list(&mut tx, request.paging(50)).await?;
    page.items.sort_by_key(|tournament| tournament.finished);
    let present =
        if request.may(Permission::HoldTournaments) { those_meant(&mut tx, Who::Present).await?.len() } else { 0 };
    show(&List { request, page, present })
}

#[derive(Template)]
#[template(path = "tournaments/winners.html")]
struct Winners {
    request: PageRequest,
    page: Page<PastWinners>,
}

async fn past_winners(request: PageRequest) -> Reply {
    let page = winners::list(&mut request.read().await?, request.paging(30)).await?;
    show(&Winners { request, page })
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

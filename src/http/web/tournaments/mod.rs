//! The list of tournaments, and the creating of one.

mod bracket;
mod entrants;
mod grid;
mod overview;
mod play;
mod print;
mod results;
mod rounds;
mod settings;
mod words;

use askama::Template;
use strum::VariantArray;

pub use self::overview::{Overview, Table};
pub use self::print::as_one_page;
use super::fields::required;
use super::visit::{Ids, Visit, go_to, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::club::page::Page;
use crate::club::tournaments::{TournamentDraft, TournamentView};
use crate::club::{room, tournaments};
use crate::error::Result;
use crate::ledger::{Tx, WriteTx};
use crate::model::{MemberRef, TournamentId};
use crate::tournament::Format;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadPublic, "/tournaments", list)
        .post(Permission::HoldTournaments, "/tournaments", create)
        .get(Permission::ReadPublic, "/tournaments/{id}/standings", standings);
    play::add_to(pages);
    results::add_to(pages);
    rounds::add_to(pages);
    entrants::add_to(pages);
    settings::add_to(pages);
    print::add_to(pages);
}

#[derive(Template)]
#[template(path = "tournaments/list.html")]
struct List {
    visit: Visit,
    page: Page<TournamentView>,
    present: usize,
}

async fn list(visit: Visit) -> Reply {
    let mut tx = visit.read().await?;
    let mut page = tournaments::list(&mut tx, visit.fields.paging(50)).await?;
    page.items.sort_by_key(|tournament| tournament.finished);
    let present = if visit.may(Permission::HoldTournaments) { those_meant(&mut tx, "present").await?.len() } else { 0 };
    show(&List { visit, page, present })
}

async fn create(visit: Visit) -> Reply {
    let format = required("format", visit.fields.choice("format")?)?;
    let draft = TournamentDraft {
        name: Some(visit.fields.get("name").to_owned()),
        format: Some(format),
        starts_on: (format == Format::Season).then(|| Some(visit.today().to_string())),
        ..TournamentDraft::default()
    };
    let create_and_fill = async |tx: &mut WriteTx| {
        let id = tournaments::create(tx, draft).await?.id;
        let members = those_meant(tx, visit.fields.get("who")).await?;
        tournaments::entrants::enter_all(tx, id, &members).await.map(|()| id)
    };
    go_to(format!("/tournaments/{}/entrants", visit.write(create_and_fill).await?))
}

/// Everyone who is `present`, or all the active `members`. By any other word, nobody.
async fn those_meant(tx: &mut Tx, who: &str) -> Result<Vec<MemberRef>> {
    Ok(match who {
        "present" => room::get(tx).await?.present.iter().map(|attendee| attendee.member.id.into()).collect(),
        "members" => {
            let members = tx.club.listed_members();
            members.filter(|member| member.active && !member.guest).map(|member| member.id.into()).collect()
        }
        _ => Vec::new(),
    })
}

#[derive(Template)]
#[template(path = "tournaments/standings.html")]
struct Standings {
    visit: Visit,
    overview: Overview,
}

async fn standings(visit: Visit, Ids(id): Ids<TournamentId>) -> Reply {
    let overview = Overview::read(&mut visit.read().await?, id).await?;
    show(&Standings { visit, overview })
}

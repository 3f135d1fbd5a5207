//! Results to publish: the page that offers them, and the text and the file that it gives.

use crate::club::members::{self, MemberPatch};
use crate::club::views::MemberName;
use crate::error::Error;
use crate::http::web::address::Address;
use crate::http::web::request::Ids;
use crate::http::web::request::go_to;
use crate::input::Filled;
use crate::input::field;
use crate::ledger::WriteTx;
use crate::model::MemberId;
use crate::text::text;
use askama::Template;
use serde::Deserialize;

use super::request::{PageRequest, show};
use super::{Pages, Reply};
use crate::error::Result;
use crate::http::display::{Bulletin, BulletinQuery, Span};
use crate::http::download::results_download;
use crate::http::web::periods;
use crate::http::web::prelude::*;

in_the_requests_language!(Page);

/// The next ones come up as these are answered.
const SURNAMES_ASKED_FOR: usize = 10;

pub fn add_to(pages: &mut Pages) {
    pages.get_heavy(Permission::ReadPrivate, path::SHARE, page);
    pages.get_heavy(Permission::ReadPrivate, path::RESULTS_FILE, download);
    pages.post(Permission::KeepMembers, path::GIVE_SURNAME, give_surname);
}

#[derive(Template)]
#[template(path = "sharing.html")]
struct Page {
    request: PageRequest,
    span: Span,
    bulletin: Bulletin,
}

/// A name in Latin letters that has no space is a nickname, or has no other part.
pub fn surnames_to_ask_for<'a>(request: &PageRequest, without_a_surname: &'a [MemberName]) -> Vec<&'a MemberName> {
    let members = without_a_surname.iter().filter(|member| !member.name.is_ascii());
    members.filter(|_| request.may(Permission::KeepMembers)).take(SURNAMES_ASKED_FOR).collect()
}

async fn page(request: PageRequest) -> Reply {
    let span = span(&request)?;
    show(&Page { bulletin: bulletin(&request, &span).await?, span, request })
}

async fn download(request: PageRequest) -> Reply {
    Ok(results_download(&bulletin(&request, &span(&request)?).await?))
}

#[derive(Deserialize)]
struct SurnameForm {
    surname: Filled,
    /// The query of the page that asked.
    showing: String,
    for_the_site: bool,
}

/// It is kept as a space in the name, which no matching of names looks at.
async fn give_surname(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    let SurnameForm { surname: Filled(surname), showing, for_the_site } = request.form()?;
    let give = async |tx: &mut WriteTx| {
        let name = with_a_space_after(&surname, &members::get(tx, &id.into())?.facts.name)?;
        members::change(tx, &id.into(), MemberPatch { name: Some(name), ..MemberPatch::default() }).await
    };
    request.write(give).await?;
    let page = if for_the_site { path::SITE } else { path::SHARE };
    go_to(Address { query: Fields::parse(showing.as_bytes()), ..page.into() })
}

fn with_a_space_after(surname: &str, name: &str) -> Result<String> {
    let Some(rest) = name.strip_prefix(surname).map(str::trim).filter(|rest| !rest.is_empty()) else {
        let message =
            text!("Type only the surname with which {name} begins.", "「{name}」のうち、名字だけを入力してください。");
        return Err(Error::invalid(field!(SurnameForm.surname), message));
    };
    Ok(format!("{surname} {rest}"))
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

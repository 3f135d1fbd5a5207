//! The roster, and the suggestions under a box that asks for a member.

use std::cmp::Reverse;

use askama::Template;
use serde::Deserialize;
use strum::EnumString;

use crate::club::members::{self, MemberQuery};
use crate::club::page::{Page, Paging};
use crate::club::views::{MemberView, PublicMember};
use crate::error::Result;
use crate::http::web::prelude::*;
use crate::http::web::request::{PageRequest, show};
use crate::http::web::sorting::{self, Order};
use crate::http::web::{Pages, Reply};
use crate::model::MemberRef;

in_the_requests_language!(Roster, Suggestions);

pub fn add_to(pages: &mut Pages) {
    pages.get_for_the_desk(Permission::ReadPublic, path::MEMBERS, roster);
    pages.get(Permission::ReadPublic, path::SUGGESTIONS, suggestions);
}

#[derive(Template)]
#[template(path = "members/roster.html")]
struct Roster {
    request: PageRequest,
    page: Page<MemberView>,
}

#[derive(Deserialize)]
pub struct Search {
    q: Option<String>,
    group: Option<String>,
    retired: bool,
}

impl Search {
    pub fn among_the_active(request: &PageRequest) -> Result<MemberQuery> {
        Ok(MemberQuery { q: request.form::<Self>()?.q, ..MemberQuery::of_the_active() })
    }
}

#[derive(EnumString)]
#[strum(serialize_all = "snake_case")]
enum Column {
    Name,
    Points,
    Rank,
    Record,
}

async fn roster(request: PageRequest) -> Reply {
    let (Search { q, group, retired }, order) = (request.form()?, Order::of(&request));
    let active = q.is_none().then_some(!retired);
    let mut members = members::all(request.context(), &MemberQuery { q, active, group })?;
    match order.column() {
        Some(Column::Name) => members.sort_by_cached_key(|member| sorting::by_name(request.club(), member.facts.id)),
        Some(Column::Points) => members.sort_by_key(|member| Reverse(member.points)),
        Some(Column::Rank) => {
            let ranks = request.context().ranks();
            members.sort_by_cached_key(|member| {
                Reverse((ranks.order(ranks.in_force(member.facts.rank, member.points)), member.points))
            })
        }
        Some(Column::Record) => members.sort_by_key(|member| (Reverse(member.wins), member.losses)),
        None => members.sort_by_cached_key(|member| sorting::by_number(request.club(), member.facts.id)),
    }
    if order.is_reversed() {
        members.reverse();
    }
    show(&Roster { page: request.paging(100).slice(members)?, request })
}

#[derive(Template)]
#[template(path = "members/suggestions.html")]
struct Suggestions {
    request: PageRequest,
    members: Vec<MemberView>,
}

impl Suggestions {
    /// A namesake gets the id too, even if the other has retired.
    fn value(&self, member: &PublicMember) -> String {
        let is_shared = members::get(self.request.context(), &MemberRef::Name(member.name.clone())).is_err();
        if is_shared { format!("{} [{}]", member.name, member.id) } else { member.name.clone() }
    }
}

async fn suggestions(request: PageRequest) -> Reply {
    let query = Search::among_the_active(&request)?;
    show(&Suggestions { members: members::list(request.context(), query, Paging::first(20))?.items, request })
}

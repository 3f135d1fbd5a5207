//! The roster, and the suggestions under a box that asks for a member.

use std::cmp::Reverse;

use askama::Template;

use crate::access::Permission;
use crate::club::members;
use crate::club::members::MemberQuery;
use crate::club::page::{Page, Paging};
use crate::club::views::{MemberView, PublicMember};
use crate::http::web::visit::{Visit, show};
use crate::http::web::{Pages, Reply};
use crate::model::MemberRef;

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::ReadPublic, "/members", roster);
    pages.get(Permission::ReadPublic, "/members/suggestions", suggestions);
}

#[derive(Template)]
#[template(path = "members/roster.html")]
struct Roster {
    visit: Visit,
    page: Page<MemberView>,
}

async fn roster(visit: Visit) -> Reply {
    let active = (!visit.fields.has("q")).then_some(!visit.fields.has("retired"));
    let mut members = members::all(
        &visit.context(),
        &MemberQuery { q: visit.fields.text("q"), active, group: visit.fields.text("group") },
    )?;
    match visit.sorted_column() {
        "name" => members.sort_by_cached_key(|member| visit.by_name(member.facts.id)),
        "points" => members.sort_by_key(|member| Reverse(member.points)),
        "rank" => {
            members.sort_by_key(|member| Reverse((member.facts.rank.unwrap_or(member.points_rank), member.points)))
        }
        "record" => members.sort_by_key(|member| (Reverse(member.wins), member.losses)),
        _ => members.sort_by_cached_key(|member| visit.by_number(member.facts.id)),
    }
    if visit.is_reversed() {
        members.reverse();
    }
    show(&Roster { page: visit.fields.paging(100).slice(members)?, visit })
}

#[derive(Template)]
#[template(path = "members/suggestions.html")]
struct Suggestions {
    visit: Visit,
    members: Vec<MemberView>,
}

impl Suggestions {
    /// A namesake gets the id too, even if the other has retired.
    fn value(&self, member: &PublicMember) -> String {
        let is_shared = members::get(&self.visit.context(), &MemberRef::Name(member.name.clone())).is_err();
        if is_shared { format!("{} [{}]", member.name, member.id) } else { member.name.clone() }
    }
}

async fn suggestions(visit: Visit) -> Reply {
    let query = MemberQuery { q: visit.fields.text("q"), ..MemberQuery::of_the_active() };
    show(&Suggestions { members: members::list(&visit.context(), query, Paging::first(20))?.items, visit })
}

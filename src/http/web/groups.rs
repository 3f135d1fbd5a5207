//! The pages that set groups up, and what groups mean to every other page.

use super::since::Since;
use std::collections::BTreeSet;

use askama::Template;
use serde::{Deserialize, Serialize};

use super::problem::ask_first;
use super::request::{Ids, PageRequest, go_to, show};
use super::{Pages, Reply};
use crate::club::groups::{self, GroupPatch, GroupView};
use crate::club::members::{self, MemberQuery};
use crate::club::views::MemberView;
use crate::error::Result;
use crate::http::web::prelude::*;
use crate::http::web::sorting;
use crate::ledger::{Context, WriteTx};
use crate::model::{Group, GroupId, MemberId};
use crate::text::text;

in_the_requests_language!(List, Page);

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::SetUpClub, path::GROUPS, list)
        .post(Permission::SetUpClub, path::GROUPS, add)
        .get(Permission::SetUpClub, path::GROUP, page)
        .post(Permission::SetUpClub, path::GROUP, change)
        .post(Permission::SetUpClub, path::DELETE_GROUP, delete);
}

/// None in a club that does not use them.
pub fn in_use(context: &Context) -> &[Group] {
    let settings = &context.club.settings;
    if settings.uses(Feature::Groups) { &settings.member_groups } else { &[] }
}

/// The names of those that a form's boxes tick.
pub fn names_of(context: &Context, ticked: &BTreeSet<GroupId>) -> Result<Vec<String>> {
    ticked.iter().map(|&id| Ok(groups::with_id(context, id)?.name)).collect()
}

#[derive(Template)]
#[template(path = "groups/list.html")]
struct List {
    request: PageRequest,
    groups: Vec<GroupView>,
}

impl List {
    /// The group's usual board, if the rules count no game on it.
    fn uncounted_board(&self, group: &Group) -> Option<i64> {
        group.board.filter(|size| !self.request.context().rules().rated_boards.contains(size))
    }
}

async fn list(request: PageRequest) -> Reply {
    show(&List { groups: groups::list(request.context())?, request })
}

#[derive(Serialize, Deserialize)]
struct GroupForm {
    name: String,
    board: Option<i64>,
    paired_within: bool,
    shown_by_rank: bool,
    not_on_site: bool,
}

#[derive(Deserialize)]
struct Membership {
    /// Those who were ticked when the page was shown.
    was_in: BTreeSet<MemberId>,
    member: BTreeSet<MemberId>,
}

async fn add(request: PageRequest) -> Reply {
    let GroupForm { name, .. } = request.form()?;
    let made = request.write(async |tx| groups::set(tx, &name, GroupPatch::default()).await).await?;
    go_to(path::GROUP.of(made.group.id))
}

#[derive(Template)]
#[template(path = "groups/group.html")]
struct Page {
    request: PageRequest,
    group: Group,
    form: Fields,
    members: Vec<MemberView>,
}

async fn page(request: PageRequest, Ids(id): Ids<GroupId>) -> Reply {
    let group = groups::with_id(request.context(), id)?;
    let Group { name, board, paired_within, shown_by_rank, not_on_site, .. } = group.clone();
    let form = Fields::showing(&GroupForm { name, board, paired_within, shown_by_rank, not_on_site });
    let mut members = members::all(request.context(), &MemberQuery::of_the_active())?;
    members.sort_by_cached_key(|member| sorting::by_name(request.club(), member.facts.id));
    show(&Page { request, group, form, members })
}

/// Only the boxes that were changed count, so nobody whom another device has put in is taken out again.
async fn change(request: PageRequest, Ids(id): Ids<GroupId>) -> Reply {
    let form: GroupForm = request.form()?;
    let patch = GroupPatch {
        name: Some(form.name),
        board: Some(form.board),
        paired_within: Some(form.paired_within),
        shown_by_rank: Some(form.shown_by_rank),
        not_on_site: Some(form.not_on_site),
    };
    let Membership { was_in: were_in, member: are_in } = request.form()?;
    let since = request.form::<Since>()?.day().unwrap_or(request.context().today());
    let change = async |tx: &mut WriteTx| {
        let was = groups::with_id(tx, id)?;
        let name = groups::set(tx, &was.name, patch).await?.group.name;
        for &member in were_in.symmetric_difference(&are_in) {
            groups::set_membership(tx, &name, &member.into(), are_in.contains(&member), since).await?;
        }
        Ok(())
    };
    request.write(change).await?;
    go_to(path::GROUPS.saved())
}

async fn delete(request: PageRequest, Ids(id): Ids<GroupId>) -> Reply {
    if !request.answers().sure {
        let question = text!(
            "Delete this group? Its members stay in the club.",
            "このグループを削除しますか？会員は削除されません。"
        );
        return ask_first(&request, question, text!("Delete the group", "グループを削除する"));
    }
    let delete = async |tx: &mut WriteTx| {
        let group = groups::with_id(tx, id)?;
        groups::delete(tx, &group.name).await
    };
    request.write(delete).await?;
    go_to(path::GROUPS.saved())
}

//! The pages that set groups up, and what groups mean to every other page.

use askama::Template;

use super::fields::Fields;
use super::problem::ask_first;
use super::visit::{Ids, Visit, go_to, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::club::grouping::GroupQuery;
use crate::club::groups::{GroupPatch, GroupView};
use crate::club::members::MemberQuery;
use crate::club::views::MemberView;
use crate::club::{grouping, groups, members};
use crate::error::Result;
use crate::handicap::Rank;
use crate::http::web::fields::ticked;
use crate::ledger::WriteTx;
use crate::model::{Group, GroupId, MemberId, MemberWithCard};
use crate::text::{or_blank, text};

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::SetUpClub, "/settings/groups", list)
        .post(Permission::SetUpClub, "/settings/groups", add)
        .get(Permission::SetUpClub, "/settings/groups/{id}", page)
        .post(Permission::SetUpClub, "/settings/groups/{id}", change)
        .post(Permission::SetUpClub, "/settings/groups/{id}/delete", delete);
}

impl Visit {
    /// None in a club that does not use them.
    pub fn groups(&self) -> &[Group] {
        if self.settings().uses_groups { &self.settings().member_groups } else { &[] }
    }

    /// The one to which the page is narrowed.
    pub fn group(&self) -> GroupQuery {
        GroupQuery { group: self.fields.text("group") }
    }

    /// The group's usual board, if the rules count no game on it.
    pub fn uncounted_board(&self, group: &Group) -> Option<i64> {
        group.board.filter(|size| !self.rules().rated_boards.contains(size))
    }

    /// The names of those that a form's boxes tick.
    pub fn ticked_groups(&self) -> Result<Vec<String>> {
        self.fields.ids("groups")?.into_iter().map(|id| Ok(groups::with_id(&self.context(), id)?.name)).collect()
    }

    /// What stands in place of a member's points, if they are in a group that is shown by rank.
    pub fn shown_rank(&self, id: &MemberId) -> Option<Rank> {
        let MemberWithCard { member, card } = &**self.club().get(*id).filter(|_| self.settings().uses_groups)?;
        let points_rank = self.rules().bands().rank(card.balance.points(self.today()));
        grouping::shown_rank(self.club(), member, member.rank(), points_rank)
    }

    pub fn shows_points(&self, id: &MemberId) -> bool {
        self.shown_rank(id).is_none()
    }

    /// The member's points in words, or the rank that is shown for them.
    pub fn strength(&self, id: &MemberId, points: &i64) -> String {
        self.shown_rank(id).map_or_else(|| self.points(points), |rank| self.rank(&rank))
    }
}

#[derive(Template)]
#[template(path = "groups/list.html")]
struct List {
    visit: Visit,
    groups: Vec<GroupView>,
}

async fn list(visit: Visit) -> Reply {
    show(&List { groups: groups::list(&visit.context())?, visit })
}

async fn add(visit: Visit) -> Reply {
    let made = visit.write(async |tx| groups::set(tx, visit.fields.get("name"), GroupPatch::default()).await).await?;
    go_to(format!("/settings/groups/{}", made.group.id))
}

#[derive(Template)]
#[template(path = "groups/group.html")]
struct Page {
    visit: Visit,
    group: Group,
    form: Fields,
    members: Vec<MemberView>,
}

async fn page(visit: Visit, Ids(id): Ids<GroupId>) -> Reply {
    let group = groups::with_id(&visit.context(), id)?;
    let form = Fields::of([
        ("name", group.name.clone()),
        ("board", or_blank(group.board)),
        ("paired_within", ticked(group.paired_within)),
        ("shown_by_rank", ticked(group.shown_by_rank)),
    ]);
    let mut members = members::all(&visit.context(), &MemberQuery::of_the_active())?;
    members.sort_by_cached_key(|member| visit.by_name(member.facts.id));
    show(&Page { visit, group, form, members })
}

/// Only the boxes that were changed count, so nobody whom another device has put in is taken out again.
async fn change(visit: Visit, Ids(id): Ids<GroupId>) -> Reply {
    let fields = &visit.fields;
    let patch = GroupPatch {
        name: Some(fields.get("name").to_owned()),
        board: Some(fields.whole("board")?),
        paired_within: Some(fields.has("paired_within")),
        shown_by_rank: Some(fields.has("shown_by_rank")),
    };
    let (were_in, are_in) = (fields.ids::<MemberId>("was_in")?, fields.ids::<MemberId>("member")?);
    let change = async |tx: &mut WriteTx| {
        let was = groups::with_id(tx, id)?;
        let name = groups::set(tx, &was.name, patch).await?.group.name;
        for &member in were_in.symmetric_difference(&are_in) {
            groups::set_membership(tx, &name, &member.into(), are_in.contains(&member)).await?;
        }
        Ok(())
    };
    visit.write(change).await?;
    go_to("/settings/groups?saved=1")
}

async fn delete(visit: Visit, Ids(id): Ids<GroupId>) -> Reply {
    if !visit.is_sure() {
        let question = text!(
            "Delete this group? Its members stay in the club.",
            "このグループを削除しますか？会員は削除されません。"
        );
        return ask_first(&visit, question, text!("Delete the group", "グループを削除する"));
    }
    let delete = async |tx: &mut WriteTx| {
        let group = groups::with_id(tx, id)?;
        groups::delete(tx, &group.name).await
    };
    visit.write(delete).await?;
    go_to("/settings/groups?saved=1")
}

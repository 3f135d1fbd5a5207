//! The roster: reading it, and adding, changing and removing a member.

mod draft;
mod edit;
mod statuses;

use crate::model::PRESENT;
use serde::Deserialize;
use utoipa::IntoParams;

pub use self::draft::{FederationNumber, MemberPatch, NewMember};
pub use self::edit::{add, change, delete_rank, opening_date, remove};
pub(super) use self::edit::{enrol, member_erased, take_off_the_list, to_change, update};
pub use self::statuses::take_status_change_back;
use super::grouping::{GroupQuery, Selection};
use super::lookup;
use super::page::{Page, Paging};
use super::views::{MemberName, MemberView, member_view};
use crate::access::Permission;
use crate::error::Result;
use crate::ledger::Context;
use crate::model::{Member, MemberId, MemberRef};

#[derive(Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct MemberQuery {
    /// Part of a name, a reading or an alias, or a whole card number.
    pub q: Option<String>,
    pub active: Option<bool>,
    /// Only those who are in this group.
    pub group: Option<String>,
}

impl MemberQuery {
    pub fn of_the_active() -> Self {
        Self { active: Some(true), ..Self::default() }
    }
}

pub fn get(context: &Context, member: &MemberRef) -> Result<MemberView> {
    context.require(Permission::ReadPublic)?;
    Ok(member_view(context, lookup::id(context, "member", member)?))
}

/// For a form with several such fields, so that a refusal points at the right one.
pub fn named_in(context: &Context, field: &str, member: &MemberRef) -> Result<MemberName> {
    context.require(Permission::ReadPublic)?;
    Ok((&lookup::member(context, field, member)?.member).into())
}

/// By id.
pub fn list(context: &Context, query: MemberQuery, paging: Paging) -> Result<Page<MemberView>> {
    context.require(Permission::ReadPublic)?;
    Ok(page_of_ids(context, &query, &paging)?.map(|id| member_view(context, id)))
}

/// All that a query finds, for a page that sorts them.
pub fn all(context: &Context, query: &MemberQuery) -> Result<Vec<MemberView>> {
    context.require(Permission::ReadPublic)?;
    Ok(found(context, query)?.map(|id| member_view(context, id)).collect())
}

/// The one after the highest that is all digits, and as long as that. `None` in a club that has no such numbers.
pub fn next_card_number(context: &Context) -> Option<String> {
    let numbers = context.club.not_removed().filter_map(|member| member.number.as_deref());
    let (highest, digits) = numbers.filter_map(|number| Some((number.parse::<u32>().ok()?, number.len()))).max()?;
    Some(format!("{:0digits$}", highest.checked_add(1)?))
}

pub(super) fn page_of_ids(context: &Context, query: &MemberQuery, paging: &Paging) -> Result<Page<MemberId>> {
    let after: Option<MemberId> = paging.cursor()?;
    let ids = found(context, query)?.filter(|&id| Some(id) > after);
    paging.page(ids.take(paging.rows()? as usize).collect(), |id| *id)
}

fn found(context: &Context, query: &MemberQuery) -> Result<impl Iterator<Item = MemberId>> {
    let selection = Selection::of(context, &GroupQuery { group: query.group.clone() }, PRESENT)?;
    let by_words = query.q.as_deref().map(|words| lookup::search(context, words));
    let is_wanted = move |member: &&Member| {
        query.active.is_none_or(|active| member.is_active() == active)
            && selection.has(member)
            && by_words.as_ref().is_none_or(|found| found.contains(&member.id))
    };
    Ok(context.club.listed_members().filter(is_wanted).map(|member| member.id))
}

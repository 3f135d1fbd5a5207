//! The roster: reading it, and adding, changing and removing a member.

mod draft;
mod edit;

use serde::Deserialize;
use utoipa::IntoParams;

pub use self::draft::{MemberPatch, NewMember};
pub use self::edit::{add, change, delete_rank, remove};
pub(super) use self::edit::{enrol, member_erased, take_off_the_list, to_change, update};
use super::lookup;
use super::page::{Page, Paging};
use super::views::{MemberView, member_view};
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
}

pub fn get(context: &Context, member: &MemberRef) -> Result<MemberView> {
    context.require(Permission::ReadPublic)?;
    Ok(member_view(context, lookup::member(context, "member", member)?.member.id))
}

/// By id.
pub fn list(context: &Context, query: MemberQuery, paging: Paging) -> Result<Page<MemberView>> {
    context.require(Permission::ReadPublic)?;
    Ok(page_of_ids(context, &query, &paging)?.map(|id| member_view(context, id)))
}

pub(super) fn page_of_ids(context: &Context, query: &MemberQuery, paging: &Paging) -> Result<Page<MemberId>> {
    let after: Option<MemberId> = paging.cursor()?;
    let found = query.q.as_deref().map(|words| lookup::search(context, words));
    let is_wanted = |member: &&Member| {
        Some(member.id) > after
            && query.active.is_none_or(|active| member.active == active)
            && found.as_ref().is_none_or(|found| found.contains(&member.id))
    };
    let members = context.club.listed().map(|entry| &entry.member).filter(is_wanted);
    paging.page(members.map(|member| member.id).take(paging.rows()? as usize).collect(), |id| *id)
}

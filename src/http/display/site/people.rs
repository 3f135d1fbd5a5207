//! Who is on the site, and under what name.

use std::collections::BTreeMap;

use super::SiteQuery;
use crate::access::Permission;
use crate::club::views::MemberName;
use crate::error::Result;
use crate::http::display::short_names;
use crate::ledger::{Context, Snapshot};
use crate::model::{Member, MemberId};
use crate::text::label;

/// Why someone is not on the site.
#[derive(Debug, Clone, PartialEq)]
pub enum Absence {
    Marked,
    /// With the group's name.
    InAGroup(String),
    Guest,
    HasLeft,
}

pub struct People {
    pub names: BTreeMap<MemberId, String>,
    pub left_out: Vec<(MemberId, Absence)>,
    /// Those who stand by number, because their surname is not known.
    pub without_a_surname: Vec<MemberName>,
}

impl People {
    pub fn of(context: &Context, query: SiteQuery) -> Result<Self> {
        context.require(Permission::ReadPrivate)?;
        let (mut shown, mut left_out) = (Vec::new(), Vec::new());
        for member in context.club.listed_members().filter(|member| !member.erased) {
            match absence_of(&context.club, member, query) {
                Some(absence) => left_out.push((member.id, absence)),
                None => shown.push(member),
            }
        }
        let names = match query.whole_names {
            true => shown.iter().map(|member| (member.id, context.club.name_told_apart(member.id))).collect(),
            false => short_names::among(shown.iter().copied()).into_iter().collect(),
        };
        shown.retain(|member| !query.whole_names && short_names::split(&member.name).is_none());
        Ok(Self { names, left_out, without_a_surname: shown.into_iter().map(Into::into).collect() })
    }

    pub fn has(&self, member: MemberId) -> bool {
        self.names.contains_key(&member)
    }

    /// Of each member it has what their points and their card rest on, and nothing else.
    pub(super) fn as_the_site_knows(&self, context: &Context) -> Snapshot {
        let nameless = label::NAMELESS.say(context.language());
        context.club.with_each_member(|member| Member {
            id: member.id,
            name: self.names.get(&member.id).unwrap_or(&nameless).clone(),
            opening_points: member.opening_points,
            points_as_of: member.points_as_of,
            ranks: member.ranks.clone(),
            newcomer: member.newcomer,
            statuses: member.statuses.clone(),
            joined_on: member.joined_on,
            merged_into: member.merged_into,
            merged_members: member.merged_members.clone(),
            removed: member.removed,
            carried: member.carried,
            carried_years: member.carried_years.clone(),
            ..Member::blank(member.created_at)
        })
    }
}

fn absence_of(club: &Snapshot, member: &Member, query: SiteQuery) -> Option<Absence> {
    let group = club.settings.member_groups.iter().find(|group| group.not_on_site && member.is_in(group));
    match group {
        _ if member.not_on_site => Some(Absence::Marked),
        _ if !member.is_active() => Some(Absence::HasLeft),
        Some(group) => Some(Absence::InAGroup(group.name.clone())),
        None => (member.is_a_guest() && !query.guests).then_some(Absence::Guest),
    }
}

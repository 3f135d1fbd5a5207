//! What members' groups mean to the other features.

use jiff::civil::Date;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::error::{Code, Error, Refusal, Result};
use crate::ledger::{Context, Snapshot, WriteTx};
use crate::model::MemberStatus;
use crate::model::{Action, Group, Member, MemberId};
use crate::names;
use crate::store::settings::Settings;
use crate::text::{excerpt, text};

const MOST_GROUPS: usize = 200;

#[derive(Debug, Default, Clone, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct GroupQuery {
    /// Only those who were in this group on the period's last day.
    pub group: Option<String>,
}

/// Those who were in one group on a day, or everyone.
pub struct Selection {
    pub group: Option<Group>,
    day: Date,
}

impl Selection {
    pub fn of(context: &Context, query: &GroupQuery, day: Date) -> Result<Self> {
        Ok(Self { group: query.group.as_deref().map(|name| named(&context.club, name).cloned()).transpose()?, day })
    }

    pub fn has(&self, member: &Member) -> bool {
        self.group.as_ref().is_none_or(|group| member.was_in(group, self.day))
    }
}

/// Whatever its width, case or kind of kana.
pub(super) fn find<'a>(club: &'a Snapshot, name: &str) -> Option<&'a Group> {
    let key = names::key(name);
    club.settings.member_groups.iter().find(|group| names::key(&group.name) == key)
}

pub(super) fn named<'a>(club: &'a Snapshot, name: &str) -> Result<&'a Group> {
    find(club, name).ok_or_else(|| {
        let name = excerpt(name);
        let detail = text!("There is no group called {name}.", "「{name}」というグループはありません。");
        Refusal::new(Code::GroupNotFound, detail).at("group").into()
    })
}

/// As the club spells it, if it has the group already.
pub(super) fn spelling(club: &Snapshot, name: String) -> String {
    find(club, &name).map_or(name, |group| group.name.clone())
}

/// A group comes to be when someone is put in it, and stays until it is deleted.
pub(super) async fn add_any_new(tx: &mut WriteTx, members: &[Member]) -> Result<()> {
    for name in members.iter().flat_map(|member| member.statuses.groups()) {
        if tx.club.settings.member_groups.iter().all(|group| group.name != *name) {
            add(tx, Group { name: name.clone(), ..Group::default() }).await?;
        }
    }
    Ok(())
}

pub(super) async fn add(tx: &mut WriteTx, group: Group) -> Result<Group> {
    let mut settings = Settings::clone(&tx.club.settings);
    if settings.member_groups.len() == MOST_GROUPS {
        let detail = text!("A club has at most {MOST_GROUPS} groups.", "グループは{MOST_GROUPS}個までです。");
        return Err(Error::new(Code::TooManyGroups, detail));
    }
    let group = Group { id: tx.ids.next_id(), ..group };
    settings.member_groups.push(group.clone());
    tx.save_settings(&settings).await?;
    tx.audit(Action::Create, group.id, (), &group);
    Ok(group)
}

/// That of the first group which has one, and in which both are, or one is who plays a teacher.
pub(super) fn usual_board(club: &Snapshot, pair: [MemberId; 2], day: Date) -> Option<i64> {
    let pair = pair.map(|id| club.member(id));
    let is_theirs = |group: &&Group| {
        let fits = |member: &&Member| member.was_in(group, day) || member.statuses.had(&MemberStatus::Teacher, day);
        pair.iter().any(|member| member.was_in(group, day)) && pair.iter().all(fits)
    };
    club.settings.member_groups.iter().filter(is_theirs).find_map(|group| group.board)
}

/// The groups to which the member is kept in suggestions. Two may be suggested only if theirs are the same.
pub(super) fn paired_within(club: &Snapshot, member: MemberId) -> Vec<&Group> {
    club.settings.member_groups.iter().filter(|group| group.paired_within && club.member(member).is_in(group)).collect()
}

/// Whether the member's rank stands in place of their points.
pub fn is_shown_by_rank(club: &Snapshot, member: &Member, day: Date) -> bool {
    club.settings.member_groups.iter().any(|group| group.shown_by_rank && member.was_in(group, day))
}

//! The club's groups: their settings, their names, and who is in them.

use crate::club::period;
use crate::model::BEGINNING;
use crate::model::MemberStatus;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_with::rust::{double_option, unwrap_or_skip};
use utoipa::ToSchema;

use super::{grouping, members};
use crate::access::Permission;
use crate::error::{Code, Error, Faults, Refusal, Result};
use crate::handicap::Board;
use crate::ledger::{Context, WriteTx};
use crate::limits;
use crate::model::{Action, Group, GroupId, Member, MemberRef};
use crate::store::settings::Settings;
use crate::text::text;

const FORMER_NAMES_KEPT: usize = 10;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Group)]
pub struct GroupView {
    #[serde(flatten)]
    pub group: Group,
    pub active_members: usize,
}

/// What is left out stays as it is.
#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct GroupPatch {
    /// Renames it.
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(nullable = false)]
    pub name: Option<String>,
    /// 19, 13 or 9.
    #[serde(default, with = "double_option")]
    pub board: Option<Option<i64>>,
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(nullable = false)]
    pub paired_within: Option<bool>,
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(nullable = false)]
    pub shown_by_rank: Option<bool>,
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(nullable = false)]
    pub not_on_site: Option<bool>,
}

/// In the order in which they were first used.
pub fn list(context: &Context) -> Result<Vec<GroupView>> {
    context.require(Permission::ReadPublic)?;
    Ok(context.club.settings.member_groups.iter().map(|group| view(context, group.clone())).collect())
}

pub fn with_id(context: &Context, id: GroupId) -> Result<Group> {
    context.require(Permission::ReadPublic)?;
    let group = context.club.settings.member_groups.iter().find(|group| group.id == id);
    let missing = || Error::new(Code::GroupNotFound, text!("There is no such group.", "このグループはありません。"));
    group.cloned().ok_or_else(missing)
}

/// Makes the group if the club does not have it yet.
pub async fn set(tx: &mut WriteTx, name: &str, patch: GroupPatch) -> Result<GroupView> {
    tx.require(Permission::SetUpClub)?;
    let was = grouping::find(&tx.club, name).cloned();
    let (mut group, mut faults) = (was.clone().unwrap_or_default(), Faults::default());
    let new_name = patch.name.or_else(|| was.is_none().then(|| name.to_owned()));
    faults.set("name", &mut group.name, new_name, limits::name);
    faults.set("board", &mut group.board, patch.board, limits::nullable(|size| Board::try_from(size).map(|_| size)));
    faults.finish()?;
    group.paired_within = patch.paired_within.unwrap_or(group.paired_within);
    group.shown_by_rank = patch.shown_by_rank.unwrap_or(group.shown_by_rank);
    group.not_on_site = patch.not_on_site.unwrap_or(group.not_on_site);
    if let Some(Group { name, .. }) = grouping::find(&tx.club, &group.name).filter(|other| other.id != group.id) {
        let detail = text!("There is already a group called {name}.", "「{name}」というグループはすでにあります。");
        return Err(Refusal::new(Code::GroupExists, detail).at("name").into());
    }
    match was {
        None => group = grouping::add(tx, group).await?,
        Some(was) if was != group => {
            if was.name != group.name {
                group.former_names.retain(|name| *name != was.name);
                group.former_names.insert(0, was.name.clone());
                group.former_names.truncate(FORMER_NAMES_KEPT);
            }
            replace(tx, &was, Some(&group)).await?;
            tx.audit(Action::Update, group.id, was, &group);
        }
        Some(_) => {}
    }
    Ok(view(tx, group))
}

/// Its members stay in the club.
pub async fn delete(tx: &mut WriteTx, name: &str) -> Result<()> {
    tx.require(Permission::SetUpClub)?;
    let group = grouping::named(&tx.club, name)?.clone();
    replace(tx, &group, None).await?;
    tx.audit(Action::Delete, group.id, &group, ());
    Ok(())
}

/// Puts the member in the group from that day, or takes them out of it.
pub async fn set_membership(tx: &mut WriteTx, name: &str, member: &MemberRef, is_in: bool, since: Date) -> Result<()> {
    tx.require(Permission::KeepMembers)?;
    let (group, was) = (grouping::named(&tx.club, name)?.clone(), members::to_change(tx, member)?);
    period::not_ahead(tx, since).map_err(|message| Error::invalid("since", message))?;
    let mut member = was.clone();
    member.statuses.set(MemberStatus::Group(group.name), is_in, since);
    limits::groups(member.statuses.groups().to_vec())
        .map_err(|message| Error::invalid("member", message.about(&was.name)))?;
    members::update(tx, &was, &member).await
}

/// In the club's list, and in each member's.
async fn replace(tx: &mut WriteTx, was: &Group, group: Option<&Group>) -> Result<()> {
    let mut settings = Settings::clone(&tx.club.settings);
    let replaced = |known: Group| if known.id == was.id { group.cloned() } else { Some(known) };
    settings.member_groups = settings.member_groups.into_iter().filter_map(replaced).collect();
    for price in settings.prices.0.iter_mut().filter(|price| price.group.as_ref() == Some(&was.name)) {
        match group {
            Some(group) => price.group = Some(group.name.clone()),
            None => price.is_asked = false,
        }
    }
    tx.save_settings(&settings).await?;
    if group.is_some_and(|group| group.name == was.name) {
        return Ok(());
    }
    let status = MemberStatus::Group(was.name.clone());
    let mut members: Vec<Member> =
        tx.club.everyone().filter(|member| member.statuses.ever_held().contains(&status)).cloned().collect();
    for member in &mut members {
        match group {
            Some(group) => member.statuses.rename_groups(|name| {
                if *name == was.name {
                    name.clone_from(&group.name);
                }
            }),
            None => member.statuses.set(status.clone(), false, BEGINNING),
        }
    }
    tx.save_members(&members).await
}

fn view(context: &Context, group: Group) -> GroupView {
    let active_members =
        context.club.listed().filter(|entry| entry.member.is_active() && entry.member.is_in(&group)).count();
    GroupView { group, active_members }
}

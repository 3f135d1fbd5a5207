//! A member as callers see one.

use crate::model::{MemberStatus, Statuses};
use crate::points::ranks::ClubRank;
use jiff::civil::Date;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::access::Permission;
use crate::ledger::Context;
use crate::model::{Details, Federation, Member, MemberId, MemberWithCard};
use crate::points::club_time::DayOrTime;

/// A member, as others point to one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct MemberName {
    pub id: MemberId,
    pub name: String,
}

impl From<&Member> for MemberName {
    fn from(member: &Member) -> Self {
        Self { id: member.id, name: member.name.clone() }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = Member)]
pub struct MemberView {
    #[serde(flatten)]
    pub facts: PublicMember,
    #[serde(flatten)]
    pub private: Option<PrivateMember>,
    #[serde(flatten)]
    pub for_the_desk: Option<MemberForTheDesk>,
    /// The settled points, which the handicap is read from.
    pub points: i64,
    /// This day's or month's net, under those settlements.
    pub pending: i64,
    /// The rank that the points fall in.
    #[schema(value_type = String)]
    pub points_rank: ClubRank,
    /// With `losses` and `jigo`: every game played out, rated or not. Forfeits and teaching games are not counted.
    pub wins: i64,
    pub losses: i64,
    pub jigo: i64,
    /// Under rules with a `run`: the wins in a row so far, or if negative the losses.
    #[serde(default)]
    #[schema(required = true)]
    pub run: i64,
}

/// What anyone who may read the members is told of one, apart from the card.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct PublicMember {
    pub id: MemberId,
    /// The club's own card number.
    pub number: Option<String>,
    pub name: String,
    pub reading: Option<String>,
    /// Declared, or by diploma. Points never change it.
    #[schema(value_type = Option<String>, example = "3k")]
    pub rank: Option<ClubRank>,
    /// Oldest first.
    pub rank_history: Vec<RankView>,
    pub opening_points: i64,
    /// A date or a time. Earlier games are history and move nothing.
    pub points_as_of: Option<DayOrTime>,
    pub newcomer: bool,
    /// Whether the opening points were only a guess. It matters to advice for the first 30 rated games.
    #[serde(default)]
    #[schema(required = true)]
    pub guessed: bool,
    pub guest: bool,
    pub active: bool,
    pub erased: bool,
    #[serde(default)]
    #[schema(required = true)]
    pub groups: Vec<String>,
    /// A teacher plays several boards at once, and their games move no points.
    #[serde(default)]
    #[schema(required = true)]
    pub teacher: bool,
}

/// Only for `admin` and `desk`.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct MemberForTheDesk {
    /// Text by label, such as a telephone number. Only `admin` and `desk` get it.
    #[schema(value_type = HashMap<String, String>)]
    pub details: Details,
    /// Each year by the calendar year in which it begins. Only `admin` and `desk` get it.
    #[schema(value_type = Vec<i64>)]
    pub dues_paid: BTreeSet<i64>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct PrivateMember {
    pub aliases: Vec<String>,
    pub note: Option<String>,
    #[serde(flatten)]
    pub federation: Federation,
    /// Null if it is not known.
    pub joined_on: Option<Date>,
    /// Null for an active member, and for one who left on an unknown day.
    pub left_on: Option<Date>,
    /// Oldest first. A status that has no change here has always been as it is.
    #[serde(default)]
    #[schema(required = true)]
    pub status_changes: Vec<StatusChangeView>,
    /// All who are merged into this member. The aliases and details may be theirs.
    #[serde(default)]
    #[schema(required = true)]
    pub merged_members: Vec<MemberId>,
    /// Whether they are left off the club's site.
    #[serde(default)]
    #[schema(required = true)]
    pub not_on_site: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = StatusChange)]
pub struct StatusChangeView {
    pub id: i64,
    pub status: StatusName,
    /// Null unless the status is `group`.
    pub group: Option<String>,
    /// Whether the member had the status from that day on.
    pub holds: bool,
    pub since: Date,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = MemberStatus)]
pub enum StatusName {
    Active,
    Guest,
    Teacher,
    Group,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = RankChange)]
pub struct RankView {
    pub id: i64,
    #[schema(value_type = Option<String>)]
    pub rank: Option<ClubRank>,
    /// A date or a time; null for the rank that the member joined with.
    pub since: Option<DayOrTime>,
    /// Whether the rank is held by diploma (免状).
    pub diploma: bool,
    /// The rank before: the member's own, or else that of their points. Null if it is not known.
    #[schema(value_type = Option<String>)]
    pub from: Option<ClubRank>,
    /// True if it only mended the record. Otherwise a rank above `from` was a promotion.
    #[serde(default)]
    #[schema(required = true)]
    pub correction: bool,
}

impl MemberView {
    pub fn note(&self) -> Option<&str> {
        self.private.as_ref()?.note.as_deref()
    }
}

pub fn member_name(context: &Context, id: MemberId) -> MemberName {
    context.club.member(id).into()
}

pub fn member_view(context: &Context, id: MemberId) -> MemberView {
    let MemberWithCard { member, card } = &**context.club.with_card(id);
    let today = context.today();
    let points = card.balance.points(today);
    MemberView {
        facts: public_part(context, member),
        private: context.private(|| private_part(member)),
        for_the_desk: context
            .may(Permission::ReadDetails)
            .then(|| MemberForTheDesk { details: member.details.clone(), dues_paid: member.dues_paid.clone() }),
        points,
        pending: card.balance.pending(today),
        points_rank: context.ranks().of_points(points),
        wins: card.wins,
        losses: card.losses,
        jigo: card.jigo,
        run: if context.rules().run.is_some() { card.run } else { 0 },
    }
}

pub(super) fn public_part(context: &Context, member: &Member) -> PublicMember {
    let show = |moment| context.club.calendar.show_moment(moment);
    let history = member.ranks.iter().enumerate().map(|(index, change)| RankView {
        id: change.id,
        rank: change.rank,
        since: change.since.map(show),
        diploma: change.diploma,
        from: member.rank_before(index),
        correction: change.correction,
    });
    PublicMember {
        id: member.id,
        number: member.number.clone(),
        name: member.name.clone(),
        reading: member.reading.clone(),
        rank: member.rank(),
        rank_history: history.collect(),
        opening_points: member.opening_points,
        points_as_of: member.points_as_of.map(show),
        newcomer: member.newcomer,
        guessed: member.guessed,
        guest: member.is_a_guest(),
        active: member.is_active(),
        erased: member.erased,
        groups: member.statuses.groups().to_vec(),
        teacher: member.is_a_teacher(),
    }
}

pub(super) fn private_part(member: &Member) -> PrivateMember {
    PrivateMember {
        aliases: member.aliases.clone(),
        note: member.note.clone(),
        federation: member.federation.clone(),
        joined_on: member.joined_on,
        left_on: member.statuses.left_on(),
        status_changes: status_changes(&member.statuses),
        merged_members: member.merged_members.clone(),
        not_on_site: member.not_on_site,
    }
}

fn status_changes(statuses: &Statuses) -> Vec<StatusChangeView> {
    let views = statuses.changes().iter().map(|change| {
        let (status, group) = match &change.status {
            MemberStatus::Active => (StatusName::Active, None),
            MemberStatus::Guest => (StatusName::Guest, None),
            MemberStatus::Teacher => (StatusName::Teacher, None),
            MemberStatus::Group(name) => (StatusName::Group, Some(name.clone())),
        };
        StatusChangeView {
            id: change.id,
            status,
            group,
            holds: statuses.had(&change.status, change.since),
            since: change.since,
        }
    });
    views.collect()
}

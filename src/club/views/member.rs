//! A member as callers see one.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::access::Permission;
use crate::handicap::Rank;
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
    pub points_rank: Rank,
    /// With `losses` and `jigo`: every game played out, rated or not. Forfeits and teaching games are not counted.
    pub wins: i64,
    pub losses: i64,
    pub jigo: i64,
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
    pub rank: Option<Rank>,
    /// Oldest first.
    pub rank_history: Vec<RankView>,
    pub opening_points: i64,
    /// A date or a time. Earlier games are history and move nothing.
    pub points_as_of: Option<DayOrTime>,
    pub newcomer: bool,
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
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = RankChange)]
pub struct RankView {
    pub id: i64,
    #[schema(value_type = Option<String>)]
    pub rank: Option<Rank>,
    /// A date or a time; null for the rank that the member joined with.
    pub since: Option<DayOrTime>,
    /// Whether the rank is held by diploma (免状).
    pub diploma: bool,
}

/// A member in the audit log.
#[derive(Serialize, Deserialize)]
pub struct LoggedMember {
    #[serde(flatten)]
    pub facts: PublicMember,
    #[serde(flatten)]
    pub private: PrivateMember,
    /// What stands under them is in no log.
    #[serde(default)]
    pub detail_labels: Vec<String>,
    #[serde(default)]
    pub dues_paid: BTreeSet<i64>,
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
        points_rank: context.rules().bands().rank(points),
        wins: card.wins,
        losses: card.losses,
        jigo: card.jigo,
    }
}

pub fn logged_member(context: &Context, member: &Member) -> LoggedMember {
    LoggedMember {
        facts: public_part(context, member),
        private: private_part(member),
        detail_labels: member.details.keys().cloned().collect(),
        dues_paid: member.dues_paid.clone(),
    }
}

fn public_part(context: &Context, member: &Member) -> PublicMember {
    let show = |moment| context.club.calendar.show_moment(moment);
    let history = member.ranks.iter().map(|change| RankView {
        id: change.id,
        rank: change.rank,
        since: change.since.map(show),
        diploma: change.diploma,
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
        guest: member.guest,
        active: member.active,
        erased: member.erased,
        groups: member.group_names.clone(),
        teacher: member.teacher,
    }
}

fn private_part(member: &Member) -> PrivateMember {
    PrivateMember { aliases: member.aliases.clone(), note: member.note.clone(), federation: member.federation.clone() }
}

//! Members: finding, adding, changing, merging and erasing them.

mod draft;
mod edit;
pub(super) mod erase;
pub(super) mod eraser;
pub(super) mod find;
mod mentions;
mod merge;
mod reference;

use std::collections::HashMap;

pub use draft::{MemberPatch, NewMember};
pub use merge::{MergeReport, MergeRequest};
pub use reference::MemberRef;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{Caller, Club, Page, Paging, Result, Session};
use crate::handicap::Rank;
use crate::store::members::{Holder, Member, MemberFilter};

/// A member, as others point to one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct MemberName {
    pub id: i64,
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
    pub facts: MemberFacts,
    /// The settled points, which the handicap is read from.
    pub points: i64,
    /// This day's or month's net, under those settlements.
    pub pending: i64,
    /// The rank that the points fall in.
    #[schema(value_type = String)]
    pub points_rank: Rank,
    /// With `losses` and `jigo`: every game played out, rated or not. Forfeits are not counted.
    pub wins: i64,
    pub losses: i64,
    pub jigo: i64,
}

/// What is known of a member apart from the card.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct MemberFacts {
    pub id: i64,
    /// The club's own card number.
    pub number: Option<String>,
    pub name: String,
    pub reading: Option<String>,
    pub aliases: Vec<String>,
    /// Declared, or by diploma. Points never change it.
    #[schema(value_type = Option<String>, example = "3k")]
    pub rank: Option<Rank>,
    /// Oldest first.
    pub rank_history: Vec<RankView>,
    pub opening_points: i64,
    /// A date or a time. Earlier games are history and move nothing.
    pub points_as_of: Option<String>,
    pub newcomer: bool,
    pub guest: bool,
    pub active: bool,
    pub erased: bool,
    pub note: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = RankChange)]
pub struct RankView {
    pub id: i64,
    #[schema(value_type = Option<String>)]
    pub rank: Option<Rank>,
    /// A date or a time; null for the rank that the member joined with.
    pub since: Option<String>,
    /// Whether the rank is held by diploma (免状).
    pub diploma: bool,
}

#[derive(Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct MemberQuery {
    /// Part of a name, a reading or an alias, or a whole card number.
    pub q: Option<String>,
    pub active: Option<bool>,
}

impl Club {
    pub async fn member(&self, caller: &Caller, member: &MemberRef) -> Result<MemberView> {
        let mut session = self.read(caller).await?;
        let holder = session.find("member", member).await?;
        Ok(session.member_view(&holder))
    }

    /// Also of members who are merged or removed.
    pub async fn names(&self, ids: &[i64]) -> Result<HashMap<i64, String>> {
        Ok(self.read(&Caller::default()).await?.db.names(ids).await?)
    }

    /// By id.
    pub async fn members(&self, caller: &Caller, query: MemberQuery, paging: Paging) -> Result<Page<MemberView>> {
        let mut session = self.read(caller).await?;
        let filter = MemberFilter {
            search: query.q,
            search_aliases: !caller.is_public(),
            active: query.active,
            after: paging.cursor()?,
        };
        let holders = session.db.listed_holders(&filter, paging.rows()?).await?;
        Ok(paging.page(holders, |holder| holder.member.id)?.map(|holder| session.member_view(&holder)))
    }
}

impl Session {
    pub(super) fn member_view(&self, Holder { member, card }: &Holder) -> MemberView {
        let today = self.today();
        let points = card.balance.points(today);
        MemberView {
            facts: self.member_facts(member),
            points,
            pending: card.balance.pending(today),
            points_rank: self.rules().bands().rank(points),
            wins: card.wins,
            losses: card.losses,
            jigo: card.jigo,
        }
    }

    /// The member as now stored.
    pub(super) async fn fresh_member_view(&mut self, id: i64) -> Result<MemberView> {
        let holder = self.find("member", &MemberRef::Id(id)).await?;
        Ok(self.member_view(&holder))
    }

    /// Finds a member to change, as the caller last saw them.
    pub(super) async fn member_to_change(&mut self, member: &MemberRef) -> Result<Holder> {
        let holder = self.find("member", member).await?;
        self.caller.expects(&self.member_view(&holder))?;
        Ok(holder)
    }

    pub(super) fn member_facts(&self, member: &Member) -> MemberFacts {
        let show = |moment| self.club.calendar.show_moment(moment);
        let history = member.ranks.iter().map(|change| RankView {
            id: change.id,
            rank: change.rank,
            since: change.since.map(show),
            diploma: change.diploma,
        });
        MemberFacts {
            id: member.id,
            number: member.number.clone(),
            name: member.name.clone(),
            reading: member.reading.clone(),
            aliases: member.aliases.clone(),
            rank: member.rank(),
            rank_history: history.collect(),
            opening_points: member.opening_points,
            points_as_of: member.points_as_of.map(show),
            newcomer: member.newcomer,
            guest: member.guest,
            active: member.active,
            erased: member.erased,
            note: member.note.clone(),
        }
    }
}

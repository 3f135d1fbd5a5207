//! Members, the keys that find them, and merges.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::cards::CardRow;
use super::column::{args, json_columns};
use super::conditions::Conditions;
use super::record::{Fields, FromRow, Record, record};
use super::{Connection, Result};
use crate::handicap::Rank;
use crate::names;
use crate::points::calendar::Moment;
use crate::points::card::{Card, Opening};

/// A step in a member's history of ranks.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct RankChange {
    pub id: i64,
    pub rank: Option<Rank>,
    /// `None` for the rank that the member joined with.
    pub since: Option<Moment>,
    pub diploma: bool,
}
json_columns!(Vec<RankChange>);

impl RankChange {
    pub fn starts_at(&self) -> Option<Timestamp> {
        self.since.map(|since| since.at)
    }
}

record! {
    #[derive(Default, Serialize, Deserialize)]
    Member in "members" {
        id: i64,
        number: Option<String>,
        number_key: Option<String>,
        name: String,
        reading: Option<String>,
        aliases: Vec<String>,
        note: Option<String>,
        opening_points: i64,
        points_as_of: Option<Moment>,
        /// Oldest first.
        ranks: Vec<RankChange>,
        newcomer: bool,
        guest: bool,
        active: bool,
        merged_into: Option<i64>,
        removed: bool,
        erased: bool,
        created_at: Timestamp,
        import_id: Option<i64>,
    }
}

impl Member {
    pub fn opening(&self) -> Opening {
        Opening { points: self.opening_points, as_of: self.points_as_of, newcomer: self.newcomer }
    }

    pub fn rank(&self) -> Option<Rank> {
        self.ranks.last()?.rank
    }

    pub fn rank_at(&self, at: Timestamp) -> Option<Rank> {
        self.ranks.iter().rfind(|change| change.starts_at() <= Some(at))?.rank
    }

    /// When the rank last changed, unless it never has. A diploma for the rank already held is no change.
    pub fn rank_changed_at(&self) -> Option<Timestamp> {
        self.ranks.iter().rev().take_while(|change| change.rank == self.rank()).last()?.starts_at()
    }

    pub fn set_rank(&mut self, rank: Option<Rank>, since: Option<Moment>, diploma: bool) {
        let id = self.ranks.iter().map(|change| change.id).max().unwrap_or(0) + 1;
        self.ranks.push(RankChange { id, rank, since, diploma });
        self.ranks.sort_by_key(RankChange::starts_at);
    }

    pub fn set_number(&mut self, number: Option<String>) {
        self.number_key = number.as_deref().map(names::number_key);
        self.number = number;
    }

    /// Neither merged into another nor removed.
    pub fn is_listed(&self) -> bool {
        self.merged_into.is_none() && !self.removed
    }

    /// Whatever a reference to this member may say.
    pub fn spellings(&self) -> impl Iterator<Item = &String> {
        [&self.name].into_iter().chain(&self.reading).chain(&self.aliases)
    }

    pub fn keys(&self) -> Vec<MemberKey> {
        let mut keys = BTreeMap::new();
        for (position, spelling) in self.spellings().enumerate().filter(|_| self.is_listed()) {
            keys.entry(names::loose_key(spelling)).or_insert(position > usize::from(self.reading.is_some()));
        }
        keys.into_iter().map(|(loose_key, is_alias)| MemberKey { loose_key, member_id: self.id, is_alias }).collect()
    }
}

record! {
    MemberKey in "member_keys" {
        loose_key: String,
        member_id: i64,
        is_alias: bool,
    }
}

record! {
    Merge in "merges" {
        member_id: i64,
        games: Vec<i64>,
        series: Vec<i64>,
        aliases: Vec<String>,
    }
}

/// A member with their card.
#[derive(Debug, Clone)]
pub struct Holder {
    pub member: Member,
    pub card: Card,
}

impl FromRow for Holder {
    fn from_row(fields: &mut Fields) -> Result<Self> {
        Ok(Self { member: Member::from_row(fields)?, card: CardRow::from_row(fields)?.into() })
    }
}

#[derive(Debug, Default)]
pub struct MemberFilter {
    /// Part of a name, a reading or an alias, or a whole card number.
    pub search: Option<String>,
    pub search_aliases: bool,
    pub active: Option<bool>,
    pub after: Option<i64>,
}

const LISTED: &str = "merged_into IS NULL AND NOT removed";

fn holders(clause: &str) -> String {
    format!("SELECT {}, {} FROM members JOIN cards ON cards.member_id = members.id {clause}", Member::ALL, CardRow::ALL)
}

impl Connection {
    /// By id, listed or not.
    pub async fn holders(&mut self, ids: &[i64]) -> Result<Vec<Holder>> {
        self.all_in(&holders("WHERE members.id IN (..)"), ids).await
    }

    pub async fn holder_by_number(&mut self, number: &str) -> Result<Option<Holder>> {
        self.optional(&holders("WHERE number_key = $1"), args![names::number_key(number)]).await
    }

    /// Everyone whom this name could mean, once variant kanji are folded.
    pub async fn holders_called(&mut self, name: &str) -> Result<Vec<Holder>> {
        let clause = "JOIN member_keys ON member_keys.member_id = members.id WHERE loose_key = $1 ORDER BY members.id";
        self.all(&holders(clause), args![names::loose_key(name)]).await
    }

    pub async fn listed_holders(&mut self, filter: &MemberFilter, limit: i64) -> Result<Vec<Holder>> {
        let mut conditions = Conditions::default();
        conditions.add(LISTED);
        conditions.when("active = ?", &filter.active);
        conditions.when("members.id > ?", &filter.after);
        if let Some(search) = &filter.search {
            let literal = names::loose_key(search).replace('!', "!!").replace('%', "!%").replace('_', "!_");
            let pattern = conditions.bind(&format!("%{literal}%"));
            let (aliases, number) =
                (conditions.bind(&filter.search_aliases), conditions.bind(&names::number_key(search)));
            conditions.add(format!(
                "(number_key = {number} OR members.id IN (SELECT member_id FROM member_keys
                 WHERE loose_key LIKE {pattern} ESCAPE '!' AND ({aliases} OR NOT is_alias)))"
            ));
        }
        let limit = conditions.bind(&limit);
        let (clause, arguments) = conditions.finish(&format!("ORDER BY members.id LIMIT {limit}"));
        self.all(&holders(&clause), arguments).await
    }

    pub async fn every_listed_holder(&mut self) -> Result<Vec<Holder>> {
        self.listed_holders(&MemberFilter::default(), i64::MAX).await
    }

    /// Listed or not, by id.
    pub async fn every_member(&mut self) -> Result<Vec<Member>> {
        self.page(0, i64::MAX).await
    }

    pub async fn names(&mut self, ids: &[i64]) -> Result<HashMap<i64, String>> {
        Ok(self
            .all_in::<(i64, String), _>("SELECT id, name FROM members WHERE id IN (..)", ids)
            .await?
            .into_iter()
            .collect())
    }

    pub async fn members_merged_into(&mut self, id: i64) -> Result<Vec<Member>> {
        self.select("WHERE merged_into = $1", args![id]).await
    }

    pub async fn member_keys(&mut self, id: i64) -> Result<Vec<MemberKey>> {
        self.select("WHERE member_id = $1", args![id]).await
    }

    /// Saves members, new or changed, with their keys.
    pub async fn save_members(&mut self, members: &[Member]) -> Result<()> {
        self.save(members).await?;
        let ids: Vec<i64> = members.iter().map(|member| member.id).collect();
        self.all_in::<i64, _>("DELETE FROM member_keys WHERE member_id IN (..)", &ids).await?;
        self.insert(&members.iter().flat_map(Member::keys).collect::<Vec<_>>()).await
    }

    pub async fn save_member(&mut self, member: &Member) -> Result<()> {
        self.save_members(std::slice::from_ref(member)).await
    }
}

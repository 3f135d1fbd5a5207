//! A member as a caller writes one, and the checks on the way in.

use serde::Deserialize;
use utoipa::ToSchema;

use crate::club::limits::{self, nullable, or_none};
use crate::club::{Candidate, Faults, Kind, Refusal, Result, Session, given};
use crate::handicap::Rank;
use crate::names;
use crate::store::members::Member;
use crate::text::text;

#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"name": "山田 太郎", "reading": "やまだ たろう", "rank": "3k"}))]
pub struct NewMember {
    pub name: String,
    /// The opening points. Without them, the middle of the rank's band.
    pub points: Option<i64>,
    pub rank: Option<String>,
    /// Whether the rank is held by diploma (免状).
    pub diploma: Option<bool>,
    /// The club's own card number. No two members share one.
    pub number: Option<String>,
    pub reading: Option<String>,
    pub aliases: Option<Vec<String>>,
    /// A date or a time. Earlier games are history and move nothing.
    pub points_as_of: Option<String>,
    pub guest: Option<bool>,
    /// Whether the provisional step applies. True by default.
    pub newcomer: Option<bool>,
    pub note: Option<String>,
    pub allow_same_name: Option<bool>,
}

/// What is left out stays as it is, and null clears a field.
#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MemberPatch {
    #[serde(default, deserialize_with = "given")]
    #[schema(nullable = false)]
    pub name: Option<String>,
    #[serde(default, deserialize_with = "given")]
    pub number: Option<Option<String>>,
    #[serde(default, deserialize_with = "given")]
    pub reading: Option<Option<String>>,
    #[serde(default, deserialize_with = "given")]
    #[schema(nullable = false)]
    pub aliases: Option<Vec<String>>,
    #[serde(default, deserialize_with = "given")]
    pub note: Option<Option<String>>,
    /// Adds a step to the history of ranks.
    #[serde(default, deserialize_with = "given")]
    pub rank: Option<Option<String>>,
    /// With `rank`: a date or a time. By default, now.
    pub rank_since: Option<String>,
    /// With `rank`: whether it is held by diploma.
    pub diploma: Option<bool>,
    /// For an administrator.
    #[serde(default, deserialize_with = "given")]
    #[schema(nullable = false)]
    pub opening_points: Option<i64>,
    /// For an administrator.
    #[serde(default, deserialize_with = "given")]
    pub points_as_of: Option<Option<String>>,
    #[serde(default, deserialize_with = "given")]
    #[schema(nullable = false)]
    pub newcomer: Option<bool>,
    #[serde(default, deserialize_with = "given")]
    #[schema(nullable = false)]
    pub guest: Option<bool>,
    /// False retires the member, whose card stays.
    #[serde(default, deserialize_with = "given")]
    #[schema(nullable = false)]
    pub active: Option<bool>,
    pub allow_same_name: Option<bool>,
}

impl Session {
    pub(super) fn apply_patch(&self, patch: MemberPatch, member: &mut Member, faults: &mut Faults) {
        let since = |input: String| self.since(input.parse()?);
        faults.set("name", &mut member.name, patch.name, limits::name);
        faults.set("reading", &mut member.reading, patch.reading, or_none(limits::name));
        faults.set("aliases", &mut member.aliases, patch.aliases, limits::aliases);
        faults.set("note", &mut member.note, patch.note, or_none(limits::note));
        faults.set("opening_points", &mut member.opening_points, patch.opening_points, limits::points);
        faults.set("points_as_of", &mut member.points_as_of, patch.points_as_of, nullable(since));
        if let Some(number) = faults.check("number", patch.number, or_none(limits::number)) {
            member.set_number(number);
        }
        member.newcomer = patch.newcomer.unwrap_or(member.newcomer);
        member.guest = patch.guest.unwrap_or(member.guest);
        member.active = patch.active.unwrap_or(member.active);

        if patch.rank.is_none() && (patch.rank_since.is_some() || patch.diploma.is_some()) {
            faults.add(
                "rank",
                text!(
                    "rank_since and diploma go with a rank.",
                    "rank_since と diploma は rank と一緒に指定してください。"
                ),
            );
        }
        let (since, diploma) = (faults.check("rank_since", patch.rank_since, since), patch.diploma == Some(true));
        if let Some(rank) = faults.check("rank", patch.rank, nullable(|rank: String| rank.parse::<Rank>())) {
            let new_diploma = diploma && member.ranks.last().is_none_or(|held| !held.diploma);
            if rank != member.rank() || since.is_some() || new_diploma {
                member.set_rank(rank, since.or(Some(self.this_moment())), diploma);
            }
        }
    }

    /// Refuses a number, or unless it is allowed a name, that another member has.
    pub(super) async fn check_distinct(&mut self, member: &Member, allow_same_name: bool) -> Result<()> {
        if let Some(number) = &member.number
            && let Some(mut other) = self.db.holder_by_number(number).await?.map(|holder| holder.member)
            && other.id != member.id
        {
            if other.is_listed() {
                let name = &other.name;
                let detail = text!(
                    "{name} already has the card number {number}.",
                    "会員番号 {number} は{name}さんが使っています。"
                );
                return Err(Refusal::new(Kind::Conflict, "number_taken", detail).at("number").into());
            }
            // A member who was merged away gives the number up.
            other.set_number(None);
            self.db.save_member(&other).await?;
        }

        let key = names::key(&member.name);
        let is_namesake = |other: &Member| {
            other.id != member.id && [&other.name].into_iter().chain(&other.aliases).any(|name| names::key(name) == key)
        };
        let called = self.db.holders_called(&member.name).await?;
        let members: Vec<_> = called
            .iter()
            .map(|holder| &holder.member)
            .filter(|other| is_namesake(other))
            .map(Candidate::from)
            .collect();
        if allow_same_name || members.is_empty() {
            return Ok(());
        }
        let name = &member.name;
        let detail = text!(
            "There is already a member called {name}. If this is someone else, set allow_same_name.",
            "「{name}」という会員はすでにいます。同姓同名の別の方であれば allow_same_name を指定してください。"
        );
        Err(Refusal { members, ..Refusal::new(Kind::Conflict, "name_taken", detail) }.at("name").into())
    }
}

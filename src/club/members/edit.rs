//! Adding, changing and removing a member.

use serde::Deserialize;
use utoipa::ToSchema;

use super::{MemberRef, MemberView};
use crate::club::limits::{self, nullable, or_none};
use crate::club::{Caller, Candidate, Club, Error, Faults, Kind, Refusal, Result, Session, given};
use crate::handicap::Rank;
use crate::names;
use crate::points::card::Card;
use crate::store::audit::{Action, Subject};
use crate::store::cards::CardRow;
use crate::store::counters::Counter;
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
    pub name: Option<String>,
    #[serde(default, deserialize_with = "given")]
    pub number: Option<Option<String>>,
    #[serde(default, deserialize_with = "given")]
    pub reading: Option<Option<String>>,
    #[serde(default, deserialize_with = "given")]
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
    pub opening_points: Option<i64>,
    /// For an administrator.
    #[serde(default, deserialize_with = "given")]
    pub points_as_of: Option<Option<String>>,
    #[serde(default, deserialize_with = "given")]
    pub newcomer: Option<bool>,
    #[serde(default, deserialize_with = "given")]
    pub guest: Option<bool>,
    /// False retires the member, whose card stays.
    #[serde(default, deserialize_with = "given")]
    pub active: Option<bool>,
    pub allow_same_name: Option<bool>,
}

impl Club {
    pub async fn add_member(&self, caller: &Caller, new: NewMember) -> Result<MemberView> {
        self.write(caller, async |session| session.add_member(new).await).await
    }

    pub async fn change_member(&self, caller: &Caller, member: &MemberRef, patch: MemberPatch) -> Result<MemberView> {
        self.write(caller, async |session| {
            let was = session.member_to_change(member).await?.member;
            let (mut member, mut faults) = (was.clone(), Faults::default());
            let allow_same_name = patch.allow_same_name == Some(true);
            session.apply(patch, &mut member, &mut faults);
            faults.finish()?;
            if member.opening_points != was.opening_points {
                caller.require_admin("opening_points")?;
            }
            if member.points_as_of != was.points_as_of {
                caller.require_admin("points_as_of")?;
            }
            if was.erased
                && (member.spellings().ne(was.spellings()) || member.number.is_some() || member.note.is_some())
            {
                let detail = text!(
                    "This member was erased, and takes no personal details.",
                    "個人情報を消去した会員には、氏名などを設定できません。"
                );
                return Err(Error::new(Kind::Conflict, "member_erased", detail));
            }
            session
                .check_distinct(&member, allow_same_name || names::key(&member.name) == names::key(&was.name))
                .await?;
            session.update_member(&was, &member).await?;
            session.fresh_member_view(member.id).await
        })
        .await
    }

    /// Takes a mistaken step out of a member's history of ranks.
    pub async fn delete_rank(&self, caller: &Caller, member: &MemberRef, id: i64) -> Result<MemberView> {
        self.write(caller, async |session| {
            let was = session.member_to_change(member).await?.member;
            let mut member = was.clone();
            member.ranks.retain(|change| change.id != id);
            if member == was {
                let detail = text!(
                    "The member's rank history has no step {id}.",
                    "この会員の段級位の履歴に {id} 番はありません。"
                );
                return Err(Error::new(Kind::NotFound, "rank_not_found", detail));
            }
            session.update_member(&was, &member).await?;
            session.fresh_member_view(member.id).await
        })
        .await
    }

    pub async fn remove_member(&self, caller: &Caller, member: &MemberRef) -> Result<()> {
        self.write(caller, async |session| {
            let member = session.member_to_change(member).await?.member;
            if !session.db.every_game_of(member.id).await?.is_empty() || !session.db.series(Some(member.id), None, 1).await?.is_empty() {
                let detail = text!(
                    "This member has games or series. Retire them with active: false, or merge or erase them.",
                    "この会員には対局または番碁の記録があるため削除できません。退会、統合、個人情報の消去のいずれかを使ってください。"
                );
                return Err(Error::new(Kind::Conflict, "member_has_games", detail));
            }
            session.remove_member(member).await
        })
        .await
    }
}

impl Session {
    pub(in crate::club) async fn add_member(&mut self, new: NewMember) -> Result<MemberView> {
        let mut faults = Faults::default();
        if new.points.is_none() && new.rank.is_none() {
            faults.add(
                "points",
                text!("Give the member's points or rank.", "持ち点か段級位のどちらかを指定してください。"),
            );
        }
        let mut member = self.blank_member();
        let rank: Option<Rank> = faults.check("rank", new.rank, |rank| rank.parse());
        if let Some(rank) = rank {
            member.set_rank(Some(rank), None, new.diploma == Some(true));
            member.opening_points = self.rules().bands().starting_points(rank);
        }
        faults.set("points", &mut member.opening_points, new.points, limits::points);
        let details = MemberPatch {
            name: Some(new.name),
            number: Some(new.number),
            reading: Some(new.reading),
            aliases: new.aliases,
            note: Some(new.note),
            points_as_of: Some(new.points_as_of),
            newcomer: new.newcomer.or(Some(true)),
            guest: new.guest,
            ..MemberPatch::default()
        };
        self.apply(details, &mut member, &mut faults);
        faults.finish()?;

        self.check_distinct(&member, new.allow_same_name == Some(true)).await?;
        member.id = self.ids.next(Counter::Member);
        self.enrol(std::slice::from_ref(&member)).await?;
        self.fresh_member_view(member.id).await
    }

    pub(in crate::club) fn blank_member(&self) -> Member {
        Member { active: true, created_at: self.now, ..Member::default() }
    }

    /// Stores new members and opens their cards.
    pub(in crate::club) async fn enrol(&mut self, members: &[Member]) -> Result<()> {
        self.db.save_members(members).await?;
        let cards: Vec<_> =
            members.iter().map(|member| CardRow::new(member.id, Card::open(&member.opening()))).collect();
        for member in members {
            self.audit(Action::Create, (Subject::Member, member.id), (), self.member_facts(member));
        }
        Ok(self.db.insert(&cards).await?)
    }

    pub(in crate::club) async fn update_member(&mut self, was: &Member, member: &Member) -> Result<()> {
        if member == was {
            return Ok(());
        }
        self.db.save_member(member).await?;
        self.audit(Action::Update, (Subject::Member, member.id), self.member_facts(was), self.member_facts(member));
        if member.opening() != was.opening() {
            self.replay_card(member).await?;
        }
        Ok(())
    }

    /// Takes a member off the list, and frees the name and the number.
    pub(in crate::club) async fn remove_member(&mut self, mut member: Member) -> Result<()> {
        self.audit(Action::Delete, (Subject::Member, member.id), self.member_facts(&member), ());
        member.removed = true;
        member.set_number(None);
        Ok(self.db.save_member(&member).await?)
    }

    fn apply(&self, patch: MemberPatch, member: &mut Member, faults: &mut Faults) {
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
    async fn check_distinct(&mut self, member: &Member, allow_same_name: bool) -> Result<()> {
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

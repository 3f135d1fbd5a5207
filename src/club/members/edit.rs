//! Adding, changing and removing a member.

use super::{MemberPatch, MemberRef, MemberView, NewMember};
use crate::club::{Caller, Club, Error, Faults, Result, Session, limits};
use crate::handicap::Rank;
use crate::names;
use crate::points::card::Card;
use crate::store::audit::{Action, Subject};
use crate::store::cards::CardRow;
use crate::store::counters::Counter;
use crate::store::members::Member;
use crate::text::text;

impl Club {
    pub async fn add_member(&self, caller: &Caller, new: NewMember) -> Result<MemberView> {
        self.write(caller, async |session| session.add_member(new).await).await
    }

    pub async fn change_member(&self, caller: &Caller, member: &MemberRef, patch: MemberPatch) -> Result<MemberView> {
        self.write(caller, async |session| {
            let was = session.member_to_change(member).await?.member;
            let (mut member, mut faults) = (was.clone(), Faults::default());
            let allow_same_name = patch.allow_same_name == Some(true);
            session.apply_patch(patch, &mut member, &mut faults);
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
                return Err(Error::conflict("member_erased", detail));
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
                return Err(Error::not_found("rank_not_found", detail));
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
                return Err(Error::conflict("member_has_games", detail));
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
        self.apply_patch(details, &mut member, &mut faults);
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
}

//! Erasing a person: the games stay, and whatever says who played them goes.

use std::collections::BTreeSet;

use serde_json::Value;

use super::eraser::{Eraser, REDACTED};
use super::mentions::Mentions;
use super::{MemberRef, MemberView};
use crate::club::{Caller, Club, Result, Session, to_json};
use crate::store::adjustments::Adjustment;
use crate::store::audit::{Action, AuditFilter, AuditRow, Subject};
use crate::store::members::{Holder, Member, Merge};

pub const ROWS_IN_HAND: i64 = 1000;

impl Club {
    pub async fn erase_member(&self, caller: &Caller, member: &MemberRef) -> Result<MemberView> {
        let erased = self
            .write(caller, async |session| {
                // A removed member is still in the audit log, so their id must work here.
                let removed = match member {
                    MemberRef::Id(id) => session.db.holders(&[*id]).await?.pop().filter(|holder| holder.member.removed),
                    _ => None,
                };
                let Holder { member, card } = match removed {
                    Some(holder) => holder,
                    None => session.member_to_change(member).await?,
                };
                let member = session.erase(member).await?;
                session.audit(Action::Erase, (Subject::Member, member.id), (), ());
                Ok(session.member_view(&Holder { member, card }))
            })
            .await?;
        // Until then, the old pages are still on the disk.
        self.0.database.fold_log(true).await?;
        Ok(erased)
    }
}

impl Session {
    async fn erase(&mut self, member: Member) -> Result<Member> {
        let mut selves = vec![member];
        let mut searched = 0;
        while let Some(id) = selves.get(searched).map(|member| member.id) {
            selves.extend(self.db.members_merged_into(id).await?);
            searched += 1;
        }
        let eraser = self.eraser_for(&selves).await?;

        for member in &mut selves {
            (member.name, member.reading, member.note) = (eraser.stand_in.clone(), None, None);
            (member.erased, member.active, member.aliases) = (true, false, Vec::new());
            member.set_number(None);
            for mut game in self.db.every_game_of(member.id).await? {
                if game.note.take().is_some() {
                    self.db.save_one(&game).await?;
                }
            }
            let mut adjustments = self.db.adjustments_of(member.id).await?;
            adjustments.retain(|made| made.shift_id.is_none());
            adjustments.iter_mut().for_each(|made| made.reason = REDACTED.to_owned());
            self.db.save(&adjustments).await?;
        }
        self.db.save_members(&selves).await?;
        self.db.delete::<Merge>(&Vec::from_iter(eraser.ids.iter().copied())).await?;

        self.redact_free_text(&eraser).await?;
        self.scrub_audit_log(&eraser).await?;
        self.scrub_saved_answers(&eraser).await?;
        self.scrub_imports(&eraser).await?;
        Ok(selves.swap_remove(0))
    }

    /// Gathers every name that the person has gone by, the audit log's too.
    async fn eraser_for(&mut self, selves: &[Member]) -> Result<Eraser> {
        let mut spellings: BTreeSet<String> =
            selves.iter().filter(|member| !member.erased).flat_map(Member::spellings).cloned().collect();
        for member in selves.iter().filter(|member| !member.erased) {
            let filter = AuditFilter { subject: Some(Subject::Member), subject_id: Some(member.id), before: None };
            for state in
                self.db.audit(&filter, i64::MAX).await?.into_iter().flat_map(|row| [row.was, row.became]).flatten()
            {
                let aliases = state["aliases"].as_array().into_iter().flatten();
                let former = [&state["name"], &state["reading"]].into_iter().chain(aliases);
                spellings.extend(former.filter_map(Value::as_str).map(str::to_owned));
            }
        }
        let id = selves[0].id;
        let stand_in = self.club.settings.language.pick(format!("Erased member {id}"), format!("消去済み会員 {id}"));
        let members = self.db.every_member().await?;
        let others = members.iter().filter(|other| selves.iter().all(|member| member.id != other.id));
        Ok(Eraser::new(selves, stand_in, Mentions::of(&spellings, others.flat_map(Member::spellings))))
    }

    /// Other people's notes may speak of the person too.
    async fn redact_free_text(&mut self, eraser: &Eraser) -> Result<()> {
        for mut member in self.db.every_member().await? {
            if member.note.as_mut().is_some_and(|note| eraser.redact(note)) {
                self.db.save_one(&member).await?;
            }
        }
        for mut game in self.db.games_with_text().await? {
            if [&mut game.note, &mut game.event]
                .into_iter()
                .flatten()
                .fold(false, |changed, text| eraser.redact(text) | changed)
            {
                self.db.save_one(&game).await?;
            }
        }
        for mut adjustment in self.db.page::<Adjustment>(0, i64::MAX).await? {
            if eraser.redact(&mut adjustment.reason) {
                self.db.save_one(&adjustment).await?;
            }
        }
        Ok(())
    }

    async fn scrub_audit_log(&mut self, eraser: &Eraser) -> Result<()> {
        let mut after = 0;
        while let rows @ [.., AuditRow { id, .. }] = self.db.page(after, ROWS_IN_HAND).await?.as_slice() {
            after = *id;
            for was in rows {
                let mut row = was.clone();
                [&mut row.was, &mut row.became].into_iter().flatten().for_each(|state| eraser.scrub(state));
                if row != *was {
                    self.db.save_one(&row).await?;
                }
            }
        }
        Ok(())
    }

    /// The keys stay in force, so a late retry still does not record twice.
    async fn scrub_saved_answers(&mut self, eraser: &Eraser) -> Result<()> {
        let mut after = String::new();
        loop {
            let receipts = self.db.receipts_after(after, ROWS_IN_HAND).await?;
            let Some(last) = receipts.last() else { return Ok(()) };
            after = last.scope.clone();
            for mut receipt in receipts {
                let mut answer = serde_json::from_str(&receipt.answer).unwrap_or_default();
                eraser.scrub(&mut answer);
                let answer = to_json(&answer);
                if answer != receipt.answer {
                    receipt.answer = answer;
                    self.db.save_one(&receipt).await?;
                }
            }
        }
    }
}

//! Checks everything that is stored as a cache against what it is derived from.

use super::{Caller, Club, Result, Session};
use crate::store::cards::CardRow;
use crate::store::members::Member;
use crate::text::{Text, text};

#[derive(Debug, Default)]
pub struct Verification {
    pub cards: usize,
    pub lines: usize,
    pub differences: Vec<Text>,
}

impl Club {
    /// Replays every card, on one snapshot.
    pub async fn verify(&self) -> Result<Verification> {
        let mut session = self.read(&Caller::default()).await?;
        let mut verification = Verification::default();
        for member in session.db.every_member().await? {
            session.verify_card(&member, &mut verification).await?;
        }
        Ok(verification)
    }

    /// Writes every card and search key anew from the games, adjustments and names.
    pub async fn rebuild_cards(&self, caller: &Caller) -> Result<()> {
        self.write(caller, async |session| session.rebuild_cards().await).await
    }
}

impl Session {
    pub(super) async fn rebuild_cards(&mut self) -> Result<()> {
        let members = self.db.every_member().await?;
        self.db.save_members(&members).await?;
        for member in &members {
            self.replay_card(member).await?;
        }
        Ok(())
    }

    async fn verify_card(&mut self, member: &Member, verification: &mut Verification) -> Result<()> {
        let (card, lines) = self.read_card(member).await?;
        verification.cards += 1;
        verification.lines += lines.len();
        let mut differs =
            |what: Text| verification.differences.push(what.about(&format!("{} ({})", member.name, member.id)));

        let replayed = CardRow::new(member.id, card);
        match self.db.get::<CardRow>(member.id).await? {
            None => differs(text!("The card is missing.", "カードがありません。")),
            Some(CardRow { total: stored, .. }) if stored != replayed.total => {
                let replayed = replayed.total;
                differs(text!(
                    "{stored} points are stored, but the entries make {replayed}.",
                    "保存されている点数は{stored}点ですが、記録から計算すると{replayed}点です。"
                ));
            }
            Some(stored) if stored != replayed => {
                differs(text!(
                    "The stored record differs from the entries.",
                    "保存されている成績が記録と一致しません。"
                ));
            }
            Some(_) => {}
        }

        let stored = self.db.lines_of(member.id, None, i64::MAX).await?;
        if stored != lines {
            let line = 1 + stored.iter().zip(&lines).take_while(|(stored, line)| stored == line).count();
            differs(text!("The history differs from line {line} on.", "履歴の{line}行目以降が記録と一致しません。"));
        }
        if !member.is_listed() && lines.iter().any(|line| line.game_id.is_some()) {
            differs(text!("A merged or removed member still has games.", "統合・削除済みの会員に対局が残っています。"));
        }
        let mut keys = self.db.member_keys(member.id).await?;
        keys.sort_by(|one, other| one.loose_key.cmp(&other.loose_key));
        if keys != member.keys() {
            differs(text!("The search keys differ from the names.", "検索用のキーが氏名と一致しません。"));
        }
        Ok(())
    }
}

//! Taking an erased person out of what imports have stored. The bindings stay, and hold no names.

use serde_json::Value;

use super::games::HeldGame;
use crate::club::members::erase::ROWS_IN_HAND;
use crate::club::members::eraser::Eraser;
use crate::club::{Result, Session};
use crate::store::imports::{ImportChange, ImportRow, Settled};

impl Session {
    pub(in crate::club) async fn scrub_imports(&mut self, eraser: &Eraser) -> Result<()> {
        let mut after = 0;
        while let rows @ [.., ImportRow { id, .. }] = self.db.page(after, ROWS_IN_HAND).await?.as_slice() {
            after = *id;
            for was in rows {
                let mut row = was.clone();
                let message = &mut row.notice.message;
                for text in [message.en.to_mut(), message.ja.to_mut()].into_iter().chain(&mut row.file) {
                    eraser.redact(text);
                }
                row.member_ids.retain(|id| !eraser.ids.contains(id));
                // The file has the row still, and its next import asks again.
                if row.draft.take_if(|draft| is_theirs(draft, eraser)).is_some() {
                    row.settled = Some(Settled::Superseded);
                }
                if row != *was {
                    self.db.save_one(&row).await?;
                }
            }
        }
        for was in self.db.page::<ImportChange>(0, i64::MAX).await? {
            let mut row = was.clone();
            eraser.scrub(&mut row.change);
            if row != was {
                self.db.save_one(&row).await?;
            }
        }
        Ok(())
    }
}

fn is_theirs(draft: &str, eraser: &Eraser) -> bool {
    let is_their_game = |held: HeldGame| {
        held.chosen.iter().flatten().any(|id| eraser.ids.contains(id))
            || held.row.players.iter().any(|player| eraser.has_number(&player.name))
    };
    let draft: Value = serde_json::from_str(draft).unwrap_or_default();
    eraser.is_mentioned_in(&draft) || serde_json::from_value(draft).is_ok_and(is_their_game)
}

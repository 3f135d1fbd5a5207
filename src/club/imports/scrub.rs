//! Taking an erased person out of what imports have stored. The bindings stay, and hold no names.

use unicode_normalization::UnicodeNormalization;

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
                if row
                    .draft
                    .take_if(|draft| {
                        eraser.is_mentioned_in(draft) || eraser.is_mentioned_in(&draft.nfkc().collect::<String>())
                    })
                    .is_some()
                {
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

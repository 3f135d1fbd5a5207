//! The person in what imports have stored. The known rows stay, and hold no names.

use serde_json::Value;

use super::ROWS_IN_HAND;
use super::eraser::Eraser;
use super::scrub::Scrub;
use crate::club::imports::Change;
use crate::error::Result;
use crate::ledger::WriteTx;
use crate::model::ImportRowId;
use crate::planner::games::HeldGame;
use crate::planner::hash;
use crate::report::{Notice, Settled};
use crate::store::imports::{Import, ImportChange, ImportRow};

pub async fn scrub(tx: &mut WriteTx, eraser: &Eraser) -> Result<()> {
    let mut after = ImportRowId::default();
    loop {
        let rows: Vec<ImportRow> = tx.db.page(after, ROWS_IN_HAND).await?;
        let Some(last) = rows.last() else { break };
        after = last.id;
        tx.db.save(&eraser.changed_of(rows)).await?;
    }
    let imports: Vec<Import> = tx.db.every().await?;
    tx.db.save(&eraser.changed_of(imports)).await?;
    for row in tx.db.every::<ImportChange>().await? {
        if let Some(change) = eraser.scrubbed_as::<Change>(&row.change).filter(|change| *change != row.change) {
            tx.db.save_one(&ImportChange { change, ..row }).await?;
        }
    }
    Ok(())
}

impl Scrub for Notice {
    fn scrub(&mut self, eraser: &Eraser) {
        let was_named = [&mut self.message.en, &mut self.message.ja].map(|words| eraser.redact(words.to_mut()));
        self.about.take_if(|_| was_named.contains(&true));
    }
}

/// A game record is named for its players, and a cross-table's headings are names.
impl Scrub for Import {
    fn scrub(&mut self, eraser: &Eraser) {
        let source_hash = hash(&self.source);
        if eraser.redact(&mut self.source) {
            self.source_hash.get_or_insert(source_hash);
        }
        for warning in &mut self.warnings {
            warning.scrub(eraser);
        }
        let Some(reading) = &mut self.reading else { return };
        let headings = reading.columns.iter_mut().map(|column| &mut column.heading);
        for text in headings.chain(reading.choices.iter_mut().map(|(_, heading)| heading)).chain(&mut reading.sheet) {
            text.scrub(eraser);
        }
    }
}

impl Scrub for ImportRow {
    fn scrub(&mut self, eraser: &Eraser) {
        self.notice.scrub(eraser);
        self.file.scrub(eraser);
        self.member_ids.retain(|&id| !eraser.is(id));
        // The file has the row still, and its next import asks again.
        if self.draft.take_if(|draft| is_theirs(draft, eraser)).is_some() {
            self.settled = Some(Settled::Superseded);
        }
    }
}

fn is_theirs(draft: &str, eraser: &Eraser) -> bool {
    let is_their_game = |held: HeldGame| {
        held.chosen.into_iter().flatten().any(|id| eraser.is(id))
            || held.row.players.iter().any(|player| eraser.has_number(&player.name))
    };
    let draft: Value = serde_json::from_str(draft).unwrap_or_default();
    eraser.is_mentioned_in(&draft) || serde_json::from_value(draft).is_ok_and(is_their_game)
}

//! The person in what imports and schedules have stored. The known rows stay, and hold no names.

use crate::names::REDACTED;
use crate::report::Hold;
use crate::text::text;
use serde::Deserialize;
use serde_json::{Value, json};

use super::ROWS_IN_HAND;
use super::eraser::Eraser;
use super::records::{Scrub, changed_of};
use crate::club::imports::Change;
use crate::digest::hash;
use crate::error::Result;
use crate::formats::{MemberRow, Player};
use crate::ledger::WriteTx;
use crate::model::ImportRowId;
use crate::planner::games::HeldGame;
use crate::report::{Notice, Settled};
use crate::store::imports::{Import, ImportChange, ImportRow};
use crate::store::schedules::Schedule;
use crate::text::Text;

pub async fn scrub(tx: &mut WriteTx, eraser: &Eraser) -> Result<()> {
    let mut after = ImportRowId::default();
    loop {
        let rows: Vec<ImportRow> = tx.db.page(after, ROWS_IN_HAND).await?;
        let Some(last) = rows.last() else { break };
        after = last.id;
        tx.db.save(&changed_of(eraser, rows)).await?;
    }
    let imports: Vec<Import> = tx.db.every().await?;
    tx.db.save(&changed_of(eraser, imports)).await?;
    let schedules: Vec<Schedule> = tx.db.every().await?;
    tx.db.save(&changed_of(eraser, schedules)).await?;
    for row in tx.db.every::<ImportChange>().await? {
        for change in changed_of(eraser, [Change::of(&row)?]) {
            tx.db.save_one(&ImportChange { change: json!(change), ..row.clone() }).await?;
        }
    }
    Ok(())
}

/// Says whether it named the person.
fn redact_in_both_languages(message: &mut Text, eraser: &Eraser) -> bool {
    [&mut message.en, &mut message.ja].map(|words| eraser.redact_a_message(words.to_mut())).contains(&true)
}

impl Scrub for Notice {
    fn scrub(&mut self, eraser: &Eraser) {
        if redact_in_both_languages(&mut self.message, eraser) {
            self.about = None;
        }
    }
}

impl Scrub for Schedule {
    fn scrub(&mut self, eraser: &Eraser) {
        self.last_error.iter_mut().for_each(|error| _ = redact_in_both_languages(error, eraser));
    }
}

/// A game record is named for its players, and a cross-table's headings are names.
impl Scrub for Import {
    fn scrub(&mut self, eraser: &Eraser) {
        let source_hash = hash(&self.source);
        if eraser.redact_for_good(&mut self.source) {
            self.source_hash.get_or_insert(source_hash);
        }
        eraser.redact_for_good(&mut self.actor);
        self.warnings.iter_mut().for_each(|warning| warning.scrub(eraser));
        let Some(reading) = &mut self.reading else { return };
        let headings = reading.columns.iter_mut().map(|column| &mut column.heading);
        for text in headings.chain(reading.choices.iter_mut().map(|(_, heading)| heading)).chain(&mut reading.sheet) {
            eraser.redact(text);
        }
    }
}

impl Scrub for ImportRow {
    fn scrub(&mut self, eraser: &Eraser) {
        let is_their_draft = self.draft.as_ref().is_some_and(|draft| is_theirs(draft, eraser));
        // It has a number that was theirs, or that a file gave them.
        let is_about_their_number = self.notice.hold() == Some(Hold::NumberConflict)
            && (is_their_draft || self.member_ids.iter().any(|&id| eraser.is(id)));
        if is_about_their_number {
            self.notice.message = text!("{REDACTED}", "{REDACTED}");
        }
        self.notice.scrub(eraser);
        self.file.iter_mut().for_each(|file| _ = eraser.redact(file));
        self.member_ids.retain(|&id| !eraser.is(id));
        // The file has the row still, and its next import asks again.
        if self.draft.take_if(|_| is_their_draft || is_about_their_number).is_some() {
            self.settled = Some(Settled::Superseded);
        }
    }
}

fn is_theirs(draft: &str, eraser: &Eraser) -> bool {
    let is_the_player =
        |player: &Player| eraser.has_number(&player.name) || player.pin.is_some_and(|pin| eraser.has_pin(pin));
    let is_their_game = |held: HeldGame| {
        held.chosen.into_iter().flatten().any(|id| eraser.is(id))
            || held.row.players.iter().any(|player| is_the_player(player))
    };
    let has_their_number = |row: MemberRow| row.number.is_some_and(|number| eraser.has_number(&number));
    let draft: Value = serde_json::from_str(draft).unwrap_or_default();
    names_the_person(&draft, eraser)
        || HeldGame::deserialize(&draft).is_ok_and(is_their_game)
        || MemberRow::deserialize(&draft).is_ok_and(has_their_number)
}

fn names_the_person(value: &Value, eraser: &Eraser) -> bool {
    match value {
        Value::String(text) => eraser.is_named_in(text),
        Value::Array(items) => items.iter().any(|item| names_the_person(item, eraser)),
        Value::Object(fields) => fields.values().any(|field| names_the_person(field, eraser)),
        _ => false,
    }
}

/// A note that is cleaned of a surname afterwards must not keep it here.
impl Scrub for Change {
    fn scrub(&mut self, eraser: &Eraser) {
        let mut texts = Vec::new();
        match self {
            Self::Game { was, became, .. } => {
                for game in [was, became] {
                    game.scrub(eraser);
                    texts.extend(game.note.iter_mut().chain(&mut game.event));
                }
            }
            Self::Member { was, became, .. } => {
                for member in [was, became] {
                    member.scrub(eraser);
                    texts.extend(member.note.iter_mut().chain(member.details.values_mut()));
                }
            }
            Self::Payment(_)
            | Self::CarriedYears { .. }
            | Self::Adjustment(_)
            | Self::PointsDated { .. }
            | Self::KnownRow { .. } => {}
        }
        texts.into_iter().for_each(|text| _ = eraser.redact_for_good(text));
    }
}

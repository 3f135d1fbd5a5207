//! Undoing a whole import.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{ImportSummary, hash};
use crate::club::{Caller, Club, Error, Result, Session};
use crate::store;
use crate::store::audit::{Action, Subject};
use crate::store::bindings::{Binding, BindingState};
use crate::store::counters::Counter;
use crate::store::games::{Game, GameFilter};
use crate::store::imports::{Import, ImportChange};
use crate::store::members::Member;
use crate::text::text;

/// Something that an import changed, with the binding of the row that did it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Game { was: Game, became: Game, binding: i64 },
    Member { was: Member, became: Member, binding: Option<i64> },
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = ImportUndoReport)]
pub struct UndoReport {
    #[serde(flatten)]
    pub import: ImportSummary,
    #[serde(flatten)]
    pub undone: Undone,
}

#[derive(Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Undone {
    pub games_voided: usize,
    /// Games that the import had updated or withdrawn.
    pub games_put_back: usize,
    pub members_removed: usize,
    pub members_put_back: usize,
    /// Games that were changed again after the import, and are left as they are.
    pub games_kept: Vec<i64>,
    /// Members who were changed again, or who have games or adjustments from elsewhere.
    pub members_kept: Vec<i64>,
}

impl Club {
    pub async fn undo_import(&self, caller: &Caller, id: i64) -> Result<UndoReport> {
        self.write(caller, async |session| {
            let mut import = session.stored_import(id).await?;
            if import.undone_at.replace(session.now).is_some() {
                return Err(Error::conflict(
                    "already_undone",
                    text!("This import has been undone already.", "この取り込みはすでに取り消されています。"),
                ));
            }
            let undone = session.undo(&import).await?;
            session.db.save_one(&import).await?;
            session.audit(Action::Undo, (Subject::Import, id), (), &undone);
            Ok(UndoReport { import: session.import_summary(import)?, undone })
        })
        .await
    }
}

impl Session {
    pub(super) async fn log_changes(&mut self, import: &Import, changes: Vec<Change>) -> Result<()> {
        let row = |change| {
            let change = serde_json::to_value(change).expect("plain data serializes");
            ImportChange { id: self.ids.next(Counter::ImportChange), import_id: import.id, change }
        };
        let rows: Vec<ImportChange> = changes.into_iter().map(row).collect();
        Ok(self.db.insert(&rows).await?)
    }

    /// Games first, which frees the new members to go, which frees their card numbers.
    async fn undo(&mut self, import: &Import) -> Result<Undone> {
        let read = |row: ImportChange| {
            Change::deserialize(&row.change)
                .map_err(|cause| store::Error::Corrupt(format!("import change {}: {cause}", row.id)))
        };
        let changes =
            self.db.import_changes(import.id).await?.into_iter().map(read).collect::<store::Result<Vec<_>>>()?;
        let (mut undone, mut stale) = (Undone::default(), BTreeSet::new());
        for change in &changes {
            let Change::Game { was, became, binding } = change else { continue };
            if self.put_game_back(was, became, *binding).await? {
                stale.extend(was.players().into_iter().chain(became.players()));
                undone.games_put_back += 1;
            } else {
                undone.games_kept.push(was.id);
            }
        }
        let voided = self.db.void_games_of_import(import.id).await?;
        undone.games_voided = voided.len();
        stale.extend(voided.into_iter().flat_map(<[i64; 2]>::from));
        self.db.undo_bindings(hash(&import.source), import.id).await?;
        self.replay(stale).await?;

        for member in self.db.members_of_import(import.id).await?.into_iter().filter(Member::is_listed) {
            if self.has_a_history(member.id).await? {
                undone.members_kept.push(member.id);
            } else {
                self.remove_member(member).await?;
                undone.members_removed += 1;
            }
        }
        for change in &changes {
            let Change::Member { was, became, binding } = change else { continue };
            if self.put_member_back(was, became, *binding).await? {
                undone.members_put_back += 1;
            } else {
                undone.members_kept.push(was.id);
            }
        }
        Ok(undone)
    }

    /// Does nothing, and says so, if the game has changed again.
    async fn put_game_back(&mut self, was: &Game, became: &Game, binding: i64) -> Result<bool> {
        let players = self.db.holders(&was.players()).await?;
        // The import that added the game may have been undone since.
        let is_undone = self.db.get::<Binding>(binding).await?.is_some_and(|row| row.state == BindingState::AddUndone);
        if is_undone || self.game(was.id).await? != *became || players.iter().any(|holder| !holder.member.is_listed()) {
            return Ok(false);
        }
        let state = match (was.voided, became.voided) {
            (false, true) => BindingState::WithdrawalUndone,
            (true, false) => BindingState::AddUndone,
            _ => BindingState::UpdateUndone,
        };
        self.db.save_one(&Game { series_id: became.series_id, ..was.clone() }).await?;
        self.audit_game(Action::Undo, Some(became), was);
        self.mark_binding(Some(binding), state).await.map(|()| true)
    }

    /// Does nothing, and says so, if the member has changed again or the old number is another's now.
    async fn put_member_back(&mut self, was: &Member, became: &Member, binding: Option<i64>) -> Result<bool> {
        let number_holder = self.db.holder_by_number(was.number.as_deref().unwrap_or_default()).await?;
        if self.db.get::<Member>(was.id).await?.as_ref() != Some(became)
            || number_holder.is_some_and(|holder| holder.member.id != was.id)
        {
            return Ok(false);
        }
        self.update_member(became, was).await?;
        self.mark_binding(binding, BindingState::UpdateUndone).await.map(|()| true)
    }

    async fn mark_binding(&mut self, id: Option<i64>, state: BindingState) -> Result<()> {
        let mut bindings: Vec<Binding> = self.db.get_many(id.as_slice()).await?;
        bindings
            .iter_mut()
            .filter(|binding| binding.state != BindingState::Shared)
            .for_each(|binding| binding.state = state);
        Ok(self.db.save(&bindings).await?)
    }

    /// Whether a member has anything besides voided games.
    async fn has_a_history(&mut self, id: i64) -> Result<bool> {
        Ok(!self.db.latest_games(&GameFilter::of(id), 1).await?.is_empty()
            || !self.db.series(Some(id), None, 1).await?.is_empty()
            || !self.db.members_merged_into(id).await?.is_empty()
            || self.db.adjustments_of(id).await?.iter().any(|made| !made.voided && made.shift_id.is_none()))
    }
}

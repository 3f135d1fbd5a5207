//! Undoing a whole import.

use super::change::PointsDate;
use crate::club::game_changes;
use crate::points::card::NotCounted;
use crate::report::ImportKind;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::change::Change;
use super::stored;
use super::view::{ImportSummary, summary_of};
use crate::access::{Caller, Permission};
use crate::club::references::{self, Tie};

use crate::club::{adjustments, cards, games, members, tournaments};
use crate::error::{Code, Error, Result};
use crate::ledger::{Ledger, WriteTx};
use crate::model::{Action, Game, GameId, ImportId, KnownRow, KnownRowId, KnownRowState, Member, MemberId};
use crate::store::adjustments::Adjustment;
use crate::store::imports::Import;
use crate::text::text;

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
    /// Games that are left as they are: they were changed after the import, or a finished tournament counts them.
    pub games_kept: Vec<GameId>,
    /// Members who were changed again, or who have games or adjustments from elsewhere.
    pub members_kept: Vec<MemberId>,
}

pub async fn undo(ledger: &Ledger, caller: &Caller, id: ImportId) -> Result<UndoReport> {
    ledger.write_alone(caller, async |tx| undo_import(tx, id).await).await
}

async fn undo_import(tx: &mut WriteTx, id: ImportId) -> Result<UndoReport> {
    let mut import = stored::import(tx, id, Permission::OverruleImports).await?;
    if import.undone_at.replace(tx.now).is_some() {
        let detail = text!("This import has been undone already.", "この取り込みはすでに取り消されています。");
        return Err(Error::new(Code::AlreadyUndone, detail));
    }
    let changes = tx.db.import_changes(id).await?.iter().map(Change::of).collect::<Result<Vec<_>>>()?;
    // Games first, which frees the new members to go, which frees their card numbers.
    let mut undone = Undone::default();
    undo_games(tx, &import, &changes, &mut undone).await?;
    let mut put_back = super::years::take_back(tx, &changes).await?;
    put_back.extend(undo_members(tx, &import, &changes, &mut undone).await?);
    undone.members_put_back = put_back.iter().filter(|&&id| !tx.club.member(id).removed).count();
    // It can be undone once its members' games have been.
    if import.kind == ImportKind::Roster
        && undone.members_removed + undone.members_put_back == 0
        && !undone.members_kept.is_empty()
    {
        tx.make_it_a_dry_run();
        import.undone_at = None;
    }
    tx.db.save_one(&import).await?;
    tx.audit(Action::Undo, id, (), &undone);
    Ok(UndoReport { import: summary_of(tx, import).await?, undone })
}

async fn undo_games(tx: &mut WriteTx, import: &Import, changes: &[Change], undone: &mut Undone) -> Result<()> {
    let mut stale = BTreeSet::new();
    for change in changes {
        let Change::Game { was, became, known_row } = change else { continue };
        if put_game_back(tx, was, became, *known_row).await? {
            stale.extend(was.players().into_iter().chain(became.players()));
            undone.games_put_back += 1;
        } else {
            undone.games_kept.push(was.id);
        }
    }
    for change in changes {
        let Change::KnownRow { was, became } = change else { continue };
        let is_as_ruled = |row: KnownRow| {
            (row.content_hash, row.game_id) == (became.content_hash, became.game_id)
                && row.state != KnownRowState::AddUndone
        };
        if tx.db.get(was.id).await?.is_some_and(is_as_ruled) {
            tx.db.save_one(&**was).await?;
        }
    }
    // One that was voided at the desk stays bound too, so that no import brings it back.
    let mut kept = game_changes::in_finished_seasons(tx, import.id).await?;
    let changed = tx.db.games_changed_since_import(import.id).await?;
    kept.extend(changed.iter().map(|game| game.id));
    let mut voided = Vec::new();
    for (game, (first, second)) in tx.db.standing_games_of(import.id).await? {
        if kept.contains(&game) {
            undone.games_kept.push(game);
        } else {
            tx.log_change(Action::Void, game);
            stale.extend([first, second]);
            voided.push(game);
        }
    }
    undone.games_voided = voided.len();
    tx.db.void_games(&voided).await?;
    tx.db.undo_known_rows(stored::source_hash(import), import.id, &kept).await?;
    game_changes::log_their_slips(tx, &voided).await?;
    cards::replay(tx, stale).await
}

/// Gives those whom it has put back.
async fn undo_members(
    tx: &mut WriteTx,
    import: &Import,
    changes: &[Change],
    undone: &mut Undone,
) -> Result<Vec<MemberId>> {
    let mut put_back = Vec::new();
    let listed = tx.club.listed_members();
    let created: Vec<Member> = listed.filter(|member| member.import_id == Some(import.id)).cloned().collect();
    for member in created {
        // The undo itself has just voided their games.
        if references::ties(tx, member.id).await?.iter().all(|tie| *tie == Tie::VoidedGame) {
            members::take_off_the_list(tx, member).await?;
            undone.members_removed += 1;
        } else {
            undone.members_kept.push(member.id);
        }
    }
    for change in changes {
        if let Change::Adjustment(id) = change {
            put_back.extend(tx.db.get::<Adjustment>(*id).await?.map(|adjustment| adjustment.member_id));
            adjustments::void(tx, *id).await?;
        }
        if let Change::PointsDated { member, was, became } = change {
            ask_again_about_the_points(tx, *member, *was, *became).await?;
        }
        let Change::Member { was, became, known_row } = change else { continue };
        if put_member_back(tx, was, became, *known_row).await? {
            put_back.push(was.id);
        } else {
            undone.members_kept.push(was.id);
        }
    }
    Ok(put_back)
}

/// The answer holds while other games depend on it.
async fn ask_again_about_the_points(tx: &mut WriteTx, id: MemberId, was: PointsDate, became: PointsDate) -> Result<()> {
    let stored = tx.club.member(id).clone();
    let member = was.given_to(&stored);
    if PointsDate::of(&stored) != became {
        return Ok(());
    }
    if member.opening() == stored.opening() {
        return tx.save_member(&member).await;
    }
    let lines = tx.db.lines_of(id, None, i64::MAX).await?;
    if lines.iter().all(|line| line.not_counted != Some(NotCounted::BeforeOpening)) {
        members::update(tx, &stored, &member).await?;
    }
    Ok(())
}

/// Does nothing, and says so, if the game has changed again or a finished tournament would feel it.
async fn put_game_back(tx: &mut WriteTx, was: &Game, became: &Game, known_row: KnownRowId) -> Result<bool> {
    let has_its_players = was.players().into_iter().all(|player| tx.club.member(player).is_listed());
    // The import that added the game may have been undone since.
    let is_undone = tx.db.get::<KnownRow>(known_row).await?.is_some_and(|row| row.state == KnownRowState::AddUndone);
    let stored = games::stored(tx, was.id).await?;
    if is_undone || !has_its_players || stored.fingerprint() != became.fingerprint() {
        return Ok(false);
    }
    let state = match (was.voided, became.voided) {
        (false, true) => KnownRowState::WithdrawalUndone,
        (true, false) => KnownRowState::AddUndone,
        _ => KnownRowState::UpdateUndone,
    };
    let mut game =
        Game { series_id: became.series_id, tournament_id: became.tournament_id, round: became.round, ..was.clone() };
    if game_changes::would_be_refused(tx, &stored, &game).await? {
        return Ok(false);
    }
    tournaments::follow_change(tx, &stored, &mut game).await?;
    game_changes::admit(tx, Action::Undo, &stored, &mut game).await?;
    mark_known_row(tx, known_row, state, Some(&game)).await?;
    tx.save_games(&[game]).await?;
    Ok(true)
}

/// Does nothing, and says so, if the member has changed again or the old number is another's now.
async fn put_member_back(
    tx: &mut WriteTx,
    was: &Member,
    became: &Member,
    known_row: Option<KnownRowId>,
) -> Result<bool> {
    let number_holder = was.number.as_deref().and_then(|number| tx.club.with_number(number));
    let stored = tx.club.member(was.id).clone();
    let is_as_it_was_left = stored == Member { former_names: stored.former_names.clone(), ..became.clone() };
    if !is_as_it_was_left || number_holder.is_some_and(|holder| holder.id != was.id) {
        return Ok(false);
    }
    members::update(tx, &stored, was).await?;
    if let Some(known_row) = known_row {
        mark_known_row(tx, known_row, KnownRowState::UpdateUndone, None).await?;
    }
    Ok(true)
}

/// The row keeps the words that were undone, and is known as the game that is back.
async fn mark_known_row(tx: &mut WriteTx, id: KnownRowId, state: KnownRowState, game: Option<&Game>) -> Result<()> {
    if let Some(mut known_row) =
        tx.db.get::<KnownRow>(id).await?.filter(|known_row| known_row.state != KnownRowState::Shared)
    {
        game.into_iter().for_each(|game| known_row.describe(game));
        tx.db.save_one(&KnownRow { state, ..known_row }).await?;
    }
    Ok(())
}

//! What becomes of a member's entries in tournaments.

use crate::error::Result;
use crate::ledger::{Tx, WriteTx};
use crate::model::{Action, EntrantId, Game, MemberId, Target};
use crate::text::{Text, text};
use crate::tournament::Format;
use crate::tournament::{Entrant, Tournament};

/// Why two cannot be merged, if they are in one tournament.
pub async fn clash(tx: &mut Tx, one: MemberId, other: MemberId) -> Result<Option<Text>> {
    let (ones, others) = (tx.db.entries_of(one).await?, tx.db.entries_of(other).await?);
    let Some(entry) = ones.iter().find(|own| others.iter().any(|theirs| theirs.tournament_id == own.tournament_id))
    else {
        return Ok(None);
    };
    Ok(tx.db.get(entry.tournament_id).await?.map(|Tournament { name, .. }| {
        text!(
            "Both are entered in {name}. If they are one person, take one of them out of it first.",
            "この2人はどちらも「{name}」に参加しています。同一人物であれば、先に一方を参加者から外してください。"
        )
    }))
}

pub async fn hand_to(tx: &mut WriteTx, mut entries: Vec<Entrant>, member: MemberId) -> Result<Vec<EntrantId>> {
    for entry in &mut entries {
        entry.member_id = member;
        if !tx.db.pairings_of(entry).await?.is_empty() {
            tx.touch(Target::rounds(entry.tournament_id));
        }
    }
    save(tx, &entries).await?;
    Ok(entries.iter().map(|entry| entry.id).collect())
}

/// A game that goes back to a member whose entry does not go with it can no longer be that entrant's. A season
/// counts its games by their players, and needs no telling.
pub async fn leave_tournament(tx: &mut WriteTx, game: &mut Game) -> Result<()> {
    let tournament: Option<Tournament> = tx.db.get_if_any(game.tournament_id).await?;
    let Some(Tournament { id: tournament, .. }) = tournament.filter(|own| own.format != Format::Season && !game.voided)
    else {
        return Ok(());
    };
    game.tournament_id = None;
    game.round = None;
    for mut pairing in tx.db.pairings(tournament).await? {
        if pairing.game_id.take_if(|id| *id == game.id).is_some() {
            tx.db.save_one(&pairing).await?;
        }
    }
    tx.log_change(Action::Update, Target::rounds(tournament));
    Ok(())
}

pub async fn has_one_that_must_stay(tx: &mut Tx, member: MemberId) -> Result<bool> {
    for entry in tx.db.entries_of(member).await? {
        let tournament: Option<Tournament> = tx.db.get(entry.tournament_id).await?;
        if tournament.is_some_and(|tournament| tournament.finished_at.is_some())
            || !tx.db.pairings_of(&entry).await?.is_empty()
        {
            return Ok(true);
        }
    }
    Ok(false)
}

pub async fn tournaments_of(tx: &mut Tx, entries: &[Entrant]) -> Result<Vec<Tournament>> {
    Ok(tx.db.get_many(&Vec::from_iter(entries.iter().map(|entry| entry.tournament_id))).await?)
}

pub async fn delete(tx: &mut WriteTx, member: MemberId) -> Result<()> {
    for entry in tx.db.entries_of(member).await? {
        tx.db.delete::<Entrant>(&[entry.id]).await?;
        tx.log_change(Action::Delete, entry.id);
    }
    Ok(())
}

/// Their results stay, and they are paired no more.
pub async fn erase(tx: &mut WriteTx, member: MemberId) -> Result<()> {
    let mut entries = tx.db.entries_of(member).await?;
    for entry in &mut entries {
        entry.club = None;
        let tournament: Option<Tournament> = tx.db.get(entry.tournament_id).await?;
        entry.withdrawn |= tournament.is_some_and(|tournament| tournament.finished_at.is_none());
    }
    save(tx, &entries).await
}

async fn save(tx: &mut WriteTx, entries: &[Entrant]) -> Result<()> {
    for entry in entries {
        tx.log_change(Action::Update, entry.id);
    }
    Ok(tx.db.save(entries).await?)
}

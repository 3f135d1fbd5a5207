//! What every change to a stored game goes through, whoever makes it. The caller then stores the game.

use std::collections::BTreeSet;
use std::slice;

use crate::club::finished::Holdings;
use crate::club::views::audit_game;
use crate::error::Result;
use crate::ledger::{Tx, WriteTx};
use crate::model::{Action, Counter, Game, GameId, ImportId};
use crate::store::games::GameFilter;
use crate::store::period::{Bound, Period};

/// Refuses a change that a finished tournament would feel, and logs any other.
pub async fn admit(tx: &mut WriteTx, action: Action, was: &Game, game: &mut Game) -> Result<()> {
    let (before, after) =
        (Holdings::of(tx, slice::from_ref(was)).await?, Holdings::of(tx, slice::from_ref(game)).await?);
    before.refuse_unless_like(tx, &after).await?;
    game.follow_change(was, tx.now);
    audit_game(tx, action, Some(was), game);
    log_their_slips(tx, &[game.id]).await
}

/// For work that passes such a game over, and goes on with the rest.
pub async fn would_be_refused(tx: &mut Tx, was: &Game, game: &Game) -> Result<bool> {
    Ok(!those_refused(tx, [(was.clone(), game.clone())].into_iter()).await?.is_empty())
}

/// Likewise for many, each as it was and as it would be.
pub async fn those_refused(tx: &mut Tx, changes: impl Iterator<Item = (Game, Game)>) -> Result<BTreeSet<GameId>> {
    let (were, games): (Vec<Game>, Vec<Game>) = changes.unzip();
    let (before, after) = (Holdings::of(tx, &were).await?, Holdings::of(tx, &games).await?);
    Ok(before.differences_from(&after).into_iter().map(|(_, game)| game).collect())
}

/// Those of an import's games that a finished season counts. No other tournament takes a game without changing it.
pub async fn in_finished_seasons(tx: &mut Tx, import: ImportId) -> Result<BTreeSet<GameId>> {
    let mut held = BTreeSet::new();
    for season in tx.db.finished_seasons().await? {
        let period =
            Period { from: season.settings.starts_on.map(Bound::Day), to: season.settings.ends_on.map(Bound::Day) };
        let games = tx.db.games(&GameFilter { import: Some(import), period, ..GameFilter::default() }).await?;
        held.extend(Holdings::of(tx, &games).await?.games());
    }
    Ok(held)
}

/// A slip is read together with its game, and so changes with it.
pub async fn log_their_slips(tx: &mut WriteTx, games: &[GameId]) -> Result<()> {
    if tx.ids.last(Counter::Slip) > 0 {
        for slip in tx.db.slips_of_games(games).await? {
            tx.touch(slip.into());
        }
    }
    Ok(())
}

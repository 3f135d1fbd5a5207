//! How imported games came in, and what a jigo was worth in each tournament.

use serde::Deserialize;

use super::{entries_about, state};
use crate::club::views::LoggedGame;
use crate::error::Result;
use crate::ledger::WriteTx;
use crate::model::{Action, Game, Subject};
use crate::store::imports::Import;
use crate::tournament::{Format, Jigo, Tournament};

pub async fn note_how_they_were_imported(tx: &mut WriteTx) -> Result<()> {
    let mut imports: Vec<Import> = tx.db.every().await?;
    imports.retain(|import| import.undone_at.is_some());
    let mut changed = Vec::new();
    for (game, (first_state, last_action)) in tx.db.imported_games_in_the_log().await? {
        // Release 0.1.0 voided a corrected game with the rest of its import.
        let went_with_its_import = game.voided
            && last_action != Action::Void
            && imports.iter().any(|undone| Some(undone.id) == game.import_id);
        let first =
            LoggedGame::deserialize(&state(&first_state)).map_or(0, |logged| as_logged(&game, logged).fingerprint());
        if first != game.fingerprint() && !went_with_its_import {
            changed.push(Game { as_imported: Some(first), ..game });
        }
    }
    tx.save_games(&changed).await
}

fn as_logged(game: &Game, LoggedGame { facts, private, players, black }: LoggedGame) -> Game {
    Game {
        at: facts.played_at.map_or(game.at, |time| time.instant()),
        timed: facts.played_at.is_some(),
        day: facts.date,
        first_id: players[0],
        second_id: players[1],
        colors_known: black.is_some(),
        outcome: facts.outcome,
        winner_id: facts.winner,
        margin: facts.game_result().margin(),
        stones: facts.stones,
        komi: facts.komi,
        terms_assumed: facts.terms_assumed,
        board: facts.board,
        rated: facts.rated,
        voided: facts.voided,
        event: facts.event,
        note: private.note,
        series_id: facts.series,
        tournament_id: facts.tournament,
        round: facts.round,
        teaching: facts.teaching,
        ..game.clone()
    }
}

pub async fn fix_the_rules_for_jigo(tx: &mut WriteTx) -> Result<()> {
    let log = entries_about(tx, Subject::Tournament).await?;
    for tournament in tx.db.every::<Tournament>().await? {
        let (_, rounds) = tx.db.size_of_tournament(tournament.id).await?;
        let has_begun_a_bracket = tournament.format == Format::Knockout && rounds > 0;
        let Some(fixed_at) = has_begun_a_bracket.then_some(tournament.created_at).or(tournament.finished_at) else {
            continue;
        };
        // The rules may have been dated back since the finish, whose entry has the rule that gave the prizes.
        let last_state = log.iter().find(|entry| entry.subject_id == tournament.id.0).map(|entry| state(&entry.became));
        let finish = last_state.filter(|state| state["finished"] == true && tournament.settings.jigo.is_none());
        let logged = finish.and_then(|state| Jigo::deserialize(&state["jigo"]).ok());
        let clubs_jigo = Some(logged.unwrap_or(tx.club.rules.at(fixed_at).jigo.into()));
        tx.log_change(Action::Update, tournament.id);
        tx.db.save_one(&Tournament { clubs_jigo, ..tournament }).await?;
    }
    Ok(())
}

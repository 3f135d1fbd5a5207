//! The plan for a held game that a person has ruled on, and for the rows that waited with it.

use super::row::{Decision, HeldGame, Row, leave_out_problems};
use super::stored::StoredGames;
use super::withdrawals::Withdrawals;
use super::{GamesPlan, Matched, duplicates, with_people};
use crate::model::{GameId, ImportId, KnownRowState};
use crate::planner::{Known, Reason, RulingAction};

#[derive(Clone, Copy)]
pub struct GameRuling {
    pub action: RulingAction,
    /// The one that the person named, or else the one that the row pointed to.
    pub game: Option<GameId>,
    /// Whether the row was held to ask if it is a game of its own.
    pub was_asked_whether: bool,
}

/// The ruled row comes first.
pub fn match_held_rows(known: Known, import: ImportId, held: &[&HeldGame]) -> Matched {
    let rows = held.iter().map(|held| Row::new(held.row.clone())).collect();
    let mut matched = with_people(known, rows, &held.iter().map(|held| held.chosen).collect::<Vec<_>>());
    for (row, held) in matched.rows.iter_mut().zip(held) {
        row.identity = held.identity;
        row.earlier = held
            .known_row
            .and_then(|id| matched.earlier.binary_search_by_key(&id, |earlier| earlier.known_row.id).ok());
    }
    // With its name or date known, a row may prove to be one that went in with another version of the file.
    let others = matched.earlier.iter().filter(|earlier| earlier.known_row.import_id != import || held[0].from_cards);
    Matched { in_doubt: others.filter_map(|earlier| earlier.known_row.game_id).collect(), is_ruled_on: true, ..matched }
}

/// `None` if the ruling needs a game, and there is none. The other rows take the usual checks.
pub fn follow_ruling(mut matched: Matched, stored: StoredGames, ruling: GameRuling) -> Option<GamesPlan> {
    let ruled = decide(&mut matched, &stored, ruling)?;
    for index in 1..matched.rows.len() {
        if let Some(game) = standing_game(&matched, index, &stored) {
            matched.rows[index].problem.get_or_insert_with(|| Reason::Changed(game).into());
        }
    }
    // What a person has just answered is not asked again.
    matched.rows[0].decision = if ruling.was_asked_whether { Decision::Unchanged } else { ruled.clone() };
    duplicates::find_known_records(&mut matched, &stored);
    duplicates::hold_duplicates(&mut matched, &stored);
    if ruling.was_asked_whether {
        matched.rows[0].decision = ruled;
    }
    leave_out_problems(&mut matched.rows);
    Some(GamesPlan::new(matched, stored, Withdrawals::default(), Vec::new()))
}

/// A row whose earlier game no longer stands is a new one, which takes over the known row.
fn standing_game(matched: &Matched, row: usize, stored: &StoredGames) -> Option<GameId> {
    let game = matched.earlier[matched.rows[row].earlier?].known_row.game_id?;
    (!stored.has_lapsed(game, &matched.setting.policy)).then_some(game)
}

fn decide(matched: &mut Matched, stored: &StoredGames, ruling: GameRuling) -> Option<Decision> {
    let earlier_game = standing_game(matched, 0, stored);
    let row = &mut matched.rows[0];
    let earlier = row.earlier.filter(|_| earlier_game.is_some()).map(|index| &mut matched.earlier[index]);
    // A row that was held for a name or a date, and is one that the source already has, takes the place of that one.
    let takes_its_place = ruling.action == RulingAction::Add && !ruling.was_asked_whether && earlier.is_some();
    let action = if takes_its_place { RulingAction::Replace } else { ruling.action };
    let game = ruling.game.or(earlier_game);

    let (mut state, mut kept_game) = (KnownRowState::Shared, None);
    if let Some(earlier) = earlier {
        let known_row = &mut earlier.known_row;
        let has_its_id = known_row.key_hash.is_some() && known_row.key_hash == row.identity.key_hash;
        let is_that_row = match action {
            RulingAction::Add => false,
            RulingAction::Ignore => has_its_id,
            RulingAction::Same | RulingAction::Replace => earlier_game == game,
        };
        let is_shared = known_row.state == KnownRowState::Shared;
        if is_that_row {
            state = if is_shared { KnownRowState::Shared } else { KnownRowState::Owned };
            kept_game = earlier_game;
        } else {
            // The earlier row's game stands, with no row of its own.
            known_row.state = if is_shared { KnownRowState::Shared } else { KnownRowState::Left };
            known_row.key_hash.take_if(|_| has_its_id);
            earlier.is_changed = true;
            row.earlier = None;
        }
    }
    Some(match action {
        RulingAction::Add => Decision::Add,
        RulingAction::Ignore if kept_game.is_some() => Decision::Remember(state, kept_game),
        RulingAction::Ignore => Decision::Remember(KnownRowState::Ignored, None),
        RulingAction::Same => Decision::Remember(state, Some(game?)),
        RulingAction::Replace => row.or_its_problem(Decision::Rewrite(state, game?)),
    })
}

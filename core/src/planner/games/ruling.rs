//! The plan for held games that a person has ruled on, and for the rows that waited with them.

use std::collections::HashMap;

use super::earlier::Earlier;
use super::plan::GamesPlan;
use super::row::{Decision, HeldGame, Row, leave_out_problems};
use super::stored::StoredGames;
use super::withdrawals::Withdrawals;
use super::{Matched, duplicates, with_people};
use crate::model::{GameId, ImportId, KnownRowState};
use crate::planner::{Known, Person, Reason, RulingAction};
use crate::report::Hold;

#[derive(Clone, Copy)]
pub struct GameRuling {
    pub action: RulingAction,
    /// The game that the person named.
    pub named: Option<GameId>,
    /// The game that the held row pointed to.
    pub pointed_to: Option<GameId>,
    /// What the row was held for. `None` for one that only waited for another row's answer.
    pub question: Option<Hold>,
}

impl GameRuling {
    pub const WAITED: Self = Self { action: RulingAction::Add, named: None, pointed_to: None, question: None };

    /// Whether the row was held to ask if it is a game of its own.
    fn was_asked_whether(self) -> bool {
        self.question.is_some_and(Hold::asks_whether)
    }
}

pub fn match_held_rows(known: Known, import: ImportId, held: &[&HeldGame]) -> Matched {
    let rows = held.iter().map(|held| Row::new(held.row.clone().into())).collect();
    let mut matched = with_people(known, rows, &held.iter().map(|held| held.chosen).collect::<Vec<_>>());
    for (row, held) in matched.rows.iter_mut().zip(held) {
        let index = held
            .known_row
            .and_then(|id| matched.earlier.binary_search_by_key(&id, |earlier| earlier.known_row.id).ok());
        // Another row may have been found to correct it since.
        let is_still_like =
            |&index: &usize| held.like.is_none_or(|like| matched.earlier[index].known_row.hash_of_its_facts() == like);
        row.identity = held.identity;
        row.earlier = index.filter(is_still_like);
        row.is_only_like = held.like.is_some();
    }
    // With its name or date known, a row may prove to be one that went in with another version of the file.
    let others = matched.earlier.iter().filter(|earlier| earlier.known_row.import_id != import || held[0].from_cards);
    Matched {
        in_doubt: others.filter_map(|earlier| earlier.known_row.game_id).collect(),
        ruled_import: Some(import),
        ..matched
    }
}

/// There is a ruling for each row. `None` if one of them needs a game, and there is none.
pub fn follow_rulings(mut matched: Matched, stored: StoredGames, rulings: &[GameRuling]) -> Option<GamesPlan> {
    let (came_since, mut answered) = (games_of_later_imports(&matched), Vec::new());
    for (index, &ruling) in rulings.iter().enumerate() {
        let decision = match next_question(&matched, index, &stored, ruling, &came_since) {
            Some(reason) => matched.rows[index].unless_it_has_a_problem_but_its_date(reason),
            None => decide(&mut matched, index, &stored, ruling)?,
        };
        // What a person has just answered is not asked again.
        matched.rows[index].decision = if ruling.was_asked_whether() { Decision::Unchanged } else { decision.clone() };
        answered.extend(ruling.was_asked_whether().then_some((index, decision)));
    }
    duplicates::find_known_records(&mut matched, &stored);
    duplicates::hold_duplicates(&mut matched, &stored);
    for (index, decision) in answered {
        matched.rows[index].decision = decision;
    }
    leave_out_problems(&mut matched.rows);
    Some(GamesPlan::new(matched, stored, Withdrawals::default(), Vec::new()))
}

/// By round and pair, with the question that each raises.
type LaterGames = HashMap<(Option<i32>, [Person; 2]), Reason>;

/// A later version of an undated table has its games under whatever date was supplied then.
fn games_of_later_imports(Matched { earlier, ruled_import, .. }: &Matched) -> LaterGames {
    let later = earlier
        .iter()
        .filter(|earlier| Some(earlier.known_row.import_id) > *ruled_import && earlier.known_row.stands());
    let question = |Earlier { known_row, facts, .. }: &Earlier| {
        Some((
            (known_row.round, (*facts)?.pair),
            Reason::LikeAnotherGame { game: known_row.game_id?, day: known_row.day? },
        ))
    };
    later.filter_map(question).collect()
}

/// What can be asked of a row only now that its name or its date is known.
fn next_question(
    matched: &Matched,
    index: usize,
    stored: &StoredGames,
    ruling: GameRuling,
    came_since: &LaterGames,
) -> Option<Reason> {
    let row =
        Some(&matched.rows[index]).filter(|_| ruling.action == RulingAction::Add && !ruling.was_asked_whether())?;
    match standing_game(matched, index, stored) {
        Some(_) if row.is_only_like => Some(matched.earlier[row.earlier?].as_a_row_that_has_gone()),
        Some(game) => ruling.question.is_none().then_some(Reason::Changed(game)),
        None => row
            .facts()
            .filter(|_| row.read.is_undated)
            .and_then(|facts| came_since.get(&(facts.round, facts.pair)).cloned()),
    }
}

/// A row whose earlier game no longer stands is a new one, which takes over the known row.
fn standing_game(matched: &Matched, row: usize, stored: &StoredGames) -> Option<GameId> {
    let known_row = &matched.earlier[matched.rows[row].earlier?].known_row;
    let has_ended =
        |&game: &GameId| stored.has_lapsed(game, &matched.setting.policy) || stored.has_gone_with_its_row(known_row);
    known_row.game_id.filter(|game| !has_ended(game))
}

fn decide(matched: &mut Matched, index: usize, stored: &StoredGames, ruling: GameRuling) -> Option<Decision> {
    if ruling.action == RulingAction::Add {
        forget_a_voided_game(matched, index, stored);
    }
    let earlier_game = standing_game(matched, index, stored);
    let (row, is_crossed_out) = (&mut matched.rows[index], ruling.question == Some(Hold::CrossedOut));
    let pointed_to = ruling.pointed_to.filter(|_| row.earlier.is_some() || !row.is_only_like);
    let game = ruling.named.or(pointed_to).or(earlier_game);
    let earlier = row.earlier.filter(|_| earlier_game.is_some()).map(|index| &mut matched.earlier[index]);
    let action = match (ruling.action, &earlier) {
        (RulingAction::Ignore, None) if is_crossed_out => {
            return Some(Decision::Remember(KnownRowState::Withdrawn, None));
        }
        (RulingAction::Ignore, Some(earlier)) if is_crossed_out && earlier.known_row.state != KnownRowState::Shared => {
            return earlier_game.map(Decision::Withdraw);
        }
        (RulingAction::Ignore, Some(_)) if is_crossed_out => RulingAction::Same,
        (RulingAction::Add, Some(earlier)) if is_crossed_out && row.has_the_result_of(earlier) => RulingAction::Same,
        // A row that was held for a name or a date, and is one that the source already has, takes the place of that one.
        (RulingAction::Add, Some(_)) if !ruling.was_asked_whether() => RulingAction::Replace,
        (action, _) => action,
    };
    let (state, kept_game) = match earlier {
        Some(earlier) => part_from_or_stay(row, earlier, action, game),
        None => (KnownRowState::Shared, None),
    };
    if let (RulingAction::Same | RulingAction::Replace, Some(game)) =
        (action, game.and_then(|game| stored.games.get(&game)))
    {
        row.take_the_day(game.day);
    }
    Some(match action {
        RulingAction::Add => Decision::Add,
        RulingAction::Ignore if kept_game.is_some() => Decision::Remember(state, kept_game),
        RulingAction::Ignore => Decision::Remember(KnownRowState::Ignored, None),
        RulingAction::Same => Decision::Remember(state, Some(game?)),
        RulingAction::Replace => row.or_its_problem(Decision::Rewrite(state, game?)),
    })
}

/// A row that is back gets a game and a known row of its own, so that an undo can give it the voided game again.
fn forget_a_voided_game(Matched { rows, earlier, .. }: &mut Matched, row: usize, stored: &StoredGames) {
    if let Some(index) = rows[row].earlier.take_if(|index| stored.has_gone_with_its_row(&earlier[*index].known_row)) {
        earlier[index].forget();
    }
}

/// Gives the state in which the row is to be remembered, and the earlier row's game if it is that row.
fn part_from_or_stay(
    row: &mut Row,
    earlier: &mut Earlier,
    action: RulingAction,
    game: Option<GameId>,
) -> (KnownRowState, Option<GameId>) {
    let known_row = &mut earlier.known_row;
    let has_its_id = known_row.key_hash.is_some() && known_row.key_hash == row.identity.key_hash;
    let is_shared = known_row.state == KnownRowState::Shared;
    let is_that_row = match action {
        RulingAction::Add => false,
        RulingAction::Ignore => has_its_id,
        RulingAction::Same | RulingAction::Replace => known_row.game_id == game,
    };
    if is_that_row {
        return (if is_shared { KnownRowState::Shared } else { KnownRowState::Owned }, known_row.game_id);
    }
    // The earlier row's game stands, with no row of its own.
    known_row.state = if is_shared { KnownRowState::Shared } else { KnownRowState::Left };
    known_row.key_hash.take_if(|_| has_its_id);
    earlier.is_changed = true;
    (row.earlier, row.is_only_like) = (None, false);
    (KnownRowState::Shared, None)
}

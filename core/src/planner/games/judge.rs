//! What becomes of a row that the source has had before, or that may correct one.

use super::Matched;
use super::earlier::{Earlier, Moves, bind, pair_off};
use super::row::{Decision, GameFacts, Row};
use super::stored::{StoredGames, is_plainly_unchanged};
use crate::model::{Game, KnownRowState};
use crate::planner::{Mode, Reason, Setting};

/// Decides each matched row: it is unchanged, it rewrites its game, a person must look, or it is new after all.
pub(super) fn judge_earlier_rows(
    Matched { rows, earlier, setting, first_release, .. }: &mut Matched,
    stored: &StoredGames,
) {
    for row in rows {
        if is_plainly_unchanged(row, earlier) {
            row.decision = Decision::Unchanged;
            continue;
        }
        let Some(earlier) = row.earlier.map(|index| &earlier[index]) else { continue };
        let known_row = &earlier.known_row;
        let has_lapsed = known_row.game_id.is_some_and(|game| stored.has_lapsed(game, &setting.policy));
        row.decision = match known_row.game_id.map(|id| &stored.games[&id]) {
            // The source that had the game has given it up, so this one adds it.
            Some(_) if known_row.state == KnownRowState::Shared && has_lapsed => Decision::Add,
            Some(game) => judge(row, earlier, game, first_release.imports.contains(&known_row.import_id), setting),
            None if has_the_same_result(row, earlier) => Reason::SetAside.into(),
            None => Decision::Add,
        };
    }
}

fn has_the_same_result(row: &Row, earlier: &Earlier) -> bool {
    let key = |facts: GameFacts| (facts.day, facts.pair, facts.result);
    earlier.known_row.row_hash == row.identity.row_hash
        || (row.facts().is_some() && row.facts().map(key) == earlier.facts.map(key))
}

fn judge(row: &Row, earlier: &Earlier, game: &Game, is_of_the_first_release: bool, setting: &Setting) -> Decision {
    let (known_row, by_hand) = (&earlier.known_row, !setting.policy.scheduled);
    let is_shared = known_row.state == KnownRowState::Shared;
    let state = if is_shared { KnownRowState::Shared } else { KnownRowState::Owned };
    let has_changed = known_row.content_hash != row.identity.content_hash;
    let may_rewrite = setting.policy.mode == Mode::Sync && !is_shared;
    let rewrite = || row.or_its_problem(Decision::Rewrite(state, game.id));
    let rewritten = row.rewriting(game, state, setting).filter(|_| row.problem.is_none());
    let says_nothing_new = rewritten.as_ref() == Some(game);
    match known_row.state {
        KnownRowState::AddUndone if game.voided => return if by_hand { Decision::Add } else { Decision::Unchanged },
        KnownRowState::Withdrawn if game.voided => return row.or_its_problem(Decision::BringBack(game.id)),
        KnownRowState::UpdateUndone if by_hand && may_rewrite && !says_nothing_new => return rewrite(),
        KnownRowState::UpdateUndone | KnownRowState::Shared if !has_changed => return Decision::Unchanged,
        _ => {}
    }
    if !has_changed || says_nothing_new {
        return Decision::Remember(state, Some(game.id));
    }
    if may_rewrite {
        return rewrite();
    }
    let terms = |game: &Game| (game.stones, game.komi, game.board, game.rated, game.contest().black());
    if is_of_the_first_release && !is_shared && rewritten.is_some_and(|rewritten| terms(&rewritten) != terms(game)) {
        return Reason::ReadDifferently(Some(game.id)).into();
    }
    let is_known_by_id = row.identity.key_hash.is_some() && known_row.key_hash.is_some();
    if has_the_same_result(row, earlier) && (!is_known_by_id || is_shared) {
        return Decision::Unchanged;
    }
    row.or_its_problem(Reason::Changed(game.id))
}

/// In `append`, a new row that is much like one that has gone may be that row, corrected.
pub(super) fn hold_corrections(Matched { rows, earlier, setting, .. }: &mut Matched) {
    if setting.policy.mode == Mode::Sync {
        return;
    }
    let has_most_earlier_rows = 2 * earlier.iter().filter(|earlier| earlier.is_present).count() > earlier.len();
    hold_corrections_by(rows, earlier, |facts| (facts.day, facts.pair));
    // A file that is replaced each week has lost all its rows, and corrected none.
    if has_most_earlier_rows {
        hold_corrections_by(rows, earlier, |facts| (facts.pair, facts.result));
    }
}

fn hold_corrections_by<K: Ord>(rows: &mut [Row], earlier: &mut [Earlier], key: impl Fn(GameFacts) -> K) {
    for moves in Moves::ALL {
        let key = |facts: GameFacts, is_earlier| Some((key(facts), moves.key(facts, is_earlier)?));
        let of_row = |row: &Row| key(row.facts().filter(|_| row.problem.is_none())?, false);
        let pairs =
            pair_off(rows, earlier, of_row, |earlier| key(earlier.facts.filter(|_| earlier.is_missed())?, true));
        bind(rows, earlier, &pairs);
        for (row, index) in pairs {
            let known_row = &earlier[index].known_row;
            let (game, day) = (known_row.game_id.unwrap_or_default(), known_row.day.unwrap_or_default());
            rows[row].decision = Reason::LikeARowThatHasGone { game, day }.into();
        }
    }
}

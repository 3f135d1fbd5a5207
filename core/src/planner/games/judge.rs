//! What becomes of a row that the source has had before.

use super::Matched;
use super::earlier::Earlier;
use super::row::{Decision, Row};
use super::stored::{StoredGames, is_plainly_unchanged};
use crate::model::{Game, KnownRowState};
use crate::planner::{Mode, Reason, Setting};

/// Decides each matched row: it is unchanged, it rewrites its game, a person must look, or it is new after all.
pub(super) fn judge_earlier_rows(
    Matched { rows, earlier, setting, earlier_release, .. }: &mut Matched,
    stored: &StoredGames,
) {
    for row in rows {
        if is_plainly_unchanged(row, earlier) {
            row.earlier
                .and_then(|index| earlier[index].known_row.day)
                .into_iter()
                .for_each(|day| row.take_the_day(day));
            row.decision = Decision::Unchanged;
            continue;
        }
        let Some(earlier) = row.earlier.map(|index| &earlier[index]) else { continue };
        let known_row = &earlier.known_row;
        if row.read.rare().is_annulled {
            let standing = known_row.game_id.map(|id| &stored.games[&id]).filter(|game| !game.voided);
            row.decision = standing.map_or(Reason::Annulled(None).into(), |game| annul(row, earlier, game, setting));
            continue;
        }
        let has_lapsed = known_row.game_id.is_some_and(|game| stored.has_lapsed(game, &setting.policy));
        let is_back = stored.has_gone_with_its_row(known_row);
        let is_added_anew = is_back || (has_lapsed && known_row.state != KnownRowState::Withdrawn);
        if let Some(game) = known_row.game_id.filter(|_| !is_added_anew) {
            row.take_the_day(known_row.day.unwrap_or(stored.games[&game].day));
        }
        row.decision = match known_row.game_id.map(|id| &stored.games[&id]) {
            // The source that had the game has given it up, so this one adds it.
            Some(_) if known_row.state == KnownRowState::Shared && has_lapsed => Decision::Add,
            Some(_) if is_back => Decision::Add,
            Some(game) => judge(
                row,
                earlier,
                game,
                earlier_release.made(known_row) && earlier_release.last_report.is_some(),
                setting,
            ),
            // It was crossed out, and is no longer.
            None if known_row.state == KnownRowState::Withdrawn && row.read.rare().crossed_out.is_none() => {
                Decision::Add
            }
            None if row.has_the_result_of(earlier) => Reason::SetAside.into(),
            None => Decision::Add,
        };
    }
}

/// The game goes with its row, unless a person has corrected it, brought it back, or entered it in the first place.
fn annul(row: &Row, Earlier { known_row, .. }: &Earlier, game: &Game, setting: &Setting) -> Decision {
    let is_as_it_came = if known_row.content_hash == row.identity.content_hash {
        let by_the_row = row.rewriting(game, KnownRowState::Owned, setting);
        by_the_row.is_some_and(|by_the_row| Game { note: game.note.clone(), ..by_the_row } == *game)
    } else {
        (known_row.outcome, known_row.winner_id) == (Some(game.outcome), game.winner_id)
    };
    if is_as_it_came && known_row.state == KnownRowState::Owned {
        Decision::Withdraw(game.id)
    } else {
        Reason::Annulled(Some(game.id)).into()
    }
}

fn judge(row: &Row, earlier: &Earlier, game: &Game, is_of_an_earlier_release: bool, setting: &Setting) -> Decision {
    let (known_row, by_hand) = (&earlier.known_row, !setting.policy.scheduled);
    let is_shared = known_row.state == KnownRowState::Shared;
    let state = if is_shared { KnownRowState::Shared } else { KnownRowState::Owned };
    let has_changed = row.has_changed_since(earlier);
    let may_rewrite = setting.policy.mode == Mode::Sync && !is_shared;
    let rewrite = || row.or_its_problem(Decision::Rewrite(state, game.id));
    let rewritten = row.rewriting(game, state, setting).filter(|_| row.problem.is_none());
    let says_nothing_new = rewritten.as_ref() == Some(game);
    let crossing = row.read.rare().crossed_out;
    match known_row.state {
        KnownRowState::AddUndone if game.voided => return if by_hand { Decision::Add } else { Decision::Unchanged },
        KnownRowState::Withdrawn if game.voided && crossing.is_some() => return Reason::SetAside.into(),
        KnownRowState::Withdrawn if game.voided => return row.or_its_problem(Decision::BringBack(game.id)),
        KnownRowState::UpdateUndone if by_hand && may_rewrite && !says_nothing_new => return rewrite(),
        KnownRowState::UpdateUndone if by_hand && !says_nothing_new => {
            return row.or_its_problem(Reason::Changed(game.id));
        }
        KnownRowState::UpdateUndone | KnownRowState::Shared if !has_changed => return Decision::Unchanged,
        _ => {}
    }
    if !has_changed || says_nothing_new {
        return Decision::Remember(state, Some(game.id));
    }
    let terms =
        |game: &Game| (game.stones.unwrap_or_default(), game.komi, game.board, game.rated, game.contest().black());
    let has_other_terms = !is_shared && rewritten.is_some_and(|rewritten| terms(&rewritten) != terms(game));
    let was_misread = is_of_an_earlier_release && has_other_terms && row.has_the_result_of(earlier);
    match crossing {
        Some(_) if game.voided => return Decision::Unchanged,
        Some(crossing) => return Reason::CrossedOut(crossing, Some(game.id)).into(),
        None if row.read.may_be_misdated() => return row.or_its_problem(Decision::Unchanged),
        None if was_misread => return Reason::ReadDifferently(Some(game.id)).into(),
        None if may_rewrite => return rewrite(),
        None => {}
    }
    let is_known_by_id = row.identity.key_hash.is_some() && known_row.key_hash.is_some();
    if row.has_the_result_of(earlier) && !has_other_terms && (!is_known_by_id || is_shared) {
        return Decision::Unchanged;
    }
    row.or_its_problem(Reason::Changed(game.id))
}

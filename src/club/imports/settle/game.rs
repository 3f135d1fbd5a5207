//! Carrying out a ruling on a held game.

use super::name::{self, Answer};
use super::ruling::{Ruling, close, require_to_replace, restate};
use crate::club::games;
use crate::club::imports::params::policy_of;
use crate::club::imports::report::count_not_counted;
use crate::club::imports::stored::draft_of;
use crate::club::imports::{apply, known};
use crate::digest::to_json;
use crate::error::{Error, Result};
use crate::ledger::{Context, Tx, WriteTx};
use crate::model::{GameId, ImportRowId};
use crate::planner::games::{
    Decision, GameRuling, HeldGame, Wanted, are_opposite_sides, follow_ruling, match_held_rows,
};
use crate::planner::{Directory, Reason, RulingAction};
use crate::points::calendar::{When, parse_day};
use crate::report::{Hold, Status};
use crate::store::imports::{Import, ImportRow};
use crate::text::text;

/// The ruled row comes first in what is given back.
pub async fn settle(tx: &mut WriteTx, import: &mut Import, row: ImportRow, ruling: &Ruling) -> Result<Vec<ImportRow>> {
    let mut held = held_game(tx, &row)?;
    let date = ruling.date.as_deref().and_then(|date| parse_day(date).ok()).map(When::Day);
    held.row.when = date.or(held.row.when);
    let disputed = (row.notice.hold() == Some(Hold::Contradiction)).then(|| row.clone());
    if disputed.is_some() {
        held.row.rare_mut().doubt = None;
    }
    let needs_a_game = matches!(ruling.action, RulingAction::Same | RulingAction::Replace);
    if let Some(game) = ruling.game.filter(|_| needs_a_game) {
        games::stored(tx, game).await?;
    }
    let game_ruling = GameRuling {
        action: ruling.action,
        game: ruling.game.filter(|_| needs_a_game).or(row.game_id),
        was_asked_whether: row.notice.hold().is_some_and(Hold::asks_whether),
    };
    let answer =
        if ruling.action == RulingAction::Ignore { None } else { name::answer(tx, import, &mut held, ruling).await? };
    let others = match (answer, date.zip(ruling.dated_through)) {
        (Some(answer), _) => waiting_for(tx, &row, &answer).await?,
        (None, Some((date, last))) => dated_alike(tx, &row, last, date).await?,
        (None, None) => Vec::new(),
    };
    let waiting: Vec<(ImportRow, HeldGame)> = [(row, held)].into_iter().chain(others).collect();

    let known = known::of_the_club(tx, import, policy_of(import)?).await?;
    let matched = match_held_rows(known, import.id, &waiting.iter().map(|(_, held)| held).collect::<Vec<_>>());
    let mut wanted = Wanted::by(&matched);
    wanted.games.extend(game_ruling.game);
    let plan = follow_ruling(matched, known::games(tx, &wanted).await?, game_ruling).ok_or_else(|| {
        Error::invalid("game", text!("Say which game this row is.", "この行がどの対局に当たるかを指定してください。"))
    })?;
    for change in plan.changes() {
        require_to_replace(tx, "game", change.was.import_id).await?;
    }
    let effects = apply::games(tx, &plan, import).await?;
    import.members_created += plan.new_members.len() as i64;
    count_not_counted(import, effects.not_counted.values().copied());

    let mut rows = Vec::new();
    for (index, ((mut row, held), planned)) in waiting.into_iter().zip(&plan.rows).enumerate() {
        if let Decision::LeaveOut(reason) = &planned.decision {
            let members = reason.people().iter().filter_map(|&person| plan.id_of(person)).collect();
            restate(&mut row, reason, members, to_json(&held));
        } else {
            row.game_id = planned.game().or(effects.game_of(index));
            close(
                &mut row,
                planned.status().unwrap_or(Status::Skipped),
                if index == 0 { ruling.action } else { RulingAction::Add },
            );
        }
        rows.push(row);
    }
    if let Some((disputed, game)) = disputed.zip(effects.game_of(0)) {
        rows.extend(ask_the_other_side(tx, &disputed, game).await?);
    }
    Ok(rows)
}

/// Once one side of a dispute is in, the other must not go in too unless someone says that it is another game.
async fn ask_the_other_side(tx: &mut Tx, added: &ImportRow, game: GameId) -> Result<Vec<ImportRow>> {
    let reason = Reason::LikeAnotherGame { game, day: games::stored(tx, game).await?.day };
    let (this_side, directory) = (held_game(tx, added)?, Directory::new(tx.club.everyone()));
    let mut other_side = Vec::new();
    for mut row in tx.db.import_rows(added.import_id, Some(Status::Held), ImportRowId::default(), i64::MAX).await? {
        if row.draft.is_some() && row.notice.hold() == Some(Hold::Contradiction) {
            let mut held = held_game(tx, &row)?;
            if are_opposite_sides([&this_side, &held], &directory, &tx.club.calendar) {
                held.row.rare_mut().doubt = None;
                restate(&mut row, &reason, Vec::new(), to_json(&held));
                other_side.push(row);
            }
        }
    }
    Ok(other_side)
}

/// A member who was picked for one of its names, and has been removed since, is asked for again.
fn held_game(context: &Context, row: &ImportRow) -> Result<HeldGame> {
    let mut held: HeldGame = draft_of(row)?;
    for chosen in &mut held.chosen {
        chosen.take_if(|id| context.club.member(context.club.current(*id)).removed);
    }
    Ok(held)
}

/// The import's other held rows that the answer is about too.
async fn waiting_for(tx: &mut Tx, ruled: &ImportRow, answer: &Answer) -> Result<Vec<(ImportRow, HeldGame)>> {
    let mut waiting = Vec::new();
    for row in tx.db.import_rows(ruled.import_id, Some(Status::Held), ImportRowId::default(), i64::MAX).await? {
        if row.id != ruled.id && row.draft.is_some() && row.notice.hold().is_some_and(Hold::asks_who) {
            let mut held = held_game(tx, &row)?;
            if answer.applies_to(&mut held) {
                waiting.push((row, held));
            }
        }
    }
    Ok(waiting)
}

/// The held rows after the ruled one, up to `last`, that have its doubt about the date. They get this one.
async fn dated_alike(
    tx: &mut Tx,
    ruled: &ImportRow,
    last: ImportRowId,
    date: When,
) -> Result<Vec<(ImportRow, HeldGame)>> {
    let mut dated = Vec::new();
    for row in tx.db.import_rows(ruled.import_id, Some(Status::Held), ruled.id, i64::MAX).await? {
        if row.id <= last && row.draft.is_some() && row.notice.asks_the_same_as(&ruled.notice) {
            let mut held = held_game(tx, &row)?;
            held.row.when = Some(date);
            dated.push((row, held));
        }
    }
    Ok(dated)
}

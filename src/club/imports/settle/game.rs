//! Carrying out a ruling on a held game.

use super::answers;
use super::name::{self, Answer};
use super::ruling::alike;
use super::ruling::{Ruling, close, require_to_replace, restate};
use crate::club::games;
use crate::club::imports::apply::Effects;
use crate::club::imports::params::policy_of;
use crate::club::imports::questions::{self, PointsInDoubt};
use crate::club::imports::report::count_not_counted;
use crate::club::imports::stored::draft_of;
use crate::club::imports::{apply, known};
use crate::digest::to_json;
use crate::error::{Error, Result};
use crate::ledger::{Context, Tx, WriteTx};
use crate::model::{GameId, ImportRowId};
use crate::planner::games::GamesPlan;
use crate::planner::games::{
    Decision, GameRuling, HeldGame, Wanted, are_opposite_sides, follow_rulings, match_held_rows,
};
use crate::planner::{Directory, Reason, RulingAction};
use crate::report::{Hold, Status};
use crate::store::imports::{Import, ImportRow};
use crate::text::text;

/// The ruled row comes first in what is given back.
pub async fn settle(tx: &mut WriteTx, import: &mut Import, row: ImportRow, ruling: &Ruling) -> Result<Vec<ImportRow>> {
    let named = ruling.game.filter(|_| matches!(ruling.action, RulingAction::Same | RulingAction::Replace));
    if let Some(game) = named {
        games::stored(tx, game).await?;
    }
    let disputed = (row.notice.hold() == Some(Hold::Contradiction)).then(|| row.clone());
    let others = alike(tx, &row, ruling).await?;
    let (mut waiting, mut rulings, mut first_written_date) = (Vec::new(), Vec::new(), None);
    for row in [row].into_iter().chain(others) {
        let (mut held, question) = (held_game(tx, &row)?, row.notice.hold());
        // One date is not for rows that name other days.
        let written_date = held.row.rare().written_date.clone();
        if ruling.date.is_some() && *first_written_date.get_or_insert(written_date.clone()) != written_date {
            continue;
        }
        answers::take(tx, &mut held, question, ruling)?;
        rulings.push(GameRuling { action: ruling.action, named, pointed_to: row.game_id, question });
        waiting.push((row, held));
    }

    let (row, held) = &mut waiting[0];
    if ruling.action != RulingAction::Ignore
        && row.notice.hold() != Some(Hold::UnknownWinner)
        && let Some(answer) = name::answer(tx, import, held, ruling).await?
    {
        let others = waiting_for(tx, row, &answer).await?;
        waiting.extend(others);
        rulings.resize(waiting.len(), GameRuling::WAITED);
    }

    let (plan, effects) = follow(tx, import, &waiting, &rulings, ruling).await?;
    let mut rows = Vec::new();
    for (index, ((mut row, held), planned)) in waiting.into_iter().zip(&plan.rows).enumerate() {
        if let Decision::LeaveOut(reason) = &planned.decision {
            let members = reason.people().iter().filter_map(|&person| plan.id_of(person)).collect();
            let HeldGame { known_row, like, .. } = plan.held(index);
            restate(&mut row, reason, members, to_json(&HeldGame { known_row, like, ..held }));
        } else {
            row.game_id = planned.game().or(effects.game_of(index));
            close(&mut row, planned.status().unwrap_or(Status::Skipped), rulings[index].action);
        }
        rows.push(row);
    }
    if let Some((disputed, game)) = disputed.zip(effects.game_of(0)) {
        rows.extend(ask_the_other_side(tx, &disputed, game).await?);
    }
    Ok(rows)
}

async fn follow(
    tx: &mut WriteTx,
    import: &mut Import,
    waiting: &[(ImportRow, HeldGame)],
    rulings: &[GameRuling],
    Ruling { past_games, .. }: &Ruling,
) -> Result<(GamesPlan, Effects)> {
    let mut policy = policy_of(import)?;
    policy.past_games = past_games.or(policy.past_games);
    let known = known::of_the_club(tx, import, policy.clone()).await?;
    let matched = match_held_rows(known, import.id, &waiting.iter().map(|(_, held)| held).collect::<Vec<_>>());
    let mut wanted = Wanted::by(&matched);
    wanted.games.extend(rulings.iter().filter_map(|ruling| ruling.named.or(ruling.pointed_to)));
    let plan = follow_rulings(matched, known::games(tx, &wanted).await?, rulings).ok_or_else(|| {
        let message = text!(
            "This row points to no game, or to one that another row has corrected since. Say which game it is, or add it as another.",
            "この行に当たる対局がないか、その対局は別の行で訂正済みです。別の対局として取り込むか、取り込まないかを選んでください。"
        );
        Error::invalid("game", message)
    })?;
    for change in plan.changes() {
        require_to_replace(tx, "game", change.was.import_id).await?;
    }
    let points = PointsInDoubt::of(tx, &plan, &policy);
    questions::refuse_if_open(points.asked.as_slice())?;
    let effects = apply::games(tx, &plan, &points, import).await?;
    effects.log(tx);
    import.members_created += plan.new_members.len() as i64;
    count_not_counted(import, effects.not_counted.values().copied());
    Ok((plan, effects))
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

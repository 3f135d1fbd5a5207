//! Carrying out a person's ruling on a held game.

use std::collections::HashSet;

use super::{Fate, HeldGame, Plan};
use crate::club::imports::directory::{Directory, is_broken, no_points, pin_alias};
use crate::club::imports::params::{Policy, day};
use crate::club::imports::report::Remark;
use crate::club::imports::require_to_replace;
use crate::club::imports::settle::{Ruling, RulingAction, close, draft_of, restate};
use crate::club::imports::undo::{Change, keep_for_undo};
use crate::club::lookup::MemberRef;
use crate::club::{games, limits, lookup, members};
use crate::digest::to_json;
use crate::error::{Error, Result};
use crate::formats::Player;
use crate::ledger::{Context, WriteTx};
use crate::model::{Game, GameId, ImportRowId, Member};
use crate::names;
use crate::points::calendar::When;
use crate::report::Status;
use crate::store::bindings::{Binding, BindingState};
use crate::store::imports::{Import, ImportRow};
use crate::text::text;

/// The ruled row comes first in what is given back.
pub async fn settle_game(
    tx: &mut WriteTx,
    import: &mut Import,
    row: ImportRow,
    ruling: &Ruling,
) -> Result<Vec<ImportRow>> {
    let mut held = held_game(tx, &row)?;
    held.row.when = ruling.date.as_deref().and_then(|date| day(date).ok()).map(When::Day).or(held.row.when);
    if row.notice.code == "contradiction" {
        held.row.rare_mut().doubt = None;
    }
    let named =
        if ruling.action == RulingAction::Ignore { None } else { answer_name(tx, import, &mut held, ruling).await? };
    let mut waiting = vec![(row, held)];
    if let Some(name) = named {
        for other in tx.db.import_rows(import.id, Some(Status::Held), ImportRowId::default(), i64::MAX).await? {
            let is_about_a_name = ["member_not_found", "similar_name", "no_points"].contains(&&*other.notice.code);
            if other.id != waiting[0].0.id && other.draft.is_some() && is_about_a_name {
                let held = held_game(tx, &other)?;
                if held.row.players.iter().any(|player| names::loose_key(&player.name) == name) {
                    waiting.push((other, held));
                }
            }
        }
    }

    let mut plan =
        Plan::new(tx, import, Policy::of(import)?, waiting.iter().map(|(_, held)| held.row.clone()).collect()).await?;
    plan.identify_people(tx, |index| waiting[index].1.chosen);
    for (item, (_, held)) in plan.items.iter_mut().zip(&waiting) {
        item.identity = held.identity;
        item.binding =
            plan.bindings.iter().position(|binding| Some(binding.id) == held.binding).map(|index| index as u32);
    }
    // With its name or date known, a row may prove to be one that went in with another version of the file.
    let may_be_it = |binding: &&Binding| binding.import_id != import.id || waiting[0].1.from_cards;
    let in_doubt = plan.bindings.iter().filter(may_be_it).filter_map(|binding| binding.game_id).collect();
    follow_ruling(tx, &mut plan, &waiting[0].0, ruling, &in_doubt).await?;
    let applied = plan.apply(tx, import).await?;

    let settle = |(index, (mut row, held)): (usize, (ImportRow, HeldGame))| {
        match &plan.items[index].fate {
            Fate::Out(remark) => restate(&mut row, Remark::clone(remark), to_json(&held)),
            fate => {
                let added = applied.added.iter().find(|(added, _)| *added == index).map(|(_, id)| *id);
                row.game_id = if let Fate::Bind(_, Some(id)) | Fate::Update(_, id) = *fate { Some(id) } else { added };
                close(
                    &mut row,
                    plan.status(index).unwrap_or(Status::Skipped),
                    if index == 0 { ruling.action } else { RulingAction::Add },
                );
            }
        }
        row
    };
    Ok(waiting.into_iter().enumerate().map(settle).collect())
}

/// A member who was picked for one of its names, and has been removed since, is asked for again.
fn held_game(context: &Context, row: &ImportRow) -> Result<HeldGame> {
    let mut held: HeldGame = draft_of(row)?;
    for chosen in &mut held.chosen {
        chosen.take_if(|id| context.club.member(context.club.current(*id)).removed);
    }
    Ok(held)
}

/// Sets the fate of the ruled row, which is the first, and lets the others take the usual checks.
async fn follow_ruling(
    tx: &mut WriteTx,
    plan: &mut Plan,
    row: &ImportRow,
    ruling: &Ruling,
    in_doubt: &HashSet<GameId>,
) -> Result<()> {
    // A row whose earlier game no longer stands is a new one, which takes over the binding.
    let earlier_game = plan.binding_of(0).and_then(|earlier| earlier.game_id);
    let earlier_games = tx.db.get_many::<Game>(earlier_game.as_slice()).await?;
    let stands = earlier_game.is_some() && plan.lapsed(tx, earlier_games.iter()).await?.is_empty();
    let earlier = plan.binding_of(0).filter(|_| stands).cloned();
    let has_same_id = earlier
        .as_ref()
        .is_some_and(|earlier| earlier.key_hash.is_some() && earlier.key_hash == plan.items[0].identity.key_hash);
    let was_asked = ["possible_duplicate", "possible_correction", "contradiction"].contains(&&*row.notice.code);
    // A row that was held for a name or a date, and is one that the source already has, takes the place of that one.
    let action = if ruling.action == RulingAction::Add && !was_asked && earlier.is_some() {
        RulingAction::Replace
    } else {
        ruling.action
    };
    let game = ruling.game.or(row.game_id).or(earlier.as_ref().and_then(|earlier| earlier.game_id));
    let own = earlier.filter(|earlier| match action {
        RulingAction::Add => false,
        RulingAction::Ignore => has_same_id,
        RulingAction::Same | RulingAction::Replace => earlier.game_id == game,
    });
    if stands
        && own.is_none()
        && let Some(other) = plan.items[0].binding.take().map(|index| plan.bindings[index as usize].clone())
    {
        let state = if other.state == BindingState::Shared { other.state } else { BindingState::Left };
        tx.db.save_one(&Binding { state, key_hash: other.key_hash.filter(|_| !has_same_id), ..other }).await?;
    }
    let state = own
        .as_ref()
        .filter(|own| own.state != BindingState::Shared)
        .map_or(BindingState::Shared, |_| BindingState::Bound);

    plan.items[0].fate = match action {
        RulingAction::Add => Fate::Open,
        RulingAction::Ignore => {
            own.map_or(Fate::Bind(BindingState::Ignored, None), |own| Fate::Bind(state, own.game_id))
        }
        RulingAction::Same | RulingAction::Replace => {
            let message = text!("Say which game this row is.", "この行がどの対局に当たるかを指定してください。");
            let game = games::stored(tx, game.ok_or_else(|| Error::invalid("game", message))?).await?;
            if action == RulingAction::Replace {
                require_to_replace(tx, "game", game.import_id).await?;
            }
            plan.load_games(tx, vec![game.id]).await?;
            match &plan.items[0].problem {
                _ if action == RulingAction::Same => Fate::Bind(state, Some(game.id)),
                Some(problem) => Fate::Out(problem.clone()),
                None => Fate::Update(state, game.id),
            }
        }
    };
    for item in plan.items.iter_mut().skip(1).filter(|item| item.binding.is_some() && item.problem.is_none()) {
        let message = text!("This row has changed since it went in.", "この行は、取り込んだ後に変更されています。");
        item.problem = Some(Remark::held("possible_correction", message).into());
    }
    let ruled = was_asked.then(|| std::mem::replace(&mut plan.items[0].fate, Fate::Unchanged));
    plan.find_known_records(tx).await?;
    plan.hold_duplicates(tx, in_doubt).await?;
    if let Some(fate) = ruled {
        plan.items[0].fate = fate;
    }
    plan.hold_back_problems();
    Ok(())
}

/// Takes the ruling's word on the row's first unknown name. Gives that name's key if it now means someone in every row.
async fn answer_name(
    tx: &mut WriteTx,
    import: &mut Import,
    held: &mut HeldGame,
    ruling: &Ruling,
) -> Result<Option<String>> {
    if ruling.member.is_none() && !ruling.create && ruling.points.is_none() {
        return Ok(None);
    }
    let directory = Directory::new(tx.club.everyone());
    let found = held.row.players.each_ref().map(|player| directory.find(&player.name, player.pin));
    let seat =
        (0..2).find(|&seat| held.chosen[seat].is_none() && !matches!(found[seat], Ok(Some(_)))).ok_or_else(|| {
            Error::invalid(
                if ruling.create { "create" } else { "member" },
                text!("Both of the row's players are known.", "この行の対局者は2人とも分かっています。"),
            )
        })?;
    let Player { name, pin, rank, points } = held.row.players[seat].clone();
    // A card number, or a name that is broken or shared, would mislead as an alias.
    let mut is_theirs_alone =
        found[seat].is_ok() && !is_broken(&name) && matches!(MemberRef::from_person(&name), MemberRef::Name(_));
    let checked_name = limits::name(name.to_string()).map_err(|message| Error::invalid("member", message));

    let id = if let Some(member) = &ruling.member {
        let was = lookup::member(tx, "member", member)?.member.clone();
        is_theirs_alone &= directory.may_be_alias(&name, was.id);
        let mut became = was.clone();
        became.aliases.extend(checked_name.ok().filter(|_| is_theirs_alone && !was.erased));
        members::update(tx, &was, &became).await?;
        let id = was.id;
        keep_for_undo(tx, import, vec![Change::Member { was, became, binding: None }]).await?;
        id
    } else {
        let policy = Policy::of(import)?;
        let points = policy.starting_points(ruling.points.or(points.map(i64::from)), rank, tx.rules());
        let points = points.ok_or_else(|| no_points(&name).notice.message).and_then(limits::points);
        let mut member = Member {
            name: checked_name?,
            aliases: pin.map(pin_alias).into_iter().collect(),
            opening_points: points.map_err(|message| Error::invalid("points", message))?,
            points_as_of: policy.points_as_of.map(|when| tx.club.calendar.beginning(when)),
            id: tx.ids.next_id(),
            import_id: Some(import.id),
            ..Member::blank(tx.now)
        };
        if rank.is_some() {
            member.set_rank(rank, None, false);
        }
        members::enrol(tx, std::slice::from_ref(&member)).await?;
        import.members_created += 1;
        member.id
    };
    held.chosen[seat] = Some(id);
    Ok(is_theirs_alone.then(|| names::loose_key(&name)))
}

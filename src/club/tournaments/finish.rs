//! Finishing a tournament, which gives its prizes, and reopening it, which takes them back.

use super::results::{refuse_while_a_slip_waits, refuse_while_under_way};
use super::view::tournament_view;
use super::{TournamentView, loading};
use crate::access::Permission;
use crate::club::adjustments;
use crate::club::adjustments::NewAdjustment;
use crate::error::Result;
use crate::ledger::Context;
use crate::ledger::WriteTx;
use crate::model::Counter;
use crate::model::GameId;
use crate::model::{Game, Slip, TournamentId};
use crate::text::text;
use crate::tournament::Event;
use crate::tournament::{Format, Tournament, standings};
use jiff::Timestamp;

/// Whatever has no result by then is 0 for both.
pub async fn finish(tx: &mut WriteTx, id: TournamentId) -> Result<TournamentView> {
    tx.require(Permission::HoldTournaments)?;
    let mut tournament = loading::stored(tx, id).await?;
    let was = tournament_view(tx, &tournament).await?;
    if was.finished {
        return Ok(was);
    }
    refuse_while_under_way(tx, id, |_| true).await?;
    let as_it_stands = loading::event(tx, tournament.clone()).await?;
    loading::freeze_if_beginning(tx, &as_it_stands).await?;
    tournament.finished_at = Some(tx.now);
    tournament.clubs_jigo = Some(loading::clubs_jigo(tx, &tournament));
    tournament.last_game = Some(GameId(tx.ids.last(Counter::Game)));
    // Or, were it reopened for one correction, a season would take in every game since.
    let (settings, today) = (&mut tournament.settings, Some(tx.today()));
    if tournament.format == Format::Season && settings.starts_on <= today {
        settings.ends_on = settings.ends_on.or(today).min(today);
    }
    let event = loading::event(tx, tournament).await?;
    let is_its_own = |slip: &Slip, counted: Option<&Game>| {
        let game = counted.cloned().unwrap_or_else(|| slip.game(slip.result, slip.reported_at));
        let is_between_entrants = slip.pair().iter().all(|&player| event.entrant_of(player).is_some());
        match event.format() {
            Format::Season => is_between_entrants && event.tournament.season_takes(&game),
            _ => game.tournament_id == Some(id),
        }
    };
    refuse_while_a_slip_waits(tx, is_its_own).await?;
    let prizes_at = time_of_the_prizes(tx, &event);
    // The club may have given up points since the prizes were set, and a point is now a whole rank.
    let prizes: &[i64] = if tx.ranks().stand_for_the_points() { &[] } else { &event.settings().prizes };
    let mut prizes_given = Vec::new();
    for standing in standings(&event).iter().filter(|standing| event.may_be_honoured(standing.entrant)) {
        let Some(place) = standing.place else { continue };
        let Some(&prize) = prizes.get(place - 1).filter(|&&prize| prize != 0) else { continue };
        let name = &event.tournament.name;
        let reason = text!("{name}: place {place}", "{name} {place}位").say(tx.club.settings.language);
        let new =
            NewAdjustment { delta: Some(prize), reason, at: Some(prizes_at.to_string()), ..NewAdjustment::default() };
        prizes_given.push(adjustments::add(tx, &event.entrant(standing.entrant).member_id.into(), new).await?.id);
    }
    super::save(tx, &Tournament { prizes_given, prizes_at: Some(prizes_at), ..event.tournament }, was).await
}

/// That of an earlier finish, unless play has gone on to a later day.
fn time_of_the_prizes(context: &Context, event: &Event) -> Timestamp {
    let has_only_been_corrected = |&at: &Timestamp| {
        at <= context.now && event.games.iter().all(|game| game.day <= context.club.calendar.day_of(at))
    };
    event.tournament.prizes_at.filter(has_only_been_corrected).unwrap_or(context.now)
}

pub async fn reopen(tx: &mut WriteTx, id: TournamentId) -> Result<TournamentView> {
    tx.require(Permission::HoldTournaments)?;
    let mut tournament = loading::stored(tx, id).await?;
    let was = tournament_view(tx, &tournament).await?;
    if !was.finished {
        return Ok(was);
    }
    let prizes = std::mem::take(&mut tournament.prizes_given);
    let view = super::save(tx, &Tournament { finished_at: None, last_game: None, ..tournament }, was).await?;
    for prize in prizes {
        adjustments::void(tx, prize).await?;
    }
    Ok(view)
}

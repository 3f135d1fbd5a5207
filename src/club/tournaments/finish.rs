//! Finishing a tournament, which gives its prizes, and reopening it, which takes them back.

use super::results::{refuse_while_a_slip_waits, refuse_while_under_way};
use super::view::tournament_view;
use super::{TournamentView, loading};
use crate::access::Permission;
use crate::club::adjustments;
use crate::club::adjustments::NewAdjustment;
use crate::error::Result;
use crate::ledger::WriteTx;
use crate::model::{Slip, TournamentId};
use crate::text::text;
use crate::tournament::{Format, Tournament, standings};

/// Whatever has no result by then is 0 for both.
pub async fn finish(tx: &mut WriteTx, id: TournamentId) -> Result<TournamentView> {
    tx.require(Permission::HoldTournaments)?;
    let mut tournament = loading::stored(tx, id).await?;
    let was = tournament_view(tx, &tournament).await?;
    if was.finished {
        return Ok(was);
    }
    refuse_while_under_way(tx, id, |_| true).await?;
    tournament.finished_at = Some(tx.now);
    // Or, were it reopened for one correction, a season would take in every game since.
    let (settings, today) = (&mut tournament.settings, Some(tx.today()));
    if tournament.format == Format::Season && settings.starts_on <= today {
        settings.ends_on = settings.ends_on.or(today).min(today);
    }
    let event = loading::event(tx, tournament).await?;
    if event.format() == Format::Season {
        let is_between_entrants = |slip: &Slip| slip.pair().iter().all(|&player| event.entrant_of(player).is_some());
        let would_count = |slip: &Slip| event.tournament.season_takes(&slip.game(slip.result, slip.reported_at));
        refuse_while_a_slip_waits(tx, |slip| is_between_entrants(slip) && would_count(slip)).await?;
    }
    let mut prizes_given = Vec::new();
    for standing in standings(&event).iter().filter(|standing| event.may_be_honoured(standing.entrant)) {
        let Some(place) = standing.place else { continue };
        let Some(&prize) = event.settings().prizes.get(place - 1).filter(|&&prize| prize != 0) else { continue };
        let name = &event.tournament.name;
        let reason = text!("{name}: place {place}", "{name} {place}位").say(tx.club.settings.language);
        let new = NewAdjustment { delta: Some(prize), reason, ..NewAdjustment::default() };
        prizes_given.push(adjustments::add(tx, &event.entrant(standing.entrant).member_id.into(), new).await?.id);
    }
    super::save(tx, &Tournament { prizes_given, ..event.tournament }, was).await
}

pub async fn reopen(tx: &mut WriteTx, id: TournamentId) -> Result<TournamentView> {
    tx.require(Permission::HoldTournaments)?;
    let tournament = loading::stored(tx, id).await?;
    let was = tournament_view(tx, &tournament).await?;
    if !was.finished {
        return Ok(was);
    }
    for &prize in &tournament.prizes_given {
        adjustments::void(tx, prize).await?;
    }
    super::save(tx, &Tournament { finished_at: None, prizes_given: Vec::new(), ..tournament }, was).await
}

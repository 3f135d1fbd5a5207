//! Finishing a tournament, which gives its prizes and ranks, and reopening it, which takes them back.

use jiff::Timestamp;

use super::entrants::{self, EntrantDraft};
use super::results::{refuse_while_a_slip_waits, refuse_while_under_way};
use super::view::tournament_view;
use super::{TournamentView, honours, loading};
use crate::access::Permission;
use crate::club::adjustments;
use crate::error::Result;
use crate::ledger::{Context, WriteTx};
use crate::model::{Counter, EntrantId, Game, GameId, Slip, TournamentId};
use crate::tournament::{Doubt, Event, Format, Tournament, doubts, standings};

/// Whatever has no result by then is as if it were cancelled.
pub async fn finish(tx: &mut WriteTx, id: TournamentId) -> Result<TournamentView> {
    tx.require(Permission::HoldTournaments)?;
    let mut tournament = loading::stored(tx, id).await?;
    let was = tournament_view(tx, &tournament).await?;
    if was.finished {
        return Ok(was);
    }
    refuse_while_under_way(tx, id, |_| true).await?;
    let as_it_stands = loading::event(tx, tournament.clone()).await?;
    loading::freeze_if_beginning(tx, &as_it_stands, None).await?;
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
    let (prizes_at, standings) = (time_of_the_prizes(tx, &event), standings(&event));
    // A new rank may set the points, so it comes before the prize that adds to them.
    honours::give_ranks(tx, &event, &standings, prizes_at).await?;
    let prizes_given = honours::give_prizes(tx, &event, &standings, prizes_at).await?;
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
    let view = super::save(tx, &Tournament { finished_at: None, last_game: None, ..tournament.clone() }, was).await?;
    for prize in prizes {
        adjustments::void(tx, prize).await?;
    }
    honours::take_ranks_back(tx, &tournament).await?;
    Ok(view)
}

/// Those who withdrew and would have a high place.
pub async fn leave_leavers_unplaced(tx: &mut WriteTx, id: TournamentId) -> Result<()> {
    tx.require(Permission::RunTournaments)?;
    let mut event = loading::event_to_change(tx, id).await?;
    for doubt in doubts(&event) {
        if let Doubt::PlacedLeaver(leaver, _) = doubt {
            let draft = EntrantDraft { unplaced: Some(true), ..EntrantDraft::default() };
            entrants::change_competitor(tx, &mut event, leaver, draft).await?;
        }
    }
    Ok(())
}

/// Gives players, or teams, their lots. A tournament that is finished is finished anew, so that its prizes follow.
pub async fn draw_lots(tx: &mut WriteTx, id: TournamentId, lots: &[(EntrantId, Option<i64>)]) -> Result<()> {
    tx.require(Permission::RunTournaments)?;
    let was_finished = loading::stored(tx, id).await?.finished_at.is_some();
    if was_finished {
        reopen(tx, id).await?;
    }
    let mut event = loading::event_to_change(tx, id).await?;
    for &(competitor, lot) in lots {
        entrants::change_competitor(
            tx,
            &mut event,
            competitor,
            EntrantDraft { lot: Some(lot), ..EntrantDraft::default() },
        )
        .await?;
    }
    if was_finished {
        finish(tx, id).await?;
    }
    Ok(())
}

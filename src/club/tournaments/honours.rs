//! What a finish puts on the cards: points for the first places, and ranks.

use jiff::Timestamp;

use crate::club::adjustments::{self, NewAdjustment};
use crate::club::{members, rank_timeline};
use crate::error::Result;
use crate::ledger::WriteTx;
use crate::model::{AdjustmentId, MemberId, RankChange, TournamentId};
use crate::points::calendar::TICK;
use crate::text::text;
use crate::tournament::{Event, Standing};

pub async fn give_prizes(
    tx: &mut WriteTx,
    event: &Event,
    standings: &[Standing],
    at: Timestamp,
) -> Result<Vec<AdjustmentId>> {
    // The club may have given up points since the prizes were set, and a point is now a whole rank.
    let prizes: &[i64] = if tx.ranks().stand_for_the_points() { &[] } else { &event.settings().prizes };
    let mut given = Vec::new();
    for standing in standings {
        let Some(place) = standing.honoured_place() else { continue };
        let Some(&prize) = prizes.get(place - 1).filter(|&&prize| prize != 0) else { continue };
        let name = &event.tournament.name;
        let reason = text!("{name}: place {place}", "{name} {place}位").say(tx.club.settings.language);
        let new = NewAdjustment { delta: Some(prize), reason, at: Some(at.to_string()), ..NewAdjustment::default() };
        given.push(adjustments::add(tx, &event.entrant(standing.entrant).member_id.into(), new).await?.id);
    }
    Ok(given)
}

/// Nobody's is lowered, and one that is held already is not given again.
pub async fn give_ranks(tx: &mut WriteTx, event: &Event, standings: &[Standing], at: Timestamp) -> Result<()> {
    let (rules, when) = (tx.club.rules.at(at).clone(), tx.club.calendar.moment(at));
    let ranks = rules.ranks();
    for standing in standings {
        let was = tx.club.member(event.entrant(standing.entrant).member_id).clone();
        let Some(rank) = event.rank_earned(standing).filter(|_| !was.erased) else { continue };
        let held = rank_timeline::of(tx, was.id).await?.at(at + TICK);
        let has_their_own = was.rank_at(at).is_some();
        if ranks.is_above(held, rank) || (held == rank && (has_their_own || rules.rank_follows_points)) {
            continue;
        }
        let mut step = RankChange {
            rank: Some(rank),
            since: Some(when),
            points_rank: (!has_their_own).then_some(held),
            earned_at: Some(event.tournament.id),
            ..RankChange::default()
        };
        adjustments::move_with_a_step(tx, was.id, &mut step, held, when).await?;
        let mut member = was.clone();
        member.add_rank(step);
        members::update(tx, &was, &member).await?;
    }
    Ok(())
}

/// From whoever has them now, as a merge may have passed one on.
pub async fn take_ranks_back(tx: &mut WriteTx, tournament: TournamentId) -> Result<()> {
    let is_its_own = |step: &RankChange| step.earned_at == Some(tournament);
    let holders: Vec<MemberId> =
        tx.club.everyone().filter(|member| member.ranks.iter().any(is_its_own)).map(|member| member.id).collect();
    for id in holders {
        let was = tx.club.member(id).clone();
        let mut member = was.clone();
        member.ranks.retain(|step| !is_its_own(step));
        members::update(tx, &was, &member).await?;
        for adjustment in was.ranks.iter().filter(|step| is_its_own(step)).filter_map(|step| step.adjustment) {
            adjustments::void(tx, adjustment).await?;
        }
    }
    Ok(())
}

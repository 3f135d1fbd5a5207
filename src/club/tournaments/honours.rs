//! What a finish puts on the cards: points for the first places, and ranks.

use jiff::Timestamp;

use crate::club::adjustments::{self, NewAdjustment};
use crate::club::{members, rank_timeline};
use crate::error::Result;
use crate::ledger::WriteTx;
use crate::model::{AdjustmentId, Member, MemberId, RankChange};
use crate::points::calendar::TICK;
use crate::text::text;
use crate::tournament::{Event, Standing, Tournament, standings};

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
pub async fn take_ranks_back(tx: &mut WriteTx, tournament: &Tournament) -> Result<()> {
    let is_its_own = |step: &RankChange| step.earned_at == Some(tournament.id);
    let holders: Vec<MemberId> =
        tx.club.everyone().filter(|member| member.ranks.iter().any(is_its_own)).map(|member| member.id).collect();
    for id in holders {
        take_back(tx, id, is_its_own).await?;
        // A later finish gave them nothing if they held its rank already.
        for later in finished_by(tx, id).await?.into_iter().filter(|other| other.prizes_at >= tournament.prizes_at) {
            give_again(tx, later, id).await?;
        }
    }
    Ok(())
}

/// When a merge is undone, a rank that was earned since goes with the entry that earned it.
pub async fn hand_ranks_back(tx: &mut WriteTx, from: MemberId, to: MemberId) -> Result<()> {
    for tournament in finished_by(tx, to).await? {
        let is_its_own = |step: &RankChange| step.earned_at == Some(tournament.id);
        if tx.club.member(from).ranks.iter().any(is_its_own) {
            take_back(tx, from, is_its_own).await?;
            give_again(tx, tournament, to).await?;
        }
    }
    Ok(())
}

/// Those with promotions that a member is entered in, as they were finished.
async fn finished_by(tx: &mut WriteTx, member: MemberId) -> Result<Vec<Tournament>> {
    let mut tournaments = Vec::new();
    for entry in tx.db.entries_of(member).await? {
        tournaments.push(super::loading::stored(tx, entry.tournament_id).await?);
    }
    tournaments.retain(|tournament| tournament.finished_at.is_some() && !tournament.settings.promotions.is_empty());
    tournaments.sort_by_key(|tournament| tournament.prizes_at);
    Ok(tournaments)
}

async fn give_again(tx: &mut WriteTx, tournament: Tournament, member: MemberId) -> Result<()> {
    let Some(at) = tournament.prizes_at else { return Ok(()) };
    let event = super::loading::event(tx, tournament).await?;
    let mut theirs = standings(&event);
    theirs.retain(|standing| event.entrant(standing.entrant).member_id == member);
    // Ahead of the prize, which is on the card already.
    let is_a_prize_at_stake = tx.club.rules.at(at).rank_follows_points;
    give_ranks(tx, &event, &theirs, if is_a_prize_at_stake { at - TICK } else { at }).await
}

async fn take_back(tx: &mut WriteTx, id: MemberId, is_meant: impl Fn(&RankChange) -> bool) -> Result<()> {
    let was = tx.club.member(id).clone();
    let (meant, ranks): (Vec<_>, Vec<_>) = was.ranks.iter().copied().partition(is_meant);
    members::update(tx, &was, &Member { ranks, ..was.clone() }).await?;
    for adjustment in meant.iter().filter_map(|step| step.adjustment) {
        adjustments::void(tx, adjustment).await?;
    }
    Ok(())
}

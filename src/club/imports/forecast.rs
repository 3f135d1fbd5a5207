//! What a plan would do to the cards, worked out without writing.

use super::questions::PointsInDoubt;
use std::collections::{BTreeMap, HashSet};

use super::apply::{Effects, new_game};
use super::preview::PointChange;
use crate::club::{cards, teaching};
use crate::error::Result;
use crate::ledger::Tx;
use crate::model::{Game, GameId, MemberId};
use crate::planner::games::GamesPlan;
use crate::points::card::Entry;

/// The new games stand in the order of entry after all that is stored.
const FIRST_SEQ: i64 = i64::MAX / 2;

pub struct Forecast {
    pub effects: Effects,
    pub point_changes: Vec<PointChange>,
}

#[derive(Default)]
struct CardChanges {
    entries: Vec<Entry>,
    /// The stored games that leave the card, perhaps to come back changed.
    dropped: HashSet<GameId>,
}

pub async fn of(tx: &mut Tx, plan: &GamesPlan, points: &PointsInDoubt) -> Result<Forecast> {
    let mut cards: BTreeMap<MemberId, CardChanges> = BTreeMap::new();
    let added: Vec<usize> = plan.added().collect();
    let added = plan.in_order_of_play(&added, |row| *row);
    let mut changes = plan.changes();
    for change in &mut changes {
        teaching::follow_change(tx, &change.was, &mut change.became);
    }
    let new_games = added.iter().zip(FIRST_SEQ..).map(|(&row, seq)| Game { seq, ..new_game(tx, plan, row) });
    for game in new_games.chain(changes.iter().map(|change| change.became.clone())).filter(|game| !game.voided) {
        for player in game.players() {
            cards.entry(player).or_default().entries.push(game.entry_for(player));
        }
    }
    for was in changes.iter().map(|change| &change.was) {
        for player in was.players() {
            cards.entry(player).or_default().dropped.insert(was.id);
        }
    }

    let (club, mut forecast) = (tx.club.clone(), Forecast { effects: Effects::default(), point_changes: Vec::new() });
    for (id, CardChanges { entries, dropped }) in cards {
        let stored = club.get(id);
        let member =
            stored.map_or_else(|| &plan.new_members[(id.0 - plan.new_members[0].id.0) as usize], |entry| &entry.member);
        let (card, lines) = cards::foresee(tx, &points.answered(tx, member, FIRST_SEQ - 1), entries, &dropped).await?;
        for line in lines.iter().filter(|line| line.seq >= FIRST_SEQ) {
            forecast
                .effects
                .not_counted
                .extend(line.not_counted.map(|reason| (added[(line.seq - FIRST_SEQ) as usize], reason)));
        }
        let before = stored.map_or(member.opening_points, |entry| entry.card.balance.total);
        if stored.is_none() || before != card.balance.total {
            let id = stored.map(|_| id);
            forecast.point_changes.push(PointChange {
                member: id,
                name: member.name.clone(),
                points_before: before,
                points_after: card.balance.total,
            });
        }
        tokio::task::consume_budget().await;
    }
    Ok(forecast)
}

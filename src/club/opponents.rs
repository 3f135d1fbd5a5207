//! A member's record against each opponent.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::lookup;
use super::views::{MemberName, member_name};
use crate::access::Permission;
use crate::error::Result;
use crate::ledger::Tx;
use crate::model::{MemberId, MemberRef, Tally};
use crate::store::games::GameFilter;

/// A member's record against one opponent.
#[derive(Debug, Serialize, ToSchema)]
pub struct HeadToHead {
    pub opponent: MemberName,
    #[serde(flatten)]
    pub record: Tally,
}

/// The most played first. Teaching games are in nobody's record.
pub async fn list(tx: &mut Tx, member: &MemberRef) -> Result<Vec<HeadToHead>> {
    tx.require(Permission::ReadPublic)?;
    let member = lookup::id(tx, "member", member)?;
    let mut records: HashMap<MemberId, Tally> = HashMap::new();
    for game in tx.db.games(&GameFilter::of(member)).await?.into_iter().filter(|game| !game.teaching) {
        records.entry(game.opponent_of(member)).or_default().add(game.outcome, game.winner_id == Some(member), 1);
    }
    records.retain(|_, record| record.games > 0);
    let mut opponents: Vec<HeadToHead> =
        records.into_iter().map(|(id, record)| HeadToHead { opponent: member_name(tx, id), record }).collect();
    opponents.sort_by_key(|against| (Reverse(against.record.games), against.opponent.id));
    Ok(opponents)
}

//! A member's record against each opponent.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::members::{MemberName, MemberRef};
use super::standings::Tally;
use super::{Caller, Club, Result};
use crate::store::games::{Game, GameFilter};

/// A member's record against one opponent.
#[derive(Debug, Serialize, ToSchema)]
pub struct HeadToHead {
    pub opponent: MemberName,
    #[serde(flatten)]
    pub record: Tally,
}

impl Club {
    /// The most played first.
    pub async fn head_to_head(&self, caller: &Caller, member: &MemberRef) -> Result<Vec<HeadToHead>> {
        let mut session = self.read(caller).await?;
        let member = session.find("member", member).await?.member.id;
        let mut records: HashMap<i64, Tally> = HashMap::new();
        let add = |game: Game| {
            records.entry(game.opponent_of(member)).or_default().add(game.outcome, game.winner_id == Some(member), 1)
        };
        session.db.each_game(&GameFilter::of(member), add).await?;
        records.retain(|_, record| record.games > 0);
        let names = session.db.names(&records.keys().copied().collect::<Vec<_>>()).await?;
        let mut opponents: Vec<_> = names
            .into_iter()
            .map(|(id, name)| HeadToHead { opponent: MemberName { id, name }, record: records[&id] })
            .collect();
        opponents.sort_by_key(|against| (Reverse(against.record.games), against.opponent.id));
        Ok(opponents)
    }
}

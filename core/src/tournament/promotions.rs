//! The ranks that an event gives at its finish.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Event, Standing};
use crate::points::ranks::{ClubRank, Ranks};

/// The first row that fits an entrant gives them the rank that they entered with, raised by `up`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = TournamentPromotion)]
pub struct PromotionRow {
    /// With `to`: the lowest and the highest entered rank that it is for.
    #[schema(value_type = Option<String>, example = "30k")]
    pub from: Option<ClubRank>,
    #[schema(value_type = Option<String>, example = "10k")]
    pub to: Option<ClubRank>,
    /// At least so many. A bye is a win.
    pub wins: Option<i64>,
    /// This place or a better one.
    pub place: Option<i64>,
    /// 0 certifies the entered rank.
    pub up: i64,
}

impl PromotionRow {
    fn fits(&self, rank: ClubRank, standing: &Standing, ranks: &Ranks) -> bool {
        self.from.is_none_or(|lowest| !ranks.is_above(lowest, rank))
            && self.to.is_none_or(|highest| !ranks.is_above(rank, highest))
            && self.wins <= Some(standing.wins_and_byes())
            && self.place.is_none_or(|last| standing.place.is_some_and(|place| place as i64 <= last))
    }
}

impl Event {
    /// The rank that a player's results earn, as they stand.
    pub fn rank_earned(&self, standing: &Standing) -> Option<ClubRank> {
        let (player, ranks) = (&self.players[&standing.entrant], &self.handicaps.ranks);
        let entered = player.on_entry.rank;
        let row = self.settings().promotions.iter().find(|row| row.fits(entered, standing, ranks))?;
        (standing.may_be_honoured && !player.entrant.unplaced).then(|| ranks.moved(entered, row.up as i32))
    }
}

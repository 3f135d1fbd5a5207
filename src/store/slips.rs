//! Result slips.

use crate::model::GameId;
use jiff::Timestamp;
use jiff::civil::Date;

use super::column::args;
use super::conditions::Conditions;
use super::record::record;
use super::{Connection, Result};
use crate::model::{MemberId, Slip, SlipId, SlipStatus};

record! {
    impl Slip in "slips" {
        id: SlipId,
        member_id, opponent_id, result, opponent_result, desk_has_reported, rejected_by, status, reported_at, day, terms,
        board_id, game_id,
    }
}

const IS_VOIDED: &str = "EXISTS (SELECT 1 FROM games WHERE games.id = slips.game_id
    AND (voided OR first_id NOT IN (member_id, opponent_id) OR second_id NOT IN (member_id, opponent_id)))";

#[derive(Debug, Default, Clone)]
pub struct SlipFilter {
    /// On either side.
    pub player: Option<MemberId>,
    pub day: Option<Date>,
    pub status: Option<SlipStatus>,
    pub is_open: Option<bool>,
    /// Only those that count on one player's word alone.
    pub rests_on_one_word: bool,
    pub before: Option<SlipId>,
}

impl SlipFilter {
    pub fn of(player: MemberId) -> Self {
        Self { player: Some(player), ..Self::default() }
    }
}

impl Connection {
    /// Newest first.
    pub async fn slips(&mut self, filter: &SlipFilter, limit: i64) -> Result<Vec<Slip>> {
        let mut conditions = Conditions::default();
        conditions.when("(member_id = ? OR opponent_id = ?)", &filter.player);
        conditions.when("day = ?", &filter.day);
        conditions.when("id < ?", &filter.before);
        match filter.status {
            Some(SlipStatus::Voided) => conditions.add(IS_VOIDED),
            status => conditions.when(&format!("status = ? AND NOT {IS_VOIDED}"), &status),
        }
        if filter.rests_on_one_word {
            conditions.add(format!(
                "status = 'confirmed' AND opponent_result IS NULL AND NOT desk_has_reported AND NOT {IS_VOIDED}"
            ));
        }
        let is_open = format!("status IN ('waiting', 'disputed') AND NOT {IS_VOIDED}");
        match filter.is_open {
            Some(true) => conditions.add(is_open),
            Some(false) => conditions.add(format!("NOT ({is_open})")),
            None => {}
        }
        self.newest(conditions, limit).await
    }

    pub async fn every_slip(&mut self, filter: &SlipFilter) -> Result<Vec<Slip>> {
        self.slips(filter, i64::MAX).await
    }

    pub async fn slips_of_games(&mut self, games: &[GameId]) -> Result<Vec<SlipId>> {
        self.all_in("SELECT id FROM slips WHERE game_id IN (..)", games).await
    }

    pub async fn count_slips_begun(&mut self, member: MemberId, from: Timestamp, to: Timestamp) -> Result<i64> {
        let sql = "SELECT COUNT(*) FROM slips WHERE member_id = $1 AND reported_at BETWEEN $2 AND $3";
        Ok(self.optional(sql, args![member, from, to]).await?.unwrap_or_default())
    }
}

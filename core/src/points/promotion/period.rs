//! Promotion and demotion by the percentage won in a period, such as the club's year.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Jigo is left out of both the games and the percentage.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = PromotionPeriod)]
pub struct PeriodRule {
    /// With fewer games, the rank stays.
    pub min_games: i64,
    /// At least this percentage is one rank up.
    pub up_at: i64,
    /// At most this percentage is one rank down. With null, nobody goes down.
    pub down_at: Option<i64>,
}

impl PeriodRule {
    /// Ranks up or down.
    pub fn change(&self, wins: i64, losses: i64) -> i32 {
        let games = wins + losses;
        match () {
            () if games < self.min_games => 0,
            () if 100 * wins >= self.up_at * games => 1,
            () if self.down_at.is_some_and(|down_at| 100 * wins <= down_at * games) => -1,
            () => 0,
        }
    }

    /// The straight wins that would bring a promotion, if any would.
    pub fn wins_needed(&self, wins: i64, losses: i64) -> Option<usize> {
        let outweigh_the_losses = match (losses, 100 - self.up_at) {
            (0, _) => 0,
            (_, 0) => return None,
            (_, may_lose) => (self.up_at * losses + may_lose - 1) / may_lose,
        };
        Some((outweigh_the_losses.max(self.min_games - losses) - wins).max(0) as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wins_needed_are_the_fewest_that_promote() {
        for (up_at, wins, losses) in
            (0..2000).map(|case| ([51, 70, 99, 100][case % 4], case as i64 / 80, case as i64 / 4 % 20))
        {
            let rule = PeriodRule { min_games: 10, up_at, down_at: Some(30) };
            assert_eq!(
                rule.wins_needed(wins, losses),
                (0..3000).position(|more| rule.change(wins + more, losses) == 1)
            );
        }
    }
}

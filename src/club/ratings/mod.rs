//! Ratings, advice and the fairness of the table. All are derived, and kept until the ledger changes.

mod advice;
mod scoresheet;

use serde::Serialize;
use utoipa::ToSchema;

pub use self::advice::{AdviceView, FairnessView};
pub use self::scoresheet::Scoresheet;
use super::members::MemberName;
use super::{Club, Result};
use crate::handicap::Rank;
use crate::rating::{RatingSystem, egf, ogs};

#[derive(Debug, Clone, Serialize, ToSchema)]
#[schema(as = Rating)]
pub struct RatingView {
    pub member: MemberName,
    pub rating: f64,
    #[schema(value_type = String)]
    pub rank: Rank,
    /// Under `ogs`: how uncertain the rating is.
    pub deviation: Option<f64>,
}

impl Scoresheet {
    pub fn rating(&self, system: RatingSystem, index: usize) -> RatingView {
        let (rating, rank, deviation): (_, fn(f64) -> Rank, _) = match system {
            RatingSystem::Egf => (self.egf()[index], egf::rank, None),
            RatingSystem::Ogs => (self.ogs()[index].rating, ogs::rank, Some(self.ogs()[index].deviation)),
        };
        RatingView { member: self.members[index].member.clone(), rating, rank: rank(rating), deviation }
    }

    fn active(&self) -> impl Iterator<Item = usize> {
        (0..self.members.len()).filter(|&index| self.members[index].entrant.is_active)
    }
}

impl Club {
    /// The active members, strongest first.
    pub async fn ratings(&self, system: RatingSystem) -> Result<Vec<RatingView>> {
        self.with_scoresheet(None, move |sheet| {
            let mut ratings: Vec<_> = sheet.active().map(|index| sheet.rating(system, index)).collect();
            ratings.sort_by(|one, other| other.rating.total_cmp(&one.rating));
            ratings
        })
        .await
    }

    pub async fn ratings_of(&self, member: i64) -> Result<Vec<(RatingSystem, RatingView)>> {
        let read = move |sheet: &Scoresheet| {
            let rating = |system| Some((system, sheet.rating(system, sheet.index_of(member)?)));
            RatingSystem::ALL.into_iter().filter_map(rating).collect()
        };
        self.with_scoresheet(None, read).await
    }
}

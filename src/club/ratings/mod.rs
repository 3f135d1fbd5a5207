//! Ratings, advice and the fairness of the table. All are derived, and kept until a result changes.

mod advice;
mod scoresheet;

use std::sync::Arc;

use serde::Serialize;
use tokio::sync::Mutex;
use utoipa::ToSchema;

pub use self::advice::{AdviceView, FairnessView, advice, fairness};
pub use self::scoresheet::Scoresheet;
use super::views::MemberName;
use crate::access::Permission;
use crate::error::{Error, Result};
use crate::handicap::Rank;
use crate::ledger::{Context, Ledger};
use crate::model::MemberId;
use crate::rating::glicko::Glicko;
use crate::rating::{RatingSystem, egf, ogs};
use crate::store::period::Bound;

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

/// Keeps the latest scoresheet.
#[derive(Clone)]
pub struct Ratings {
    ledger: Ledger,
    /// Held while a sheet is read, so that those who ask together read it once.
    kept: Arc<Mutex<Option<Arc<Scoresheet>>>>,
}

impl Ratings {
    pub fn new(ledger: Ledger) -> Self {
        Self { ledger, kept: Arc::default() }
    }

    /// Reads from a sheet that has every game up to the context's revision, on a thread that serves no requests.
    /// One that stops at a bound is not kept.
    pub async fn with_scoresheet<T: Send + 'static>(
        &self,
        context: &Context,
        to: Option<Bound>,
        read: impl FnOnce(&Scoresheet) -> T + Send + 'static,
    ) -> Result<T> {
        let mut kept = self.kept.clone().lock_owned().await;
        let (ledger, context, runtime) = (self.ledger.clone(), context.clone(), tokio::runtime::Handle::current());
        let work = tokio::task::spawn_blocking(move || {
            let reusable = kept.clone().filter(|_| to.is_none());
            let sheet = runtime.block_on(current_sheet(&ledger, &context, reusable, to))?;
            if to.is_none() {
                *kept = Some(sheet.clone());
            }
            drop(kept);
            Ok(read(&sheet))
        });
        work.await.expect("working out ratings does not panic")
    }

    /// For a handicap, which shows no more of them than its caller may see.
    pub(super) async fn of_pair(
        &self,
        context: &Context,
        system: RatingSystem,
        pair: [MemberId; 2],
        to: Option<Bound>,
    ) -> Result<[RatingView; 2]> {
        let rate = move |sheet: &Scoresheet| pair.map(|id| Some(rating(sheet, system, sheet.index_of(id)?)));
        let [a, b] = self.with_scoresheet(context, to, rate).await?;
        // One of them has been merged or removed meanwhile.
        Ok(a.zip(b).ok_or_else(Error::busy)?.into())
    }
}

async fn current_sheet(
    ledger: &Ledger,
    context: &Context,
    kept: Option<Arc<Scoresheet>>,
    to: Option<Bound>,
) -> Result<Arc<Scoresheet>> {
    if let Some(sheet) = kept.as_ref().filter(|sheet| sheet.holds_for(context)) {
        return Ok(sheet.clone());
    }
    let mut tx = ledger.read(&context.caller).await?;
    match kept {
        Some(sheet) if sheet.holds_for(&tx) => Ok(sheet),
        earlier => Scoresheet::read(&mut tx, to, earlier.as_deref()).await.map(Arc::new),
    }
}

/// The active members, strongest first.
pub async fn list(ratings: &Ratings, context: &Context, system: RatingSystem) -> Result<Vec<RatingView>> {
    context.require(Permission::ReadRatings)?;
    let read = move |sheet: &Scoresheet| {
        let mut rated: Vec<_> = sheet.active().map(|index| rating(sheet, system, index)).collect();
        rated.sort_by(|one, other| other.rating.total_cmp(&one.rating));
        rated
    };
    ratings.with_scoresheet(context, None, read).await
}

/// Under each system.
pub async fn of_member(ratings: &Ratings, context: &Context, id: MemberId) -> Result<Vec<(RatingSystem, RatingView)>> {
    context.require(Permission::ReadRatings)?;
    let read = move |sheet: &Scoresheet| {
        let rated = |system| Some((system, rating(sheet, system, sheet.index_of(id)?)));
        RatingSystem::ALL.into_iter().filter_map(rated).collect()
    };
    ratings.with_scoresheet(context, None, read).await
}

fn rating(sheet: &Scoresheet, system: RatingSystem, index: usize) -> RatingView {
    let member = sheet.members[index].member.clone();
    match system {
        RatingSystem::Egf => {
            let rating = sheet.egf()[index];
            RatingView { member, rating, rank: egf::rank(rating), deviation: None }
        }
        RatingSystem::Ogs => {
            let Glicko { rating, deviation, .. } = sheet.ogs()[index];
            RatingView { member, rating, rank: ogs::rank(rating), deviation: Some(deviation) }
        }
    }
}

//! The points that a roster gave members who were already in, and that nobody has taken yet.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::club::views::MemberName;
use crate::error::Result;
use crate::ledger::Tx;
use crate::model::{FilePoints, MemberWithCard};
use crate::store::imports::Import;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct PointsNotTaken {
    pub member: MemberName,
    /// The member's, now.
    pub points: i64,
    pub file_points: i64,
}

/// Those that can still be taken.
pub async fn waiting(tx: &mut Tx, import: &Import) -> Result<Vec<FilePoints>> {
    let Some(reading) = import.reading.as_ref().filter(|_| import.undone_at.is_none()) else { return Ok(Vec::new()) };
    if let Some(taker) = reading.points_taken_by
        && tx.db.get::<Import>(taker).await?.is_some_and(|taker| taker.undone_at.is_none())
    {
        return Ok(Vec::new());
    }
    let can_be_taken = |offer: &&FilePoints| {
        let MemberWithCard { member, card } = &**tx.club.with_card(offer.member);
        // Points that agreed are not listed, so taking them must change nothing that can be seen.
        let is_at_rest = card.last_entry_at < offer.as_of.map(|as_of| as_of.at)
            && card.balance.total == offer.points
            && card.balance.points(tx.today()) == offer.points;
        member.is_listed() && !member.erased && (!offer.agreed || is_at_rest)
    };
    Ok(reading.points_not_taken.iter().filter(can_be_taken).copied().collect())
}

pub async fn not_taken(tx: &mut Tx, import: &Import) -> Result<Vec<PointsNotTaken>> {
    let (mut differing, today) = (Vec::new(), tx.today());
    for offer in waiting(tx, import).await? {
        if !offer.agreed && !agreed_on_its_day(tx, &offer).await? {
            differing.push(offer);
        }
    }
    let view = |offer: FilePoints| {
        let entry = tx.club.with_card(offer.member);
        PointsNotTaken {
            member: (&entry.member).into(),
            points: entry.card.balance.points(today),
            file_points: offer.points,
        }
    };
    Ok(differing.into_iter().map(view).collect())
}

/// Whether the card had the file's points on the file's date, and has moved since.
async fn agreed_on_its_day(tx: &mut Tx, offer: &FilePoints) -> Result<bool> {
    let Some(as_of) = offer.as_of else { return Ok(false) };
    let next = tx.db.lines_of(offer.member, Some((as_of.at, i64::MIN)), 1).await?;
    Ok(next.first().is_some_and(|line| line.points_before == offer.points))
}

//! Taking the points that a roster gave members who were already in. It is an import of its own, so it can be undone.

use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use super::undo::{Change, keep_for_undo};
use super::view::{ImportReport, report_of};
use crate::access::{Caller, Permission};
use crate::club::adjustments::{self, NewAdjustment};
use crate::club::members;
use crate::club::views::MemberName;
use crate::error::{Code, Error, Result};
use crate::ledger::{Ledger, Tx, WriteTx};
use crate::model::{Action, FilePoints, ImportId, Member, MemberWithCard};
use crate::report::Counts;
use crate::store::imports::{Import, Reading};
use crate::text::text;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct PointsNotTaken {
    pub member: MemberName,
    /// The member's, now.
    pub points: i64,
    pub file_points: i64,
}

/// Those that can still be taken.
async fn waiting(tx: &mut Tx, import: &Import) -> Result<Vec<FilePoints>> {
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

pub(super) async fn not_taken(tx: &mut Tx, import: &Import) -> Result<Vec<PointsNotTaken>> {
    let (offers, today) = (waiting(tx, import).await?, tx.today());
    let view = |offer: FilePoints| {
        let entry = tx.club.with_card(offer.member);
        PointsNotTaken {
            member: (&entry.member).into(),
            points: entry.card.balance.points(today),
            file_points: offer.points,
        }
    };
    Ok(offers.into_iter().filter(|offer| !offer.agreed).map(view).collect())
}

pub async fn take_points(ledger: &Ledger, caller: &Caller, id: ImportId) -> Result<ImportReport> {
    ledger.write_alone(caller, async |tx| take(tx, id).await).await
}

async fn take(tx: &mut WriteTx, id: ImportId) -> Result<ImportReport> {
    let mut roster = super::stored(tx, id, Permission::ChangePoints).await?;
    let offers = waiting(tx, &roster).await?;
    let (agreeing, differing): (Vec<&FilePoints>, Vec<_>) = offers.iter().partition(|offer| offer.agreed);
    let Some(reading) = roster.reading.clone().filter(|_| !differing.is_empty()) else {
        let detail = text!(
            "This import has no points that are waiting to be taken.",
            "この取り込みに、まだ反映していない持ち点はありません。"
        );
        return Err(Error::new(Code::NoPointsToTake, detail));
    };
    let taker = Import {
        id: tx.ids.next_id(),
        counts: Counts { updated: differing.len() as i64, unchanged: agreeing.len() as i64, ..Counts::default() },
        members_created: 0,
        warnings: Vec::new(),
        actor: tx.caller.actor.name.clone(),
        created_at: tx.now,
        // It is now the source's last import, whose choices the next one remembers.
        reading: Some(Reading { points_not_taken: Vec::new(), points_taken_by: None, ..reading.clone() }),
        ..roster.clone()
    };
    roster.reading = Some(Reading { points_taken_by: Some(taker.id), ..reading });
    tx.db.save(&[roster, taker.clone()]).await?;
    let mut changes = Vec::new();
    for offer in offers {
        changes.push(take_one(tx, offer).await?);
    }
    keep_for_undo(tx, &taker, changes).await?;
    tx.audit(Action::Create, taker.id, (), json!({"source": taker.source, "counts": taker.counts}));
    report_of(tx, taker).await
}

/// Points of a date are set then, which leaves the card before that as it was. Points of no date are opening points.
async fn take_one(tx: &mut WriteTx, FilePoints { member, points, as_of, .. }: FilePoints) -> Result<Change> {
    let Some(as_of) = as_of else {
        let was = tx.club.member(member).clone();
        let became = Member { opening_points: points, points_as_of: None, carried: None, ..was.clone() };
        members::update(tx, &was, &became).await?;
        return Ok(Change::Member { was: was.into(), became: became.into(), binding: None });
    };
    let reason =
        tx.club.settings.language.pick("The points of an imported roster", "取り込んだ名簿の持ち点").to_owned();
    let adjustment =
        NewAdjustment { points: Some(points), reason, at: Some(as_of.at.to_string()), ..NewAdjustment::default() };
    Ok(Change::Adjustment(adjustments::add(tx, &member.into(), adjustment).await?.id))
}

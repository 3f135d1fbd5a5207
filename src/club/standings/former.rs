//! The card of an older entry, for a period that had ended before the member into whom it is merged was entered.

use std::ops::Range;

use jiff::Timestamp;

use super::figures::Reading;
use crate::error::Result;
use crate::ledger::Tx;
use crate::model::Member;
use crate::points::card::{Card, Entry, EntryKind, NotCounted, Played};
use crate::points::result::Outcome;
use crate::store::adjustments::Adjustment;
use crate::store::games::GameFilter;

/// A merge has moved its games to the other's stored card, so this one is folded again. The record is left blank.
pub async fn read(tx: &mut Tx, former: &Member, span: Range<Timestamp>) -> Result<Reading> {
    let club = tx.club.clone();
    let (staying, adjustments) = (club.current(former.id), adjustments(tx, former).await?);
    let games = tx.db.games(&GameFilter::of(staying)).await?;
    let mut entries: Vec<(Entry, Option<&Adjustment>)> =
        games.iter().map(|game| (game.entry_for(staying), None)).collect();
    entries.extend(adjustments.iter().map(|made| (made.entry(), Some(made))));
    entries.sort_by_key(|(entry, _)| entry.order());

    let (opening, mut reading) = (former.opening(), Reading::default());
    let mut card = Card::open(&opening);
    for (entry, adjustment) in entries {
        let (at, line) = (entry.when.at, card.enter(&entry, &opening, &club.rules));
        if let EntryKind::Game(Played { outcome: Outcome::Win, won, .. }) = entry.kind
            && line.not_counted == Some(NotCounted::BeforeOpening)
        {
            reading.note_a_game_before_the_opening(&club, at, won);
        }
        if let Some(made) = adjustment.filter(|_| span.contains(&at)) {
            reading.adjusted.add(line.after.total - line.points_before, made.advised, made.rescaling.is_some());
        }
        if at < span.start {
            reading.at_start = Some(line.after.clone());
        }
        if at < span.end {
            reading.at_end = Some(line.after);
        }
    }
    Ok(reading)
}

/// Its own, and those that each merge has handed on.
async fn adjustments(tx: &mut Tx, former: &Member) -> Result<Vec<Adjustment>> {
    let (mut standing, mut holder) = (Vec::<Adjustment>::new(), Some(former.id));
    while let Some(id) = holder {
        for made in tx.db.adjustments_of(id).await? {
            let is_a_known_shift =
                made.shift_id.is_some() && standing.iter().any(|known| known.shift_id == made.shift_id);
            if !made.voided && !is_a_known_shift {
                standing.push(made);
            }
        }
        holder = tx.club.member(id).merged_into;
    }
    Ok(standing)
}

//! Refusing a form whose subject has changed since its page was made. The log of changes tells.

use super::WriteTx;
use crate::access::{Shown, stale};
use crate::error::Result;
use crate::model::{Subject, Target};

pub async fn check(tx: &mut WriteTx) -> Result<()> {
    match tx.caller.shown.clone() {
        Some(shown) if Box::pin(is_outdated(tx, &shown)).await? => Err(stale()),
        _ => Ok(()),
    }
}

async fn is_outdated(tx: &mut WriteTx, shown: &Shown) -> Result<bool> {
    if !tx.db.has_had(shown.revision).await? {
        return Ok(true);
    }
    for &(subject, id) in &shown.things {
        let is_it = |target: &Target| target.subject == subject && id.is_none_or(|id| id == target.id);
        let in_this_commit = tx.log.changes.iter().map(|(target, _)| target).chain(&tx.log.stored).any(is_it);
        if in_this_commit || tx.db.has_changed_since(shown.revision.seq, subject, id).await? {
            return Ok(true);
        }
    }
    Ok(shown.things.iter().any(|(subject, _)| *subject == Subject::Card) && has_time_moved_on(tx, shown))
}

/// Points settle, and new rules begin, with no change to log.
fn has_time_moved_on(tx: &WriteTx, shown: &Shown) -> bool {
    let calendar = &tx.club.calendar;
    !(calendar.start_of(tx.today())..=calendar.end_of(tx.today())).contains(&shown.at)
        || tx.club.rules.at(shown.at) != tx.rules()
}

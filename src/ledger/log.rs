//! What a commit will say of itself: its changes, its audit entries and its saved answers.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::receipts::KEY_LIFETIME;
use crate::model::{Action, Counter, Target};
use crate::store;
use crate::store::Connection;
use crate::store::audit::AuditRow;
use crate::store::changes::ChangeRow;
use crate::store::counters::Counters;
use crate::store::receipts::Receipt;

const CHANGES_IN_HAND: usize = 4096;

#[derive(Default)]
pub struct Log {
    pub changes: Vec<(Target, Action)>,
    /// Whatever was stored. What no change names is logged as an update, so no other server can miss it.
    pub stored: Vec<Target>,
    pub audit: Vec<AuditRow>,
    pub receipts: Vec<Receipt>,
}

/// How long each list was at some point.
pub struct Mark([usize; 4]);

impl Log {
    pub fn mark(&self) -> Mark {
        Mark([self.changes.len(), self.stored.len(), self.audit.len(), self.receipts.len()])
    }

    pub fn go_back_to(&mut self, Mark([changes, stored, audit, receipts]): Mark) {
        self.changes.truncate(changes);
        self.stored.truncate(stored);
        self.audit.truncate(audit);
        self.receipts.truncate(receipts);
    }

    /// Writes it all, and gives the changes.
    pub async fn write(
        mut self,
        db: &mut Connection,
        ids: &mut Counters,
        at: Timestamp,
    ) -> store::Result<Vec<(Target, Action)>> {
        let mut unnamed = BTreeSet::from_iter(self.stored);
        for (target, _) in &self.changes {
            unnamed.remove(target);
        }
        self.changes.extend(unnamed.into_iter().map(|target| (target, Action::Update)));
        for changes in self.changes.chunks(CHANGES_IN_HAND) {
            let row = |&(Target { subject, id }, action): &(Target, Action)| ChangeRow {
                seq: ids.next_number(Counter::Revision),
                at,
                subject,
                subject_id: id,
                action,
            };
            db.insert(&changes.iter().map(row).collect::<Vec<_>>()).await?;
        }
        db.insert(&self.audit).await?;
        if !self.receipts.is_empty() {
            db.delete_receipts_before(at - KEY_LIFETIME).await?;
            db.insert(&self.receipts).await?;
        }
        Ok(self.changes)
    }
}

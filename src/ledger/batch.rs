//! One transaction of the writer, to which callers add their work in turn.

use std::sync::Arc;

use jiff::Timestamp;

use super::log::{Log, Mark};
use super::{Context, Shared, Snapshot, Tx, WriteTx};
use crate::access::Caller;
use crate::error::Result;
use crate::model::{Counter, Revision};
use crate::store::counters::Counters;
use crate::store::{Connection, Pace};

pub struct Batch {
    db: Connection,
    club: Arc<Snapshot>,
    ids: Counters,
    log: Log,
    /// Whether any caller's work has been kept.
    has_work: bool,
}

/// How a batch stood before one caller's work.
pub struct Before {
    club: Arc<Snapshot>,
    ids: Counters,
    log: Mark,
    had_work: bool,
}

impl Batch {
    pub(super) async fn begin(shared: &Shared, pace: Pace) -> Result<Self> {
        let mut db = shared.database().write(pace).await?;
        let club = shared.snapshots.seen_by(&mut db).await?;
        let ids = db.counters().await?;
        Ok(Self { db, club, ids, log: Log::default(), has_work: false })
    }

    /// Hands the transaction to one caller.
    pub fn hand_to(self, caller: &Caller, now: Timestamp) -> (WriteTx, Before) {
        let Self { mut db, club, ids, log, has_work } = self;
        if has_work {
            db.begin_change();
        }
        let before = Before { club: club.clone(), ids: ids.clone(), log: log.mark(), had_work: has_work };
        let context = Context { caller: caller.clone(), now, club };
        (WriteTx { tx: Tx::new(db, context), ids, log, is_dry_run: false }, before)
    }

    pub async fn keeping(tx: WriteTx) -> Result<Self> {
        let WriteTx { tx: Tx { mut db, context }, ids, log, .. } = tx;
        db.keep_change().await?;
        Ok(Self { db, club: context.club, ids, log, has_work: true })
    }

    /// `None` if nothing is then left in it.
    pub async fn undoing(tx: WriteTx, before: Before) -> Result<Option<Self>> {
        if !before.had_work {
            return Ok(None);
        }
        let WriteTx { tx: Tx { mut db, .. }, mut log, .. } = tx;
        db.undo_change().await?;
        log.go_back_to(before.log);
        Ok(Some(Self { db, club: before.club, ids: before.ids, log, has_work: true }))
    }

    pub(super) async fn commit(self, shared: &Shared) -> Result<()> {
        let Self { mut db, mut club, mut ids, log, .. } = self;
        let at = shared.now();
        let changes = log.write(&mut db, &mut ids, at).await?;
        ids.next_number(Counter::Commit);
        db.save_counters(&ids).await?;
        if !changes.is_empty() {
            let revision = Revision { seq: ids.last(Counter::Revision), at };
            Arc::make_mut(&mut club).move_on(revision, changes.iter().map(|(target, _)| target.subject));
            shared.snapshots.add(club);
        }
        Ok(db.commit().await?)
    }
}

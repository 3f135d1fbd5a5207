//! One transaction of the writer, to which callers add their work in turn.

use std::sync::Arc;

use jiff::Timestamp;

use super::log::Log;
use super::{Context, Shared, Snapshot, Tx, WriteTx};
use crate::access::{Caller, unknown_token};
use crate::error::{Error, Result};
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

impl Batch {
    pub(super) async fn begin(shared: &Shared, pace: Pace) -> Result<Self> {
        let mut db = shared.database.write(pace).await?;
        let club = shared.snapshots.seen_by(&mut db).await?;
        let ids = db.counters().await?;
        Ok(Self { db, club, ids, log: Log::default(), has_work: false })
    }

    /// Gives the work's answer or refusal, and the batch unless nothing is left in it. A failure of the database
    /// ends the batch.
    pub async fn add<T>(
        self,
        caller: &Caller,
        now: Timestamp,
        work: impl AsyncFnOnce(&mut WriteTx) -> Result<T>,
    ) -> Result<(Option<Self>, Result<T>)> {
        let Self { mut db, club, ids, log, has_work } = self;
        // The token may have been revoked while the request waited for its turn.
        if !club.still_admits(&caller.actor) {
            return Ok((has_work.then_some(Self { db, club, ids, log, has_work }), Err(unknown_token())));
        }
        if has_work {
            db.begin_part();
        }
        let mark = log.mark();
        let context = Context { caller: caller.clone(), now, club: club.clone() };
        let mut tx = WriteTx { tx: Tx::new(db, context), ids: ids.clone(), log, is_rehearsal: false };
        let answer = match work(&mut tx).await {
            Err(failure @ Error::Store(_)) => return Err(failure),
            answer => answer,
        };

        let WriteTx { tx: Tx { mut db, context }, ids: new_ids, mut log, is_rehearsal } = tx;
        if answer.is_ok() && !is_rehearsal {
            db.keep_part().await?;
            return Ok((Some(Self { db, club: context.club, ids: new_ids, log, has_work: true }), answer));
        }
        if !has_work {
            return Ok((None, answer));
        }
        db.undo_part().await?;
        log.go_back_to(mark);
        Ok((Some(Self { db, club, ids, log, has_work }), answer))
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

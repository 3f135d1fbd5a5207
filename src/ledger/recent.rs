//! The last few snapshots. One is used only for exactly its revision, so none is ever stale.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};

use futures_util::future::BoxFuture;

use super::Snapshot;
use crate::model::Revision;
use crate::store;
use crate::store::Connection;

/// Enough for a reader that began a commit or two ago.
const KEPT: usize = 4;

#[derive(Default)]
pub struct RecentSnapshots {
    kept: Mutex<VecDeque<Arc<Snapshot>>>,
    /// So that readers who miss together read the changes once.
    turn_to_load: tokio::sync::Mutex<()>,
}

impl RecentSnapshots {
    pub fn at(&self, revision: Revision) -> Option<Arc<Snapshot>> {
        self.kept().iter().rfind(|snapshot| snapshot.revision == revision).cloned()
    }

    /// The writer adds its own just before it commits. If the commit fails, no one ever asks for that revision.
    pub fn add(&self, snapshot: Arc<Snapshot>) {
        let mut kept = self.kept();
        if kept.len() == KEPT {
            kept.pop_front();
        }
        kept.push_back(snapshot);
    }

    /// The snapshot of the revision that a transaction sees.
    pub fn seen_by<'a>(&'a self, db: &'a mut Connection) -> BoxFuture<'a, store::Result<Arc<Snapshot>>> {
        Box::pin(async move {
            let revision = db.revision().await?;
            match self.at(revision) {
                Some(snapshot) => Ok(snapshot),
                None => self.load(db, revision).await,
            }
        })
    }

    async fn load(&self, db: &mut Connection, revision: Revision) -> store::Result<Arc<Snapshot>> {
        let _turn = self.turn_to_load.lock().await;
        if let Some(snapshot) = self.at(revision) {
            return Ok(snapshot);
        }
        let snapshot = Arc::new(match self.latest_before(revision) {
            Some(earlier) => earlier.caught_up(db, revision).await?,
            None => Snapshot::load(db, revision).await?,
        });
        self.add(snapshot.clone());
        Ok(snapshot)
    }

    fn latest_before(&self, revision: Revision) -> Option<Arc<Snapshot>> {
        let kept = self.kept();
        let earlier = kept.iter().filter(|snapshot| snapshot.revision.seq < revision.seq);
        earlier.max_by_key(|snapshot| snapshot.revision.seq).cloned()
    }

    fn kept(&self) -> MutexGuard<'_, VecDeque<Arc<Snapshot>>> {
        self.kept.lock().expect("nothing panics under this lock")
    }
}

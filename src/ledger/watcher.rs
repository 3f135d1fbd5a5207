//! Asks the database for its revision on behalf of every request. Those that arrive together ask once.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

use super::{Shared, Snapshot};
use crate::error::{Error, Result};
use crate::store::{self, HeldConnection};

const WAITING_READS: usize = 4096;

/// After this long with no request the connection is let go, so that the database can close.
const IDLE: Duration = Duration::from_millis(20);

type Reply = oneshot::Sender<Result<Arc<Snapshot>>>;

#[derive(Clone)]
pub struct Watcher(mpsc::Sender<Reply>);

impl Watcher {
    /// Its task ends with its last clone.
    pub(super) fn start(shared: Arc<Shared>) -> Self {
        let (sender, mut requests) = mpsc::channel(WAITING_READS);
        tokio::spawn(async move {
            while let Some(first) = requests.recv().await {
                answer_until_a_lull(&shared, first, &mut requests).await;
            }
        });
        Self(sender)
    }

    pub async fn snapshot(&self) -> Result<Arc<Snapshot>> {
        let (reply, answer) = oneshot::channel();
        self.0.try_send(reply).map_err(|_| Error::busy())?;
        answer.await.map_err(|_| Error::busy())?
    }
}

async fn answer_until_a_lull(shared: &Shared, first: Reply, requests: &mut mpsc::Receiver<Reply>) {
    let (mut waiting, mut held) = (vec![first], HeldConnection::default());
    loop {
        // The requests that are already on their way join in. Whoever comes while the query runs waits for the next
        // one, which sees all that was committed before.
        tokio::task::yield_now().await;
        waiting.extend(std::iter::from_fn(|| requests.try_recv().ok()));
        let snapshot = current_snapshot(shared, &mut held).await.map_err(Error::from);
        if snapshot.is_err() {
            // Those who came during a failure would only wait as long again for their own.
            waiting.extend(std::iter::from_fn(|| requests.try_recv().ok()));
        }
        for reply in waiting.drain(..) {
            let _ = reply.send(snapshot.clone());
        }
        let Ok(Some(next)) = timeout(IDLE, requests.recv()).await else { return };
        waiting.push(next);
    }
}

async fn current_snapshot(shared: &Shared, held: &mut HeldConnection) -> store::Result<Arc<Snapshot>> {
    match shared.snapshots.at(shared.database().revision(held).await?) {
        Some(snapshot) => Ok(snapshot),
        None => shared.snapshots.seen_by(&mut shared.database().read_as_watcher().await?).await,
    }
}

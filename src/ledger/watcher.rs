//! Asks the database for its revision on behalf of every request. Those that arrive together ask once.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

use super::{Shared, Snapshot};
use crate::error::{Error, Result};
use crate::store::{self, HeldConnection};

const WAITING_READS: usize = 4096;
const LULL: Duration = Duration::from_millis(20);

type Reply = oneshot::Sender<Result<Arc<Snapshot>>>;

#[derive(Clone)]
pub struct Watcher(mpsc::Sender<Reply>);

impl Watcher {
    /// Its task ends with its last clone.
    pub(super) fn start(shared: Arc<Shared>) -> Self {
        let (sender, receiver) = mpsc::channel(WAITING_READS);
        tokio::spawn(answer_requests(shared, receiver));
        Self(sender)
    }

    pub async fn snapshot(&self) -> Result<Arc<Snapshot>> {
        let (reply, answer) = oneshot::channel();
        self.0.try_send(reply).map_err(|_| Error::busy())?;
        answer.await.map_err(|_| Error::busy())?
    }
}

async fn answer_requests(shared: Arc<Shared>, mut requests: mpsc::Receiver<Reply>) {
    let (mut waiting, mut held) = (Vec::new(), HeldConnection::default());
    // Whoever comes while the query runs waits for the next one, which sees all that was committed before.
    loop {
        match timeout(LULL, requests.recv_many(&mut waiting, WAITING_READS)).await {
            Ok(0) => return,
            Ok(_) => {}
            // The database cannot close while a connection is held.
            Err(_) => {
                held = HeldConnection::default();
                if requests.recv_many(&mut waiting, WAITING_READS).await == 0 {
                    return;
                }
            }
        }
        let snapshot = current_snapshot(&shared, &mut held).await.map_err(Error::from);
        // Those who came during a failure would only wait as long again for their own.
        while snapshot.is_err()
            && let Ok(reply) = requests.try_recv()
        {
            waiting.push(reply);
        }
        for reply in waiting.drain(..) {
            let _ = reply.send(snapshot.clone());
        }
    }
}

async fn current_snapshot(shared: &Shared, held: &mut HeldConnection) -> store::Result<Arc<Snapshot>> {
    match shared.snapshots.at(shared.database.revision(held).await?) {
        Some(snapshot) => Ok(snapshot),
        None => shared.snapshots.seen_by(&mut shared.database.read_as_watcher().await?).await,
    }
}

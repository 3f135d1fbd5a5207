//! Taking turns to write. Callers add their work to the open batch, and one task commits it for them all.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;
use tokio::sync::{Mutex, MutexGuard, Semaphore, mpsc, oneshot};
use tokio::time::timeout;

use super::batch::{Batch, Before};
use super::{Shared, WriteTx, receipts, shown};
use crate::access::{Caller, unknown_token};
use crate::error::{Error, Result};
use crate::store::{PATIENCE, Pace};

const WAITING_CHANGES: usize = 4096;

/// Past this many, those who are still in the queue wait for the next commit.
const CHANGES_PER_COMMIT: usize = 256;

/// After this long with no commit, SQLite's main file is brought up to date for whoever copies it by hand.
const QUIET: Duration = Duration::from_secs(1);

pub struct Writer {
    shared: Arc<Shared>,
    /// It is fair, so this process's changes go in the order that they came.
    turn: Mutex<Turn>,
    places_in_queue: Semaphore,
    /// Tells the committing task that there is a batch.
    wake: mpsc::Sender<()>,
    has_failed: AtomicBool,
}

/// What passes from each holder of the turn to the next.
#[derive(Default)]
struct Turn {
    /// If a caller is dropped or panics with the batch in hand, it rolls back, and all who waited for it are told.
    open: Option<OpenBatch>,
    /// Those who were already waiting then would only wait as long again for their own failure.
    last_failure: Option<(Instant, Error)>,
}

struct OpenBatch {
    batch: Batch,
    callers: Vec<oneshot::Sender<Result<()>>>,
}

/// What is asked before a caller's work begins.
#[derive(Clone, Copy)]
pub enum Check {
    Nothing,
    /// Whether what its form showed still holds.
    Form,
    /// Whether its idempotency key has an answer already, and if not, the form.
    KeyAndForm,
}

impl Check {
    async fn run(self, tx: &mut WriteTx) -> Result<Option<String>> {
        // The token may have been revoked while the request waited for its turn.
        if !tx.club.still_admits(&tx.caller.actor) {
            return Err(unknown_token());
        }
        match self {
            Self::Nothing => Ok(None),
            Self::Form => shown::check(tx).await.map(|()| None),
            Self::KeyAndForm => receipts::earlier_answer(tx).await,
        }
    }
}

/// One caller's hold on the open batch.
pub struct Work<'a> {
    pub tx: WriteTx,
    /// If there is one, the work has been done before.
    pub earlier_answer: Option<String>,
    writer: &'a Writer,
    turn: MutexGuard<'a, Turn>,
    pace: Pace,
    callers: Vec<oneshot::Sender<Result<()>>>,
    before: Before,
}

impl<'a> Work<'a> {
    /// Keeps or undoes the work, and waits for the commit. A failure of the database ends the batch.
    pub fn finish(self: Box<Self>, error: Option<&Error>) -> BoxFuture<'a, Result<()>> {
        let error = error.cloned();
        Box::pin(async move {
            let Self { tx, writer, mut turn, pace, mut callers, before, .. } = *self;
            let batch = match error {
                Some(failure @ Error::Store(_)) => Err(failure),
                None if !tx.is_dry_run => Batch::keeping(tx).await.map(Some),
                _ => Batch::undoing(tx, before).await,
            };
            let batch = match batch {
                Ok(Some(batch)) => batch,
                Ok(None) => return Ok(()),
                Err(failure) => return Err(writer.fail(&mut turn, callers, failure)),
            };
            // A refusal waits too, because its reason may be work that is not yet committed.
            let (reply, committed) = oneshot::channel();
            callers.push(reply);
            turn.open = Some(OpenBatch { batch, callers });
            let _ = writer.wake.try_send(());
            if pace == Pace::Lengthy {
                writer.commit(&mut turn).await;
            }
            drop(turn);
            committed.await.map_err(|_| Error::busy())?
        })
    }
}

impl Writer {
    /// Its task ends with the last handle on it.
    pub(super) fn start(shared: Arc<Shared>) -> Arc<Self> {
        let (wake, wakes) = mpsc::channel(1);
        let writer = Arc::new(Self {
            shared,
            turn: Mutex::default(),
            places_in_queue: Semaphore::new(WAITING_CHANGES),
            wake,
            has_failed: AtomicBool::new(false),
        });
        tokio::spawn(keep_committing(Arc::downgrade(&writer), wakes));
        writer
    }

    /// True from a write that fails for want of room or of a database, until the next commit.
    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Ordering::Relaxed)
    }

    /// Waits for the turn. Whatever this gives must be handed to [`Work::finish`].
    ///
    /// Both are boxed and know nothing of the work, or each use case would be compiled with its own copy.
    pub fn begin<'a>(&'a self, caller: &'a Caller, pace: Pace, check: Check) -> BoxFuture<'a, Result<Box<Work<'a>>>> {
        Box::pin(async move {
            let mut work = self.take_the_batch(caller, pace).await?;
            match check.run(&mut work.tx).await {
                Ok(earlier_answer) => work.earlier_answer = earlier_answer,
                Err(refusal) => return Err(work.finish(Some(&refusal)).await.err().unwrap_or(refusal)),
            }
            Ok(work)
        })
    }

    /// Commits what has been gathered, and keeps the turn.
    pub async fn pause(&self) -> impl Send + '_ {
        let mut turn = self.turn.lock().await;
        self.commit(&mut turn).await;
        turn
    }

    async fn take_the_batch<'a>(&'a self, caller: &Caller, pace: Pace) -> Result<Box<Work<'a>>> {
        let mut turn = self.wait_for_turn().await?;
        if pace == Pace::Lengthy {
            self.commit(&mut turn).await;
        }
        let OpenBatch { batch, callers } = match turn.open.take() {
            Some(open) => open,
            None => match Batch::begin(&self.shared, pace).await {
                Ok(batch) => OpenBatch { batch, callers: Vec::new() },
                Err(failure) => return Err(self.fail(&mut turn, Vec::new(), failure)),
            },
        };
        // The time is read once this is the only writer, so the order of changes is the order of their times.
        let (tx, before) = batch.hand_to(caller, self.shared.now());
        Ok(Box::new(Work { tx, earlier_answer: None, writer: self, turn, pace, callers, before }))
    }

    async fn wait_for_turn(&self) -> Result<MutexGuard<'_, Turn>> {
        let arrived = Instant::now();
        let _place = self.places_in_queue.try_acquire().map_err(|_| Error::busy())?;
        let turn = timeout(PATIENCE, self.turn.lock()).await.map_err(|_| Error::busy())?;
        match &turn.last_failure {
            Some((at, failure)) if *at > arrived => Err(failure.clone()),
            _ => Ok(turn),
        }
    }

    /// Lets all who are in the queue join the batch first.
    async fn commit_when_gathered(&self) {
        loop {
            let mut turn = self.turn.lock().await;
            let has_room = turn.open.as_ref().is_some_and(|open| open.callers.len() < CHANGES_PER_COMMIT);
            if !has_room || self.places_in_queue.available_permits() == WAITING_CHANGES {
                return self.commit(&mut turn).await;
            }
            drop(turn);
            tokio::task::yield_now().await;
        }
    }

    async fn commit(&self, turn: &mut Turn) {
        let Some(OpenBatch { batch, callers }) = turn.open.take() else { return };
        if let Err(failure) = Box::pin(batch.commit(&self.shared)).await {
            self.fail(turn, callers, failure);
            return;
        }
        self.has_failed.store(false, Ordering::Relaxed);
        for caller in callers {
            let _ = caller.send(Ok(()));
        }
    }

    fn fail(&self, turn: &mut Turn, callers: Vec<oneshot::Sender<Result<()>>>, failure: Error) -> Error {
        if matches!(&failure, Error::Store(cause) if cause.is_passing()) {
            self.has_failed.store(true, Ordering::Relaxed);
            turn.last_failure = Some((Instant::now(), failure.clone()));
        }
        for caller in callers {
            let _ = caller.send(Err(failure.clone()));
        }
        failure
    }
}

async fn keep_committing(writer: std::sync::Weak<Writer>, mut wakes: mpsc::Receiver<()>) {
    let mut is_folded = true;
    loop {
        let woken = if is_folded { Ok(wakes.recv().await) } else { timeout(QUIET, wakes.recv()).await };
        let Some(writer) = writer.upgrade() else { return };
        is_folded = woken.is_err();
        if woken.is_ok() {
            writer.commit_when_gathered().await;
            continue;
        }
        let mut turn = writer.turn.lock().await;
        writer.commit(&mut turn).await;
        if let Err(error) = writer.shared.database().fold_log().await {
            tracing::debug!(%error, "the log could not be folded into the database");
        }
    }
}

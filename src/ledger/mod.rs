//! The one writer, and the snapshot that it keeps up to date. It knows no feature.
//!
//! A use case takes the least of these that it needs: a [`Context`] to answer from memory, a [`Tx`] to read the
//! database too, or a [`WriteTx`] to change it.

mod batch;
mod context;
mod damage;
mod log;
mod receipts;
mod recent;
mod shown;
mod snapshot;
mod transaction;
mod watcher;
mod writer;

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, RwLock};

use jiff::Timestamp;

pub use self::context::Context;
pub use self::receipts::Answer;
use self::recent::RecentSnapshots;
pub use self::snapshot::Snapshot;
pub use self::transaction::{Tx, WriteTx};
use self::watcher::Watcher;
use self::writer::{Check, Writer};
use crate::access::Caller;
use crate::error::Result;
use crate::store;
pub use crate::store::Location;
pub use crate::store::damage::Depth;
use crate::store::settings::{Settings, THE_CLUB};
use crate::store::{Database, Pace};

/// Where the time comes from, so that a test can turn the month without waiting for it.
pub type Clock = Arc<dyn Fn() -> Timestamp + Send + Sync>;

/// A handle on one club's data. Clones share it.
#[derive(Clone)]
pub struct Ledger {
    shared: Arc<Shared>,
    writer: Arc<Writer>,
    watcher: Watcher,
}

struct Shared {
    location: Location,
    /// It is exchanged only when a sound file takes the place of a damaged one.
    database: RwLock<Arc<Database>>,
    is_damaged: AtomicBool,
    snapshots: RecentSnapshots,
    clock: Clock,
}

impl Shared {
    fn database(&self) -> Arc<Database> {
        self.database.read().expect("nothing panics under this lock").clone()
    }

    /// As finely as it is stored.
    fn now(&self) -> Timestamp {
        let now = (self.clock)();
        Timestamp::from_microsecond(now.as_microsecond()).unwrap_or(now)
    }
}

impl Ledger {
    /// Opens the database, migrating it. An empty one gets the settings that `for_a_new_club` gives.
    pub async fn open(
        location: &Location,
        backups: Option<&Path>,
        clock: Clock,
        for_a_new_club: fn() -> Settings,
    ) -> Result<Self> {
        let database = Database::open(location, backups).await?;
        if let Err(error) = found_if_new(&database, for_a_new_club).await {
            database.close().await;
            return Err(error.into());
        }
        let shared = Arc::new(Shared {
            location: location.clone(),
            database: RwLock::new(Arc::new(database)),
            is_damaged: AtomicBool::new(false),
            snapshots: RecentSnapshots::default(),
            clock,
        });
        Ok(Self { writer: Writer::start(shared.clone()), watcher: Watcher::start(shared.clone()), shared })
    }

    pub async fn close(&self) {
        self.shared.database().close().await;
    }

    pub fn now(&self) -> Timestamp {
        self.shared.now()
    }

    /// The club as it stands, with every commit of every process.
    pub async fn snapshot(&self) -> Result<Arc<Snapshot>> {
        self.watcher.snapshot().await
    }

    pub async fn context(&self, caller: &Caller) -> Result<Context> {
        Ok(Context { club: self.snapshot().await?, now: self.now(), caller: caller.clone() })
    }

    /// A transaction to read in, with the snapshot of just the revision that it sees.
    pub async fn read(&self, caller: &Caller) -> Result<Tx> {
        let mut db = self.shared.database().read().await?;
        let club = self.shared.snapshots.seen_by(&mut db).await?;
        Ok(Tx::new(db, Context { club, now: self.now(), caller: caller.clone() }))
    }

    /// Does the work, unless the caller's idempotency key shows that it is done already, and answers once it is on
    /// the disk. Work that arrives together shares a commit, and a refusal of one leaves the others standing.
    pub fn write<T: Answer>(
        &self,
        caller: &Caller,
        work: impl AsyncFnOnce(&mut WriteTx) -> Result<T>,
    ) -> impl Future<Output = Result<T>> {
        self.write_once(caller, Pace::Brisk, work)
    }

    /// Like [`Self::write`], in a transaction of its own, for work on a whole file or the whole club.
    pub fn write_alone<T: Answer>(
        &self,
        caller: &Caller,
        work: impl AsyncFnOnce(&mut WriteTx) -> Result<T>,
    ) -> impl Future<Output = Result<T>> {
        self.write_once(caller, Pace::Lengthy, work)
    }

    async fn write_once<T: Answer>(
        &self,
        caller: &Caller,
        pace: Pace,
        work: impl AsyncFnOnce(&mut WriteTx) -> Result<T>,
    ) -> Result<T> {
        let mut turn = self.writer.begin(caller, pace, Check::KeyAndForm).await?;
        let answer = match &turn.earlier_answer {
            Some(saved) => receipts::read(saved),
            None => work(&mut turn.tx).await.inspect(|answer| receipts::keep(&mut turn.tx, answer)),
        };
        turn.finish(answer.as_ref().err()).await?;
        answer
    }

    /// For work that no request repeats. It has a transaction of its own, so it may be dropped at any point.
    pub async fn write_unkeyed<T>(
        &self,
        caller: &Caller,
        work: impl AsyncFnOnce(&mut WriteTx) -> Result<T>,
    ) -> Result<T> {
        let mut turn = self.writer.begin(caller, Pace::Lengthy, Check::Form).await?;
        let answer = work(&mut turn.tx).await;
        turn.finish(answer.as_ref().err()).await?;
        answer
    }

    /// Fails while the database cannot be read, or since a write failed still cannot be written.
    pub async fn check_ready(&self) -> Result<()> {
        if self.writer.has_failed() {
            self.writer.begin(&Caller::default(), Pace::Brisk, Check::Nothing).await?.finish(None).await?;
        }
        self.snapshot().await.map(drop)
    }

    /// Leaves nothing that was deleted in SQLite's files.
    pub async fn wipe_deleted(&self) -> Result<()> {
        Ok(self.shared.database().wipe_deleted().await?)
    }
}

async fn found_if_new(database: &Database, settings: fn() -> Settings) -> store::Result<()> {
    if database.read().await?.get::<Settings>(THE_CLUB).await?.is_some() {
        return Ok(());
    }
    let mut db = database.write(Pace::Brisk).await?;
    if db.get::<Settings>(THE_CLUB).await?.is_none() {
        db.save_one(&settings()).await?;
    }
    db.commit().await
}

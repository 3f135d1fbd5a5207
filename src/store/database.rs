//! Snapshots to read from, and taking turns to write.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use sqlx::migrate::MigrateError;
use tokio::sync::{Mutex, Semaphore};

use super::connection::{Connection, Driver, Turn};
use super::pools::{PATIENCE, Pools, open_postgres, open_sqlite};
use super::{Error, Location, Result, migrations};

const WAITING_WRITERS: usize = 512;

pub struct Database {
    pools: Pools,
    /// This process's writers queue here, in order, and not in the database.
    turn_to_write: Arc<Mutex<()>>,
    places_in_queue: Semaphore,
    has_failed: Arc<AtomicBool>,
}

impl Database {
    pub(super) async fn connect(location: &Location) -> Result<Self> {
        let pools = match location {
            Location::Sqlite(path) => open_sqlite(path).await?,
            Location::Postgres(options) => open_postgres(*options.clone()).await?,
        };
        Ok(Self {
            pools,
            turn_to_write: Arc::default(),
            has_failed: Arc::default(),
            places_in_queue: Semaphore::new(WAITING_WRITERS),
        })
    }

    pub(super) async fn migrate(&self, version: i64) -> Result<()> {
        let migrated = match &self.pools {
            Pools::Sqlite { writer, .. } => {
                migrations::for_sqlite().run_direct(Some(version), &mut *writer.acquire().await?, false).await
            }
            Pools::Postgres { writer, .. } => {
                migrations::for_postgres().run_direct(Some(version), &mut *writer.acquire().await?, false).await
            }
        };
        migrated.map_err(|error| match error {
            MigrateError::VersionMissing(version) => Error::Newer(version),
            other => Error::Migration(other),
        })
    }

    pub fn has_failed_to_write(&self) -> bool {
        self.has_failed.load(Ordering::Relaxed)
    }

    /// In one statement, on a connection that no long read can be holding, because every request asks for it.
    pub async fn revision(&self) -> Result<i64> {
        const SQL: &str = "SELECT last FROM counters WHERE name = 'revision'";
        let revision = match &self.pools {
            Pools::Sqlite { lookout, .. } => sqlx::query_scalar(SQL).fetch_optional(lookout).await?,
            Pools::Postgres { lookout, .. } => sqlx::query_scalar(SQL).fetch_optional(lookout).await?,
        };
        Ok(revision.unwrap_or(0))
    }

    /// A snapshot that holds every commit made before this call.
    pub async fn read(&self) -> Result<Connection> {
        let driver = match &self.pools {
            Pools::Sqlite { readers, .. } => Driver::Sqlite(readers.begin().await?),
            Pools::Postgres { readers, .. } => {
                Driver::Postgres(readers.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?)
            }
        };
        Ok(Connection { driver, turn_to_write: None })
    }

    /// Waits to be the only writer, among all the processes that use this database.
    pub async fn write(&self) -> Result<Connection> {
        let _place = self.places_in_queue.try_acquire().map_err(|_| Error::Busy)?;
        let turn =
            tokio::time::timeout(PATIENCE, self.turn_to_write.clone().lock_owned()).await.map_err(|_| Error::Busy)?;
        let driver = match &self.pools {
            Pools::Sqlite { writer, .. } => Driver::Sqlite(writer.begin_with("BEGIN IMMEDIATE").await?),
            Pools::Postgres { writer, .. } => {
                let mut transaction = writer.begin().await?;
                // This mode shuts out other writers and lets readers through.
                sqlx::query("LOCK TABLE counters IN EXCLUSIVE MODE").execute(&mut *transaction).await?;
                Driver::Postgres(transaction)
            }
        };
        Ok(Connection { driver, turn_to_write: Some(Turn { _lock: turn, has_failed: self.has_failed.clone() }) })
    }

    /// Folds SQLite's log into the database file. Wiping the log too means waiting for readers.
    pub async fn fold_log(&self, and_wipe: bool) -> Result<()> {
        if let Pools::Sqlite { writer, .. } = &self.pools {
            let _turn = self.turn_to_write.lock().await;
            let sql = if and_wipe { "PRAGMA wal_checkpoint(TRUNCATE)" } else { "PRAGMA wal_checkpoint(PASSIVE)" };
            sqlx::query(sql).execute(writer).await?;
        }
        Ok(())
    }

    /// Closes every connection. SQLite then folds its log into the one database file.
    pub async fn close(&self) {
        match &self.pools {
            Pools::Sqlite { writer, readers, lookout } => {
                (lookout.close().await, readers.close().await, writer.close().await)
            }
            Pools::Postgres { writer, readers, lookout } => {
                (lookout.close().await, readers.close().await, writer.close().await)
            }
        };
    }
}

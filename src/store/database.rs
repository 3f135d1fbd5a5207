//! Beginning a transaction on either database.

use std::time::Duration;

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use sqlx::migrate::MigrateError;
use sqlx::pool::PoolConnection;
use sqlx::{Pool, Postgres, Sqlite};

use super::changes::LAST_CHANGE;
use super::column::{Column, Value};
use super::driver::Driver;
use super::postgres::PostgresTransaction;
use super::{Connection, Error, Location, Result, migrations, postgres, sqlite};
use crate::model::Revision;

/// How long a change waits behind another, which may be a large import.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub(super) const PREPARED_STATEMENTS: usize = 256;

/// How long a writer may go between two statements before it is taken for lost.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Pace {
    Brisk,
    /// For work on a whole file or the whole club.
    Lengthy,
}

pub struct Pools<D: sqlx::Database> {
    pub writer: Pool<D>,
    pub readers: Pool<D>,
    /// Every request waits for this one, so no long read may hold it.
    pub watcher: Pool<D>,
}

impl<D: sqlx::Database> Pools<D> {
    async fn close(&self) {
        self.watcher.close().await;
        self.readers.close().await;
        self.writer.close().await;
    }
}

/// Kept from one query to the next under load, because going back to SQLite's pool costs as much as the query.
#[derive(Default)]
pub struct HeldConnection(Option<PoolConnection<Sqlite>>);

pub enum Database {
    Sqlite(Pools<Sqlite>),
    Postgres(Pools<Postgres>),
}

impl Database {
    pub(super) async fn connect(location: &Location) -> Result<Self> {
        Ok(match location {
            Location::Sqlite(path) => Self::Sqlite(sqlite::connect(path).await?),
            Location::Postgres(options) => Self::Postgres(postgres::pools(*options.clone())),
        })
    }

    pub(super) async fn migrate(&self, version: i64) -> Result<()> {
        let migrated = match self {
            Self::Sqlite(pools) => {
                migrations::for_sqlite().run_direct(Some(version), &mut *pools.writer.acquire().await?, false).await
            }
            Self::Postgres(pools) => {
                migrations::for_postgres().run_direct(Some(version), &mut *pools.writer.acquire().await?, false).await
            }
        };
        migrated.map_err(|error| match error {
            MigrateError::VersionMissing(version) => Error::Newer(version),
            other => Error::Migration(other),
        })
    }

    /// The revision that stands now, in one statement on the watcher's connection.
    pub async fn revision(&self, held: &mut HeldConnection) -> Result<Revision> {
        match self {
            Self::Sqlite(pools) => {
                let mut connection = match held.0.take() {
                    Some(connection) => connection,
                    None => pools.watcher.acquire().await?,
                };
                let last: Option<(i64, i64)> = sqlx::query_as(LAST_CHANGE).fetch_optional(&mut *connection).await?;
                held.0 = Some(connection);
                let (seq, at) = last.unwrap_or_default();
                Ok(Revision { seq, at: Timestamp::from_value(Value::Int(Some(at)))? })
            }
            Self::Postgres(pools) => {
                Connection::new(Driver::Postgres(PostgresTransaction::none(&pools.watcher).await?)).revision().await
            }
        }
    }

    /// A transaction that sees every commit made before this call, and none after its first query.
    pub fn read(&self) -> BoxFuture<'_, Result<Connection>> {
        match self {
            Self::Sqlite(pools) => read_sqlite(&pools.readers),
            Self::Postgres(pools) => read_postgres(&pools.readers),
        }
    }

    /// Like [`Self::read`], on the watcher's connection.
    pub fn read_as_watcher(&self) -> BoxFuture<'_, Result<Connection>> {
        match self {
            Self::Sqlite(pools) => read_sqlite(&pools.watcher),
            Self::Postgres(pools) => read_postgres(&pools.watcher),
        }
    }

    /// Waits to be the only writer, among all the processes that use this database.
    pub fn write(&self, pace: Pace) -> BoxFuture<'_, Result<Connection>> {
        Box::pin(async move {
            Ok(Connection::new(match self {
                Self::Sqlite(pools) => Driver::Sqlite(pools.writer.begin_with("BEGIN IMMEDIATE").await?),
                Self::Postgres(pools) => Driver::Postgres(PostgresTransaction::write(&pools.writer, pace).await?),
            }))
        })
    }

    /// Folds SQLite's log into the database file, as far as its readers allow.
    pub async fn fold_log(&self) -> Result<()> {
        self.on_sqlite("PRAGMA wal_checkpoint(PASSIVE)").await
    }

    /// Leaves no deleted bytes in SQLite's files. `secure_delete` misses those that a page kept when its rows were
    /// moved, so the file is written anew, by way of a temporary one. Its log is then folded in and emptied.
    pub async fn wipe_deleted(&self) -> Result<()> {
        let Self::Sqlite(pools) = self else { return Ok(()) };
        self.on_sqlite("PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY").await?;
        sqlite::empty_the_log(&pools.writer).await
    }

    async fn on_sqlite(&self, sql: &'static str) -> Result<()> {
        if let Self::Sqlite(pools) = self {
            sqlx::raw_sql(sql).execute(&pools.writer).await?;
        }
        Ok(())
    }

    /// Closes every connection. SQLite then folds its log into the one database file.
    pub async fn close(&self) {
        match self {
            Self::Sqlite(pools) => pools.close().await,
            Self::Postgres(pools) => pools.close().await,
        }
    }
}

fn read_sqlite(pool: &Pool<Sqlite>) -> BoxFuture<'_, Result<Connection>> {
    Box::pin(async move { Ok(Connection::new(Driver::Sqlite(pool.begin().await?))) })
}

fn read_postgres(pool: &Pool<Postgres>) -> BoxFuture<'_, Result<Connection>> {
    Box::pin(async move { Ok(Connection::new(Driver::Postgres(PostgresTransaction::read(pool).await?))) })
}

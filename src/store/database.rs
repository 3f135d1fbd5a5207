//! Connecting, migrating and taking turns to write: the only places where the two databases differ.

use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use sqlx::migrate::{MigrateError, Migrator};
use sqlx::pool::PoolOptions;
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection as _, PgPool, SqlitePool};
use tokio::sync::{Mutex, Semaphore};

use super::connection::{Connection, Driver, Turn};
use super::{Error, Result, backup};

static SQLITE_MIGRATIONS: Migrator = sqlx::migrate!("migrations/sqlite");
static POSTGRES_MIGRATIONS: Migrator = sqlx::migrate!("migrations/postgres");

/// How long a change waits behind another, which may be a large import.
const PATIENCE: Duration = Duration::from_secs(120);
/// How long a request waits for a connection, so that a lost database is reported promptly.
const CONNECTION_PATIENCE: Duration = Duration::from_secs(3);
const WAITING_WRITERS: usize = 512;
const PREPARED_STATEMENTS: usize = 256;

/// Where a club's data is.
#[derive(Clone)]
pub enum Location {
    Sqlite(PathBuf),
    Postgres(Box<PgConnectOptions>),
}

impl FromStr for Location {
    type Err = String;

    fn from_str(url: &str) -> std::result::Result<Self, String> {
        match url.split_once(':') {
            Some(("postgres" | "postgresql", _)) => Ok(Self::Postgres(Box::new(
                url.parse().map_err(|error| format!("the Postgres URL is not valid: {error}"))?,
            ))),
            Some(("sqlite", path)) if !path.contains('?') && !path.contains(":memory:") => {
                Ok(Self::Sqlite(path.strip_prefix("//").unwrap_or(path).into()))
            }
            _ => Err("a database URL is postgres://user:password@host/name, or sqlite: and the path of a file".into()),
        }
    }
}

/// Never shows a password.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(path) => write!(f, "SQLite, {}", path.display()),
            Self::Postgres(options) => {
                let name = options.get_database().unwrap_or(options.get_username());
                write!(f, "Postgres, {name} on {}:{}", options.get_host(), options.get_port())
            }
        }
    }
}

enum Pools {
    Sqlite { writer: SqlitePool, readers: SqlitePool, lookout: SqlitePool },
    Postgres { writer: PgPool, readers: PgPool, lookout: PgPool },
}

pub struct Database {
    pools: Pools,
    /// This process's writers queue here, in order, and not in the database.
    turn_to_write: Arc<Mutex<()>>,
    places_in_queue: Semaphore,
    has_failed: Arc<AtomicBool>,
}

impl Database {
    /// Connects, and brings the schema up to date. An older database is first backed up into `backups`.
    pub async fn open(location: &Location, backups: Option<&Path>) -> Result<Self> {
        let _lock = lock_if_sqlite(location).await?;
        let database = Self::connect(location).await?;
        if let Some(folder) = backups {
            let mut db = database.read().await?;
            if let Some(version) = db.schema_version().await?.filter(|&version| version < latest_schema()) {
                let name = format!("before-schema-{}.{}", version + 1, backup::EXTENSION);
                db.save_backup(&folder.join(name)).await?;
            }
        }
        database.migrate(latest_schema()).await.map(|()| database)
    }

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
                SQLITE_MIGRATIONS.run_direct(Some(version), &mut *writer.acquire().await?, false).await
            }
            Pools::Postgres { writer, .. } => {
                POSTGRES_MIGRATIONS.run_direct(Some(version), &mut *writer.acquire().await?, false).await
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

fn pool<D: sqlx::Database>(connections: u32) -> PoolOptions<D> {
    PoolOptions::new().max_connections(connections).acquire_timeout(CONNECTION_PATIENCE)
}

pub(super) fn latest_schema() -> i64 {
    SQLITE_MIGRATIONS.iter().map(|migration| migration.version).max().unwrap_or(0)
}

pub(super) fn creates_table(name: &str) -> bool {
    SQLITE_MIGRATIONS.iter().any(|migration| migration.sql.as_str().contains(&format!("CREATE TABLE {name} (")))
}

/// sqlx does not lock SQLite while it migrates, and a command may start beside a server.
async fn lock_if_sqlite(location: &Location) -> Result<Option<File>> {
    let Location::Sqlite(path) = location else { return Ok(None) };
    let mut name = path.clone().into_os_string();
    name.push("-lock");
    let lock = tokio::task::spawn_blocking(move || {
        let file = File::create(name)?;
        file.lock().map(|()| Some(file))
    });
    Ok(lock.await.map_err(std::io::Error::other).flatten()?)
}

async fn open_sqlite(path: &Path) -> Result<Pools> {
    let options = SqliteConnectOptions::new()
        .filename(path)
        .synchronous(SqliteSynchronous::Full)
        .busy_timeout(PATIENCE)
        .row_buffer_size(1024)
        .statement_cache_capacity(PREPARED_STATEMENTS)
        .disable_statement_logging();
    let writing = options
        .clone()
        .create_if_missing(true)
        .journal_mode(SqliteJournalMode::Wal)
        // What an erasure deletes must not linger in free pages.
        .pragma("secure_delete", "ON")
        // A write touches pages all over the cards. With less than 16 MiB at hand, it spends its time rereading them.
        .pragma("cache_size", "-16384")
        .pragma("temp_store", "MEMORY")
        // Under load, a long log lets one write of a page to the file stand for many changes.
        .pragma("wal_autocheckpoint", "30000")
        .pragma("journal_size_limit", "134217728");

    let writer = pool(1).test_before_acquire(false).idle_timeout(None).max_lifetime(None).connect_with(writing).await?;

    let reading = options.pragma("query_only", "ON");
    let readers =
        |count| pool(count).acquire_timeout(PATIENCE).test_before_acquire(false).connect_lazy_with(reading.clone());
    Ok(Pools::Sqlite { writer, readers: readers(4), lookout: readers(1) })
}

async fn open_postgres(options: PgConnectOptions) -> Result<Pools> {
    let options =
        options.application_name("teai").statement_cache_capacity(PREPARED_STATEMENTS).disable_statement_logging();
    // A connection of its own, because a pool would hide the cause of a failure behind its timeout.
    options.connect().await?.close().await?;

    let writer = pool(1).after_connect(|connection: &mut sqlx::PgConnection, _| {
        Box::pin(async {
            let patience = format!("{}s", PATIENCE.as_secs());
            sqlx::query("SELECT set_config('lock_timeout', $1, FALSE)")
                .bind(patience)
                .execute(connection)
                .await
                .map(drop)
        })
    });
    Ok(Pools::Postgres {
        writer: writer.connect_lazy_with(options.clone()),
        readers: pool(8).connect_lazy_with(options.clone()),
        lookout: pool(1).connect_lazy_with(options),
    })
}

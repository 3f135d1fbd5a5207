//! The connections to each database, and their settings.

use std::path::Path;
use std::time::Duration;

use sqlx::pool::PoolOptions;
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection as _, PgPool, SqlitePool};

use super::Result;

/// How long a change waits behind another, which may be a large import.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// How long a request waits for a connection, so that a lost database is reported promptly.
const CONNECTION_PATIENCE: Duration = Duration::from_secs(3);

const PREPARED_STATEMENTS: usize = 256;

pub enum Pools {
    Sqlite { writer: SqlitePool, readers: SqlitePool, lookout: SqlitePool },
    Postgres { writer: PgPool, readers: PgPool, lookout: PgPool },
}

pub async fn open_sqlite(path: &Path) -> Result<Pools> {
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

pub async fn open_postgres(options: PgConnectOptions) -> Result<Pools> {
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

fn pool<D: sqlx::Database>(connections: u32) -> PoolOptions<D> {
    PoolOptions::new().max_connections(connections).acquire_timeout(CONNECTION_PATIENCE)
}

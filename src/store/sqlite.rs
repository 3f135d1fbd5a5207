//! Connections to SQLite, and their settings.

use std::path::Path;
use std::time::{Duration, Instant};

use sqlx::pool::PoolOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{AssertSqlSafe, ConnectOptions, Pool, Row, Sqlite};

use super::Result;
use super::database::{PATIENCE, PREPARED_STATEMENTS, Pools};

pub async fn connect(path: &Path) -> Result<Pools<Sqlite>> {
    let options = SqliteConnectOptions::new()
        .filename(path)
        .synchronous(SqliteSynchronous::Full)
        // On macOS a plain sync leaves the data in the drive's cache.
        .pragma("fullfsync", "ON")
        .busy_timeout(PATIENCE)
        .row_buffer_size(1024)
        .statement_cache_capacity(PREPARED_STATEMENTS)
        .disable_statement_logging();
    let writing = options
        .clone()
        .create_if_missing(true)
        // A game changes several pages that lie far apart, and each goes to the log whole.
        .page_size(2048)
        .journal_mode(SqliteJournalMode::Wal)
        // What an erasure deletes must not linger in free pages.
        .pragma("secure_delete", "ON")
        // A write touches pages all over the cards. With less than 16 MiB at hand, it spends its time rereading them.
        .pragma("cache_size", "-16384")
        .pragma("temp_store", "MEMORY")
        // Under load, a long log lets one write of a page to the file stand for many changes.
        .pragma("wal_autocheckpoint", "60000")
        .pragma("journal_size_limit", "134217728");
    // Every commit empties a reader's cache, so a large one would only hold memory.
    let reading = options.pragma("query_only", "ON").pragma("cache_size", "-512");

    let pool = |size| PoolOptions::new().max_connections(size).acquire_timeout(PATIENCE).test_before_acquire(false);
    Ok(Pools {
        writer: pool(1).idle_timeout(None).max_lifetime(None).connect_with(writing).await?,
        readers: pool(4).connect_lazy_with(reading.clone()),
        watcher: pool(2).connect_lazy_with(reading),
    })
}

/// It waits for readers such as a backup, but not on the writer's connection, so changes go on meanwhile.
pub async fn empty_the_log(writer: &Pool<Sqlite>) -> Result<()> {
    let (started, patience) = (Instant::now(), PATIENCE.as_millis());
    let attempt = format!("PRAGMA busy_timeout = 5; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = {patience}");
    while started.elapsed() < PATIENCE {
        let answers = sqlx::raw_sql(AssertSqlSafe(attempt.clone())).fetch_all(writer).await?;
        let is_held_up: bool = answers[1].try_get(0)?;
        if !is_held_up {
            return Ok(());
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    tracing::warn!("a reader kept the log from being emptied, so it has erased data until teai stops");
    Ok(())
}

#[cfg(test)]
mod tests {
    #[tokio::test]
    async fn the_writer_asks_for_a_sync_that_reaches_the_disk() {
        let folder = tempfile::tempdir().unwrap();
        let pools = super::connect(&folder.path().join("teai.db")).await.unwrap();
        for (pragma, expected) in [("PRAGMA synchronous", 2), ("PRAGMA fullfsync", 1)] {
            let setting: i64 = sqlx::query_scalar(pragma).fetch_one(&pools.writer).await.unwrap();
            assert_eq!(setting, expected, "{pragma}");
        }
    }

    #[tokio::test]
    async fn a_change_goes_in_while_the_log_waits_for_a_reader() {
        let folder = tempfile::tempdir().unwrap();
        let pools = super::connect(&folder.path().join("teai.db")).await.unwrap();
        let write = async |sql| sqlx::raw_sql(sql).execute(&pools.writer).await.unwrap();
        write("CREATE TABLE notes (text TEXT)").await;
        let mut reader = pools.readers.begin().await.unwrap();
        sqlx::raw_sql("SELECT * FROM notes").execute(&mut *reader).await.unwrap();

        // The reader ends only after changes that come once the waiting has begun.
        let (emptied, ()) = tokio::join!(super::empty_the_log(&pools.writer), async {
            for _ in 0..3 {
                write("INSERT INTO notes VALUES ('a')").await;
            }
            reader.rollback().await.unwrap();
        });
        emptied.unwrap();
        assert_eq!(folder.path().join("teai.db-wal").metadata().unwrap().len(), 0);
    }
}

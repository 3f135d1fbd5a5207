//! Connections to Postgres. A link can go silent without closing, so no wait on one is without an end.

use std::time::{Duration, Instant};

use futures_util::TryStreamExt;
use sqlx::pool::{PoolConnection, PoolOptions};
use sqlx::postgres::PgConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, PgConnection, PgPool, Postgres};
use tokio::time::timeout;

use super::column::Value;
use super::database::{PATIENCE, PREPARED_STATEMENTS, Pace, Pools};
use super::driver::{Visitor, bound};
use super::record::{Fields, Row};
use super::{Error, Result};

/// How long a request waits for a connection, so that a lost database is reported promptly.
const CONNECTION_PATIENCE: Duration = Duration::from_secs(3);

/// After this long without a word, both ends give an ordinary change up. Postgres then frees its lock.
const SILENCE: Duration = Duration::from_secs(5);

/// A read may sort a million games before its first row.
const SILENCE_OF_A_READ: Duration = Duration::from_secs(30);

/// With `off`, a commit is answered before it is on the disk. Any other setting is safe, and may be stricter than `on`.
const SYNC_THE_COMMIT: &str =
    "SELECT set_config('synchronous_commit', 'on', TRUE) WHERE current_setting('synchronous_commit') = 'off'";

const LOCK_NOT_AVAILABLE: &str = "55P03";

fn as_teai(options: PgConnectOptions) -> PgConnectOptions {
    options
        .application_name("teai")
        // pgbouncer refuses it, and nothing is stored as a float.
        .extra_float_digits(None)
        .statement_cache_capacity(PREPARED_STATEMENTS)
        .disable_statement_logging()
}

/// The lock goes with the connection. That is also the first one, since a pool would hide the cause of a failure
/// behind its timeout.
pub async fn lock_for_an_upgrade(options: &PgConnectOptions) -> Result<PgConnection> {
    let mut connection = within(SILENCE_OF_A_READ, as_teai(options.clone()).connect()).await?;
    let lock = "SELECT pg_advisory_lock(hashtext('teai'), hashtext(current_schema()))";
    sqlx::raw_sql(lock).execute(&mut connection).await?;
    Ok(connection)
}

pub fn pools(options: PgConnectOptions) -> Pools<Postgres> {
    let options = as_teai(options);
    let pool = |size| {
        PoolOptions::new().max_connections(size).acquire_timeout(CONNECTION_PATIENCE).connect_lazy_with(options.clone())
    };
    Pools { writer: pool(1), readers: pool(8), watcher: pool(1) }
}

async fn within<T>(patience: Duration, answer: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
    Ok(timeout(patience, answer).await.map_err(|_| Error::Silent)??)
}

/// In place of sqlx's own, whose end would wait on a silent link for good and keep its place in the pool.
pub struct PostgresTransaction {
    /// Taken when the transaction is dropped.
    connection: Option<PoolConnection<Postgres>>,
    patience: Duration,
    state: State,
}

#[derive(PartialEq)]
enum State {
    /// Each statement stands alone.
    Outside,
    Open,
    Silent,
}

impl PostgresTransaction {
    /// For one statement that needs no transaction around it.
    pub async fn none(pool: &PgPool) -> Result<Self> {
        Ok(Self { connection: Some(pool.acquire().await?), patience: SILENCE, state: State::Outside })
    }

    pub async fn read(pool: &PgPool) -> Result<Self> {
        let mut transaction = Self::begin(pool, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?;
        transaction.patience = SILENCE_OF_A_READ;
        Ok(transaction)
    }

    /// The lock shuts out other writers and lets readers through. It is asked for in short waits,
    /// because one long wait could not be told from silence.
    pub async fn write(pool: &PgPool, pace: Pace) -> Result<Self> {
        let patience = match pace {
            Pace::Brisk => SILENCE,
            Pace::Lengthy => PATIENCE,
        };
        let begin = format!(
            "BEGIN; SET LOCAL lock_timeout = '2s'; {}; LOCK TABLE counters IN EXCLUSIVE MODE; SET LOCAL lock_timeout = 0; {SYNC_THE_COMMIT}",
            end_when_silent_for(patience)
        );
        let started = Instant::now();
        loop {
            match Self::begin(pool, &begin).await {
                Ok(mut transaction) => {
                    transaction.patience = patience;
                    return Ok(transaction);
                }
                Err(error) if is_locked_out(&error) && started.elapsed() < PATIENCE => {}
                Err(error) => return Err(error),
            }
        }
    }

    async fn begin(pool: &PgPool, statements: &str) -> Result<Self> {
        let mut transaction = Self::none(pool).await?;
        transaction.state = State::Open;
        transaction.command(statements).await?;
        Ok(transaction)
    }

    pub async fn commit(mut self) -> Result<()> {
        if self.patience > SILENCE {
            self.patience = SILENCE;
            self.command(&end_when_silent_for(SILENCE)).await?;
        }
        self.command("COMMIT").await?;
        self.state = State::Outside;
        Ok(())
    }

    pub async fn run(&mut self, sql: &str, arguments: Vec<Value>, visit: Visitor<'_>) -> Result<()> {
        let outcome = self.visit_rows(sql, arguments, visit).await;
        self.noting_silence(outcome)
    }

    async fn visit_rows(&mut self, sql: &str, arguments: Vec<Value>, visit: Visitor<'_>) -> Result<()> {
        let patience = self.patience;
        let mut rows = bound(sql, arguments).fetch(self.connection());
        while let Some(row) = within(patience, rows.try_next()).await? {
            visit(&mut Fields::new(Row::Postgres(row)))?;
        }
        Ok(())
    }

    async fn command(&mut self, statements: &str) -> Result<()> {
        let outcome = within(self.patience, sqlx::raw_sql(AssertSqlSafe(statements)).execute(self.connection())).await;
        self.noting_silence(outcome.map(drop))
    }

    fn noting_silence(&mut self, outcome: Result<()>) -> Result<()> {
        if matches!(outcome, Err(Error::Silent)) {
            self.state = State::Silent;
        }
        outcome
    }

    fn connection(&mut self) -> &mut PgConnection {
        self.connection.as_mut().expect("it is taken only by drop")
    }
}

impl Drop for PostgresTransaction {
    fn drop(&mut self) {
        let Some(mut connection) = self.connection.take() else { return };
        if self.state == State::Silent {
            drop(connection.detach());
            return;
        }
        let is_open = self.state == State::Open;
        tokio::spawn(async move {
            if is_open && within(SILENCE, sqlx::raw_sql("ROLLBACK").execute(&mut *connection)).await.is_err() {
                drop(connection.detach());
            } else {
                // Cut short, this closes the connection and frees its place.
                let _ = timeout(SILENCE, connection.return_to_pool()).await;
            }
        });
    }
}

fn end_when_silent_for(silence: Duration) -> String {
    format!("SET LOCAL idle_in_transaction_session_timeout = {}", silence.as_millis())
}

fn is_locked_out(error: &Error) -> bool {
    matches!(error, Error::Sql(sqlx::Error::Database(cause)) if cause.code().as_deref() == Some(LOCK_NOT_AVAILABLE))
}

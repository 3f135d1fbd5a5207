//! One transaction on either database, and the few shapes of query that the store uses.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::TryStreamExt;
use sqlx::{AssertSqlSafe, Postgres, Sqlite, Transaction};
use tokio::sync::OwnedMutexGuard;

use super::column::{Column, Value, args};
use super::conditions::Conditions;
use super::record::{Fields, FromRow, Record, Row};
use super::{Error, Result};

/// Rows to an `INSERT`, and keys to an `IN`. A statement costs a thread hop or a round trip, so rows travel together.
pub(super) const ROWS_PER_INSERT: usize = 256;
/// What is left over goes in smaller lots, so that there are few shapes of statement to keep prepared.
const ROWS_PER_SMALL_INSERT: usize = 32;
const KEYS_PER_LIST: usize = 256;

pub(super) enum Driver {
    Sqlite(Transaction<'static, Sqlite>),
    Postgres(Transaction<'static, Postgres>),
    Absent,
}

/// A snapshot to read from, or the one writer's transaction. Dropping it rolls back.
pub struct Connection {
    pub(super) driver: Driver,
    pub(super) turn_to_write: Option<Turn>,
}

pub(super) struct Turn {
    pub _lock: OwnedMutexGuard<()>,
    /// Set from a write that fails for want of room or of a database, until the next commit.
    pub has_failed: Arc<AtomicBool>,
}

/// Binds the arguments, then runs the same code for either driver.
macro_rules! run {
    ($connection:expr, $sql:expr, $arguments:expr, |$query:ident, $executor:ident, $wrap:pat_param| $body:expr) => {
        match &mut $connection.driver {
            Driver::Sqlite(transaction) => run!(@on transaction, Row::Sqlite, $sql, $arguments, $query, $executor, $wrap, $body),
            Driver::Postgres(transaction) => run!(@on transaction, Row::Postgres, $sql, $arguments, $query, $executor, $wrap, $body),
            Driver::Absent => return Err(Error::Absent),
        }
    };
    (@on $transaction:ident, $row:path, $sql:expr, $arguments:expr, $query:ident, $executor:ident, $wrap:pat, $body:expr) => {{
        // The text is made of this module's literals alone. Whatever a user gave is an argument.
        let $query = $arguments.into_iter().fold(sqlx::query(AssertSqlSafe($sql)), |query, value| match value {
            Value::Int(number) => query.bind(number),
            Value::Bool(flag) => query.bind(flag),
            Value::Text(text) => query.bind(text),
        });
        let ($executor, $wrap) = (&mut **$transaction, $row);
        $body
    }};
}

impl Connection {
    /// Refuses every query, for work that may get by on what is in memory.
    pub fn absent() -> Self {
        Self { driver: Driver::Absent, turn_to_write: None }
    }

    pub async fn commit(mut self) -> Result<()> {
        let committed = match std::mem::replace(&mut self.driver, Driver::Absent) {
            Driver::Sqlite(transaction) => transaction.commit().await,
            Driver::Postgres(transaction) => transaction.commit().await,
            Driver::Absent => return Err(Error::Absent),
        };
        committed.map_err(|error| self.note_failure(error))?;
        self.turn_to_write.iter().for_each(|turn| turn.has_failed.store(false, Ordering::Relaxed));
        Ok(())
    }

    pub(super) async fn execute(&mut self, sql: &str, arguments: Vec<Value>) -> Result<()> {
        let done = run!(self, sql, arguments, |query, executor, _| query.execute(executor).await.map(drop));
        done.map_err(|error| self.note_failure(error))
    }

    fn note_failure(&self, error: sqlx::Error) -> Error {
        let error = Error::from(error);
        self.turn_to_write
            .iter()
            .filter(|_| error.is_passing())
            .for_each(|turn| turn.has_failed.store(true, Ordering::Relaxed));
        error
    }

    /// Hands over the rows one by one, for results too large to hold.
    pub(super) async fn each<T: FromRow>(
        &mut self,
        sql: &str,
        arguments: Vec<Value>,
        mut visit: impl FnMut(T),
    ) -> Result<()> {
        self.each_row(sql, arguments, |fields| T::from_row(fields).map(&mut visit)).await
    }

    pub(super) async fn each_row(
        &mut self,
        sql: &str,
        arguments: Vec<Value>,
        mut visit: impl FnMut(&mut Fields) -> Result<()>,
    ) -> Result<()> {
        run!(self, sql, arguments, |query, executor, wrap| {
            let mut rows = query.fetch(executor);
            while let Some(row) = rows.try_next().await? {
                visit(&mut Fields::new(wrap(row)))?;
            }
            Ok(())
        })
    }

    pub(super) async fn all<T: FromRow>(&mut self, sql: &str, arguments: Vec<Value>) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        self.each(sql, arguments, |row| rows.push(row)).await?;
        Ok(rows)
    }

    /// The row of a query that gives at most one.
    pub(super) async fn optional<T: FromRow>(&mut self, sql: &str, arguments: Vec<Value>) -> Result<Option<T>> {
        Ok(self.all(sql, arguments).await?.pop())
    }

    /// Runs `sql` with its `(..)` standing for the keys.
    pub(super) async fn all_in<T: FromRow, K: Column + Sync>(&mut self, sql: &str, keys: &[K]) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        for keys in keys.chunks(KEYS_PER_LIST) {
            // Padding keeps the number of prepared statements small.
            let mut arguments: Vec<Value> = keys.iter().map(K::to_value).collect();
            arguments.resize(keys.len().next_power_of_two(), K::NULL);
            let sql = sql.replace("(..)", &self.placeholders(1, arguments.len()));
            self.each(&sql, arguments, |row| rows.push(row)).await?;
        }
        Ok(rows)
    }

    /// The records that a `WHERE`, `ORDER BY` or `JOIN` clause picks.
    pub(super) async fn select<R: Record>(&mut self, clause: &str, arguments: Vec<Value>) -> Result<Vec<R>> {
        self.all(&format!("SELECT {} FROM {} {clause}", R::ALL, R::TABLE), arguments).await
    }

    /// Up to `limit` records that meet the conditions, highest id first.
    pub(super) async fn newest<R: Record>(&mut self, mut conditions: Conditions, limit: i64) -> Result<Vec<R>> {
        let limit = conditions.bind(&limit);
        let (clause, arguments) = conditions.finish(&format!("ORDER BY id DESC LIMIT {limit}"));
        self.select(&clause, arguments).await
    }

    /// The record with this id.
    pub async fn get<R: Record>(&mut self, id: i64) -> Result<Option<R>> {
        Ok(self.select(&format!("WHERE {} = $1", R::COLUMNS[0]), args![id]).await?.pop())
    }

    /// The records with these ids, in no set order.
    pub async fn get_many<R: Record>(&mut self, ids: &[i64]) -> Result<Vec<R>> {
        self.all_in(&format!("SELECT {} FROM {} WHERE {} IN (..)", R::ALL, R::TABLE, R::COLUMNS[0]), ids).await
    }

    /// Up to `limit` records with ids past `after`, by id.
    pub async fn page<R: Record>(&mut self, after: i64, limit: i64) -> Result<Vec<R>> {
        self.select(&format!("WHERE {0} > $1 ORDER BY {0} LIMIT $2", R::COLUMNS[0]), args![after, limit]).await
    }

    pub async fn delete<R: Record>(&mut self, ids: &[i64]) -> Result<()> {
        let sql = format!("DELETE FROM {} WHERE {} IN (..)", R::TABLE, R::COLUMNS[0]);
        self.all_in::<i64, _>(&sql, ids).await.map(drop)
    }

    pub async fn insert<R: Record>(&mut self, records: &[R]) -> Result<()> {
        self.write(records, "").await
    }

    /// Inserts the records, replacing any with the same key.
    pub async fn save<R: Record>(&mut self, records: &[R]) -> Result<()> {
        let updates: Vec<String> =
            R::COLUMNS[1..].iter().map(|column| format!("{column} = excluded.{column}")).collect();
        self.write(records, &format!("ON CONFLICT ({}) DO UPDATE SET {}", R::COLUMNS[0], updates.join(", "))).await
    }

    pub async fn save_one<R: Record>(&mut self, record: &R) -> Result<()> {
        self.save(std::slice::from_ref(record)).await
    }

    async fn write<R: Record>(&mut self, records: &[R], on_conflict: &str) -> Result<()> {
        let (mut sql, mut rows_in_sql) = (String::new(), 0);
        let lots = records.chunks_exact(ROWS_PER_INSERT);
        let small_lots = lots.remainder().chunks(ROWS_PER_SMALL_INSERT);
        for records in lots.chain(small_lots) {
            if records.len() != rows_in_sql {
                let rows = self.placeholders(records.len(), R::COLUMNS.len());
                sql = format!("INSERT INTO {} ({}) VALUES {rows} {on_conflict}", R::TABLE, R::COLUMNS.join(", "));
                rows_in_sql = records.len();
            }
            let mut values = Vec::with_capacity(records.len() * R::COLUMNS.len());
            records.iter().for_each(|record| record.push_values(&mut values));
            self.execute(&sql, values).await?;
        }
        Ok(())
    }

    /// `($1, $2), ($3, $4)`. SQLite gets `?`, as it finds a numbered one by linear search.
    pub(super) fn placeholders(&self, rows: usize, columns: usize) -> String {
        let mut list = String::from("(");
        for position in 0..rows * columns {
            if position > 0 {
                list.push_str(if position % columns == 0 { "), (" } else { ", " });
            }
            match self.driver {
                Driver::Postgres(_) => list.push_str(&format!("${}", position + 1)),
                _ => list.push('?'),
            }
        }
        list + ")"
    }
}

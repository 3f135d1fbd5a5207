//! One transaction on either database, and the running of a statement in it.

use std::fmt::Write;

use futures_util::TryStreamExt;
use sqlx::query::Query;
use sqlx::{AssertSqlSafe, Encode, Sqlite, Transaction, Type};

use super::Result;
use super::column::Value;
use super::postgres::PostgresTransaction;
use super::record::{Fields, Record, Row};

/// Rows to an `INSERT`. A statement costs a thread hop or a round trip, so rows travel together.
pub const ROWS_PER_INSERT: usize = 256;
/// What is left over goes in smaller lots, so that there are few shapes of statement to keep prepared.
const ROWS_PER_SMALL_INSERT: usize = 32;

/// Is handed each row of a query.
pub type Visitor<'a> = &'a mut (dyn FnMut(&mut Fields) -> Result<()> + Send);

/// Dropping it rolls back.
pub enum Driver {
    Sqlite(Transaction<'static, Sqlite>),
    Postgres(PostgresTransaction),
}

/// The text is made of the store's literals alone. Whatever a user gave is an argument.
pub fn bound<D: sqlx::Database>(sql: &str, arguments: Vec<Value>) -> Query<'static, D, D::Arguments>
where
    for<'q> Option<i64>: Encode<'q, D> + Type<D>,
    for<'q> Option<bool>: Encode<'q, D> + Type<D>,
    for<'q> Option<String>: Encode<'q, D> + Type<D>,
{
    let mut query = sqlx::query(AssertSqlSafe(sql));
    for argument in arguments {
        query = match argument {
            Value::Int(number) => query.bind(number),
            Value::Bool(flag) => query.bind(flag),
            Value::Text(text) => query.bind(text),
        };
    }
    query
}

impl Driver {
    pub async fn run(&mut self, sql: &str, arguments: Vec<Value>, visit: Visitor<'_>) -> Result<()> {
        match self {
            Self::Sqlite(transaction) => {
                let mut rows = bound(sql, arguments).fetch(&mut **transaction);
                while let Some(row) = rows.try_next().await? {
                    visit(&mut Fields::new(Row::Sqlite(row)))?;
                }
                Ok(())
            }
            Self::Postgres(transaction) => transaction.run(sql, arguments, visit).await,
        }
    }

    pub async fn execute(&mut self, sql: &str, arguments: Vec<Value>) -> Result<()> {
        self.run(sql, arguments, &mut |_| Ok(())).await
    }

    pub async fn commit(self) -> Result<()> {
        match self {
            Self::Sqlite(transaction) => Ok(transaction.commit().await?),
            Self::Postgres(transaction) => transaction.commit().await,
        }
    }

    pub async fn insert<R: Record>(&mut self, records: &[R]) -> Result<()> {
        self.write(records, "").await
    }

    /// Inserts the records, replacing any with the same key.
    pub async fn save<R: Record>(&mut self, records: &[R]) -> Result<()> {
        if records.is_empty() {
            return Ok(());
        }
        let updates: Vec<String> =
            R::COLUMNS[1..].iter().map(|column| format!("{column} = excluded.{column}")).collect();
        self.write(records, &format!("ON CONFLICT ({}) DO UPDATE SET {}", R::COLUMNS[0], updates.join(", "))).await
    }

    async fn write<R: Record>(&mut self, records: &[R], on_conflict: &str) -> Result<()> {
        let lots = records.chunks_exact(ROWS_PER_INSERT);
        let small_lots = lots.remainder().chunks(ROWS_PER_SMALL_INSERT);
        for lot in lots.chain(small_lots) {
            let mut values = Vec::with_capacity(lot.len() * R::COLUMNS.len());
            for record in lot {
                record.push_values(&mut values);
            }
            let rows = self.placeholders(lot.len(), R::COLUMNS.len());
            let sql = format!("INSERT INTO {} ({}) VALUES {rows} {on_conflict}", R::TABLE, R::COLUMNS.join(", "));
            self.execute(&sql, values).await?;
        }
        Ok(())
    }

    /// `($1, $2), ($3, $4)`. SQLite gets `?`, as it finds a numbered one by linear search.
    pub fn placeholders(&self, rows: usize, columns: usize) -> String {
        let mut list = String::from("(");
        for position in 0..rows * columns {
            if position > 0 {
                list.push_str(if position % columns == 0 { "), (" } else { ", " });
            }
            match self {
                Self::Sqlite(_) => list.push('?'),
                Self::Postgres(_) => write!(list, "${}", position + 1).expect("a string takes any text"),
            }
        }
        list + ")"
    }
}

//! One transaction on either database, and the running of a statement in it.

use std::fmt::Write;

use futures_util::TryStreamExt;
use futures_util::future::BoxFuture;
use sqlx::query::Query;
use sqlx::{Arguments, AssertSqlSafe, Encode, IntoArguments, Sqlite, Transaction, Type};

use super::Result;
use super::column::Value;
use super::postgres::PostgresTransaction;
use super::record::{Fields, Row, Rows};

/// Rows to an `INSERT`. A statement costs a thread hop or a round trip, so rows travel together.
pub const ROWS_PER_INSERT: usize = 256;
/// What is left over goes in smaller lots, so that there are few shapes of statement to keep prepared.
const ROWS_PER_SMALL_INSERT: usize = 32;

/// Is handed each row of a query.
pub type Visitor<'a> = &'a mut (dyn FnMut(&mut Fields) -> Result<()> + Send);

/// What becomes of a stored row that has the key of a new one.
#[derive(Clone, Copy)]
pub enum SameKey {
    Fails,
    IsReplaced,
    /// An `ON CONFLICT` clause.
    As(&'static str),
}

impl SameKey {
    fn clause(self, columns: &[&str]) -> String {
        match self {
            Self::Fails => String::new(),
            Self::IsReplaced => {
                let updates: Vec<_> =
                    columns[1..].iter().map(|column| format!("{column} = excluded.{column}")).collect();
                format!("ON CONFLICT ({}) DO UPDATE SET {}", columns[0], updates.join(", "))
            }
            Self::As(clause) => clause.to_owned(),
        }
    }
}

/// Dropping it rolls back.
pub enum Driver {
    Sqlite(Transaction<'static, Sqlite>),
    Postgres(PostgresTransaction),
}

/// The text is made of the store's literals alone. Whatever a user gave is an argument.
pub fn bound<D: sqlx::Database>(sql: &str, arguments: Vec<Value>) -> Query<'static, D, D::Arguments>
where
    D::Arguments: IntoArguments<D>,
    for<'q> Option<i64>: Encode<'q, D> + Type<D>,
    for<'q> Option<bool>: Encode<'q, D> + Type<D>,
    for<'q> Option<String>: Encode<'q, D> + Type<D>,
{
    let mut all = D::Arguments::default();
    all.reserve(arguments.len(), 0);
    for argument in arguments {
        let added = match argument {
            Value::Int(number) => all.add(number),
            Value::Bool(flag) => all.add(flag),
            Value::Text(text) => all.add(text),
        };
        added.expect("a number or a text can be encoded");
    }
    sqlx::query_with(AssertSqlSafe(sql), all)
}

impl Driver {
    /// Boxed, or sqlx's large futures would be compiled again into every caller's.
    pub fn run<'a>(&'a mut self, sql: &'a str, arguments: Vec<Value>, visit: Visitor<'a>) -> BoxFuture<'a, Result<()>> {
        match self {
            Self::Sqlite(transaction) => Box::pin(async move {
                let mut rows = bound(sql, arguments).fetch(&mut **transaction);
                while let Some(row) = rows.try_next().await? {
                    visit(&mut Fields::new(Row::Sqlite(row)))?;
                }
                Ok(())
            }),
            Self::Postgres(transaction) => Box::pin(transaction.run(sql, arguments, visit)),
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

    pub fn write<'a>(&'a mut self, rows: &'a dyn Rows, same_key: SameKey) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            let (table, columns) = rows.table_and_columns();
            let mut done = 0;
            while done < rows.count() {
                let left = rows.count() - done;
                let lot = if left >= ROWS_PER_INSERT { ROWS_PER_INSERT } else { left.min(ROWS_PER_SMALL_INSERT) };
                let (names, placeholders) = (columns.join(", "), self.placeholders(lot, columns.len()));
                let sql = format!("INSERT INTO {table} ({names}) VALUES {placeholders} {}", same_key.clause(columns));
                self.execute(&sql, rows.values(done..done + lot)).await?;
                done += lot;
            }
            Ok(())
        })
    }

    /// `($1, $2), ($3, $4)`. SQLite gets `?`, as it finds a numbered one by linear search.
    pub fn placeholders(&self, rows: usize, columns: usize) -> String {
        if let Self::Sqlite(_) = self {
            let row = format!("({})", vec!["?"; columns].join(", "));
            return vec![row.as_str(); rows.max(1)].join(", ");
        }
        let mut list = String::from("(");
        for position in 0..rows * columns {
            if position > 0 {
                list.push_str(if position % columns == 0 { "), (" } else { ", " });
            }
            write!(list, "${}", position + 1).expect("a string takes any text");
        }
        list + ")"
    }
}

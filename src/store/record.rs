//! Structs that are rows. sqlx's derives give neither a list of columns nor a way to write one, so `record!` does.

use std::ops::Range;

use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{ColumnIndex, Decode, Type};

use super::Result;
use super::column::{Column, Value};

pub enum Row {
    Sqlite(SqliteRow),
    Postgres(PgRow),
}

/// Reads the columns of a row from left to right.
pub struct Fields {
    row: Row,
    position: usize,
}

impl Fields {
    pub fn new(row: Row) -> Self {
        Self { row, position: 0 }
    }

    /// The next column, whose type is that of `null`.
    pub fn value(&mut self, null: &Value) -> Result<Value> {
        let position = self.position;
        self.position += 1;
        Ok(match &self.row {
            Row::Sqlite(row) => decode(row, position, null)?,
            Row::Postgres(row) => decode(row, position, null)?,
        })
    }

    /// The next column, or as many as a record has.
    pub fn read<T: FromRow>(&mut self) -> Result<T> {
        T::from_row(self)
    }
}

fn decode<'r, R: sqlx::Row>(row: &'r R, position: usize, null: &Value) -> sqlx::Result<Value>
where
    usize: ColumnIndex<R>,
    i64: Decode<'r, R::Database> + Type<R::Database>,
    bool: Decode<'r, R::Database> + Type<R::Database>,
    String: Decode<'r, R::Database> + Type<R::Database>,
{
    Ok(match null {
        Value::Int(_) => Value::Int(row.try_get(position)?),
        Value::Bool(_) => Value::Bool(row.try_get(position)?),
        Value::Text(_) => Value::Text(row.try_get(position)?),
    })
}

pub trait FromRow: Sized {
    fn from_row(fields: &mut Fields) -> Result<Self>;
}

impl<T: Column> FromRow for T {
    fn from_row(fields: &mut Fields) -> Result<Self> {
        T::from_value(fields.value(&T::NULL)?)
    }
}

impl<A: FromRow, B: FromRow> FromRow for (A, B) {
    fn from_row(fields: &mut Fields) -> Result<Self> {
        Ok((fields.read()?, fields.read()?))
    }
}

pub trait Record: FromRow + Send + Sync {
    /// The type of the first column, by which a row is found and replaced.
    type Key: Column + Send + Sync;
    const TABLE: &str;
    const COLUMNS: &[&str];
    /// The columns for a `SELECT`, each under the table's name.
    const ALL: &str;
    fn push_values(&self, values: &mut Vec<Value>);
}

/// Records of any one table, so that the code that writes them is compiled once.
pub trait Rows: Sync {
    fn table_and_columns(&self) -> (&'static str, &'static [&'static str]);
    fn count(&self) -> usize;
    fn values(&self, rows: Range<usize>) -> Vec<Value>;
}

impl<R: Record> Rows for &[R] {
    fn table_and_columns(&self) -> (&'static str, &'static [&'static str]) {
        (R::TABLE, R::COLUMNS)
    }

    fn count(&self) -> usize {
        self.len()
    }

    fn values(&self, rows: Range<usize>) -> Vec<Value> {
        let mut values = Vec::with_capacity(rows.len() * R::COLUMNS.len());
        for record in &self[rows] {
            record.push_values(&mut values);
        }
        values
    }
}

/// Declares a struct whose fields are the columns of a table, or with `impl` names those of a struct from the model.
macro_rules! record {
    (impl $name:ident in $table:literal { $key:ident: $key_type:ty, $($field:ident,)* }) => {
        impl $crate::store::record::FromRow for $name {
            fn from_row(fields: &mut $crate::store::record::Fields) -> $crate::store::Result<Self> {
                Ok(Self { $key: fields.read()?, $($field: fields.read()?,)* })
            }
        }

        impl $crate::store::record::Record for $name {
            type Key = $key_type;
            const TABLE: &str = $table;
            const COLUMNS: &[&str] = &[stringify!($key), $(stringify!($field)),*];
            const ALL: &str = concat!($table, ".", stringify!($key), $(", ", $table, ".", stringify!($field)),*);

            fn push_values(&self, values: &mut Vec<$crate::store::column::Value>) {
                use $crate::store::column::Column;
                values.extend([self.$key.to_value(), $(self.$field.to_value()),*]);
            }
        }
    };
    (
        $(#[$attribute:meta])*
        $name:ident in $table:literal {
            $(#[$key_attribute:meta])* $key:ident: $key_type:ty,
            $($(#[$field_attribute:meta])* $field:ident: $type:ty,)*
        }
    ) => {
        #[derive(Debug, Clone, PartialEq)]
        $(#[$attribute])*
        pub struct $name {
            $(#[$key_attribute])* pub $key: $key_type,
            $($(#[$field_attribute])* pub $field: $type,)*
        }

        $crate::store::record::record!(impl $name in $table { $key: $key_type, $($field,)* });
    };
}
pub(super) use record;

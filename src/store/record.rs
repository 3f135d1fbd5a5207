//! Structs that are rows. One declaration gives the column list, the reading and the writing.

use sqlx::Row as _;
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;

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
        macro_rules! get {
            ($row:ident) => {
                match null {
                    Value::Int(_) => Value::Int($row.try_get(position)?),
                    Value::Bool(_) => Value::Bool($row.try_get(position)?),
                    Value::Text(_) => Value::Text($row.try_get(position)?),
                }
            };
        }
        Ok(match &self.row {
            Row::Sqlite(row) => get!(row),
            Row::Postgres(row) => get!(row),
        })
    }
}

pub trait FromRow: Sized {
    fn from_row(fields: &mut Fields) -> Result<Self>;
}

impl<T: Column> FromRow for T {
    fn from_row(fields: &mut Fields) -> Result<Self> {
        T::from_value(fields.value(&T::NULL)?)
    }
}

macro_rules! tuples {
    ($(($($part:ident),+))+) => {
        $(impl<$($part: FromRow),+> FromRow for ($($part,)+) {
            fn from_row(fields: &mut Fields) -> Result<Self> {
                Ok(($($part::from_row(fields)?,)+))
            }
        })+
    };
}
tuples!((A, B)(A, B, C)(A, B, C, D));

pub trait Record: FromRow + Sync {
    const TABLE: &str;
    /// The first is the key that [`Connection::save`](super::Connection::save) replaces a row by.
    const COLUMNS: &[&str];
    /// The columns for a `SELECT`, each under the table's name.
    const ALL: &str;
    fn push_values(&self, values: &mut Vec<Value>);
}

/// Declares a struct whose fields are the columns of a table.
macro_rules! record {
    (
        $(#[$attribute:meta])*
        $name:ident in $table:literal {
            $(#[$key_attribute:meta])* $key:ident: $key_type:ty,
            $($(#[$field_attribute:meta])* $field:ident: $type:ty,)+
        }
    ) => {
        #[derive(Debug, Clone, PartialEq)]
        $(#[$attribute])*
        pub struct $name {
            $(#[$key_attribute])* pub $key: $key_type,
            $($(#[$field_attribute])* pub $field: $type,)+
        }

        impl $crate::store::record::FromRow for $name {
            fn from_row(fields: &mut $crate::store::record::Fields) -> $crate::store::Result<Self> {
                use $crate::store::record::FromRow;
                Ok(Self { $key: FromRow::from_row(fields)?, $($field: FromRow::from_row(fields)?,)+ })
            }
        }

        impl $crate::store::record::Record for $name {
            const TABLE: &str = $table;
            const COLUMNS: &[&str] = &[stringify!($key), $(stringify!($field)),+];
            const ALL: &str = concat!($table, ".", stringify!($key), $(", ", $table, ".", stringify!($field)),+);

            fn push_values(&self, values: &mut Vec<$crate::store::column::Value>) {
                use $crate::store::column::Column;
                values.extend([self.$key.to_value(), $(self.$field.to_value()),+]);
            }
        }
    };
}
pub(super) use record;

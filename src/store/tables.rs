//! The tables as the database itself describes them, so that a backup needs no list of its own and suits any schema.

use super::column::Value;
use super::connection::Driver;
use super::{Connection, Result};

/// Others refer to these, so they are filled first and emptied last.
const PARENTS: [&str; 4] = ["members", "series", "imports", "games"];
const MIGRATIONS: &str = "_sqlx_migrations";

pub struct Table {
    pub name: String,
    pub columns: Vec<String>,
    /// A null of each column's type.
    pub nulls: Vec<Value>,
}

impl Connection {
    async fn columns(&mut self) -> Result<Vec<(String, String, String)>> {
        let sql = match self.driver {
            Driver::Sqlite(_) | Driver::Absent => {
                "SELECT t.name, c.name, lower(c.type) FROM sqlite_schema t, pragma_table_info(t.name) c
                 WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%' ORDER BY t.name, c.cid"
            }
            Driver::Postgres(_) => {
                "SELECT table_name::text, column_name::text, data_type::text FROM information_schema.columns
                 WHERE table_schema = current_schema() ORDER BY table_name, ordinal_position"
            }
        };
        self.all(sql, Vec::new()).await
    }

    /// `None` for an empty database.
    pub(super) async fn schema_version(&mut self) -> Result<Option<i64>> {
        if self.columns().await?.iter().all(|(table, ..)| table != MIGRATIONS) {
            return Ok(None);
        }
        Ok(self.optional("SELECT MAX(version) FROM _sqlx_migrations", Vec::new()).await?.flatten())
    }

    /// Parents first. In Postgres, other programs' tables may share the schema, and are none of ours.
    pub(super) async fn tables(&mut self) -> Result<Vec<Table>> {
        let null = |(.., kind): &(_, _, String)| match kind.as_str() {
            "text" => Value::Text(None),
            "boolean" => Value::Bool(None),
            _ => Value::Int(None),
        };
        let columns = self.columns().await?;
        let tables = columns.chunk_by(|one, other| one.0 == other.0).map(|columns| Table {
            name: columns[0].0.clone(),
            columns: columns.iter().map(|(_, name, _)| name.clone()).collect(),
            nulls: columns.iter().map(null).collect(),
        });
        let mut tables: Vec<Table> = tables.filter(|table| super::migrations::creates_table(&table.name)).collect();
        tables.sort_by_key(|table| {
            (PARENTS.iter().position(|parent| *parent == table.name).unwrap_or(PARENTS.len()), table.name.clone())
        });
        Ok(tables)
    }

    pub(super) async fn each_row_of(
        &mut self,
        table: &Table,
        mut visit: impl FnMut(&[Value]) -> Result<()>,
    ) -> Result<()> {
        let sql = format!("SELECT {} FROM {}", table.columns.join(", "), table.name);
        self.each_row(&sql, Vec::new(), |fields| {
            visit(&table.nulls.iter().map(|null| fields.value(null)).collect::<Result<Vec<_>>>()?)
        })
        .await
    }

    /// `values` holds whole rows, one after another.
    pub(super) async fn insert_into(&mut self, table: &Table, values: Vec<Value>) -> Result<()> {
        if !values.is_empty() {
            let rows = self.placeholders(values.len() / table.columns.len(), table.columns.len());
            self.execute(&format!("INSERT INTO {} ({}) VALUES {rows}", table.name, table.columns.join(", ")), values)
                .await?;
        }
        Ok(())
    }

    pub(super) async fn empty(&mut self, table: &Table) -> Result<()> {
        self.execute(&format!("DELETE FROM {}", table.name), Vec::new()).await
    }
}

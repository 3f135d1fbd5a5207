//! The tables as a database describes them, so that a backup needs no list of its own and suits any schema.

use sqlx::{Connection as _, SqliteConnection};

use super::column::Value;
use super::driver::Driver;
use super::record::Fields;
use super::{Connection, Error, Result, migrations};
use crate::digest::to_json;

pub struct Table {
    pub name: String,
    pub columns: Vec<String>,
    /// A null of each column's type.
    pub nulls: Vec<Value>,
}

/// teai's tables at a schema, each after those that it refers to.
///
/// They are read from the catalogue of a scratch database, since in Postgres other programs' tables may share a schema.
pub async fn tables_of(schema: i64) -> Result<Vec<Table>> {
    let mut scratch = SqliteConnection::connect("sqlite::memory:").await?;
    migrations::for_sqlite().run_direct(Some(schema), &mut scratch, false).await.map_err(Error::Migration)?;
    let columns = "SELECT t.name, c.name, lower(c.type) FROM sqlite_schema t, pragma_table_info(t.name) c
                   WHERE t.type = 'table' AND t.name NOT GLOB 'sqlite_*' AND t.name <> '_sqlx_migrations'
                   ORDER BY t.name, c.cid";
    let columns: Vec<(String, String, String)> = sqlx::query_as(columns).fetch_all(&mut scratch).await?;
    let links = "SELECT t.name, k.\"table\" FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
                 WHERE t.type = 'table' AND k.\"table\" <> t.name";
    let links: Vec<(String, String)> = sqlx::query_as(links).fetch_all(&mut scratch).await?;
    scratch.close().await?;

    let table = |columns: &[(String, String, String)]| Table {
        name: columns[0].0.clone(),
        columns: columns.iter().map(|(_, name, _)| name.clone()).collect(),
        nulls: columns.iter().map(|(.., kind)| null_of(kind)).collect(),
    };
    let tables = columns.chunk_by(|one, other| one.0 == other.0).map(table).collect();
    Ok(parents_first(tables, &links))
}

fn null_of(kind: &str) -> Value {
    match kind {
        "text" => Value::Text(None),
        "boolean" => Value::Bool(None),
        _ => Value::Int(None),
    }
}

/// `links` has a child and its parent for each foreign key.
fn parents_first(mut waiting: Vec<Table>, links: &[(String, String)]) -> Vec<Table> {
    let mut placed: Vec<Table> = Vec::new();
    while !waiting.is_empty() {
        let is_placed = |name: &String| placed.iter().any(|table| table.name == *name);
        let is_ready = |table: &Table| links.iter().all(|(child, parent)| *child != table.name || is_placed(parent));
        let next = waiting.iter().position(is_ready).expect("no two tables refer to each other");
        placed.push(waiting.remove(next));
    }
    placed
}

impl Connection {
    /// `None` for an empty database.
    pub(super) async fn schema_version(&mut self) -> Result<Option<i64>> {
        let find_migrations = match self.driver {
            Driver::Sqlite(_) => "SELECT COUNT(*) FROM sqlite_schema WHERE name = '_sqlx_migrations'",
            Driver::Postgres(_) => {
                "SELECT COUNT(*) FROM pg_tables WHERE schemaname = current_schema() AND tablename = '_sqlx_migrations'"
            }
        };
        if self.optional(find_migrations, Vec::new()).await? == Some(0_i64) {
            return Ok(None);
        }
        Ok(self.optional("SELECT MAX(version) FROM _sqlx_migrations", Vec::new()).await?.flatten())
    }

    /// Each row as a JSON array.
    pub(super) async fn each_row_of(
        &mut self,
        table: &Table,
        mut visit: impl FnMut(&str) -> Result<()> + Send,
    ) -> Result<()> {
        if let Driver::Postgres(_) = self.driver {
            let sql = format!("SELECT {} FROM {}", table.columns.join(", "), table.name);
            let mut write = |fields: &mut Fields| {
                visit(&to_json(&table.nulls.iter().map(|null| fields.value(null)).collect::<Result<Vec<_>>>()?))
            };
            return self.each_row(&sql, Vec::new(), &mut write).await;
        }
        // SQLite's driver copies each cell by itself, so one cell to a row is several times quicker.
        let cell = |(column, null): (&String, &Value)| match null {
            Value::Bool(_) => format!("json(CASE WHEN {column} THEN 'true' WHEN NOT {column} THEN 'false' END)"),
            _ => column.clone(),
        };
        let cells = Vec::from_iter(table.columns.iter().zip(&table.nulls).map(cell)).join(", ");
        let sql = format!("SELECT json_array({cells}) FROM {}", table.name);
        self.each_row(&sql, Vec::new(), &mut |fields| visit(&fields.read::<String>()?)).await
    }

    /// `values` holds whole rows, one after another.
    pub(super) async fn insert_into(&mut self, table: &Table, values: Vec<Value>) -> Result<()> {
        if values.is_empty() {
            return Ok(());
        }
        let rows = self.driver.placeholders(values.len() / table.columns.len(), table.columns.len());
        self.execute(&format!("INSERT INTO {} ({}) VALUES {rows}", table.name, table.columns.join(", ")), values).await
    }

    pub(super) async fn empty(&mut self, table: &Table) -> Result<()> {
        self.execute(&format!("DELETE FROM {}", table.name), Vec::new()).await
    }
}

//! A database's contents, kept in memory, so that many tests start from what was set up once.

use std::path::{Path, PathBuf};

use sqlx::migrate::Migrator;
use sqlx::{Connection, PgConnection};

use super::database::{TestDatabase, block_on};

pub struct SavedDatabase {
    /// The SQLite file if it is one, and the backups, by their paths within the data folder.
    files: Vec<(PathBuf, Vec<u8>)>,
    /// On Postgres, which cannot copy a schema: the statements that put every row back.
    rows: Option<String>,
}

impl SavedDatabase {
    pub fn of(database: &TestDatabase) -> Self {
        let backups = database.folder().join("backups").read_dir().into_iter().flatten();
        let mut paths: Vec<PathBuf> =
            backups.map(|entry| Path::new("backups").join(entry.unwrap().file_name())).collect();
        if !database.is_postgres() {
            database.checkpoint();
            paths.push("teai.db".into());
        }
        let with_bytes = |path: PathBuf| (path.clone(), std::fs::read(database.folder().join(path)).unwrap());
        Self {
            files: paths.into_iter().map(with_bytes).collect(),
            rows: database.is_postgres().then(|| rows_of(database)),
        }
    }

    pub fn copy(&self) -> TestDatabase {
        let database = if self.rows.is_some() { TestDatabase::new() } else { TestDatabase::sqlite() };
        for (path, bytes) in &self.files {
            let path = database.folder().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, bytes).unwrap();
        }
        if let Some(rows) = &self.rows {
            block_on(async {
                let mut connection = PgConnection::connect(&database.url()).await.unwrap();
                let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("migrations/postgres");
                Migrator::new(folder).await.unwrap().set_locking(false).run(&mut connection).await.unwrap();
                sqlx::raw_sql(sqlx::AssertSqlSafe(rows.as_str())).execute(&mut connection).await.unwrap();
            });
        }
        database
    }
}

/// The inserts are one statement, at the end of which the foreign keys are checked, so their order does not matter.
fn rows_of(database: &TestDatabase) -> String {
    let sql =
        "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema() AND tablename NOT LIKE '_sqlx%'";
    let tables = database.texts(sql);
    let insert = |table: &String| {
        let rows =
            &database.texts(&format!("SELECT quote_literal(coalesce(json_agg(whole), '[]')) FROM {table} AS whole"))[0];
        format!("into_{table} AS (INSERT INTO {table} SELECT * FROM json_populate_recordset(NULL::{table}, {rows}))")
    };
    let deletes: String = tables.iter().map(|table| format!("DELETE FROM {table}; ")).collect();
    format!("{deletes}WITH {} SELECT 1", tables.iter().map(insert).collect::<Vec<_>>().join(", "))
}

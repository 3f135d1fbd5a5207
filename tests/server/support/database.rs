//! A SQLite file, or a Postgres schema, that lasts as long as one test.

use std::io::{Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::LazyLock;

use sqlx::{AssertSqlSafe, Connection, PgConnection, SqliteConnection};
use tempfile::TempDir;
use tokio::runtime::Runtime;

pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());
    RUNTIME.block_on(future)
}

fn postgres_url() -> Option<String> {
    std::env::var("TEAI_TEST_DATABASE_URL").ok().filter(|url| !url.is_empty())
}

pub struct TestDatabase {
    folder: TempDir,
    /// The server's URL and the schema's name.
    postgres: Option<(String, String)>,
}

impl TestDatabase {
    pub fn new() -> Self {
        let mut database = Self::sqlite();
        database.postgres = postgres_url().map(|url| (url, format!("test_{:x}", fastrand::u64(..))));
        if let Some((_, schema)) = &database.postgres {
            database.execute(&format!("CREATE SCHEMA {schema}"));
        }
        database
    }

    pub fn sqlite() -> Self {
        Self { folder: TempDir::new().unwrap(), postgres: None }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn url(&self) -> String {
        match &self.postgres {
            Some((url, schema)) => {
                format!("{url}{}options[search_path]={schema}", if url.contains('?') { '&' } else { '?' })
            }
            None => format!("sqlite://{}", self.folder().join("teai.db").display()),
        }
    }

    pub fn is_postgres(&self) -> bool {
        self.postgres.is_some()
    }

    pub fn execute(&self, sql: &str) {
        self.texts(sql);
    }

    /// The rows of a query that gives one column of text.
    pub fn texts(&self, sql: &str) -> Vec<String> {
        let (url, sql) = (self.url(), AssertSqlSafe(sql));
        let rows = block_on(async {
            match self.postgres {
                Some(_) => sqlx::query_scalar(sql).fetch_all(&mut PgConnection::connect(&url).await?).await,
                None => sqlx::query_scalar(sql).fetch_all(&mut SqliteConnection::connect(&url).await?).await,
            }
        });
        rows.unwrap()
    }

    /// Whether some process holds the writer's lock at this moment.
    pub fn is_being_written(&self) -> bool {
        let url = self.url();
        block_on(async {
            if self.is_postgres() {
                let mut connection = PgConnection::connect(&url).await.unwrap();
                let lock = sqlx::raw_sql("BEGIN; LOCK TABLE counters IN EXCLUSIVE MODE NOWAIT; ROLLBACK");
                lock.execute(&mut connection).await.is_err()
            } else {
                let mut connection = SqliteConnection::connect(&url).await.unwrap();
                let lock = sqlx::raw_sql("PRAGMA busy_timeout = 0; BEGIN IMMEDIATE; ROLLBACK");
                lock.execute(&mut connection).await.is_err()
            }
        })
    }

    /// Holds the writer's lock meanwhile.
    pub fn while_locked<T>(&self, work: impl FnOnce() -> T) -> T {
        let url = self.url();
        let connection: Box<dyn Send> = block_on(async {
            if self.is_postgres() {
                let mut connection = PgConnection::connect(&url).await.unwrap();
                sqlx::raw_sql("BEGIN; LOCK TABLE counters IN EXCLUSIVE MODE").execute(&mut connection).await.unwrap();
                Box::new(connection) as Box<dyn Send>
            } else {
                let mut connection = SqliteConnection::connect(&url).await.unwrap();
                sqlx::raw_sql("BEGIN IMMEDIATE").execute(&mut connection).await.unwrap();
                Box::new(connection)
            }
        });
        let result = work();
        block_on(async { drop(connection) });
        result
    }

    /// Moves all that SQLite's log has into the file itself.
    pub fn checkpoint(&self) {
        block_on(async {
            let mut connection = SqliteConnection::connect(&self.url()).await.unwrap();
            sqlx::raw_sql("PRAGMA wal_checkpoint(TRUNCATE)").execute(&mut connection).await.unwrap();
            connection.close().await.unwrap();
        });
    }

    /// Zeroes the first page of one table or index of a SQLite file, as a failing disk might.
    pub fn damage(&self, name: &str) {
        self.execute("PRAGMA user_version = 1");
        self.checkpoint();
        let number = |sql: &str| self.texts(sql)[0].parse::<u64>().unwrap();
        let size = number("SELECT CAST(page_size AS TEXT) FROM pragma_page_size");
        let page = number(&format!("SELECT CAST(rootpage AS TEXT) FROM sqlite_schema WHERE name = '{name}'"));
        let mut file = std::fs::File::options().write(true).open(self.folder().join("teai.db")).unwrap();
        file.seek(SeekFrom::Start((page - 1) * size)).unwrap();
        file.write_all(&vec![0; size as usize]).unwrap();
    }

    /// Each as `table.column -> table`, sorted.
    pub fn foreign_keys(&self) -> Vec<String> {
        let mut keys = self.texts(match self.postgres {
            Some(_) => {
                "SELECT conrelid::regclass || '.' || attname || ' -> ' || confrelid::regclass
                 FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
                 WHERE contype = 'f' AND connamespace = current_schema()::regnamespace"
            }
            None => {
                "SELECT t.name || '.' || k.\"from\" || ' -> ' || k.\"table\"
                 FROM sqlite_schema t, pragma_foreign_key_list(t.name) k WHERE t.type = 'table'"
            }
        });
        keys.sort();
        keys
    }

    /// Each key and index as `table (columns)`, and whether it is unique or partial, sorted.
    pub fn indexes(&self) -> Vec<String> {
        let mut indexes = self.texts(match self.postgres {
            Some(_) => {
                "SELECT relname || ' (' || (SELECT string_agg(pg_get_indexdef(indexrelid, place, true), ', ' ORDER BY place)
                                            FROM generate_series(1, indnatts) place) || ')'
                        || CASE WHEN indisunique THEN ' unique' WHEN indpred IS NOT NULL THEN ' partial' ELSE '' END
                 FROM pg_index JOIN pg_class ON pg_class.oid = indrelid
                 WHERE relnamespace = current_schema()::regnamespace"
            }
            None => {
                "SELECT t.name || ' (' || (SELECT group_concat(name, ', ' ORDER BY seqno) FROM pragma_index_info(i.name)) || ')'
                        || CASE WHEN i.\"unique\" THEN ' unique' WHEN i.partial THEN ' partial' ELSE '' END
                 FROM sqlite_schema t, pragma_index_list(t.name) i WHERE t.type = 'table' AND i.origin <> 'pk'
                 UNION ALL
                 SELECT t.name || ' (' || group_concat(c.name, ', ' ORDER BY c.pk) || ') unique'
                 FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.pk > 0 GROUP BY t.name"
            }
        });
        indexes.retain(|index| !index.starts_with("_sqlx"));
        indexes.sort();
        indexes
    }

    /// Each column as `table.column type nullability`, sorted.
    pub fn columns(&self) -> Vec<String> {
        let mut columns = self.texts(match self.postgres {
            Some(_) => {
                "SELECT table_name || '.' || column_name || ' ' || data_type || ' ' || is_nullable
                 FROM information_schema.columns WHERE table_schema = current_schema()"
            }
            None => {
                "SELECT t.name || '.' || c.name || ' ' || replace(lower(c.type), 'integer', 'bigint') || iif(c.\"notnull\", ' NO', ' YES')
                 FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'"
            }
        });
        columns.retain(|column| !column.starts_with("_sqlx") && !column.starts_with("sqlite_"));
        columns.sort();
        columns
    }

    /// Every text that is stored anywhere.
    pub fn all_text(&self) -> String {
        let columns = self.columns().into_iter().filter(|column| column.contains(" text "));
        let values = |column: String| {
            let (table, column) = column.split(' ').next().unwrap().split_once('.').unwrap();
            format!("SELECT {column} FROM {table} WHERE {column} IS NOT NULL")
        };
        self.texts(&columns.map(values).collect::<Vec<_>>().join(" UNION ALL ")).join("\n")
    }
}

impl Drop for TestDatabase {
    fn drop(&mut self) {
        if let Some((_, schema)) = self.postgres.as_ref().filter(|_| !std::thread::panicking()) {
            self.execute(&format!("DROP SCHEMA {schema} CASCADE"));
        }
    }
}

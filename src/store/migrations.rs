//! The two folders of migrations, which have the same numbers.

use sqlx::migrate::Migrator;

pub static SQLITE: Migrator = sqlx::migrate!("migrations/sqlite");
pub static POSTGRES: Migrator = sqlx::migrate!("migrations/postgres");

pub fn latest_schema() -> i64 {
    SQLITE.iter().map(|migration| migration.version).max().unwrap_or(0)
}

pub fn creates_table(name: &str) -> bool {
    SQLITE.iter().any(|migration| migration.sql.as_str().contains(&format!("CREATE TABLE {name} (")))
}

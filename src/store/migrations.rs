//! The two folders of migrations, which have the same names.

use sqlx::SqlSafeStr;
use sqlx::migrate::{Migration, MigrationType, Migrator};

/// In place of sqlx's `migrate!`, which would have the first build compile sqlx and SQLite twice.
macro_rules! files_in {
    ($folder:literal) => {
        [
            ("ledger", include_str!(concat!("../../migrations/", $folder, "/0001_ledger.sql"))),
            ("imports", include_str!(concat!("../../migrations/", $folder, "/0002_imports.sql"))),
            ("desk", include_str!(concat!("../../migrations/", $folder, "/0003_desk.sql"))),
            ("changes", include_str!(concat!("../../migrations/", $folder, "/0004_changes.sql"))),
            ("readings", include_str!(concat!("../../migrations/", $folder, "/0005_readings.sql"))),
            ("choices", include_str!(concat!("../../migrations/", $folder, "/0006_choices.sql"))),
            ("codes", include_str!(concat!("../../migrations/", $folder, "/0007_codes.sql"))),
            ("tournaments", include_str!(concat!("../../migrations/", $folder, "/0008_tournaments.sql"))),
            ("year", include_str!(concat!("../../migrations/", $folder, "/0009_year.sql"))),
            ("phones", include_str!(concat!("../../migrations/", $folder, "/0010_phones.sql"))),
            ("features", include_str!(concat!("../../migrations/", $folder, "/0011_features.sql"))),
            ("past", include_str!(concat!("../../migrations/", $folder, "/0012_past.sql"))),
            ("sheets", include_str!(concat!("../../migrations/", $folder, "/0013_sheets.sql"))),
            ("devices", include_str!(concat!("../../migrations/", $folder, "/0014_devices.sql"))),
            ("ranks", include_str!(concat!("../../migrations/", $folder, "/0015_ranks.sql"))),
            ("events", include_str!(concat!("../../migrations/", $folder, "/0016_events.sql"))),
            ("payments", include_str!(concat!("../../migrations/", $folder, "/0017_payments.sql"))),
            ("online", include_str!(concat!("../../migrations/", $folder, "/0018_online.sql"))),
        ]
    };
}

const SQLITE: &[(&str, &str)] = &files_in!("sqlite");
const POSTGRES: &[(&str, &str)] = &files_in!("postgres");

pub const LATEST_SCHEMA: i64 = SQLITE.len() as i64;

pub fn for_sqlite() -> Migrator {
    migrator(SQLITE)
}

pub fn for_postgres() -> Migrator {
    migrator(POSTGRES)
}

fn migrator(files: &[(&'static str, &'static str)]) -> Migrator {
    let migration = |(version, &(name, sql)): (i64, &(&'static str, &'static str))| {
        Migration::new(version, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
    };
    Migrator::with_migrations((1..).zip(files).map(migration).collect())
}

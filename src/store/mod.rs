//! All the SQL. Each query is written once and runs on SQLite and on Postgres.

pub mod adjustments;
pub mod audit;
pub mod backup;
pub mod backup_files;
pub mod cards;
pub mod changes;
mod column;
mod conditions;
mod connection;
pub mod counters;
pub mod damage;
mod database;
mod driver;
mod file_system;
pub mod games;
pub mod imports;
pub mod known_rows;
mod location;
pub mod members;
mod migrations;
mod open;
pub mod payments;
pub mod period;
mod postgres;
mod shared_commit;
mod sqlite;

pub mod rated_games;
pub mod receipts;
mod record;

pub mod room;
pub mod schedules;
pub mod series;
pub mod settings;
pub mod slips;
pub mod summary;
mod tables;
pub mod tokens;
mod tournaments;
pub mod upgrades;
pub mod visits;

pub use connection::Connection;
pub use database::{Database, HeldConnection, PATIENCE, Pace};
pub use location::Location;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Sql(#[from] sqlx::Error),
    #[error("the database could not be migrated: {0}")]
    Migration(sqlx::migrate::MigrateError),
    #[error("this was written by a newer release of teai (schema {0}); nothing was changed")]
    Newer(i64),
    #[error("the database holds something unreadable: {0}")]
    Corrupt(String),
    #[error("a file could not be written: {0}")]
    File(#[from] std::io::Error),
    #[error("the file is not a whole teai backup ({0}); nothing was changed")]
    DamagedBackup(String),
    #[error("the backup before the upgrade could not be written to {0}: {1}")]
    NoBackupBeforeUpgrade(std::path::PathBuf, std::io::Error),
    #[error("a SQLite database cannot be kept in a network folder")]
    OnTheNetwork,
    #[error("too many changes are waiting for their turn")]
    Busy,
    #[error("the database has stopped answering")]
    Silent,
}

impl Error {
    /// Whether the same request may well succeed later: the database is away, locked or out of room.
    pub fn is_passing(&self) -> bool {
        match self {
            Self::Busy | Self::Silent | Self::File(_) => true,
            Self::Sql(sqlx::Error::Database(error)) => {
                let code = error.code().unwrap_or_default();
                if error.try_downcast_ref::<sqlx::sqlite::SqliteError>().is_some() {
                    // Busy, locked, read-only, I/O error, full, cannot open.
                    code.parse::<u32>().is_ok_and(|code| matches!(code & 0xff, 5 | 6 | 8 | 10 | 13 | 14))
                } else {
                    // Connection, read-only standby, silence, resources, lock timeout, shutdown, I/O.
                    ["08", "25006", "25P03", "53", "55P03", "57", "58"].iter().any(|class| code.starts_with(class))
                }
            }
            Self::Sql(error) => {
                use sqlx::Error::{Io, PoolClosed, PoolTimedOut, Protocol, Tls};
                matches!(error, Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed)
            }
            _ => false,
        }
    }
}

//! Finding that a SQLite file is damaged, and taking it out of use. Postgres checks its own pages.

use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use sqlx::migrate::MigrateError;
use sqlx::sqlite::SqliteError;

use super::driver::Driver;
use super::{Connection, Error, Result};

#[derive(Debug, Clone, Copy)]
pub enum Depth {
    /// Every page is read.
    Pages,
    /// Each index is also compared with its table, which takes several times as long.
    Indexes,
}

impl Connection {
    /// SQLite's own words for the first fault that it finds.
    pub async fn find_damage(&mut self, depth: Depth) -> Result<Option<String>> {
        let sql = match (&self.driver, depth) {
            (Driver::Postgres(_), _) => return Ok(None),
            (Driver::Sqlite(_), Depth::Pages) => "PRAGMA quick_check(1)",
            (Driver::Sqlite(_), Depth::Indexes) => "PRAGMA integrity_check(1)",
        };
        match self.optional::<String>(sql, Vec::new()).await {
            Ok(verdict) => Ok(verdict.filter(|verdict| verdict != "ok")),
            Err(error) if error.is_damage() => Ok(Some(error.to_string())),
            Err(error) => Err(error),
        }
    }
}

impl Error {
    /// Whether SQLite has met a page that makes no sense.
    pub fn is_damage(&self) -> bool {
        const CORRUPT: u32 = 11;
        const NOT_A_DATABASE: u32 = 26;
        let (Self::Sql(sqlx::Error::Database(error))
        | Self::Migration(
            MigrateError::Execute(sqlx::Error::Database(error))
            | MigrateError::ExecuteMigration(sqlx::Error::Database(error), _),
        )) = self
        else {
            return false;
        };
        let code = error.code().and_then(|code| code.parse::<u32>().ok()).unwrap_or_default();
        error.try_downcast_ref::<SqliteError>().is_some() && matches!(code & 0xff, CORRUPT | NOT_A_DATABASE)
    }
}

/// Moves a closed database, with its log, to where someone may yet rescue something from it.
pub fn set_aside(path: &Path, now: Timestamp) -> io::Result<()> {
    let kept = place_aside(path, now)?;
    // The log goes first, or a new database could take it for its own.
    for suffix in ["-wal", "-shm", ""] {
        if beside(path, suffix).exists() {
            std::fs::rename(beside(path, suffix), beside(&kept, suffix))?;
        }
    }
    Ok(())
}

/// Puts one closed database in the place of another, of which a copy is kept. There is a whole one at every moment.
pub fn replace(path: &Path, sound: &Path, now: Timestamp) -> Result<()> {
    // The last connection to close takes the log with it. Any other would go on writing to the old file.
    if beside(path, "-wal").exists() || beside(sound, "-wal").exists() {
        return Err(Error::Busy);
    }
    std::fs::copy(path, place_aside(path, now)?)?;
    Ok(std::fs::rename(sound, path)?)
}

fn place_aside(path: &Path, now: Timestamp) -> io::Result<PathBuf> {
    let prefix = now.strftime("damaged-%Y-%m-%d-").to_string();
    let folder = tempfile::Builder::new().prefix(&prefix).tempdir_in(path.with_file_name(""))?.keep();
    Ok(folder.join(path.file_name().unwrap_or_default()))
}

/// The name of one of the files that go with a database.
pub(super) fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.to_owned().into_os_string();
    name.push(suffix);
    name.into()
}

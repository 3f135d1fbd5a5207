//! Opening a database of any release.

use std::fs::File;
use std::path::Path;

use super::damage::beside;
use super::file_system::{folder_of, is_on_the_network};
use super::migrations::LATEST_SCHEMA;
use super::{Database, Error, Location, Result, backup, postgres};

impl Database {
    /// Connects, and brings the schema up to date. An older database is first backed up into `backups`.
    pub async fn open(location: &Location, backups: Option<&Path>) -> Result<Self> {
        if let Location::Sqlite(path) = location
            // The file may be a link to one on a share.
            && (is_on_the_network(folder_of(path)) || path.canonicalize().is_ok_and(|real| is_on_the_network(folder_of(&real))))
        {
            return Err(Error::OnTheNetwork);
        }
        let _turn = wait_for_a_turn(location).await?;
        let database = Self::connect(location).await?;
        if let Err(error) = database.bring_up_to_date(backups).await {
            database.close().await;
            return Err(error);
        }
        Ok(database)
    }

    async fn bring_up_to_date(&self, backups: Option<&Path>) -> Result<()> {
        if let Some(folder) = backups {
            let mut db = self.read().await?;
            if let Some(version) = db.schema_version().await?.filter(|&version| version < LATEST_SCHEMA) {
                let name = format!("{}{}.{}", backup::BEFORE_UPGRADE, version + 1, backup::EXTENSION);
                db.save_backup(&folder.join(name), None).await.map_err(|error| match error {
                    Error::File(cause) => Error::NoBackupBeforeUpgrade(folder.to_owned(), cause),
                    other => other,
                })?;
            }
        }
        self.migrate(LATEST_SCHEMA).await
    }
}

/// A lock that holds until it is dropped. Without it one process could migrate what another is backing up or migrating.
async fn wait_for_a_turn(location: &Location) -> Result<Box<dyn Send>> {
    Ok(match location {
        Location::Sqlite(path) => Box::new(lock_beside(path).await?),
        Location::Postgres(options) => Box::new(postgres::lock_for_an_upgrade(options).await?),
    })
}

async fn lock_beside(path: &Path) -> Result<File> {
    let name = beside(path, "-lock");
    let lock = tokio::task::spawn_blocking(move || {
        // Windows refuses to truncate a file that another process has locked.
        let file = File::options().create(true).write(true).truncate(false).open(name)?;
        file.lock().map(|()| file)
    });
    Ok(lock.await.map_err(std::io::Error::other).flatten()?)
}

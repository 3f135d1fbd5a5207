//! Backups as files in a folder.

use std::fs::File;
use std::path::Path;

use super::file_system::{folder_of, sync_file, sync_folder};
use super::{Connection, Result};
use crate::model::Revision;

const UNFINISHED: &str = ".unfinished-";

impl Connection {
    /// The file appears under its name only once it is whole and on the disk.
    pub async fn save_backup(&mut self, path: &Path, as_of: Option<Revision>) -> Result<()> {
        let folder = folder_of(path);
        std::fs::create_dir_all(folder)?;
        let file = tempfile::Builder::new().prefix(UNFINISHED).tempfile_in(folder)?;
        // The lock tells a backup under way from one that was killed. A share on a network may have no locks.
        let _ = file.as_file().try_lock();
        let file = self.backup(file, as_of).await?;
        sync_file(file.as_file(), folder)?;
        file.persist(path).map_err(|failure| failure.error)?;
        Ok(sync_folder(folder)?)
    }
}

/// Deletes what killed backups have left in a folder.
pub fn remove_unfinished(folder: &Path) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_unfinished = entry.file_name().to_string_lossy().starts_with(UNFINISHED);
        if is_unfinished && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok()) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

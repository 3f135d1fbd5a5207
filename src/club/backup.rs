//! Backing the club up, and the backups that a folder has.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use jiff::civil::Date;

use crate::access::Permission;
use crate::error::Result;
use crate::ledger::{Context, Tx};
use crate::store::backup::EXTENSION;
pub use crate::store::backup::{BEFORE_RESTORE, BEFORE_UPGRADE, RESCUED, summary_in};
pub use crate::store::backup_files::remove_unfinished;
pub use crate::store::summary::Summary;

/// In the second folder, beside those of each day.
pub const LATEST: &str = "latest.teai-backup";

/// A backup in a folder.
#[derive(Debug, Clone)]
pub struct SavedBackup {
    pub path: PathBuf,
    /// Without the extension.
    pub name: String,
    /// `None` for one that an earlier release wrote.
    pub summary: Option<Summary>,
}

impl SavedBackup {
    /// The day that a daily backup is named for.
    pub fn day(&self) -> Option<Date> {
        Date::strptime("%Y-%m-%d", self.name_and_number().0).ok()
    }

    /// See [`paths_named`].
    pub fn name_and_number(&self) -> (&str, u32) {
        let numbered = self.name.split_once('_').and_then(|(name, number)| Some((name, number.parse().ok()?)));
        numbered.unwrap_or((&self.name, 1))
    }

    pub fn is_of_an_empty_club(&self) -> bool {
        self.summary.as_ref().is_some_and(|summary| summary.members == 0)
    }
}

/// What a backup that is taken now is called.
pub fn file_name(context: &Context) -> String {
    format!("{}.{EXTENSION}", context.today())
}

/// `name`, then `name_2`, `name_3` and so on.
pub fn paths_named(folder: &Path, name: &str) -> impl Iterator<Item = PathBuf> {
    (1..).map(move |number| match number {
        1 => folder.join(format!("{name}.{EXTENSION}")),
        _ => folder.join(format!("{name}_{number}.{EXTENSION}")),
    })
}

pub async fn take(tx: &mut Tx) -> Result<Vec<u8>> {
    tx.require(Permission::KeepData)?;
    Ok(tx.db.backup(Vec::new(), None).await?)
}

pub async fn save(tx: &mut Tx, path: &Path) -> Result<()> {
    tx.require(Permission::KeepData)?;
    Ok(tx.db.save_backup(path, None).await?)
}

/// What a backup that was taken now would say of itself.
pub async fn summary(tx: &mut Tx) -> Result<Summary> {
    tx.require(Permission::KeepData)?;
    Ok(tx.db.summary().await?)
}

/// The one with the latest changes first. That goes by their count, because a name's date may be a wrong clock's.
pub fn saved_in(folder: &Path) -> Vec<SavedBackup> {
    let mut saved = Vec::new();
    for path in std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        if path.extension().is_some_and(|extension| extension == EXTENSION) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            saved.push(SavedBackup { name, summary: summary_in(&path), path });
        }
    }
    let changes = |backup: &SavedBackup| backup.summary.as_ref().map(|summary| summary.revision.seq);
    saved.sort_by_key(|backup| Reverse((changes(backup), backup.day(), backup.name.clone())));
    saved
}

/// Whether the club has all that this backup has: it is empty, or of a state that the club has been through.
/// `None` if the backup does not say.
pub async fn is_superseded(tx: &mut Tx, backup: &SavedBackup) -> Result<Option<bool>> {
    let Some(summary) = &backup.summary else { return Ok(None) };
    Ok(Some(summary.members == 0 || tx.db.has_had(summary.revision).await?))
}

//! A backup each day, and the deleting of old ones.

use std::path::PathBuf;
use std::time::Duration;

use jiff::civil::Date;

use crate::access::Caller;
use crate::club::backup;
use crate::club::backup::EXTENSION;
use crate::error::Result;
use crate::ledger::Ledger;

/// A club's PC is off at night, so the day's backup is taken as soon as it is seen to be missing.
const ROUND: Duration = Duration::from_secs(600);

#[derive(Debug, Clone)]
pub struct Backups {
    pub folder: PathBuf,
    /// How many daily ones are kept.
    pub count: usize,
}

impl Backups {
    pub async fn keep_up(self, ledger: Ledger) {
        loop {
            if let Err(error) = self.take_if_due(&ledger).await {
                tracing::error!(%error, "the daily backup failed");
            }
            tokio::time::sleep(ROUND).await;
        }
    }

    pub async fn take_if_due(&self, ledger: &Ledger) -> Result<()> {
        let mut tx = ledger.read(&Caller::operator("daily backup")).await?;
        let path = self.folder.join(backup::file_name(&tx));
        if !path.exists() {
            backup::save(&mut tx, &path).await?;
            self.rotate(&path)?;
        }
        Ok(())
    }

    /// Leaves alone every file that is not named for a day, and those dated after `newest` by a clock that was wrong.
    fn rotate(&self, newest: &PathBuf) -> std::io::Result<()> {
        let is_daily = |path: &PathBuf| {
            let day = path.file_stem().and_then(|stem| stem.to_str()).filter(|stem| stem.len() == 10);
            path.extension().is_some_and(|extension| extension == EXTENSION)
                && day.is_some_and(|day| day.parse::<Date>().is_ok())
        };
        let mut earlier: Vec<PathBuf> = std::fs::read_dir(&self.folder)?
            .flatten()
            .map(|entry| entry.path())
            .filter(|path| is_daily(path) && path <= newest)
            .collect();
        earlier.sort();
        earlier.iter().rev().skip(self.count).try_for_each(std::fs::remove_file)
    }
}

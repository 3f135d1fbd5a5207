//! The day's backup, the deleting of old ones, and a check of the database before each.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use jiff::civil::Date;
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use super::erasures::ErasedFiles;
use crate::access::{Caller, Routine};
use crate::club::backup::{self, SavedBackup, Summary};
use crate::club::erasure::{self, ErasureReport};
use crate::club::restore::{self, Backup};
use crate::error::Result;
use crate::ledger::{Depth, Ledger, Tx};
use crate::model::{MemberRef, Revision};
use crate::text::Text;

/// A club's PC is off at night, so the day's backup is taken as soon as it is seen to be missing.
const ROUND: Duration = Duration::from_secs(600);
const ROUND_AFTER_A_FAILURE: Duration = Duration::from_secs(30);
/// Windows shuts down without telling teai, so the last games are backed up once none has come for this long.
const QUIET: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Copy, Default)]
pub struct BackupPolicy {
    /// How many daily backups are kept. With none, none is taken.
    pub days: usize,
    /// Whether the last of each month is kept for good.
    pub keeps_months: bool,
    /// Whether the day's backup is brought up to date, and not left as the day began.
    pub follows_changes: bool,
}

/// How the last round went.
#[derive(Debug, Clone, Default)]
pub struct BackupFailures {
    pub in_the_folder: Option<Text>,
    pub in_the_second_folder: Option<Text>,
}

pub struct Backups {
    pub folder: PathBuf,
    pub policy: BackupPolicy,
    state: Mutex<State>,
    /// Held through a round or a restore.
    turn: tokio::sync::Mutex<ErasedFiles>,
    someone_was_erased: Notify,
}

#[derive(Default)]
struct State {
    second_folder: Option<PathBuf>,
    failures: BackupFailures,
    checked_on: Option<Date>,
}

impl Backups {
    pub fn new(folder: PathBuf, policy: BackupPolicy) -> Self {
        Self {
            folder,
            policy,
            state: Mutex::default(),
            turn: tokio::sync::Mutex::default(),
            someone_was_erased: Notify::new(),
        }
    }

    /// Such as a USB stick. It gets backups of its own, so one that is plugged in again catches up.
    pub fn use_second_folder(&self, folder: Option<PathBuf>) {
        self.state().second_folder = folder;
    }

    pub fn failures(&self) -> BackupFailures {
        self.state().failures.clone()
    }

    /// The latest first.
    pub fn saved(&self) -> Vec<SavedBackup> {
        backup::saved_in(&self.folder)
    }

    pub fn saved_in_the_second_folder(&self) -> Vec<SavedBackup> {
        let folder = self.state().second_folder.clone();
        folder.map(|folder| backup::saved_in(&folder)).unwrap_or_default()
    }

    pub async fn keep_up(self: Arc<Self>, ledger: Ledger) {
        loop {
            let (backed_up, started) = (revision_of(&ledger).await, Instant::now());
            let BackupFailures { in_the_folder, in_the_second_folder } = self.take_if_due(&ledger).await;
            if in_the_folder.or(in_the_second_folder).is_some() {
                sleep(ROUND_AFTER_A_FAILURE).await;
            } else if self.policy.follows_changes {
                // A large club's backups take no more than a tenth of the time.
                let quiet = QUIET.max(10 * started.elapsed());
                let _ = timeout(ROUND, until_changed_and_quiet(&ledger, backed_up, quiet)).await;
            } else {
                let _ = timeout(ROUND, self.someone_was_erased.notified()).await;
            }
        }
    }

    pub async fn take_if_due(&self, ledger: &Ledger) -> BackupFailures {
        let mut erased_files = self.turn.lock().await;
        let second_folder = self.state().second_folder.clone();
        let mut in_the_folder = self.keep(ledger, &self.folder).await;
        let mut in_the_second_folder = match &second_folder {
            Some(folder) => self.keep_copies(ledger, folder).await,
            None => Ok(()),
        };
        // A damaged club may need its backups as they are.
        if !ledger.is_damaged() {
            in_the_folder = in_the_folder.and(erased_files.catch_up(ledger, &caller(), &self.folder).await);
            if let Some(folder) = &second_folder {
                in_the_second_folder = in_the_second_folder.and(erased_files.catch_up(ledger, &caller(), folder).await);
            }
        }
        let (in_the_folder, in_the_second_folder) = (in_the_folder.err(), in_the_second_folder.err());
        let earlier = self.failures();
        for error in in_the_folder.iter().chain(&in_the_second_folder) {
            if error.is_damage() {
                ledger.note_damage();
            }
            if earlier.in_the_folder.is_none() && earlier.in_the_second_folder.is_none() {
                tracing::error!(%error, "the daily backup failed");
            }
        }
        let failures = BackupFailures {
            in_the_folder: in_the_folder.map(|error| error.in_words()),
            in_the_second_folder: in_the_second_folder.map(|error| error.in_words()),
        };
        self.state().failures = failures.clone();
        failures
    }

    pub async fn restore(&self, ledger: &Ledger, caller: &Caller, backup: &Backup) -> Result<()> {
        let _turn = self.turn.lock().await;
        restore::over_the_club(ledger, caller, backup, &self.folder).await
    }

    /// The next round, which carries it into the backups, then begins at once.
    pub async fn erase(&self, ledger: &Ledger, caller: &Caller, member: &MemberRef) -> Result<ErasureReport> {
        let report = erasure::erase(ledger, caller, member, &self.folder).await?;
        self.someone_was_erased.notify_one();
        Ok(report)
    }

    /// Damage to an index leaves every record readable, and a backup then loses nothing. It has a name of its own, so it
    /// pushes no other out.
    pub async fn rescue(ledger: &Ledger, folder: &Path) -> Result<()> {
        let mut tx = ledger.read(&caller()).await?;
        let name = format!("{}{}", backup::RESCUED, tx.today());
        let (path, _) = place_for(&mut tx, folder, &name).await?;
        backup::save(&mut tx, &path).await
    }

    async fn keep_copies(&self, ledger: &Ledger, second_folder: &Path) -> Result<()> {
        // It was made when it was chosen. To make it again would put the club on any stick that got the same letter.
        std::fs::read_dir(second_folder)?;
        self.keep(ledger, second_folder).await?;
        // On another computer it is chosen by its name, and the highest date may be a wrong clock's.
        let (mut tx, path) = (ledger.read(&caller()).await?, second_folder.join(backup::LATEST));
        let is_current = backup::summary_in(&path).is_some_and(|summary| summary.revision == tx.club.revision);
        if is_current || !tx.club.has_members() || ledger.is_damaged() || self.policy.days == 0 {
            return Ok(());
        }
        backup::save(&mut tx, &path).await
    }

    async fn keep(&self, ledger: &Ledger, folder: &Path) -> Result<()> {
        backup::remove_unfinished(folder);
        let mut tx = ledger.read(&caller()).await?;
        let (due, today) = (self.due(&mut tx, folder).await?, Some(tx.today()));
        drop(tx);
        if due.is_some() || self.state().checked_on != today {
            ledger.look_for_damage(Depth::Pages).await?;
            self.state().checked_on = today;
        }
        if ledger.is_damaged() {
            return if self.policy.days > 0 { Self::rescue(ledger, folder).await } else { Ok(()) };
        }
        let Some(path) = due else { return Ok(()) };
        let mut tx = ledger.read(&caller()).await?;
        backup::save(&mut tx, &path).await?;
        self.rotate(&mut tx, folder).await
    }

    /// Where a backup is to be written now, if one is.
    async fn due(&self, tx: &mut Tx, folder: &Path) -> Result<Option<PathBuf>> {
        let saved = backup::saved_in(folder);
        let has_lost_its_members = !tx.club.has_members() && !saved.iter().all(SavedBackup::is_of_an_empty_club);
        if self.policy.days == 0 || has_lost_its_members {
            return Ok(None);
        }
        let today = tx.today().to_string();
        let (path, todays) = place_for(tx, folder, &today).await?;
        let is_outdated = |todays: Summary| {
            todays.revision != tx.club.revision && (self.policy.follows_changes || todays.members == 0)
        };
        Ok(todays.is_none_or(is_outdated).then_some(path))
    }

    /// Leaves alone every file that is not named for a day, those that a wrong clock dated ahead, and those with records
    /// that the club no longer has, as after a restore or the loss of its database.
    async fn rotate(&self, tx: &mut Tx, folder: &Path) -> Result<()> {
        let mut daily = Vec::new();
        for backup in backup::saved_in(folder) {
            if let Some(day) = backup.day().filter(|&day| day <= tx.today())
                && backup::is_superseded(tx, &backup).await? != Some(false)
            {
                daily.push((day, backup.name, backup.summary.is_some(), backup.path));
            }
        }
        daily.sort();
        let mut months = HashSet::new();
        for (newer, (day, _, has_summary, path)) in daily.iter().rev().enumerate() {
            // Those of release 0.1.0 do not say whose they are, so their last is kept beside any later one.
            let is_last_of_its_month = months.insert((day.first_of_month(), has_summary));
            if newer >= self.policy.days && !(self.policy.keeps_months && is_last_of_its_month) {
                std::fs::remove_file(path)?;
            }
        }
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics under this lock")
    }
}

/// The first file of this name that is free, or that has nothing which the club has not. With what is in it.
async fn place_for(tx: &mut Tx, folder: &Path, name: &str) -> Result<(PathBuf, Option<Summary>)> {
    let saved = backup::saved_in(folder);
    for path in backup::paths_named(folder, name) {
        match saved.iter().find(|backup| backup.path == path) {
            None => return Ok((path, None)),
            Some(earlier) if backup::is_superseded(tx, earlier).await? == Some(true) => {
                return Ok((path, earlier.summary.clone()));
            }
            Some(_) => {}
        }
    }
    unreachable!("the names never end")
}

async fn revision_of(ledger: &Ledger) -> Option<Revision> {
    ledger.snapshot().await.ok().map(|club| club.revision)
}

async fn until_changed_and_quiet(ledger: &Ledger, backed_up: Option<Revision>, quiet: Duration) {
    let mut seen = backed_up;
    loop {
        sleep(quiet).await;
        let before = std::mem::replace(&mut seen, revision_of(ledger).await);
        if seen == before && seen != backed_up {
            return;
        }
    }
}

fn caller() -> Caller {
    Caller::operator(Routine::DailyBackup.name())
}

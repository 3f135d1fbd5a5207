//! What is known of damage to the database's file, and the putting of a sound one in its place.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::{Ledger, Location};
use crate::error::Result;
use crate::store::damage::Depth;
use crate::store::{Database, damage};

impl Ledger {
    /// As far as is known.
    pub fn is_damaged(&self) -> bool {
        self.shared.is_damaged.load(Ordering::Relaxed)
    }

    /// For when a request has run into it.
    pub fn note_damage(&self) {
        self.shared.is_damaged.store(true, Ordering::Relaxed);
    }

    /// Finding nothing does not clear a file, since a request may have met what this does not look at.
    pub async fn look_for_damage(&self, depth: Depth) -> Result<()> {
        if let Some(damage) = self.shared.database().read().await?.find_damage(depth).await? {
            tracing::error!(damage, "the database is damaged");
            self.note_damage();
        }
        Ok(())
    }

    /// Every change waits for as long as this is held.
    pub async fn pause_writes(&self) -> impl Send + '_ {
        self.writer.pause().await
    }

    /// `None` on Postgres.
    pub fn file(&self) -> Option<&Path> {
        match &self.shared.location {
            Location::Sqlite(path) => Some(path),
            Location::Postgres(_) => None,
        }
    }

    /// Goes on with another SQLite file, under the name of this one. Requests get 503 for the moment that it takes.
    pub async fn take_file(&self, sound: &Path) -> Result<()> {
        let path = self.file().expect("only a file is ever found damaged");
        self.close().await;
        let replaced = damage::replace(path, sound, self.now());
        // Whichever file now has the name.
        let database = Database::open(&self.shared.location, None).await?;
        *self.shared.database.write().expect("nothing panics under this lock") = Arc::new(database);
        self.shared.is_damaged.store(replaced.is_err(), Ordering::Relaxed);
        Ok(replaced?)
    }
}

//! Where each schedule stands, and what it last made of each file.

use crate::digest::digest;
use crate::report::Question;
use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

use super::record::record;
use super::{Connection, Result};
use crate::model::ImportId;
use crate::text::Text;

record! {
    #[derive(Default)]
    Schedule in "schedules" {
        name: String,
        /// With the zone, as `next_run_at` was worked out from it.
        cron: String,
        next_run_at: Option<Timestamp>,
        last_run_at: Option<Timestamp>,
        last_error: Option<Text>,
        last_import: Option<ImportId>,
        /// Of the last run that made any.
        last_imports: Vec<ImportId>,
        /// What the first file that waits for a person asks.
        questions: Vec<Question>,
        progress: Option<Progress>,
    }
}

/// How far a source has read the games of OGS.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub first_day: Date,
    pub read_at: Option<Timestamp>,
    /// A hash of the alias of each whose games were read then.
    pub players: BTreeSet<i64>,
}

record! {
    /// A file may be named for its players, so what is stored as `source` is a [`key_of`] the name.
    #[derive(Default)]
    SeenFile in "seen_files" {
        source: String,
        /// Of the bytes and the parameters.
        digest: String,
        etag: Option<String>,
        last_modified: Option<String>,
        has_held_rows: bool,
    }
}

record! {
    Attempt in "attempts" {
        source: String,
        digest: String,
        count: i64,
    }
}

pub fn key_of(source: &str) -> String {
    digest(&[source.as_bytes()])
}

impl Connection {
    pub async fn seen_file(&mut self, source: &str) -> Result<Option<SeenFile>> {
        Ok(self.get(key_of(source)).await?.map(|seen| SeenFile { source: source.to_owned(), ..seen }))
    }

    pub async fn save_seen_file(&mut self, seen: SeenFile) -> Result<()> {
        self.save_one(&SeenFile { source: key_of(&seen.source), ..seen }).await
    }
    pub async fn schedule(&mut self, name: &str) -> Result<Schedule> {
        let stored = self.get(name.to_owned()).await?;
        Ok(stored.unwrap_or_else(|| Schedule { name: name.to_owned(), ..Schedule::default() }))
    }
}

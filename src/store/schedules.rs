//! Where each schedule stands, and what it last made of each file.

use jiff::Timestamp;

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
    }
}

record! {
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

impl Connection {
    pub async fn schedule(&mut self, name: &str) -> Result<Schedule> {
        let stored = self.get(name.to_owned()).await?;
        Ok(stored.unwrap_or_else(|| Schedule { name: name.to_owned(), ..Schedule::default() }))
    }
}

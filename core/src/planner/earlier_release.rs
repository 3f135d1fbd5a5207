//! What an earlier release made of a source. It read some files less well, so a row that looks new may be one that it saw.

use std::collections::HashSet;

use crate::formats::Place;
use crate::model::{ImportId, KnownRow};

#[derive(Default)]
pub struct EarlierRelease {
    /// The source's imports by such a release.
    pub imports: HashSet<ImportId>,
    /// Of the last of them, until a later import has left no such question open.
    pub last_report: Option<LastReport>,
}

#[derive(Default)]
pub struct LastReport {
    pub was_a_roster: bool,
    /// The rows that it could not read, or not date: each with its sheet, and its line.
    pub rows_not_read: HashSet<(Option<String>, u32)>,
}

impl EarlierRelease {
    pub fn made(&self, known_row: &KnownRow) -> bool {
        self.imports.contains(&known_row.import_id)
    }
}

impl LastReport {
    /// It read only the first table of a sheet with any success.
    pub fn passed_over(&self, place: &Place) -> bool {
        place.table > 0 || self.rows_not_read.contains(&(place.file.as_deref().map(str::to_owned), place.line))
    }
}

//! The boxes that say from when a change of status holds.

use jiff::civil::Date;
use serde::Deserialize;

use crate::input::Day;
use crate::model::BEGINNING;

#[derive(Deserialize)]
pub struct Since {
    pub since: Option<Day>,
    always: bool,
}

impl Since {
    /// `None` if they are left alone, which means today.
    pub fn day(&self) -> Option<Date> {
        self.always.then_some(BEGINNING).or(self.since.map(|Day(day)| day))
    }
}

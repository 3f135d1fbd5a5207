//! The order of a list.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::http::web::request::PageRequest;
use crate::ledger::Snapshot;
use crate::model::{Member, MemberId};
use crate::names;

#[derive(Default, Serialize, Deserialize)]
pub struct Order {
    /// A column, with `-` before it for the reverse. Empty for the list's own order.
    sort: String,
}

impl Order {
    pub fn of(request: &PageRequest) -> Self {
        request.form().unwrap_or_default()
    }

    /// `None` for the list's own order.
    pub fn column<Column: FromStr>(&self) -> Option<Column> {
        self.sort.trim_start_matches('-').parse().ok()
    }

    pub fn is_by(&self, column: &str) -> bool {
        self.sort.trim_start_matches('-') == column
    }

    pub fn is_reversed(&self) -> bool {
        self.sort.starts_with('-')
    }

    /// After a tap on a column's heading. A second one turns the order round.
    pub fn after_a_tap_on(&self, column: &str) -> Self {
        Self { sort: if self.sort == column { format!("-{column}") } else { column.to_owned() } }
    }
}

pub fn by_name(club: &Snapshot, id: MemberId) -> String {
    name_order(club.member(id))
}

pub fn by_number(club: &Snapshot, id: MemberId) -> impl Ord {
    club.member(id).order_of_cards()
}

/// By the reading, as in a Japanese directory.
pub fn name_order(member: &Member) -> String {
    names::key(member.reading.as_ref().unwrap_or(&member.name))
}

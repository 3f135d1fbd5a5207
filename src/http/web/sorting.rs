//! The order of a list. The field `sort` names a column, with `-` before it for the reverse.

use super::visit::Visit;
use crate::model::{Member, MemberId};
use crate::names;

impl Visit {
    /// Empty for the list's own order.
    pub fn sorted_column(&self) -> &str {
        self.fields.get("sort").trim_start_matches('-')
    }

    pub fn is_sorted_by(&self, column: &str) -> bool {
        self.sorted_column() == column
    }

    pub fn is_reversed(&self) -> bool {
        self.fields.get("sort").starts_with('-')
    }

    /// Where a tap on a column's heading leads. A second one turns the order round.
    pub fn sorted_by(&self, column: &str) -> String {
        self.with("sort", if self.fields.is("sort", column) { format!("-{column}") } else { column.to_owned() })
    }

    pub fn by_name(&self, id: MemberId) -> String {
        name_order(self.club().member(id))
    }

    /// 9 comes before 10, and those with no number last.
    pub fn by_number(&self, id: MemberId) -> impl Ord {
        let key = self.club().member(id).number_key.as_deref();
        (key.is_none(), key.map(str::len), key)
    }
}

/// By the reading, as in a Japanese directory.
pub fn name_order(member: &Member) -> String {
    names::key(member.reading.as_ref().unwrap_or(&member.name))
}

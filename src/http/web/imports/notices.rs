//! A report's rows, gathered so that like notices are one line.

use crate::club::imports::RowView;
use crate::report::{Hold, Status};

pub struct LikeRows<'a> {
    /// Never empty.
    pub rows: Vec<&'a RowView>,
}

impl<'a> LikeRows<'a> {
    pub fn first(&self) -> &'a RowView {
        self.rows[0]
    }

    pub fn last(&self) -> &'a RowView {
        self.rows[self.rows.len() - 1]
    }

    pub fn is_a_problem(&self) -> bool {
        matches!(self.first().status, Status::Held | Status::Invalid)
    }
}

/// Problems come first. A row that has been settled has nothing more to say.
pub fn by_code(rows: &[RowView]) -> Vec<LikeRows<'_>> {
    let open = rows.iter().filter(|row| row.settled.is_none());
    let mut groups = gather(open, |one, other| (one.status, &one.code) == (other.status, &other.code));
    groups.sort_by_key(|group| !group.is_a_problem());
    groups
}

/// The rows that wait for one unknown name are settled together, so they are one question. So are those under one date.
pub fn by_question(held: &[RowView]) -> Vec<LikeRows<'_>> {
    let is_about_a_name =
        |row: &RowView| matches!(row.hold(), Some(Hold::MemberNotFound | Hold::SimilarName | Hold::NoPoints));
    let is_about_a_date = |row: &RowView| matches!(row.hold(), Some(Hold::PartialDate | Hold::AmbiguousDate));
    // Further down a sheet, the same day and month may be of another year.
    let are_neighbours = |one: &RowView, next: &RowView| one.file == next.file && one.line + 1 == next.line;
    let open = held.iter().filter(|row| row.settled.is_none());
    gather(open, |one, next| {
        let share_an_answer = is_about_a_name(one) || (is_about_a_date(one) && are_neighbours(one, next));
        share_an_answer && one.code == next.code && one.in_doubt.is_some() && one.in_doubt == next.in_doubt
    })
}

fn gather<'a>(
    rows: impl Iterator<Item = &'a RowView>,
    are_alike: impl Fn(&RowView, &RowView) -> bool,
) -> Vec<LikeRows<'a>> {
    let mut groups: Vec<LikeRows<'a>> = Vec::new();
    for row in rows {
        match groups.iter_mut().find(|group| are_alike(group.last(), row)) {
            Some(group) => group.rows.push(row),
            None => groups.push(LikeRows { rows: vec![row] }),
        }
    }
    groups
}

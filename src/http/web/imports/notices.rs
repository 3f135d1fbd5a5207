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

    fn last(&self) -> &'a RowView {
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

/// The rows that wait for one unknown name are settled together, so they are one question. So are those that lack one year.
pub fn by_question(held: &[RowView]) -> Vec<LikeRows<'_>> {
    let is_about_a_name =
        |row: &RowView| matches!(row.hold(), Some(Hold::MemberNotFound | Hold::SimilarName | Hold::NoPoints));
    let open = held.iter().filter(|row| row.settled.is_none());
    gather(open, |one, next| {
        let share_an_answer = is_about_a_name(one) || one.hold().is_some_and(Hold::asks_when);
        share_an_answer && one.in_doubt.is_some() && asks_the_same(one, next)
    })
}

pub fn asks_the_same(one: &RowView, other: &RowView) -> bool {
    (&one.code, one.in_doubt) == (&other.code, other.in_doubt)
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

//! What a form showed, so that it acts on that or not at all.

use jiff::Timestamp;

use crate::model::{Revision, Subject};

#[derive(Debug, Clone, PartialEq)]
pub struct Shown {
    /// Of the club, when the page was made.
    pub revision: Revision,
    pub at: Timestamp,
    /// With no id, everything of that kind.
    pub things: Vec<(Subject, Option<i64>)>,
}

impl Shown {
    /// The part that all of a page's forms share.
    pub fn stamp(revision: Revision, at: Timestamp) -> String {
        format!("{} {} {}", revision.seq, revision.at.as_microsecond(), at.as_microsecond())
    }

    /// `things` is written as in `member:3 card:3 rules`.
    pub fn read(stamp: &str, things: &str) -> Option<Self> {
        let numbers: Vec<i64> = stamp.split(' ').map(|number| number.parse().ok()).collect::<Option<_>>()?;
        let &[seq, committed, at] = numbers.as_slice() else { return None };
        let thing = |word: &str| match word.split_once(':') {
            Some((subject, id)) => Some((subject.parse().ok()?, Some(id.parse().ok()?))),
            None => Some((word.parse().ok()?, None)),
        };
        Some(Self {
            revision: Revision { seq, at: Timestamp::from_microsecond(committed).ok()? },
            at: Timestamp::from_microsecond(at).ok()?,
            things: things.split_whitespace().map(thing).collect::<Option<_>>()?,
        })
    }
}

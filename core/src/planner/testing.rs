//! A small club and its files, for the planner's tests.

use jiff::civil::Time;
use jiff::tz::TimeZone;

use super::{Directory, Known, Policy, Setting};
use crate::formats::{self, Drafts, Outline, ReadOptions};
use crate::model::{KnownRow, Member, MemberId};
use crate::points::calendar::Calendar;
use crate::points::rules::Rules;

/// Ann Lee, Ben Ito and Cy Lee have the ids and card numbers 1 to 3, and 150 points each.
pub fn known(policy: Policy, known_rows: Vec<KnownRow>) -> Known {
    let now = "2026-06-10T12:00Z".parse().unwrap();
    let member = |(id, name): (i64, &str)| {
        let mut member = Member { id: MemberId(id), name: name.to_owned(), opening_points: 150, ..Member::blank(now) };
        member.set_number(Some(id.to_string()));
        member
    };
    let members: Vec<Member> = (1..).zip(["Ann Lee", "Ben Ito", "Cy Lee"]).map(member).collect();
    let setting = Setting {
        policy,
        calendar: Calendar { zone: TimeZone::UTC, day_starts_at: Time::midnight() },
        rules: Rules::default(),
        now,
        points: members.iter().map(|member| (member.id, member.opening_points)).collect(),
        last_member: MemberId(3),
        rescaled: None,
        groups: Vec::new(),
    };
    Known {
        setting,
        directory: Directory::new(&members),
        known_rows,
        earlier_release: Default::default(),
        of_the_same_workbook: Vec::new(),
    }
}

pub fn drafts(file: &str) -> Drafts {
    formats::read(file.as_bytes(), &ReadOptions::default(), &mut Outline::default()).unwrap().drafts
}

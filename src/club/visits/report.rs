//! The figures that a community centre asks for, and each member's days.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use serde::Serialize;
use utoipa::ToSchema;

use crate::access::Permission;
use crate::club::grouping::{GroupQuery, Selection};
use crate::club::lookup;
use crate::club::period::PeriodQuery;
use crate::club::views::{MemberName, member_name};
use crate::error::Result;
use crate::ledger::Tx;
use crate::model::{MemberId, MemberRef};
use crate::points::calendar::days_after;

/// A longer gap between two visits is a slip in a date, and gets no row for each of its months.
const LONGEST_BREAK_IN_MONTHS: usize = 24;

#[derive(Debug, Clone, Copy, Default, Serialize, ToSchema)]
#[schema(as = AttendanceCounts)]
pub struct Counts {
    /// The days on which anyone came.
    pub meetings: usize,
    /// 延べ人数: each person counts once for each day.
    pub visits: usize,
    /// 実人数: each person counts once.
    pub people: usize,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Attendance)]
pub struct AttendanceView {
    #[serde(flatten)]
    pub total: Counts,
    /// From the first month with a visit to the last.
    pub months: Vec<MonthOfAttendance>,
    /// Each meeting.
    pub days: Vec<DayOfAttendance>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct MonthOfAttendance {
    #[serde(rename = "month", serialize_with = "as_a_month")]
    #[schema(value_type = String, example = "2026-04")]
    pub first_day: Date,
    #[serde(flatten)]
    pub counts: Counts,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct DayOfAttendance {
    pub date: Date,
    pub visits: usize,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct MemberDays {
    pub member: MemberName,
    /// Oldest first.
    pub days: Vec<Date>,
}

pub struct AttendanceReport {
    pub summary: AttendanceView,
    /// Those who came, by id.
    pub members: Vec<MemberDays>,
}

impl MemberDays {
    pub fn visits_in(&self, month: &MonthOfAttendance) -> usize {
        self.days.iter().filter(|day| day.first_of_month() == month.first_day).count()
    }
}

pub async fn report(tx: &mut Tx, query: PeriodQuery, group: &GroupQuery) -> Result<AttendanceReport> {
    tx.require(Permission::ReadPrivate)?;
    let days = query.club_days(tx)?;
    let selection = Selection::of(tx, group, query.closing_day(tx)?)?;
    let mut visits = Vec::from_iter(super::read(tx, None, days).await?);
    visits.retain(|&(member, _)| selection.has(tx.club.member(member)));
    let of_one_member = |own: &[(MemberId, Date)]| MemberDays {
        member: member_name(tx, own[0].0),
        days: own.iter().map(|&(_, day)| day).collect(),
    };
    let members = visits.chunk_by(|one, next| one.0 == next.0).map(of_one_member).collect();
    Ok(AttendanceReport { summary: summary(&visits), members })
}

pub async fn of_member(tx: &mut Tx, member: &MemberRef, query: PeriodQuery) -> Result<MemberDays> {
    tx.require(Permission::ReadPrivate)?;
    let member = lookup::id(tx, "member", member)?;
    let days = query.club_days(tx)?;
    let visits = super::read(tx, Some(member), days).await?;
    Ok(MemberDays { member: member_name(tx, member), days: visits.into_iter().map(|(_, day)| day).collect() })
}

fn summary(visits: &[(MemberId, Date)]) -> AttendanceView {
    let mut by_month: BTreeMap<Date, Vec<(MemberId, Date)>> = BTreeMap::new();
    let mut by_day: BTreeMap<Date, usize> = BTreeMap::new();
    for &(member, day) in visits {
        by_month.entry(day.first_of_month()).or_default().push((member, day));
        *by_day.entry(day).or_default() += 1;
    }
    let with_visits: Vec<Date> = by_month.keys().copied().collect();
    for neighbours in with_visits.windows(2) {
        let months = std::iter::successors(Some(neighbours[0]), |month| Some(days_after(month.last_of_month(), 1)));
        let between: Vec<Date> = months.skip(1).take_while(|&month| month < neighbours[1]).collect();
        if between.len() <= LONGEST_BREAK_IN_MONTHS {
            by_month.extend(between.into_iter().map(|month| (month, Vec::new())));
        }
    }
    AttendanceView {
        total: counts(visits),
        months: by_month.iter().map(|(&first_day, own)| MonthOfAttendance { first_day, counts: counts(own) }).collect(),
        days: by_day.into_iter().map(|(date, visits)| DayOfAttendance { date, visits }).collect(),
    }
}

fn counts(visits: &[(MemberId, Date)]) -> Counts {
    let (people, meetings): (BTreeSet<MemberId>, BTreeSet<Date>) = visits.iter().copied().unzip();
    Counts { meetings: meetings.len(), visits: visits.len(), people: people.len() }
}

fn as_a_month<S: serde::Serializer>(day: &Date, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&day.strftime("%Y-%m"))
}

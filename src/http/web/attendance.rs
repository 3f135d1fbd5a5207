//! The attendance of a period, and of one day with its table fees.

use askama::Template;
use jiff::civil::Date;

use super::fields::required;
use super::problem::ask_first;
use super::span::Span;
use super::visit::{Ids, Visit, go_to, show};
use super::{Pages, Reply};
use crate::access::Permission;
use crate::club::grouping::GroupQuery;
use crate::club::page::Page;
use crate::club::payments::FeesView;
use crate::club::period::PeriodQuery;
use crate::club::views::MemberName;
use crate::club::visits::{AttendanceReport, AttendanceView, MemberDays};
use crate::club::{members, visits};
use crate::http::download::attendance_download;
use crate::model::MemberId;
use crate::text::text;

/// With more, the members' table would not fit the paper, and has only their totals.
const MOST_MONTHS_ACROSS: usize = 13;

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadPrivate, "/members/attendance", report)
        .get(Permission::ReadPrivate, "/members/attendance.xlsx", download)
        .get(Permission::ReadPrivate, "/members/day", day)
        .post(Permission::KeepRoom, "/members/day", add_visit)
        .post(Permission::KeepRoom, "/members/{id}/visit/delete", remove_visit);
}

#[derive(Template)]
#[template(path = "attendance/report.html")]
struct Report {
    visit: Visit,
    span: Span,
    summary: AttendanceView,
    members: Page<MemberDays>,
}

async fn report(visit: Visit) -> Reply {
    let span = Span::read(&visit, visit.this_year().days())?;
    let AttendanceReport { summary, mut members } =
        visits::report(&mut visit.read().await?, span.query.clone(), &visit.group()).await?;
    members.sort_by_cached_key(|own| visit.by_number(own.member.id));
    show(&Report { members: visit.fields.paging(500).slice(members)?, summary, span, visit })
}

impl Report {
    /// The columns of the members' table: a month's meetings, or else the months.
    fn headings(&self) -> Vec<String> {
        match self.summary.months.as_slice() {
            [_] => self.summary.days.iter().map(|day| self.visit.fill("{}", "{}日", day.date.day())).collect(),
            months if months.len() > MOST_MONTHS_ACROSS => Vec::new(),
            months => {
                months.iter().map(|month| month.first_day.strftime(self.visit.t("%b", "%-m月")).to_string()).collect()
            }
        }
    }

    fn cells(&self, own: &MemberDays) -> Vec<String> {
        let mark = |day: &Date| if own.days.contains(day) { "○".to_owned() } else { String::new() };
        let count = |visits: usize| if visits > 0 { visits.to_string() } else { String::new() };
        match self.summary.months.as_slice() {
            [_] => self.summary.days.iter().map(|day| mark(&day.date)).collect(),
            months if months.len() > MOST_MONTHS_ACROSS => Vec::new(),
            months => months.iter().map(|month| count(own.visits_in(month))).collect(),
        }
    }
}

async fn download(visit: Visit) -> Reply {
    let span = Span::read(&visit, visit.this_year().days())?;
    attendance_download(visit.read().await?, span.query, &visit.group()).await
}

#[derive(Template)]
#[template(path = "attendance/day.html")]
struct Day {
    visit: Visit,
    date: Date,
    /// Those who came or paid, each with whether they came.
    people: Vec<(MemberName, bool)>,
    fees: Option<FeesView>,
}

async fn day(visit: Visit) -> Reply {
    let (mut tx, date) = (visit.read().await?, visit.fields.date("date")?.unwrap_or(visit.today()));
    let visitors = visits::report(&mut tx, PeriodQuery::days(date, date), &GroupQuery::default()).await?.members;
    let mut people: Vec<_> = visitors.into_iter().map(|own| (own.member, true)).collect();
    let fees = super::payments::fees_if_taken(&mut tx, date).await?;
    for payer in fees.iter().flat_map(|fees| &fees.paid) {
        if people.iter().all(|(member, _)| member.id != payer.id) {
            people.push((payer.clone(), false));
        }
    }
    people.sort_by_cached_key(|(member, _)| visit.by_name(member.id));
    show(&Day { visit, date, people, fees })
}

impl Day {
    fn visitors(&self) -> usize {
        self.people.iter().filter(|(_, has_come)| *has_come).count()
    }
}

async fn add_visit(visit: Visit) -> Reply {
    let date = required("date", visit.fields.date("date")?)?;
    let member = required("member", visit.fields.member("member"))?;
    visit.write(async |tx| visits::add(tx, &member, date).await).await?;
    go_to(format!("/members/day?date={date}"))
}

async fn remove_visit(visit: Visit, Ids(id): Ids<MemberId>) -> Reply {
    let date = required("date", visit.fields.date("date")?)?;
    // The rows below move up, so a second tap would remove the next member.
    if !visit.is_sure() {
        let (name, day) = (members::get(&visit.context(), &id.into())?.facts.name, visit.date(&date));
        let question = text!(
            "Take {name} off the attendance of {day}? Their games stay.",
            "{day}の出席から{name}さんを外しますか？対局の記録は残ります。"
        );
        return ask_first(&visit, question, text!("Take them off", "出席から外す"));
    }
    visit.write(async |tx| visits::remove(tx, &id.into(), date).await).await?;
    go_to(format!("/members/day?date={date}"))
}

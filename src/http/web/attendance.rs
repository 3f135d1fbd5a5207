//! The attendance of a period, and of one day with its table fees.

use askama::Template;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::problem::ask_first;
use super::request::{Ids, PageRequest, go_to, show};
use super::{Pages, Reply};
use crate::club::grouping::GroupQuery;
use crate::club::members;
use crate::club::page::Page;
use crate::club::payments::{Owing, PeriodPaid};
use crate::club::period::PeriodQuery;
use crate::club::views::{MemberName, member_name};
use crate::club::visits::{self, AttendanceReport, AttendanceView, MemberDays};
use crate::http::display::Span;
use crate::http::download::attendance_download;
use crate::http::web::address::Address;
use crate::http::web::prelude::*;
use crate::http::web::{periods, sorting};
use crate::input::{Day, TypedMember};
use crate::model::{MemberId, Per};
use crate::text::text;

in_the_requests_language!(Report, OneDay);

/// With more, the members' table would not fit the paper, and has only their totals.
const MOST_MONTHS_ACROSS: usize = 13;

pub fn add_to(pages: &mut Pages) {
    pages
        .get_heavy(Permission::ReadPrivate, path::ATTENDANCE, report)
        .get_heavy(Permission::ReadPrivate, path::ATTENDANCE_WORKBOOK, download)
        .get(Permission::ReadPrivate, path::ATTENDANCE_DAY, day)
        .post(Permission::KeepRoom, path::ATTENDANCE_DAY, add_visit)
        .post(Permission::KeepRoom, path::DELETE_VISIT, remove_visit);
}

#[derive(Serialize, Deserialize)]
pub struct DayQuery {
    pub date: Option<Day>,
}

/// The page of who came on that day.
pub fn address_of(date: Day) -> Address {
    path::ATTENDANCE_DAY.showing(&DayQuery { date: Some(date) })
}

#[derive(Template)]
#[template(path = "attendance/report.html")]
struct Report {
    request: PageRequest,
    span: Span,
    summary: AttendanceView,
    members: Page<MemberDays>,
}

async fn report(request: PageRequest) -> Reply {
    let span = periods::read(&request, request.context().this_year().days())?;
    let AttendanceReport { summary, mut members } =
        visits::report(&mut request.read().await?, span.query.clone(), &request.form()?).await?;
    members.sort_by_cached_key(|own| sorting::by_number(request.club(), own.member.id));
    show(&Report { members: request.paging(500).slice(members)?, summary, span, request })
}

impl Report {
    /// The columns of the members' table: a month's meetings, or else the months.
    fn headings(&self) -> Vec<String> {
        match self.summary.months.as_slice() {
            [_] => self.summary.days.iter().map(|day| text!("{}", "{}日", day.date.day()).say(self.lang())).collect(),
            months if months.len() > MOST_MONTHS_ACROSS => Vec::new(),
            months => months
                .iter()
                .map(|month| month.first_day.strftime(text!("%b", "%-m月").get(self.lang())).to_string())
                .collect(),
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

async fn download(request: PageRequest) -> Reply {
    let span = periods::read(&request, request.context().this_year().days())?;
    attendance_download(request.read().await?, span.query, &request.form()?).await
}

#[derive(Template)]
#[template(path = "attendance/day.html")]
struct OneDay {
    request: PageRequest,
    date: Date,
    /// Those who came or paid, each with whether they came.
    people: Vec<(MemberName, bool)>,
    fees: Option<Owing>,
}

async fn day(request: PageRequest) -> Reply {
    let DayQuery { date } = request.form()?;
    let (mut tx, date) = (request.read().await?, date.map_or(request.context().today(), |day| day.0));
    let visitors = visits::report(&mut tx, PeriodQuery::days(date, date), &GroupQuery::default()).await?.members;
    let mut people: Vec<_> = visitors.into_iter().map(|own| (own.member, true)).collect();
    let fees = match super::payments::shows(&request, Per::Visit) {
        true => Some(Owing::read(&mut tx, PeriodPaid::Day(date)).await?),
        false => None,
    };
    for payer in fees.iter().flat_map(Owing::payers) {
        if people.iter().all(|(member, _)| member.id != payer) {
            people.push((member_name(&tx, payer), false));
        }
    }
    people.sort_by_cached_key(|(member, _)| sorting::by_name(request.club(), member.id));
    show(&OneDay { request, date, people, fees })
}

impl OneDay {
    fn visitors(&self) -> usize {
        self.people.iter().filter(|(_, has_come)| *has_come).count()
    }
}

#[derive(Deserialize)]
struct NewVisit {
    date: Day,
    member: TypedMember,
}

async fn add_visit(request: PageRequest) -> Reply {
    let NewVisit { date, member } = request.form()?;
    request.write(async |tx| visits::add(tx, &member.0, date.0).await).await?;
    go_to(address_of(date))
}

#[derive(Deserialize)]
struct Removal {
    date: Day,
}

async fn remove_visit(request: PageRequest, Ids(id): Ids<MemberId>) -> Reply {
    let Removal { date } = request.form()?;
    // The rows below move up, so a second tap would remove the next member.
    if !request.answers().sure {
        let (name, day) =
            (members::get(request.context(), &id.into())?.facts.name, words::date(request.language, &date.0));
        let question = text!(
            "Take {name} off the attendance of {day}? Their games stay.",
            "{day}の出席から{name}さんを外しますか？対局の記録は残ります。"
        );
        return ask_first(&request, question, text!("Take them off", "出席から外す"));
    }
    request.write(async |tx| visits::remove(tx, &id.into(), date.0).await).await?;
    go_to(address_of(date))
}

//! The attendance of a period as a workbook.

use super::{AttendanceReport, Counts, MemberDays};
use crate::club::grouping::GroupQuery;
use crate::club::period::PeriodQuery;
use crate::error::{Code, Error, Result};
use crate::formats::export::{self, Cell};
use crate::ledger::{Context, Tx};
use crate::text::{Text, label, text};

/// With more, the workbook would be too large to open.
const MOST_CELLS: usize = 1_000_000;

type Rows = Vec<Vec<Cell>>;

/// A sheet each by month, by day and by member, and one of every visit.
pub async fn workbook(mut tx: Tx, query: PeriodQuery, group: &GroupQuery) -> Result<Vec<u8>> {
    let report = super::report(&mut tx, query, group).await?;
    let context = Context::clone(&tx);
    // Writing needs no connection.
    drop(tx);
    if report.summary.total.visits.max(report.members.len() * report.summary.months.len()) > MOST_CELLS {
        let detail = text!(
            "That is too much for a workbook. Choose a shorter period.",
            "量が多すぎます。期間を短くしてください。"
        );
        return Err(Error::new(Code::TooManyRows, detail));
    }
    let language = context.language();
    let written = tokio::task::block_in_place(|| {
        export::xlsx_of_sheets([
            (text!("By month", "月別").say(language), by_month(&context, &report)),
            (text!("By day", "日別").say(language), by_day(&context, &report)),
            (text!("By member", "会員別").say(language), by_member(&context, &report)),
            (text!("Visits", "出席の一覧").say(language), each_visit(&context, &report)),
        ])
    });
    Ok(written.map_err(std::io::Error::other)?)
}

/// `words` has spaces between them.
fn headings(context: &Context, words: &Text) -> Vec<Cell> {
    words.get(context.language()).split(' ').map(Cell::from).collect()
}

fn number(count: usize) -> Cell {
    Cell::Number(count as f64)
}

fn month_in_words(context: &Context, day: jiff::civil::Date) -> Cell {
    day.strftime(text!("%b %Y", "%Y年%-m月").get(context.language())).to_string().into()
}

fn number_and_name(context: &Context, MemberDays { member, .. }: &MemberDays) -> Vec<Cell> {
    vec![context.club.member(member.id).number.as_deref().into(), member.name.as_str().into()]
}

fn by_month(context: &Context, AttendanceReport { summary, .. }: &AttendanceReport) -> Rows {
    let row = |label: Cell, counts: Counts| {
        vec![label, number(counts.meetings), number(counts.visits), number(counts.people)]
    };
    let mut rows = vec![headings(context, &text!("Month Meetings Visits People", "月 開催日数 延べ人数 実人数"))];
    rows.extend(summary.months.iter().map(|month| row(month_in_words(context, month.first_day), month.counts)));
    rows.push(row(label::TOTAL.say(context.language()).into(), summary.total));
    rows
}

fn by_day(context: &Context, report: &AttendanceReport) -> Rows {
    let mut rows = vec![headings(context, &text!("Date People", "日付 人数"))];
    rows.extend(report.summary.days.iter().map(|day| vec![Cell::Date(day.date), number(day.visits)]));
    rows
}

fn by_member(context: &Context, AttendanceReport { summary, members }: &AttendanceReport) -> Rows {
    let mut rows = vec![headings(context, &text!("Number Name Days", "会員番号 氏名 出席日数"))];
    rows[0].extend(summary.months.iter().map(|month| month_in_words(context, month.first_day)));
    for own in members {
        let mut row = number_and_name(context, own);
        row.push(number(own.days.len()));
        row.extend(summary.months.iter().map(|month| number(own.visits_in(month))));
        rows.push(row);
    }
    rows
}

fn each_visit(context: &Context, report: &AttendanceReport) -> Rows {
    let mut rows = vec![headings(context, &text!("Number Name Date", "会員番号 氏名 日付"))];
    for own in &report.members {
        rows.extend(own.days.iter().map(|&day| [number_and_name(context, own), vec![Cell::Date(day)]].concat()));
    }
    rows
}

//! A card as the pages and the printer show it, with a line for each change of rank.

use crate::club::history::HistoryEntry;
use crate::club::views::RankView;
use crate::http::display::words;
use crate::ledger::Context;
use crate::model::MemberId;
use crate::points::calendar::TICK;
use crate::points::card::NotCounted;
use crate::points::ranks::ClubRank;
use jiff::Timestamp;
use jiff::civil::{Date, DateTime};

use super::points_chart::PointsChart;
use crate::club::history::HistoryLine;
use crate::club::views::PublicMember;
use crate::points::club_time::DayOrTime;
use crate::text::text;

pub enum CardRow {
    /// With its points as they are shown.
    Entry(HistoryLine, String),
    NewRank {
        date: Date,
        words: String,
    },
}

/// Oldest first, as `lines` are.
pub fn with_ranks(context: &Context, member: &PublicMember, mut lines: Vec<HistoryLine>) -> Vec<CardRow> {
    put_the_opening_on_its_day(&mut lines);
    if context.rules().rank_follows_points {
        return with_the_ranks_of_the_points(context, member.id, lines);
    }
    let entry = |line| entry(context, member.id, line);
    let (mut rows, mut lines, steps) = (Vec::new(), lines.into_iter().peekable(), &member.rank_history);
    let mut held = None;
    for (index, step) in steps.iter().enumerate() {
        if let (Some(since), Some(rank)) = (step.since.as_ref().map(on_the_clock), step.rank)
            && step.rank != held
        {
            while let Some(line) = lines.next_if(|line| line.at.as_ref().map(on_the_clock) <= Some(since)) {
                rows.push(entry(line));
            }
            // A slip that was mended the same day is shown as it was meant.
            let is_its_mending = |next: &&RankView| {
                next.correction && next.since.map(|when| on_the_clock(&when).date()) == Some(since.date())
            };
            held = steps[index + 1..].iter().take_while(is_its_mending).last().map_or(step.rank, |mended| mended.rank);
            let words = change_in_words(context, step.from, held.unwrap_or(rank), step.correction);
            rows.push(CardRow::NewRank { date: since.date(), words });
        } else {
            held = step.rank;
        }
    }
    rows.extend(lines.map(entry));
    rows
}

/// A history always begins with it, even where there are games from before.
fn put_the_opening_on_its_day(lines: &mut [HistoryLine]) {
    if let [HistoryLine { entry: HistoryEntry::Opening, .. }, rest @ ..] = lines
        && let Some(last_before) = rest.iter().rposition(|line| line.not_counted == Some(NotCounted::BeforeOpening))
    {
        lines[..last_before + 2].rotate_left(1);
    }
}

fn with_the_ranks_of_the_points(context: &Context, member: MemberId, lines: Vec<HistoryLine>) -> Vec<CardRow> {
    let (mut rows, mut held) = (Vec::new(), None);
    for line in lines {
        let rank = context.club.rules.at(instant(context, member, &line)).ranks().of_points(line.points_after);
        let (from, date) = (held.replace(rank).filter(|&from| from != rank), line.date);
        let is_earned = matches!(line.entry, HistoryEntry::Game { .. });
        rows.push(entry(context, member, line));
        if let Some(date) = date.filter(|_| from.is_some() && is_earned) {
            rows.push(CardRow::NewRank { date, words: change_in_words(context, from, rank, false) });
        }
    }
    rows
}

fn entry(context: &Context, member: MemberId, line: HistoryLine) -> CardRow {
    // The card does not know how the points stood then.
    if line.not_counted == Some(NotCounted::BeforeOpening) && matches!(line.entry, HistoryEntry::Game { .. }) {
        return CardRow::Entry(line, "–".to_owned());
    }
    let figure = words::figure_on_a_card(context, &member, line.points_after, instant(context, member, &line));
    CardRow::Entry(line, figure)
}

fn instant(context: &Context, member: MemberId, line: &HistoryLine) -> Timestamp {
    match line.at {
        Some(DayOrTime::Time(time)) => time.instant(),
        Some(DayOrTime::Day(day)) => context.club.calendar.end_of(day).min(context.now),
        None => context.club.member(member).created_at,
    }
}

/// `None` where the member's points are not shown.
pub fn chart_of(context: &Context, member: MemberId, lines: &[HistoryLine]) -> Option<PointsChart> {
    PointsChart::new(on_todays_scale(context, lines), &context.ranks())
        .filter(|_| words::shows_points(context, &member))
}

/// The lines since everyone's points were last on another table's scale.
fn on_todays_scale<'a>(context: &Context, lines: &'a [HistoryLine]) -> &'a [HistoryLine] {
    let versions = context.club.rules.versions().iter().filter(|version| version.effective_at <= Some(context.now));
    let with_todays = versions.rev().take_while(|version| version.rules.rank_table == context.rules().rank_table);
    let since = with_todays.last().and_then(|version| version.effective_at);
    let Some(since) = since.filter(|&at| context.club.rules.at(at - TICK).rank_table != context.rules().rank_table)
    else {
        return lines;
    };
    let day = context.club.calendar.day_of(since);
    &lines[lines.partition_point(|line| line.date <= Some(day))..]
}

fn on_the_clock(when: &DayOrTime) -> DateTime {
    match when {
        DayOrTime::Day(day) => (*day).into(),
        DayOrTime::Time(time) => time.on_the_clock(),
    }
}

fn change_in_words(context: &Context, from: Option<ClubRank>, rank: ClubRank, is_a_correction: bool) -> String {
    let (ranks, label) = (context.ranks(), rank.label(context.language()));
    let is_kyu = |rank: ClubRank| ranks.counts_as(rank).map(|usual| usual.dan_number().is_none());
    let change = match from.filter(|&from| from != rank) {
        _ if is_a_correction => text!("Rank set to {label}", "段級位を{label}に変更"),
        None => text!("Ranked {label}", "{label}に認定"),
        Some(was) if ranks.is_above(rank, was) => match is_kyu(rank) {
            Some(true) => text!("Promoted to {label}", "{label}に昇級"),
            Some(false) => text!("Promoted to {label}", "{label}に昇段"),
            None => text!("Promoted to {label}", "{label}に昇格"),
        },
        Some(was) => match is_kyu(was) {
            Some(true) => text!("Down to {label}", "{label}に降級"),
            Some(false) => text!("Down to {label}", "{label}に降段"),
            None => text!("Down to {label}", "{label}に降格"),
        },
    };
    change.say(context.language())
}

//! A card as the pages and the printer show it, with a line for each change of rank.

use crate::club::views::RankView;
use jiff::civil::{Date, DateTime};

use crate::club::history::HistoryLine;
use crate::club::views::PublicMember;
use crate::handicap::Rank;
use crate::http::web::request::PageRequest;
use crate::points::club_time::DayOrTime;
use crate::text::text;

pub enum CardRow {
    Entry(HistoryLine),
    NewRank { date: Date, words: String },
}

/// Oldest first, as `lines` are.
pub fn with_ranks(request: &PageRequest, member: &PublicMember, lines: Vec<HistoryLine>) -> Vec<CardRow> {
    let (mut rows, mut lines, steps) = (Vec::new(), lines.into_iter().peekable(), &member.rank_history);
    let mut held = None;
    for (index, step) in steps.iter().enumerate() {
        if let (Some(since), Some(rank)) = (step.since.as_ref().map(on_the_clock), step.rank)
            && step.rank != held
        {
            while let Some(line) = lines.next_if(|line| line.at.as_ref().map(on_the_clock) <= Some(since)) {
                rows.push(CardRow::Entry(line));
            }
            // A slip that was mended the same day is shown as it was meant.
            let is_its_mending = |next: &&RankView| {
                next.correction && next.since.map(|when| on_the_clock(&when).date()) == Some(since.date())
            };
            held = steps[index + 1..].iter().take_while(is_its_mending).last().map_or(step.rank, |mended| mended.rank);
            let words = change_in_words(request, step, held.unwrap_or(rank));
            rows.push(CardRow::NewRank { date: since.date(), words });
        } else {
            held = step.rank;
        }
    }
    rows.extend(lines.map(CardRow::Entry));
    rows
}

fn on_the_clock(when: &DayOrTime) -> DateTime {
    match when {
        DayOrTime::Day(day) => (*day).into(),
        DayOrTime::Time(time) => time.on_the_clock(),
    }
}

fn change_in_words(request: &PageRequest, step: &RankView, rank: Rank) -> String {
    let is_kyu = |rank: Rank| Some(rank) <= Rank::kyu(1);
    let label = rank.label(request.language);
    let change = match step.from.filter(|&from| from != rank) {
        _ if step.correction => text!("Rank set to {label}", "段級位を{label}に変更"),
        None => text!("Ranked {label}", "{label}に認定"),
        Some(was) if rank > was && is_kyu(rank) => text!("Promoted to {label}", "{label}に昇級"),
        Some(was) if rank > was => text!("Promoted to {label}", "{label}に昇段"),
        Some(was) if is_kyu(was) => text!("Down to {label}", "{label}に降級"),
        Some(_) => text!("Down to {label}", "{label}に降段"),
    };
    change.say(request.language)
}

//! A card as the pages and the printer show it, with a line for each change of rank.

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
    let (mut rows, mut lines, mut held) = (Vec::new(), lines.into_iter().peekable(), None);
    for step in &member.rank_history {
        if let (Some(since), Some(rank)) = (step.since.as_ref().map(on_the_clock), step.rank)
            && step.rank != held
        {
            while let Some(line) = lines.next_if(|line| line.at.as_ref().map(on_the_clock) <= Some(since)) {
                rows.push(CardRow::Entry(line));
            }
            rows.push(CardRow::NewRank { date: since.date(), words: change_in_words(request, held, rank) });
        }
        held = step.rank;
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

fn change_in_words(request: &PageRequest, was: Option<Rank>, rank: Rank) -> String {
    let is_kyu = |rank: Rank| Some(rank) <= Rank::kyu(1);
    let label = rank.label(request.language);
    let change = match was {
        None => text!("Ranked {label}", "{label}に認定"),
        Some(was) if rank > was && is_kyu(rank) => text!("Promoted to {label}", "{label}に昇級"),
        Some(was) if rank > was => text!("Promoted to {label}", "{label}に昇段"),
        Some(was) if is_kyu(was) => text!("Down to {label}", "{label}に降級"),
        Some(_) => text!("Down to {label}", "{label}に降段"),
    };
    change.say(request.language)
}

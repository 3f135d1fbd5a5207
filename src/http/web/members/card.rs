//! A card as the pages and the printer show it, with a line for each change of rank.

use jiff::civil::{Date, DateTime};

use crate::club::history::HistoryLine;
use crate::club::views::PublicMember;
use crate::handicap::Rank;
use crate::http::web::visit::Visit;
use crate::points::club_time::DayOrTime;

pub enum CardRow {
    Entry(HistoryLine),
    NewRank { date: Date, words: String },
}

/// Oldest first, as `lines` are.
pub fn with_ranks(visit: &Visit, member: &PublicMember, lines: Vec<HistoryLine>) -> Vec<CardRow> {
    let (mut rows, mut lines, mut held) = (Vec::new(), lines.into_iter().peekable(), None);
    for step in &member.rank_history {
        if let (Some(since), Some(rank)) = (step.since.as_ref().map(on_the_clock), step.rank)
            && step.rank != held
        {
            while let Some(line) = lines.next_if(|line| line.at.as_ref().map(on_the_clock) <= Some(since)) {
                rows.push(CardRow::Entry(line));
            }
            rows.push(CardRow::NewRank { date: since.date(), words: change_in_words(visit, held, rank) });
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

fn change_in_words(visit: &Visit, was: Option<Rank>, rank: Rank) -> String {
    let is_kyu = |rank: Rank| Some(rank) <= Rank::kyu(1);
    let (english, japanese) = match was {
        None => ("Ranked {}", "{}に認定"),
        Some(was) if rank > was => ("Promoted to {}", if is_kyu(rank) { "{}に昇級" } else { "{}に昇段" }),
        Some(was) => ("Down to {}", if is_kyu(was) { "{}に降級" } else { "{}に降段" }),
    };
    visit.fill(english, japanese, visit.rank(&rank))
}

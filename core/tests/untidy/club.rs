//! What a file would do to a club that has its players.

use jiff::civil::{Date, Time, date};
use jiff::tz::TimeZone;
use teai_core::formats::{self, Outline, ReadOptions};
use teai_core::model::{Member, MemberId};
use teai_core::planner::games::{self, Decision, StoredGames};
use teai_core::planner::{Directory, Known, Policy, Setting};
use teai_core::points::calendar::Calendar;
use teai_core::points::rules::Rules;
use teai_core::report::Status;

pub const PLAYERS: [&str; 8] = ["東 一", "西 二", "南 三", "北 四", "春田 花", "夏川 進", "Ann Lee", "Ben Ito"];
/// What the import is told, for games that have no date.
pub const SUPPLIED_DAY: Date = date(2026, 11, 28);

fn known() -> Known {
    let now = "2026-12-20T12:00Z".parse().unwrap();
    let member = |(id, name): (i64, &str)| {
        let mut member = Member { id: MemberId(id), name: name.to_owned(), ..Member::blank(now) };
        // So that an entry number which is taken for a card number gives a game, and the wrong one.
        member.set_number(Some(id.to_string()));
        member
    };
    let members: Vec<Member> = (1..).zip(PLAYERS).map(member).collect();
    let setting = Setting {
        policy: Policy { date: Some(SUPPLIED_DAY), create_members: true, default_points: Some(1), ..Policy::default() },
        calendar: Calendar { zone: TimeZone::UTC, day_starts_at: Time::midnight() },
        rules: Rules::default(),
        now,
        points: members.iter().map(|member| (member.id, 0)).collect(),
        last_member: MemberId(8),
        groups: Vec::new(),
        rescaled: None,
    };
    Known {
        setting,
        directory: Directory::new(&members),
        known_rows: Vec::new(),
        earlier_release: Default::default(),
        of_the_same_workbook: Vec::new(),
    }
}

pub fn in_brief(day: Date, winner: &str, loser: &str, komi: Option<f64>) -> String {
    format!("{day} {winner}>{loser} {komi:?}")
}

/// Sorted. A game that stays out has its code in front. The error is the file's refusal.
pub fn games_of(file: &[u8]) -> Result<Vec<String>, String> {
    let options = ReadOptions { sheet: Some("all".to_owned()), ..ReadOptions::default() };
    let mut drafts = formats::read(file, &options, &mut Outline::default()).map_err(|cause| cause.en)?.drafts;
    let plan = games::plan(games::match_rows(known(), &mut drafts), StoredGames::default());
    let mut found = Vec::new();
    for row in plan.rows.iter().filter(|row| row.decision != Decision::Mirror) {
        let (game, winner) = (&row.read, usize::from(row.read.result.winner().flatten().unwrap_or(0)));
        let code = if let Decision::LeaveOut(reason) = &row.decision {
            format!("{} ", reason.notice().code)
        } else {
            "".into()
        };
        let (day, komi) = (game.when.map_or(Date::ZERO, |when| when.date()), game.komi.map(|komi| komi.points()));
        found.push(code + &in_brief(day, &game.players[winner].name, &game.players[1 - winner].name, komi));
    }
    let invalid = drafts.rejected.iter().filter(|(_, rejected)| rejected.0 == Status::Invalid);
    found.extend(invalid.map(|(place, rejected)| format!("line {}: {}", place.line, rejected.1.message.en)));
    found.extend(drafts.members.iter().map(|member| format!("a member {}", member.name)));
    found.sort();
    Ok(found)
}

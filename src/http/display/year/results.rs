//! The report's tables of how everyone did.

use std::collections::HashMap;

use super::table::{Table, Value};
use crate::club::awards::{Award, AwardKind};
use crate::club::standings::Standing;
use crate::club::tournaments::winners::PastWinners;
use crate::club::views::MemberName;
use crate::club::visits::AttendanceReport;
use crate::http::display::words;
use crate::ledger::Context;
use crate::model::MemberId;
use crate::text::{label, text};

pub fn records(context: &Context, standings: &[Standing], attendance: Option<&AttendanceReport>) -> Table {
    let columns = text!(
        "Place|Name|Rank|Games|Won|Lost|Jigo|Win rate|Points at the start|Points at the end|Change|Days",
        "順位|氏名|段級位|対局数|勝|敗|持碁|勝率|期首の点|期末の点|増減|出席"
    );
    let mut table = Table::new(context, text!("Records", "個人成績"), columns);
    let visitors = attendance.iter().flat_map(|report| &report.members);
    let days: HashMap<MemberId, usize> = visitors.map(|own| (own.member.id, own.days.len())).collect();
    for standing in standings {
        let (record, has_points) = (standing.record, words::rank_in_standings(context, standing).is_none());
        let mark =
            if standing.guest { text!(" (Guest)", "（ゲスト）").say(context.language()) } else { String::new() };
        table.rows.push(vec![
            standing.place.into(),
            format!("{}{mark}", standing.member.name).into(),
            standing.rank.label(context.language()).into(),
            Value::Count(record.games),
            Value::Count(record.wins),
            Value::Count(record.losses),
            (record.jigo > 0).then_some(Value::Count(record.jigo)).into(),
            standing.win_rate.map(Value::Rate).into(),
            has_points.then_some(Value::Count(standing.points_at_start)).into(),
            has_points.then_some(Value::Count(standing.points)).into(),
            has_points.then_some(Value::Change(standing.change)).into(),
            attendance.map(|_| days.get(&standing.member.id).copied().unwrap_or(0)).into(),
        ]);
    }
    table.without_blank_columns()
}

pub fn winners(context: &Context, events: &[PastWinners]) -> Table {
    let columns = text!("Day|Tournament|Class|Team|Winner", "日付|大会|クラス|チーム|優勝");
    let mut table = Table::new(context, text!("Winners", "大会の優勝者"), columns);
    for event in events {
        table.rows.extend(event.winners.iter().map(|winner| {
            let (day, class) = (event.day.map(Value::Day), winner.class.clone());
            vec![
                day.into(),
                event.name.clone().into(),
                class.into(),
                winner.team.clone().into(),
                names(context, &winner.members),
            ]
        }));
    }
    table.without_blank_columns()
}

pub fn promotions(context: &Context, awards: &[Award]) -> Table {
    let heading = words::award(&AwardKind::Promoted);
    let mut table = Table::new(context, heading, text!("Name|From|To", "氏名|前の段級位|新しい段級位"));
    for (member, rise) in awards.iter().flat_map(|award| award.members.iter().zip(&award.promotions)) {
        let [from, to] = [rise.from, rise.to].map(|rank| rank.label(context.language()).into());
        table.rows.push(vec![member.name.clone().into(), from, to]);
    }
    table
}

pub fn awards(context: &Context, awards: &[Award], min_games: i64) -> Table {
    let mut table = Table::new(context, text!("Awards", "表彰"), text!("Award|Name|For", "賞|氏名|記録"));
    for award in awards.iter().filter(|award| award.award != AwardKind::Promoted && !award.members.is_empty()) {
        let mut name = words::award(&award.award).say(context.language());
        if award.award == AwardKind::WinRate {
            name += &text!(" (of {min_games} games or more)", "（{min_games}局以上）").say(context.language());
        }
        table.rows.push(vec![
            name.into(),
            names(context, &award.members),
            words::figure_of_an_award(context, award).into(),
        ]);
    }
    table
}

fn names(context: &Context, members: &[MemberName]) -> Value {
    Vec::from_iter(members.iter().map(|member| member.name.as_str())).join(label::COMMA.get(context.language())).into()
}
